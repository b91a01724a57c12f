// TIFF height maps, Luanti's map blocks and Minecraft's chunks.
#include "fuzz/targets.h"

#include "formats/import/foreign_world.h"
#include "support/terrain_files.h"

static void emit_seed(const seed_sink *sink, buffer file) {
    sink->take(sink, (blob){file.bytes, file.size});
    buffer_free(&file);
}

static void make_tiff_seeds(const seed_sink *sink) {
    for (tiff_format format = TIFF_UNSIGNED; format <= TIFF_FLOAT; format++)
        emit_seed(sink,
                  make_tiff_file(2, 2, format, format == TIFF_SIGNED, (float[]){1, -99, 300, 7}));
}

static void make_luanti_seeds(const seed_sink *sink) {
    for (int version = 25; version <= 29; version += 2)
        emit_seed(sink, make_luanti_block(version));
}

static void make_minecraft_seeds(const seed_sink *sink) {
    emit_seed(sink, make_minecraft_chunk(1631, false));
    emit_seed(sink, make_minecraft_chunk(3700, false));
}

static bool run_reader(blob bytes, bool (*read)(model *model, input *file, karst_box box)) {
    karst_error error = {};
    model model = model_make_empty(nullptr);
    input file = input_make(bytes.bytes, bytes.size, &error);
    const bool is_read = read(&model, &file, (karst_box){{1, -3, 0}, {15, 3, 14}});
    if (!is_read)
        assert_valid_input_error(&error);
    for (size_t index = 0; is_read && index < sparse_get_brick_count(&model.cells); index++) {
        int max_value = 0;
        for (int cell = 0; cell < BRICK_CELLS; cell++)
            max_value = max_int(max_value, sparse_get_brick(&model.cells, index)->values[cell]);
        assert_true(max_value <= model_count_entries(&model));
    }
    model_free(&model);
    return is_read;
}

static bool run_tiff(blob input, temp_dir *directory) { return vox_target.run(input, directory); }
static bool run_luanti(blob input, temp_dir *) { return run_reader(input, luanti_block_read); }
static bool run_minecraft(blob input, temp_dir *) {
    return run_reader(input, minecraft_chunk_read);
}

const fuzz_target tiff_target = {"tiff", make_tiff_seeds, run_tiff};
const fuzz_target luanti_target = {"luanti", make_luanti_seeds, run_luanti};
const fuzz_target minecraft_target = {"minecraft", make_minecraft_seeds, run_minecraft};
