// Reads and edits the parts of a release fixture that the command line cannot reach. It uses only
// the API of karst.h 0.1, so that it also builds against that release to record expected output.
#include <karst.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static const karst_box edited_box = {{-16, -8, -16}, {15, 15, 15}};
static const karst_box unvisited_box = {{5000, -8, -7000}, {5015, 15, -6985}};

static karst_world *world;
static karst_error error;

static void require_success(bool success) {
    if (success)
        return;
    fprintf(stderr, "world_probe: %s\n", error.message);
    exit(1);
}

// The host generator "terraces 1". Fixtures depend on its output, so that must never change.
static void generate_terraces(void *material, const karst_land *land) {
    int index = 0;
    for (int y = 0; y < land->size.y; y++)
        for (int z = 0; z < land->size.z; z++)
            for (int x = 0; x < land->size.x; x++, index++) {
                int64_t height = ((land->origin.x + x * land->cell_size + land->seed) & 15) / 4;
                land->distances[index] =
                    (float)(land->origin.y + y * land->cell_size - height) + 0.5F;
                land->materials[index] = *(karst_material *)material;
            }
}

static void bound_terraces(void *, karst_box *box) { box->high.y = 8; }

static void print_checksum(const char *label, karst_box box) {
    uint64_t checksum;
    require_success(karst_checksum(world, box, &checksum, &error));
    printf("%s %016" PRIx64 "\n", label, checksum);
}

static void print_bytes(const char *kind, const char *name, const void *bytes, size_t size) {
    if (bytes)
        printf("%s %s: %zu bytes, %016" PRIx64 "\n", kind, name, size, XXH3_64bits(bytes, size));
}

static void print_tile(const char *owner, uint16_t index) {
    karst_tile tile = karst_tile_at(world, index);
    print_bytes("tile", owner, tile.pixels, (size_t)tile.size * (size_t)tile.size * 4);
}

// Prints the definitions that the sample pack and the schematic added, if the world has them.
static void print_definitions(void) {
    static const char *const names[] = {"bamboo", "paper_lantern", "paper_screen", "lacquer_stairs",
                                        "minecraft:beacon"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        karst_block block;
        if (!karst_block_find(world, names[i], &block, nullptr))
            continue;
        const karst_block_info *info = karst_block_describe(world, block);
        printf("block %s: shape %d, opacity %d, tint %d %d %d, glow %d %d %d, sounds %s, as %s\n",
               names[i], (int)info->shape, (int)info->opacity, info->tint.red, info->tint.green,
               info->tint.blue, info->glow.red, info->glow.green, info->glow.blue, info->sounds,
               karst_block_describe(world, info->stand_in)->base_name);
        print_tile(names[i], info->tiles[KARST_FACE_TOP]);
        print_tile(names[i], info->tiles[KARST_FACE_NORTH]);
    }
    karst_material material;
    if (karst_material_find(world, "raked_gravel", &material, nullptr))
        print_tile("raked_gravel", karst_material_describe(world, material)->top_tile);
    size_t size = 0;
    const void *sound = karst_sound_find(world, "bamboo_step", &size);
    print_bytes("sound", "bamboo_step", sound, size);
}

static void print_records(void) {
    char longest_key[117] = {};
    memset(longest_key, 'k', sizeof longest_key - 1);
    const char *keys[] = {"empty", "binary", "replaced", "quests/caf\xc3\xa9 1", longest_key};
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
        size_t size = 0;
        const void *bytes = karst_record_get(world, keys[i], &size);
        print_bytes("record", keys[i], bytes, size);
    }
}

static void fill_row(int z) {
    karst_block brick;
    require_success(karst_block_find(world, "brick", &brick, &error));
    require_success(karst_fill(world, (karst_box){{-5, 0, z}, {5, 6, z}}, brick, &error));
}

static void replay_steps(const char *direction, long max_step_count) {
    for (long i = 0; i < max_step_count; i++) {
        bool done;
        require_success(
            (strcmp(direction, "undo") == 0 ? karst_undo : karst_redo)(world, &done, &error));
        if (!done)
            return;
        print_checksum(direction, edited_box);
    }
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: world_probe WORLD describe | fill Z | undo [COUNT] | redo [COUNT]\n"
              "A WORLD whose name contains 'generator' is opened with the host generator.\n",
              stderr);
        return 2;
    }
    const char *command = argv[2];
    long number = argc > 3 ? strtol(argv[3], nullptr, 10) : KARST_UNDO_STEPS;
    bool read_only = strcmp(command, "describe") == 0;
    karst_material sand;
    karst_world_desc desc = {
        .path = argv[1],
        .mode = read_only ? KARST_OPEN_READ_ONLY : KARST_OPEN_OR_CREATE,
        .seed = 5,
    };
    if (strstr(desc.path, "generator"))
        desc.generator = (karst_generator){"terraces 1", generate_terraces, bound_terraces, &sand};
    require_success(karst_world_open(&world, &desc, &error));
    require_success(karst_material_find(world, "sand", &sand, &error));

    if (read_only) {
        printf("time %g\n", karst_world_time(world));
        print_checksum("edited", edited_box);
        print_checksum("unvisited", unvisited_box);
        print_definitions();
        print_records();
    } else if (strcmp(command, "fill") == 0) {
        fill_row((int)number);
    } else {
        replay_steps(command, number);
    }
    require_success(karst_world_close(world, &error));
}
