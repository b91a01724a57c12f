#include "ui/play/session.h"

#include "common/failure.h"
#include "common/stop.h"
#include "ui/play/multiplayer.h"
#include "ui/toolkit/texture.h"

#include <stdlib.h>

static const double loading_threshold = 0.5, loaded_threshold = 0.97;

// Opens what a local and a remote world have in common. On failure it closes `*opened`.
static bool finish_opening(session **opened, bool has_sim, mesher_choice mesher,
                           karst_error *error) {
    session *session = *opened;
    if (has_sim)
        karst_world_set_progress(session->world, stop_get_progress());
    if (has_sim && renderer_open(&session->renderer, session->world, error) &&
        session_set_mesher(session, mesher, error) &&
        client_open(&session->client, session->sim,
                    session->multiplayer ? session->multiplayer->name : LOCAL_PLAYER_NAME, error)) {
        session->exporter.world_path = session->location;
        session->sounds.audio = audio_open(session->world);
        return true;
    }
    session_close(session, nullptr);
    *opened = nullptr;
    return false;
}

static void handle_mod_report(void *context, mod_report_type type, const char *mod_name,
                              const char *text) {
    session *session = context;
    if (type == MOD_REPORT_PRINT) {
        printf("[%s] %s\n", mod_name, text);
        fflush(stdout);
        return;
    }
    fprintf(stderr, "karst: %s\n", text);
    toast_show_message(&session->mod_toast, type == MOD_REPORT_ERROR ? TOAST_ERROR : TOAST_RESULT,
                       text);
}

bool session_open(session **out_session, const karst_world_desc *desc,
                  const mod_options *mod_options, mesher_choice mesher, karst_error *error) {
    session *session = *out_session = calloc(1, sizeof *session);
    if (!session)
        return failure(error, KARST_ERROR_MEMORY, "no memory to open %s", desc->path);
    SDL_strlcpy(session->location.text, desc->path, sizeof session->location);
    mod_list list;
    const bool has_sim =
        open_world_with_mods(&session->world, &list, desc, mod_options, error) &&
        sim_open(&session->sim, &(sim_desc){.world = session->world}, error) &&
        mods_open(&session->mods,
                  &(mods_desc){session->sim, &list, true, handle_mod_report, .context = session},
                  error);
    mod_list_free(&list);
    return finish_opening(out_session, has_sim, mesher, error);
}

bool session_open_as_guest(session **out_session, multiplayer *guest, mesher_choice mesher,
                           karst_error *error) {
    session *session = *out_session = calloc(1, sizeof *session);
    if (!session) {
        multiplayer_close(guest);
        return failure(error, KARST_ERROR_MEMORY, "no memory to join the server");
    }
    session->multiplayer = guest;
    session->world = remote_get_world(guest->remote);
    session->sim = remote_get_sim(guest->remote);
    return finish_opening(out_session, true, mesher, error);
}

bool session_is_guest(const session *session) {
    return session->multiplayer && session->multiplayer->remote;
}

void session_stop_hosting(session *session) {
    if (session_is_guest(session))
        return;
    multiplayer_close(session->multiplayer);
    session->multiplayer = nullptr;
}

bool session_close(session *session, karst_error *error) {
    if (!session)
        return true;
    session_stop_hosting(session);
    if (session->sim) // the window may not present another frame of this session
        sim_set_runner(session->sim, (sim_runner){});
    script_close(session->script);
    if (session->world) // the last save is never cancelled
        karst_world_set_progress(session->world, (karst_progress){});
    exporter_cancel(&session->exporter);
    map_tiles_free(&session->map_tiles);
    // Pending brush operations may change the inventory, so they commit before the player is saved.
    bool saved = !session->client || !sim_has_pending_brush_ops(session->sim) ||
                 karst_world_save(session->world, error);
    saved &= blueprint_job_close(&session->blueprint_job, error);
    saved &= compute_close(session->compute, error);
    saved &= !session->client || sim_save(session->sim, error);
    glDeleteTextures((GLsizei)session->tile_textures.count, session->tile_textures.items);
    array_free(&session->tile_textures);
    audio_close(session->sounds.audio);
    effects_free(&session->effects);
    entity_view_free(&session->entity_view);
    draw_list_free(&session->draw_list);
    saved &= client_close(session->client, error);
    karst_viewer_close(session->viewer);
    renderer_close(session->renderer);
    if (session_is_guest(session)) {
        multiplayer_close(session->multiplayer);
    } else {
        mods_close(session->mods);
        sim_close(session->sim);
        saved &= karst_world_close(session->world, error);
    }
    free(session);
    return saved;
}

bool session_set_mesher(session *session, mesher_choice mesher, karst_error *error) {
    bool had_compute = session->compute;
    bool closed = compute_close(session->compute, error);
    compute_desc desc = {mesher, session->world, session->renderer, .interactive = true};
    bool opened = compute_open(&session->compute, &desc, error);
    session->mesher = opened ? mesher : MESHER_CPU;
    // The viewer's in-flight meshes are for the previous mesher, so the next update reopens it.
    if (had_compute || session->compute)
        session->view = 0;
    return closed && opened;
}

const char *session_get_mesher_name(const session *session) {
    return MESHER_NAMES[session->compute ? MESHER_GPU : MESHER_CPU];
}

static bool reopen_viewer(session *session, int view, int detail, karst_error *error) {
    karst_viewer *viewer;
    karst_viewer_desc desc = {
        .at = camera_get_position(session->client), .view = view, .detail = detail};
    if (!renderer_open_viewer(session->renderer, &viewer, desc, error))
        return false;
    karst_viewer_close(session->viewer);
    session->viewer = viewer;
    session->view = view;
    session->detail = detail;
    return true;
}

bool session_update(session *session, int view, int detail, karst_error *error) {
    if ((view != session->view || detail != session->detail) &&
        !reopen_viewer(session, view, detail, error))
        return false;
    karst_viewer_move(session->viewer, camera_get_position(session->client),
                      camera_get_forward(session->client));
    bool updated = karst_world_update(session->world, error);
    updated &= renderer_update_meshes(session->renderer, session->viewer, error);
    session->loading = session_get_load_progress(session) <
                       (session->loading ? loaded_threshold : loading_threshold);
    session->has_drawn_terrain |=
        !session->loading || renderer_describe(session->renderer).triangles > 0;
    session->client->is_streaming = session_get_load_progress(session) < 1;
    return updated;
}

double session_get_load_progress(const session *session) {
    if (!session->viewer)
        return 0;
    karst_viewer_info info = karst_viewer_describe(session->viewer);
    return info.chunks ? 1 - (double)info.waiting / (double)info.chunks : 1;
}

GLuint session_get_tile_texture(session *session, uint16_t tile) {
    typeof(session->tile_textures) *textures = &session->tile_textures;
    if (!array_reserve(textures, tile + 1U))
        return 0;
    while (textures->count <= tile)
        textures->items[textures->count++] = 0;
    if (!textures->items[tile]) {
        const karst_tile image = karst_tile_at(session->world, tile);
        textures->items[tile] =
            texture_create(image.size, image.size, GL_RGBA, GL_NEAREST, image.pixels);
    }
    return textures->items[tile];
}
