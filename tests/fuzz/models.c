// Model files, from their bytes to a clip: .vox, the NBT formats, .mts and .we.
#include "fuzz/targets.h"

#include "formats/import/import.h"
#include "pack/pack.h"
#include "support/builder_files.h"
#include "support/world.h"

#include <stdlib.h>
#include <zlib.h>

// A small valid file can require far more memory, and filling it would slow the fuzzer.
enum { MAX_HEAP_BYTES = 24 << 20, MAX_BLOCK_COUNT = 4000, MAX_SEED_BYTES = 1 << 16 };

// ---- Running ----

static void *reallocate_with_limit(void *context, void *block, size_t old_size, size_t size) {
    size_t *used = context;
    if (size > old_size && *used + size - old_size > MAX_HEAP_BYTES)
        return nullptr;
    *used += size - old_size;
    if (size)
        return realloc(block, size);
    free(block);
    return nullptr;
}

// Imports grow the table, so it is recreated past MAX_BLOCK_COUNT.
static block_table *get_block_table(void) {
    static size_t used;
    static const karst_allocator capped = {reallocate_with_limit, &used};
    static content content = {.heap = &capped};
    static block_table *blocks;
    if (!content.blocks)
        assert_ok(pack_add_built_in(&content, &error));
    if (!blocks || blocks->count > MAX_BLOCK_COUNT) {
        block_table_destroy(blocks);
        assert_ok(block_table_create(&blocks, &content, &error));
    }
    return blocks;
}

static void check_clip(const karst_clip *clip, const block_table *blocks) {
    const karst_import_info *model = karst_import_describe(clip);
    for (size_t index = 0; index < model->foreign_count; index++)
        assert_true(model->foreign[index].name[0] &&
                    block_table_get_variant(blocks, model->foreign[index].stand_in));
    int3 size = karst_clip_size(clip);
    assert_true(size.x > 0 && size.y > 0 && size.z > 0);
    karst_box corner = {{0}, int3_min(size, (int3){3, 3, 3})};
    FOR_BOX (at, corner) {
        karst_contents cell = karst_clip_get(clip, at);
        assert_true(block_table_get_variant(blocks, cell.block) &&
                    cell.water <= KARST_WATER_SOURCE &&
                    cell.material < blocks->content->material_count);
        karst_bytes text;
        if (karst_metadata_get_string(karst_clip_get_metadata(clip, at), "text", &text))
            assert_true(text.size && !memchr(text.data, 0, text.size));
    }
}

static bool run_model(blob input, temp_dir *directory) {
    (void)directory;
    block_table *blocks = get_block_table();
    karst_import_desc desc = {.layers = input.size % 8 ? KARST_LAYERS_BLOCKS : KARST_LAYERS_GROUND};
    karst_clip *clip = nullptr;
    karst_error error = {0};
    bool imported =
        import_bytes(blocks, input.bytes, input.size, &desc, (karst_progress){}, &clip, &error);
    if (imported)
        check_clip(clip, blocks);
    else if (error.status != KARST_ERROR_MEMORY)
        assert_valid_input_error(&error);
    karst_clip_free(clip);
    return imported;
}

static size_t load_uint16_at(blob bytes, size_t at) {
    return at + 2 <= bytes.size ? (size_t)bytes.bytes[at] << 8 | bytes.bytes[at + 1] : 0;
}

static size_t find_node_offset(blob mts) {
    size_t at = 12 + (load_uint16_at(mts, 4) >= 3 ? load_uint16_at(mts, 8) : 0);
    size_t names = load_uint16_at(mts, at);
    for (at += 2; names > 0 && at < mts.size; names--)
        at += 2 + load_uint16_at(mts, at);
    return at;
}

