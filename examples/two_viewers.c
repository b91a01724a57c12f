// A headless world with two distant viewers, as a server might have for two players. After an edit
// near one viewer, only that viewer receives new meshes.
#include <karst.h>

#include <stdio.h>

enum { PLAYER_COUNT = 2 };

static const karst_point positions[PLAYER_COUNT] = {{0, 0, 0}, {100000, 0, -100000}};

// Updates `world` until both views are loaded, and prints each viewer's mesh count.
static bool load_views(karst_world *world, karst_viewer *viewers[PLAYER_COUNT],
                       karst_error *error) {
    size_t meshes[PLAYER_COUNT] = {0}, waiting;
    do {
        if (!karst_world_wait(world, error)) // a game would call karst_world_update once a frame
            return false;
        waiting = 0;
        for (int player = 0; player < PLAYER_COUNT; player++) {
            for (karst_mesh_event event; karst_viewer_next_mesh(viewers[player], &event);)
                meshes[player]++;
            waiting += karst_viewer_describe(viewers[player]).waiting;
        }
    } while (waiting > 0);
    printf("meshes sent: %zu and %zu\n", meshes[0], meshes[1]);
    return true;
}

static void count_change(void *changed_chunks, const karst_change *change) {
    *(int *)changed_chunks += change->ground;
}

static bool run_example(karst_world *world, karst_error *error) {
    karst_viewer *viewers[PLAYER_COUNT];
    for (int player = 0; player < PLAYER_COUNT; player++)
        if (!karst_viewer_open(&viewers[player], world,
                               &(karst_viewer_desc){.at = positions[player], .view = 64}, error))
            return false;
    if (!load_views(world, viewers, error))
        return false;
    const karst_box origin = {{-8, -8, -8}, {8, 8, 8}}, between = {{500, 0, 0}, {500, 0, 0}};
    printf("loaded: at the origin %d, between them %d\n", karst_is_loaded(world, origin),
           karst_is_loaded(world, between));

    int changed_chunks = 0;
    const karst_brush pit = {.mode = KARST_BRUSH_REMOVE, .at = {0, -20, 0}, .radius = 6};
    karst_world_set_listener(world, (karst_listener){count_change, &changed_chunks});
    bool dug = karst_sculpt(world, &pit, error);
    karst_world_set_listener(world, (karst_listener){0});
    printf("the pit changed %d chunks\n", changed_chunks);
    return dug && load_views(world, viewers, error);
}

int main(void) {
    const karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY, .seed = 7, .terrain = "smooth"};
    karst_world *world = NULL;
    karst_error error;
    bool succeeded = karst_world_open(&world, &desc, &error) && run_example(world, &error);
    if (karst_world_close(world, &error) && succeeded)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
