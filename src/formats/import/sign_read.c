#include "formats/import/sign_read.h"

#include "base/result.h"
#include "formats/sign.h"

enum { MAX_ENTITY_BYTES = 1 << 20 };

// The first DataVersion whose text components are NBT, a snapshot of Minecraft 1.21.5.
enum { NBT_TEXT_DATA_VERSION = 4298 };

typedef struct sign_reader {
    model *model;
    sign_format format;
    buffer scratch, text;
    uint8_t metadata[SIGN_SIDE_COUNT][KARST_MAX_METADATA_BYTES];
} sign_reader;

sign_format sign_format_make(uint32_t data_version, bool is_karst_export) {
    return (sign_format){.has_json_lines = data_version < NBT_TEXT_DATA_VERSION,
                         .has_style_codes = !is_karst_export};
}

static const cJSON *get_field(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : nullptr;
}

static void append_string(sign_reader *reader, const char *text) {
    static const char section_sign[] = "\xc2\xa7";
    constexpr size_t prefix_length = sizeof section_sign - 1;
    while (*text) {
        if (reader->format.has_style_codes && strncmp(text, section_sign, prefix_length) == 0 &&
            strspn(text + prefix_length, "0123456789abcdefklmnorABCDEFKLMNOR"))
            text += prefix_length + 1;
        else
            buffer_append(&reader->text, text++, 1);
    }
}

// Returns the text of `component` without its children, or nullptr. The empty key wraps a string in
// an NBT list of compounds.
static const char *get_own_text(const cJSON *component) {
    static const char *const keys[] = {"text", "", "fallback", "translate", "keybind"};
    const char *text = cJSON_GetStringValue(component);
    for (size_t index = 0; !text && index < COUNT_OF(keys); index++)
        text = cJSON_GetStringValue(get_field(component, keys[index]));
    return text;
}

// A text component is a string, a list of components, or an object with its children in "extra".
static void append_component(sign_reader *reader, const cJSON *root) {
    const cJSON *pending[NBT_MAX_JSON_DEPTH];
    int depth = 0;
    for (const cJSON *item = root; item || depth > 0;) {
        if (!item) {
            item = pending[--depth];
            continue;
        }
        const char *text = get_own_text(item);
        if (text)
            append_string(reader, text);
        const cJSON *children = cJSON_IsArray(item) ? item : get_field(item, "extra");
        item = item == root ? nullptr : item->next;
        if (cJSON_IsArray(children) && depth < NBT_MAX_JSON_DEPTH) {
            pending[depth++] = item;
            item = children->child;
        }
    }
}

// A string that holds no JSON component is literal text, as on the oldest signs.
static void append_line(sign_reader *reader, const cJSON *line) {
    cJSON *parsed = reader->format.has_json_lines && cJSON_IsString(line)
                        ? cJSON_ParseWithOpts(line->valuestring, nullptr, true)
                        : nullptr;
    append_component(reader,
                     parsed && !cJSON_IsNumber(parsed) && !cJSON_IsBool(parsed) ? parsed : line);
    cJSON_Delete(parsed);
    buffer_append(&reader->text, "\n", 1);
}

// Sets `reader->text` to the lines of one side, without trailing empty ones.
static void read_side(sign_reader *reader, const cJSON *entity, int side) {
    static const char *const old_keys[SIGN_LINE_COUNT] = {"Text1", "Text2", "Text3", "Text4"};
    const cJSON *messages = get_field(get_field(entity, sign_sides[side].tag), "messages");
    buffer *text = &reader->text;
    text->size = 0;
    for (int line = 0; line < SIGN_LINE_COUNT; line++)
        append_line(reader, cJSON_IsArray(messages) ? cJSON_GetArrayItem(messages, line)
                            : side == 0             ? get_field(entity, old_keys[line])
                                                    : nullptr);
    while (text->size && text->bytes[text->size - 1] == '\n')
        text->size--;
}

