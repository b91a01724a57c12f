#include "formats/export/sign_write.h"

#include "base/result.h"
#include "formats/nbt.h"
#include "formats/sign.h"
#include "grid/metadata_list.h"
#include "shared/utf8_text.h"

#include <stdlib.h>

typedef struct sign {
    int3 cell; // relative to the export's low corner
    bool is_hanging;
    size_t offset, size; // in the list's `metadata`
} sign;

void sign_list_add_chunk(sign_list *list, const block_table *blocks, const chunk_cells *cells,
                         karst_box part, int3 origin) {
    metadata_list items = metadata_table_get_list(cells->metadata);
    for (metadata_item item; metadata_list_pop(&items, &item);) {
        const int3 cell = metadata_item_get_cell(item, cell_to_chunk(part.low));
        const karst_block_info *info =
            &block_table_get_variant(blocks, cells_get_block(cells, item.index))->info;
        if (!box_contains(part, cell) || !(info->has_text || is_sign_name(info->base_name)))
            continue;
        BUFFER_APPEND(sign, &list->signs,
                      (sign){int3_subtract(cell, origin),
                             base_name_has_suffix(info->base_name, "hanging_sign"),
                             list->metadata.size, item.value.size});
        buffer_append(&list->metadata, item.value.data, item.value.size);
    }
}

void sign_list_free(sign_list *list) {
    buffer_free(&list->signs);
    buffer_free(&list->metadata);
}

// Orders by position, so that the file does not depend on where the chunks begin.
static int compare_signs(const void *a, const void *b) {
    const int3 delta = int3_subtract(((const sign *)a)->cell, ((const sign *)b)->cell);
    return delta.y ? delta.y : delta.z ? delta.z : delta.x;
}

static bool write_line(buffer *output, const char *line, int3 cell, karst_error *error) {
    cJSON *component = cJSON_CreateObject();
    char *json = cJSON_AddStringToObject(component, "text", line)
                     ? cJSON_PrintUnformatted(component)
                     : nullptr;
    const bool ok = json ? nbt_write_string(output, json) ||
                               fail(error, KARST_ERROR_LIMIT,
                                    "cannot export the sign at %d,%d,%d from the box's low corner: "
                                    "a line is over the limit of %d bytes",
                                    cell.x, cell.y, cell.z, UINT16_MAX)
                         : fail_memory(error);
    cJSON_free(json);
    cJSON_Delete(component);
    return ok;
}

// The last line holds all the remaining ones.
static bool write_side(buffer *output, int side, karst_bytes metadata, int3 cell,
                       karst_error *error) {
    karst_bytes value;
    if (!karst_metadata_get_string(metadata, sign_sides[side].field, &value))
        value = (karst_bytes){"", 0};
    char *text = heap_allocate_zeroed(output->heap, value.size + 1, 1);
    if (!text)
        return fail_memory(error);
    memcpy(text, value.data, value.size);
    for (size_t index = 0; index < value.size; index++)
        if (!text[index])
            text[index] = '?';
    replace_invalid_utf8(text);

    nbt_write_tag(output, NBT_COMPOUND, sign_sides[side].tag);
    nbt_write_string_tag(output, "color", "black");
    nbt_write_integer_tag(output, NBT_BYTE, "has_glowing_text", false);
    nbt_write_list_tag(output, "messages", NBT_STRING, SIGN_LINE_COUNT);
    bool ok = true;
    char *rest = text;
    for (int index = 0; ok && index < SIGN_LINE_COUNT; index++) {
        const char *line = rest;
        rest += strcspn(rest, index < SIGN_LINE_COUNT - 1 ? "\n" : "");
        if (*rest)
            *rest++ = '\0';
        ok = write_line(output, line, cell, error);
    }
    nbt_write_big_endian(output, NBT_END, 1);
    heap_free(text);
    return ok;
}

static void write_identity(buffer *output, sign_layout layout, const sign *item) {
    nbt_write_string_tag(output, layout == SIGNS_SPONGE ? "Id" : "id",
                         item->is_hanging ? "minecraft:hanging_sign" : "minecraft:sign");
    if (layout == SIGNS_LITEMATICA) {
        nbt_write_coordinates(output, item->cell);
        return;
    }
    nbt_write_integer_tag(output, NBT_INT_ARRAY, "Pos", 3);
    nbt_write_big_endian(output, (uint32_t)item->cell.x, 4);
    nbt_write_big_endian(output, (uint32_t)item->cell.y, 4);
    nbt_write_big_endian(output, (uint32_t)item->cell.z, 4);
}

bool sign_list_write(sign_list *list, sign_layout layout, buffer *output, karst_error *error) {
    if (list->signs.failed || list->metadata.failed)
        return fail_memory(error);
    const size_t count = BUFFER_COUNT(sign, list->signs);
    if (count)
        qsort(list->signs.bytes, count, sizeof(sign), compare_signs);
    nbt_write_list_tag(output, layout == SIGNS_SPONGE ? "BlockEntities" : "TileEntities",
                       NBT_COMPOUND, count);
    FOR_BUFFER (const sign, item, list->signs) {
        write_identity(output, layout, item);
        const karst_bytes metadata = {list->metadata.bytes + item->offset, item->size};
        for (int side = 0; side < SIGN_SIDE_COUNT; side++)
            if (!write_side(output, side, metadata, item->cell, error))
                return false;
        nbt_write_big_endian(output, NBT_END, 1);
    }
    return !output->failed || fail_memory(error);
}
