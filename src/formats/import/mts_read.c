// Luanti's schematics, versions 1 to 4.
#include "base/result.h"
#include "formats/import/luanti_nodes.h"

#include <string.h>

enum { LATEST_VERSION = 4, PARAM2_COUNT = 256, UNSEEN = 0, SEEN_AS_AIR = UINT16_MAX };

typedef struct node_name {
    const uint8_t *text;
    size_t length;
    const uint8_t *stored_name; // from the notes of an export, or null
    size_t stored_length;
    uint8_t water;
    uint16_t values[PARAM2_COUNT]; // the model's cell value, by param2
} node_name;

typedef struct schematic {
    model *model;
    input *file;
    int3 size;
    size_t volume;
    node_name *names;
    size_t name_count;
    const uint8_t *layer_probabilities; // null before version 3
    const uint8_t *nodes;               // every id, then every param1, then every param2
    node_name unplaced;                 // stands for the nodes of probability 0
} schematic;

static bool has_nonzero_probability(int version, uint8_t param1) {
    if (version == 1 && param1 == 0)
        return true;
    return version == LATEST_VERSION ? param1 & 0x7f : param1 >> 1;
}

static uint16_t intern_node(schematic *schematic, node_name *name, uint8_t param2) {
    uint16_t *cached = &name->values[param2];
    if (*cached == UNSEEN) {
        model *model = schematic->model;
        const uint16_t value = model_add_entry(model, schematic->file, name->text, name->length);
        if (value)
            model_get_entry(model, value)->param2 = param2;
        if (value && name->stored_length)
            model_set_stored_name(model, schematic->file, value, name->stored_name,
                                  name->stored_length, name->water);
        *cached = value ? value : SEEN_AS_AIR;
    }
    return *cached == SEEN_AS_AIR ? 0 : *cached;
}

static uint16_t decode_node(schematic *schematic, size_t id, uint8_t param1, uint8_t param2) {
    if (id >= schematic->name_count)
        return input_fail(schematic->file, "node %zu is not among its names", id);
    return has_nonzero_probability(schematic->model->version, param1)
               ? intern_node(schematic, &schematic->names[id], param2)
               : intern_node(schematic, &schematic->unplaced, 0);
}

static void decode_row(schematic *schematic, size_t start, uint16_t *row) {
    const uint8_t *ids = schematic->nodes + 2 * start,
                  *param1 = schematic->nodes + 2 * schematic->volume + start,
                  *param2 = param1 + schematic->volume;
    uint64_t previous = UINT64_MAX;
    uint16_t value = 0;
    for (size_t x = 0; x < (size_t)schematic->size.x; x++) {
        const size_t id = load_big_endian(ids + 2 * x, 2);
        const uint64_t node = id << 16 | (size_t)param1[x] << 8 | param2[x];
        if (node != previous)
            value = decode_node(schematic, id, param1[x], param2[x]);
        previous = node;
        row[x] = value;
    }
}

static bool is_layer_placed(const schematic *schematic, int y) {
    return !schematic->layer_probabilities ||
           has_nonzero_probability(schematic->model->version, schematic->layer_probabilities[y]);
}

// The layers above one that is never placed move down, as in Luanti.
static bool decode_cells(schematic *schematic) {
    input *file = schematic->file;
    const int3 size = schematic->size;
    const size_t width = (size_t)size.x;
    uint16_t *row = heap_allocate(schematic->model->heap, (width + 1) * sizeof *row);
    bool decoded = row || fail_memory(file->error);
    size_t index = 0;
    for (int z = 0; decoded && width && z < size.z; z++)
        for (int y = 0, placed_y = 0; decoded && y < size.y; y++, index += width) {
            if (!is_layer_placed(schematic, y))
                continue;
            decode_row(schematic, index, row);
            // Luanti is left-handed.
            decoded = input_report_progress(file, index, schematic->volume) &&
                      sparse_set_row(&schematic->model->cells, (int3){0, placed_y++, -z}, row,
                                     size.x, file->error);
        }
    heap_free(row);
    return decoded;
}

// Luanti ignores what follows the compressed nodes.
static bool read_notes(schematic *schematic) {
    const z_stream *stream = &schematic->file->stream;
    input notes = input_make(stream->next_in, stream->avail_in, schematic->file->error);
    const size_t signature_length = strlen(MTS_NOTES_SIGNATURE);
    if (notes.reader.size < signature_length || memcmp(input_read_bytes(&notes, signature_length),
                                                       MTS_NOTES_SIGNATURE, signature_length) != 0)
        return true;
    for (node_name *name = schematic->names; name < schematic->names + schematic->name_count;
         name++) {
        name->stored_length = input_read_big_endian(&notes, 2);
        name->stored_name = input_read_bytes(&notes, name->stored_length);
        name->water = (uint8_t)input_read_big_endian(&notes, 1);
    }
    return !notes.reader.failed;
}

static bool read_nodes(schematic *schematic) {
    input *file = schematic->file;
    for (size_t id = 0; id < schematic->name_count && !file->reader.failed; id++) {
        node_name *name = &schematic->names[id];
        name->length = input_read_big_endian(file, 2);
        name->text = input_read_bytes(file, name->length);
    }
    input_inflate(file, schematic->model->heap);
    input_read_bytes(file, 4 * schematic->volume);
    if (!input_finish(file))
        return false;
    schematic->nodes = file->reader.bytes;
    return read_notes(schematic) && decode_cells(schematic) &&
           luanti_connect_nodes(schematic->model, file);
}

bool mts_read(model *model, input *file) {
    model->naming = NAMING_LUANTI;
    schematic schematic = {
        .model = model,
        .file = file,
        .unplaced = {.text = (const uint8_t *)"ignore", .length = strlen("ignore")}};
    input_read_bytes(file, 4);
    model->version = (int)input_read_big_endian(file, 2);
    if (model->version < 1 || model->version > LATEST_VERSION)
        return input_fail(file, "it is a version %d schematic, and Karst reads 1 to %d",
                          model->version, LATEST_VERSION);
    schematic.size.x = (int)input_read_big_endian(file, 2);
    schematic.size.y = (int)input_read_big_endian(file, 2);
    schematic.size.z = (int)input_read_big_endian(file, 2);
    if (!model_check_size(file, schematic.size))
        return false;
    schematic.volume =
        (size_t)schematic.size.x * (size_t)schematic.size.y * (size_t)schematic.size.z;
    if (model->version >= 3)
        schematic.layer_probabilities = input_read_bytes(file, (size_t)schematic.size.y);
    schematic.name_count = input_read_big_endian(file, 2);
    schematic.names =
        heap_allocate_zeroed(model->heap, schematic.name_count + 1, sizeof *schematic.names);
    bool read = schematic.names ? read_nodes(&schematic) : fail_memory(file->error);
    heap_free(schematic.names);
    return read;
}