// Mutations never pass zlib's checksum, so uncompressed .mts nodes are compressed here. A schematic
// needs no such step, since uncompressed NBT is accepted.
static bool run_mts(blob input, temp_dir *directory) {
    size_t nodes = find_node_offset(input);
    if (nodes >= input.size || input.bytes[nodes] == 0x78)
        return run_model(input, directory);
    uLongf packed = compressBound(input.size - nodes);
    uint8_t *file = memcpy(malloc(nodes + packed), input.bytes, nodes);
    assert_int_equal(compress2(file + nodes, &packed, input.bytes + nodes, input.size - nodes, 0),
                     Z_OK);
    bool imported = run_model((blob){file, nodes + packed}, directory);
    free(file);
    return imported;
}

// ---- Seeds ----

static void add_seed(const seed_sink *sink, buffer file) {
    sink->take(sink, (blob){file.bytes, file.size});
    buffer_free(&file);
}

// Adds an export of a small scene, which has metadata and variants. Returns its path.
static const char *add_exported_seed(const seed_sink *sink, const char *name) {
    static const char *const blocks[] = {"stone",
                                         "stone_stairs[facing=east,half=top]",
                                         "water",
                                         "log[axis=x]",
                                         "#c04030",
                                         "lamp_red",
                                         "door[open=true]",
                                         "stone_stairs[facing=west]",
                                         "planks[tint=#102030]"};
    karst_world *world = open_test_world(sink->directory, "void", KARST_NO_WORKERS);
    for (int index = 0; index < (int)COUNT_OF(blocks); index++)
        set_cell(world, (int3){index % 3, index / 3, index % 2}, blocks[index]);
    karst_export_desc desc = {.path = temp_dir_get_path(sink->directory, name),
                              .box.high = {2, 2, 1}};
    assert_ok(karst_export(world, &desc, &error));
    close_world(world);
    blob file = temp_dir_read(sink->directory, name);
    sink->take(sink, file);
    free(file.bytes);
    return temp_dir_get_path(sink->directory, name);
}

static void make_vox_seeds(const seed_sink *sink) {
    add_exported_seed(sink, "seed.vox");
    buffer file = vox_begin(150);
    vox_add_model(&file, (int3){3, 4, 5}, (const uint8_t[][4]){{0, 0, 0, 1}, {2, 3, 4, 255}}, 2);
    vox_add_transform(&file, 0, "", 1, -1, (const char *[]){"_r=17;_t=-9 20 3", nullptr});
    vox_add_group(&file, 1, (int[]){2, 3, 4}, 3);
    vox_add_transform(&file, 2, "_name=a", 4, 0,
                      (const char *[]){"_f=5", "_f=2;_t=1 2 3", nullptr});
    vox_add_transform(&file, 3, "_hidden=0", 4, 1, (const char *[]){"", nullptr});
    vox_add_shape(&file, 4, 0);
    vox_add_layer(&file, 1, "_hidden=1");
    add_seed(sink, vox_end(file));
}

static void make_schem_seeds(const seed_sink *sink) {
    gzFile packed = gzopen(add_exported_seed(sink, "seed.schem"), "rb");
    blob bare = {.bytes = malloc(MAX_SEED_BYTES)};
    bare.size = (size_t)gzread(packed, bare.bytes, MAX_SEED_BYTES);
    gzclose(packed);
    sink->take(sink, bare);
    free(bare.bytes);
    static const char *const names[] = {"air",
                                        "mod:red_stairs[facing=west,half=top,a=b]",
                                        "minecraft:oak_slab[type=top,waterlogged=true]",
                                        "oak_sign[rotation=3]",
                                        "structure_void",
                                        "rail[shape=north_east]"};
    for (int version = 1; version <= 3; version++) {
        buffer file = make_schem_file(version, (int3){2, 2, 2}, names, COUNT_OF(names),
                                      (int[]){1, 3, 2, 1, 0, 4, 5, 3});
        buffer entities = {};
        for (int is_old = 0; is_old < 2; is_old++)
            nbt_add_sign(
                &entities, version,
                (sign_entity){{1, is_old, is_old},
                              {"{\"text\":\"a\",\"extra\":[{\"translate\":\"b\"}]}",
                               "[\"\\ud83d\\ude00\"]", "\xc2\xa7r\xed\xa0\xbd\xed\xb8\x80"},
                              is_old});
        schem_add_entities(&file, version, entities, 2);
        add_seed(sink, file);
    }
}

