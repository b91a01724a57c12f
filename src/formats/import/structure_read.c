// Minecraft's structure files: a list of positions with palette indices.
#include "base/result.h"
#include "formats/import/nbt_formats.h"
#include "formats/import/nbt_palette.h"
#include "formats/import/sign_read.h"

// Unlisted cells are voids, which take memory although they take no space in the file.
enum { MAX_VOLUME = 1 << 26 };

typedef struct listed_block {
    uint16_t x, y, z, state;
} listed_block;

typedef struct structure {
    model *model;
    input *file;
    int3 size;
    uint32_t data_version;
    nbt_palette palette;
    buffer blocks;   // of listed_block
    buffer entities; // the compounds of the blocks that have `nbt`
    uint32_t entity_count;
} structure;

static int3 read_vector(input *file) {
    const uint8_t *list = input_read_bytes(file, 17);
    if (list && memcmp(list, "\3\0\0\0\3", 5) == 0)
        return nbt_load_vector(list + 5);
    input_fail(file, "a position or size is not a list of 3 integers");
    return (int3){};
}

static void add_block(structure *structure, int3 cell, uint32_t state) {
    if ((uint32_t)(cell.x | cell.y | cell.z) > UINT16_MAX || state > UINT16_MAX)
        input_fail(structure->file, "the block at %d,%d,%d has an invalid position or state",
                   cell.x, cell.y, cell.z);
    BUFFER_APPEND(
        listed_block, &structure->blocks,
        (listed_block){(uint16_t)cell.x, (uint16_t)cell.y, (uint16_t)cell.z, (uint16_t)state});
}

// Consumes a block that has only `pos` and `state`, in either order, if it has been decompressed.
static bool read_plain_block(structure *structure) {
    byte_reader *reader = &structure->file->reader;
    static const char position_header[] = "\x09\0\3pos\3\0\0\0\3", state_header[] = "\3\0\5state";
    enum {
        POSITION_HEADER_SIZE = sizeof position_header - 1,
        STATE_HEADER_SIZE = sizeof state_header - 1,
        POSITION_SIZE = POSITION_HEADER_SIZE + 12,
        STATE_SIZE = STATE_HEADER_SIZE + 4,
        BLOCK_SIZE = POSITION_SIZE + STATE_SIZE + 1,
    };
    if (bytes_get_remaining(reader) < BLOCK_SIZE)
        return false;
    const uint8_t *bytes = reader->bytes + reader->offset,
                  *position = bytes + (bytes[0] == NBT_LIST ? 0 : STATE_SIZE),
                  *state = bytes + (bytes[0] == NBT_LIST ? POSITION_SIZE : 0);
    if (bytes[BLOCK_SIZE - 1] != NBT_END ||
        memcmp(position, position_header, POSITION_HEADER_SIZE) != 0 ||
        memcmp(state, state_header, STATE_HEADER_SIZE) != 0)
        return false;
    reader->offset += BLOCK_SIZE;
    add_block(structure, nbt_load_vector(position + POSITION_HEADER_SIZE),
              (uint32_t)load_big_endian(state + STATE_HEADER_SIZE, 4));
    return true;
}

static void read_block(structure *structure) {
    input *file = structure->file;
    input_discard_consumed(file);
    const size_t start = file->reader.offset;
    int3 cell = {};
    uint32_t state = 0;
    bool has_position = false, has_entity = false;
    for (nbt_tag tag; nbt_read_tag(file, &tag);) {
        has_entity |= nbt_tag_matches(&tag, NBT_COMPOUND, "nbt");
        if (nbt_tag_matches(&tag, NBT_LIST, "pos")) {
            cell = read_vector(file);
            has_position = true;
        } else if (nbt_tag_matches(&tag, NBT_INT, "state")) {
            state = nbt_read_integer(file, NBT_INT);
        } else {
            nbt_skip_value(file, tag.type);
        }
    }
    if (!has_position)
        input_fail(file, "a block has no position");
    add_block(structure, cell, state);
    if (has_entity) {
        buffer_append(&structure->entities, file->reader.bytes + start,
                      file->reader.offset - start);
        structure->entity_count++;
    }
}

static void read_blocks(structure *structure) {
    input *file = structure->file;
    nbt_container list = nbt_enter_list(file);
    if (list.remaining && list.element != NBT_COMPOUND)
        input_fail(file, "its blocks are not a list of compounds");
    for (; list.remaining && !file->reader.failed; list.remaining--)
        if (!read_plain_block(structure))
            read_block(structure);
    if (!file->reader.failed)
        input_check(file, !(structure->blocks.failed || structure->entities.failed) ||
                              fail_memory(file->error));
}