static bool add_sign(sign_reader *reader, int3 cell, const cJSON *entity, karst_error *error) {
    // Sponge 3, structures and Litematica 1 nest the fields.
    static const char *const keys[] = {"Data", "nbt", "TileNBT"};
    const cJSON *data = nullptr;
    for (size_t index = 0; !data && index < COUNT_OF(keys); index++)
        data = get_field(entity, keys[index]);
    karst_bytes metadata = {};
    for (int side = 0; side < SIGN_SIDE_COUNT; side++) {
        read_side(reader, cJSON_IsObject(data) ? data : entity, side);
        if (reader->text.failed)
            return fail_memory(error);
        karst_bytes extended;
        if (reader->text.size &&
            karst_metadata_set_string(metadata, sign_sides[side].field,
                                      (karst_bytes){reader->text.bytes, reader->text.size},
                                      reader->metadata[side], &extended, nullptr))
            metadata = extended;
    }
    return !metadata.size ||
           clip_metadata_set(&reader->model->cell_metadata, cell, metadata, error);
}

// Consumes one entity. Returns false if it has no valid position.
static bool read_position(input *list, int3 *cell) {
    enum { VECTOR_SIZE = 3 * sizeof(int32_t), ARRAY_HEADER_SIZE = 4, LIST_HEADER_SIZE = 5 };
    int coordinate_count = 0;
    for (nbt_tag tag; nbt_read_tag(list, &tag);) {
        if (nbt_read_coordinate(list, &tag, cell)) {
            coordinate_count++;
            continue;
        }
        const size_t header_size = nbt_tag_matches(&tag, NBT_INT_ARRAY, "Pos") ? ARRAY_HEADER_SIZE
                                   : nbt_tag_matches(&tag, NBT_LIST, "pos")    ? LIST_HEADER_SIZE
                                                                               : 0;
        const nbt_range value = nbt_read_range(list, tag.type);
        if (header_size && value.end - value.start == header_size + VECTOR_SIZE) {
            *cell = nbt_load_vector(list->reader.bytes + value.start + header_size);
            coordinate_count = 3;
        }
    }
    return coordinate_count >= 3;
}

static void read_entity(sign_reader *reader, input *list) {
    const model *model = reader->model;
    const size_t start = list->reader.offset;
    static const karst_box bounds = {{}, {MODEL_MAX_CELLS, MODEL_MAX_CELLS, MODEL_MAX_CELLS}};
    int3 cell = {};
    if (!read_position(list, &cell) || !box_contains(bounds, cell))
        return;
    cell = int3_add(cell, reader->format.origin);
    const uint16_t value = sparse_get(&model->cells, cell);
    if (!value || !is_sign_name(model_get_entry(model, value)->name) ||
        list->reader.offset - start > MAX_ENTITY_BYTES)
        return;
    list->reader.offset = start;
    cJSON *entity = nbt_read_json(list, &reader->scratch);
    if (entity)
        input_check(list, add_sign(reader, cell, entity, list->error));
    cJSON_Delete(entity);
}

bool signs_read_list(model *model, input *list, nbt_container entities, sign_format format) {
    if (entities.element != NBT_COMPOUND || !entities.remaining)
        return true;
    sign_reader *reader = heap_allocate(model->heap, sizeof *reader);
    if (!reader)
        return fail_memory(list->error);
    reader->model = model;
    reader->format = format;
    reader->scratch = reader->text = (buffer){.heap = model->heap};
    for (nbt_tag tag; nbt_read_next(list, &entities, &tag);)
        read_entity(reader, list);
    buffer_free(&reader->scratch);
    buffer_free(&reader->text);
    heap_free(reader);
    return !list->reader.failed;
}

bool signs_read(model *model, const input *file, nbt_range entities, sign_format format) {
    input list = nbt_open_range(file, entities);
    list.progress = progress_slice(file->progress, 1, 1);
    return !entities.end || signs_read_list(model, &list, nbt_enter_list(&list), format);
}