static void make_builder_seeds(const seed_sink *sink) {
    static const char *const names[] = {"oak_sign[rotation=3]", "air", "wool[color=red]",
                                        "mod:pipe", "oak_slab[type=top]"};
    const test_region regions[] = {
        {{1, 0, 0}, {2, -1, 2}, names, 5, (const int[]){0, 4, 2, 3}, false, "[\"a\"]"},
        {{}, {2, 1, 2}, names, 5, (const int[]){0, 1, 2, 3}, false, "b"}};
    static const legacy_cell cells[] = {{63, 1},  {53, 0},  {53, 3}, {64, 1},
                                        {300, 2}, {175, 9}, {0, 0},  {64, 9}};
    add_seed(sink, make_litematic_file(regions, 2));
    add_seed(sink, make_structure_file(regions[1]));
    add_seed(sink, make_mcedit_file((int3){2, 2, 2}, cells, nullptr, "a"));
    add_seed(sink, make_mcedit_file((int3){2, 2, 2}, cells, "mod:pipe", nullptr));
}

static void make_we_seeds(const seed_sink *sink) {
    static const char compact[] =
        "5:local _={};_[1]='a:sign';r2={};r2.b=1/0;return {{x=1.5,y=2,z=3,param2=4,name=_[1],"
        "meta={fields={text='a\\n\\099'},inventory={{}}}},{x=1,y=2,z=4,param2=3,name=_[1]},"
        "{x=2,y=2,z=4,param1=15,param2=3,name=_[1]},{x=3,y=2,z=4,param1=15,param2=3,name=_[1]}}";
    static const char *const texts[] = {
        "return {{{2}},{{3},{4}}, -- a\n{x=-1,y=0,z=0},{[\"name\"]='carts:rail'}}",
        "0 0 0 doors:door_wood_a 0 1\n0 1 0 doors:hidden 15 12\n", compact};
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        buffer file = {};
        append_bytes(&file, texts[index], strlen(texts[index]));
        add_seed(sink, file);
    }
}

static void make_mts_seeds(const seed_sink *sink) {
    add_exported_seed(sink, "seed.mts");
    static const char *const names[] = {"air", "default:tree", "stairs:stair_wood",
                                        "doors:door_wood_c", "doors:hidden"};
    static const mts_node nodes[] = {{0, 0, 0},    {3, 127, 2}, {1, 127, 12},
                                     {2, 255, 21}, {4, 127, 1}, {0, 127, 0}};
    for (int version = 1; version <= 4; version++) {
        buffer file = make_mts_file(version, (int3){3, 2, 1}, names, COUNT_OF(names), nodes);
        sink->take(sink, (blob){file.bytes, file.size});
        size_t start = find_node_offset((blob){file.bytes, file.size});
        uint8_t plain[4 * COUNT_OF(nodes)];
        assert_int_equal(
            uncompress(plain, &(uLongf){sizeof plain}, file.bytes + start, file.size - start),
            Z_OK);
        file.size = start;
        append_bytes(&file, plain, sizeof plain);
        add_seed(sink, file);
    }
}

static void make_mesh_seeds(const seed_sink *sink) {
    add_exported_seed(sink, "seed.glb");
    add_exported_seed(sink, "seed.obj");
    add_exported_seed(sink, "seed.stl");
    static char text_stl[] = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                             "vertex 0 1 1\nendloop\nendfacet\nendsolid";
    sink->take(sink, (blob){(uint8_t *)text_stl, sizeof text_stl - 1});
}

const fuzz_target mesh_target = {"mesh", make_mesh_seeds, run_model};
const fuzz_target vox_target = {"vox", make_vox_seeds, run_model};
const fuzz_target schem_target = {"schem", make_schem_seeds, run_model};
const fuzz_target builder_target = {"builder", make_builder_seeds, run_model};
const fuzz_target we_target = {"we", make_we_seeds, run_model};
const fuzz_target mts_target = {"mts", make_mts_seeds, run_mts};