// Minecraft chooses one of the palettes at random.
static void read_first_palette(structure *structure) {
    input *file = structure->file;
    nbt_container list = nbt_enter_list(file);
    nbt_tag tag;
    if (list.element == NBT_LIST && nbt_read_next(file, &list, &tag))
        input_check(file, nbt_palette_read(&structure->palette, file));
    while (nbt_read_next(file, &list, &tag))
        nbt_skip_value(file, tag.type);
}

static bool read_tags(structure *structure) {
    input *file = structure->file;
    for (nbt_tag tag; nbt_read_tag(file, &tag);) {
        if (nbt_tag_matches(&tag, NBT_LIST, "size"))
            structure->size = read_vector(file);
        else if (nbt_tag_matches(&tag, NBT_LIST, "blocks"))
            read_blocks(structure);
        else if (nbt_tag_matches(&tag, NBT_LIST, "palette"))
            input_check(file, nbt_palette_read(&structure->palette, file));
        else if (nbt_tag_matches(&tag, NBT_LIST, "palettes"))
            read_first_palette(structure);
        else if (nbt_tag_matches(&tag, NBT_INT, "DataVersion"))
            structure->data_version = nbt_read_integer(file, NBT_INT);
        else
            nbt_skip_value(file, tag.type);
    }
    return input_finish(file);
}

static bool fill_with_voids(const structure *structure, karst_box box) {
    static const char name[] = "minecraft:structure_void";
    input *file = structure->file;
    const uint16_t value = model_add_entry(structure->model, file, name, strlen(name));
    FOR_BOX (start, ((karst_box){{}, {0, box.high.y, box.high.z}})) {
        if (!input_report_progress(file, 0, 1))
            return false;
        for (int x = 0; x <= box.high.x; x++)
            if (!sparse_set(&structure->model->cells, (int3){x, start.y, start.z}, value,
                            file->error))
                return false;
    }
    return true;
}

static bool store_blocks(const structure *structure) {
    enum { BLOCKS_PER_REPORT = 1 << 16 };
    input *file = structure->file;
    const int3 size = structure->size;
    const double volume = (double)size.x * size.y * size.z;
    if (min_int(size.x, min_int(size.y, size.z)) < 0 || volume > MAX_VOLUME)
        return fail(file->error, KARST_ERROR_LIMIT,
                    "a structure holds from 0 to %d cells, not %d by %d by %d", MAX_VOLUME, size.x,
                    size.y, size.z);
    const karst_box box = {{}, int3_subtract(size, (int3){1, 1, 1})};
    const size_t count = BUFFER_COUNT(listed_block, structure->blocks);
    const bool has_voids = (double)count < volume;
    if (has_voids && !fill_with_voids(structure, box))
        return false;
    for (size_t index = 0; index < count; index++) {
        const listed_block block = BUFFER_ITEMS(listed_block, structure->blocks)[index];
        const int3 cell = {block.x, block.y, block.z};
        if (index % BLOCKS_PER_REPORT == 0 && !input_report_progress(file, index, count))
            return false;
        if (block.state >= nbt_palette_get_size(&structure->palette))
            return input_fail(file, "block %u is not in its palette", (unsigned)block.state);
        if (!box_contains(box, cell))
            return input_fail(file, "the block at %d,%d,%d is outside its size", cell.x, cell.y,
                              cell.z);
        const uint16_t value = nbt_palette_get_values(&structure->palette)[block.state];
        if ((value || has_voids) && !sparse_set(&structure->model->cells, cell, value, file->error))
            return false;
    }
    return true;
}

static bool read_signs(const structure *structure) {
    input list =
        input_make(structure->entities.bytes, structure->entities.size, structure->file->error);
    list.progress = progress_slice(structure->file->progress, 1, 1);
    const nbt_container entities = {
        .is_list = true, .element = NBT_COMPOUND, .remaining = structure->entity_count};
    return signs_read_list(structure->model, &list, entities,
                           sign_format_make(structure->data_version, false));
}

bool structure_read(model *model, input *file) {
    structure structure = {.model = model,
                           .file = file,
                           .palette = nbt_palette_make(model),
                           .blocks.heap = model->heap,
                           .entities.heap = model->heap};
    const bool ok = read_tags(&structure) && store_blocks(&structure) && read_signs(&structure);
    model->version = (int)structure.data_version;
    nbt_palette_free(&structure.palette);
    buffer_free(&structure.blocks);
    buffer_free(&structure.entities);
    return ok;
}
