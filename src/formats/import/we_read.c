// Luanti WorldEdit's schematics. Version 3 has a line for each node, and the others are Lua tables:
// a list of nodes from version 4 on, and before that a flat list of tables that refer to each
// other.
#include "base/result.h"
#include "base/text.h"
#include "formats/import/lua_data.h"
#include "formats/import/luanti_nodes.h"
#include "formats/model.h"
#include "formats/sign.h"
#include "shared/utf8_text.h"

enum {
    LINE_VERSION = 3,
    LATEST_VERSION = 5,
    MAX_COORDINATE = 1 << 16,
    MAX_FLAT_TABLES = 1 << 22,
    PARAM2_COUNT = 256,
    SEEN_AS_AIR = UINT16_MAX,
    ALL_AXES = 7,
    RECENT_NAME_COUNT = 1024,
    NODES_PER_REPORT = 4096,
};

// The fields of one table.
typedef struct node {
    int3 cell;
    unsigned given_axes;
    data_value name, text;
    uint8_t param2;
    size_t reference_count;
    int references[2]; // in version 1, the numbers of the tables of a position and a name
} node;

typedef struct node_name {
    char *text;
    uint16_t values[PARAM2_COUNT]; // the model's cell value, or 0 if not yet known
} node_name;

typedef struct recent_name {
    const char *text; // in the file
    uint32_t index;
} recent_name;

typedef struct we_reader {
    model *model;
    data_parser parser;
    hash_table names; // of node_name
    recent_name recent[RECENT_NAME_COUNT];
    buffer tables; // of node, in version 1
    buffer text;
    size_t node_count;
} we_reader;

// Consumes a header such as "5:" or "5,a,b:", and returns its version. Returns 0 if there is none.
static int read_header(data_parser *parser) {
    const char *start = parser->next;
    if (parser->end - start < 2 || start[0] < '1' || start[0] > '9' ||
        (start[1] != ':' && start[1] != ','))
        return 0;
    for (const char *next = start; next < parser->end && *next >= ' '; next++)
        if (*next == ':') {
            parser->next = next + 1;
            return start[0] - '0';
        }
    return 0;
}

static int read_integer(data_parser *parser) {
    const data_value value = data_read_value(parser);
    if (value.type != DATA_NUMBER)
        data_fail(parser, "a number");
    return value.number;
}

static node read_line(data_parser *parser) {
    node line = {.given_axes = ALL_AXES};
    line.cell.x = read_integer(parser);
    line.cell.y = read_integer(parser);
    line.cell.z = read_integer(parser);
    data_peek(parser);
    line.name = (data_value){.type = DATA_STRING, .text = parser->next};
    for (; parser->next < parser->end && (uint8_t)*parser->next > ' '; parser->next++)
        line.name.length++;
    read_integer(parser); // param1
    line.param2 = (uint8_t)read_integer(parser);
    return line;
}

static data_parser make_parser(input *file, heap *heap) {
    const char *text = (const char *)file->reader.bytes;
    return (data_parser){file, text, text + file->reader.size, .variables.heap = heap};
}

static bool starts_with_word(data_parser *parser, const char *word) {
    data_peek(parser);
    return (size_t)(parser->end - parser->next) >= strlen(word) &&
           memcmp(parser->next, word, strlen(word)) == 0;
}

static bool starts_with_table(data_parser parser) {
    return starts_with_word(&parser, "return") || starts_with_word(&parser, "local _") ||
           starts_with_word(&parser, "r1=");
}

bool we_matches(const input *file) {
    input probe = input_make(file->reader.bytes, file->reader.size, nullptr);
    data_parser parser = make_parser(&probe, nullptr);
    read_header(&parser);
    if (starts_with_table(parser))
        return true;
    const data_value name = read_line(&parser).name;
    return !probe.reader.failed && (name.text[0] | 0x20) >= 'a' && (name.text[0] | 0x20) <= 'z';
}

static node_name *intern_name(we_reader *reader, data_value name) {
    // A variable gives the same address each time.
    recent_name *recent = &reader->recent[(uintptr_t)name.text % RECENT_NAME_COUNT];
    if (recent->text == name.text)
        return hash_table_get_value(&reader->names, recent->index);
    char text[MODEL_NAME_SIZE];
    text_copy(text, sizeof text, name.text, name.length);
    uint32_t index = hash_table_find(&reader->names, text);
    if (index == HASH_NOT_FOUND) {
        index = reader->names.count;
        const node_name added = {.text = heap_copy_string(reader->model->heap, text)};
        if (!added.text || !hash_table_put(&reader->names, added.text, &added)) {
            heap_free(added.text);
            return nullptr;
        }
    }
    *recent = (recent_name){name.text, index};
    return hash_table_get_value(&reader->names, index);
}

static bool add_sign_text(we_reader *reader, int3 cell, data_value text, karst_error *error) {
    buffer *scratch = &reader->text;
    buffer_truncate(scratch, 0);
    data_unescape(text, scratch);
    BUFFER_APPEND(char, scratch, '\0');
    void *storage = buffer_extend(scratch, KARST_MAX_METADATA_BYTES);
    if (!storage)
        return fail_memory(error);
    char *characters = (char *)scratch->bytes;
    replace_invalid_utf8(characters);
    karst_bytes metadata;
    return !characters[0] ||
           !karst_metadata_set_string((karst_bytes){}, sign_sides[0].field,
                                      (karst_bytes){characters, strlen(characters)}, storage,
                                      &metadata, nullptr) ||
           clip_metadata_set(&reader->model->cell_metadata, cell, metadata, error);
}

static bool add_node(we_reader *reader, const node *node) {
    static const karst_box bounds = {{-MAX_COORDINATE, -MAX_COORDINATE, -MAX_COORDINATE},
                                     {MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE}};
    input *file = reader->parser.file;
    reader->node_count++;
    if (file->reader.failed || node->given_axes != ALL_AXES || node->name.type != DATA_STRING)
        return input_fail(file, "node %zu has no %s", reader->node_count,
                          node->given_axes == ALL_AXES ? "name" : "position");
    if (!box_contains(bounds, node->cell))
        return input_fail(file, "node %zu has a coordinate over the limit of %d",
                          reader->node_count, MAX_COORDINATE);
    if (reader->names.count > MODEL_MAX_ENTRIES)
        return fail(file->error, KARST_ERROR_LIMIT, "it is over the limit of %d node names",
                    MODEL_MAX_ENTRIES);
    node_name *name = intern_name(reader, node->name);
    if (!name)
        return fail_memory(file->error);
    uint16_t *value = &name->values[node->param2];
    if (!*value) {
        *value = model_add_entry(reader->model, file, node->name.text, node->name.length);
        if (*value)
            model_get_entry(reader->model, *value)->param2 = node->param2;
        else
            *value = SEEN_AS_AIR;
    }
    const int3 cell = {node->cell.x, node->cell.y, -node->cell.z}; // Luanti is left-handed
    if (*value != SEEN_AS_AIR && !sparse_set(&reader->model->cells, cell, *value, file->error))
        return false;
    if (node->text.type == DATA_STRING && strstr(name->text, "sign") &&
        !add_sign_text(reader, cell, node->text, file->error))
        return false;
    if (reader->node_count % NODES_PER_REPORT == 0)
        input_report_progress(file,
                              (size_t)(reader->parser.next - (const char *)file->reader.bytes),
                              file->reader.size);
    return !file->reader.failed;
}

// Consumes the rest of the open table, and returns the value of `meta.fields.text`.
static data_value read_sign_text(data_parser *parser) {
    data_value text = {};
    for (data_value key, value; data_read_field(parser, &key, &value);) {
        if (value.type != DATA_TABLE || !data_equals(key, "fields")) {
            data_skip_value(parser, value);
            continue;
        }
        for (; data_read_field(parser, &key, &value); data_skip_value(parser, value))
            text = data_equals(key, "text") ? value : text;
    }
    return text;
}

// In versions 1 and 2, {N} stands for table number N.
static void read_reference(data_parser *parser, node *node) {
    for (data_value key, value; data_read_field(parser, &key, &value);) {
        if (value.type == DATA_NUMBER && node->reference_count < COUNT_OF(node->references))
            node->references[node->reference_count] = value.number;
        data_skip_value(parser, value);
    }
    node->reference_count++;
}

static node read_table(data_parser *parser) {
    node node = {};
    int *const axes[] = {&node.cell.x, &node.cell.y, &node.cell.z};
    for (data_value key, value; data_read_field(parser, &key, &value);) {
        if (value.type == DATA_NUMBER && key.length == 1 && key.text[0] >= 'x' &&
            key.text[0] <= 'z') {
            *axes[key.text[0] - 'x'] = value.number;
            node.given_axes |= 1U << (key.text[0] - 'x');
        } else if (value.type == DATA_STRING && data_equals(key, "name")) {
            node.name = value;
        } else if (value.type == DATA_NUMBER && data_equals(key, "param2")) {
            node.param2 = (uint8_t)value.number;
        } else if (value.type == DATA_TABLE && data_equals(key, "meta")) {
            node.text = read_sign_text(parser);
        } else if (value.type == DATA_TABLE && key.type == DATA_OTHER) {
            read_reference(parser, &node);
        } else {
            data_skip_value(parser, value);
        }
    }
    return node;
}

static inline bool skip_literal(const char **next, const char *literal) {
    const bool is_found = memcmp(*next, literal, strlen(literal)) == 0;
    *next += is_found ? strlen(literal) : 0;
    return is_found;
}

// The fast path, for what Luanti has written since 5.7: `,{x=1,y=2,z=3,param2=4,name=_[5]}`, with
// the fields in any order. Consumes nothing and returns false for any other text.
static bool read_compact_node(data_parser *parser, node *node) {
    enum { MAX_FIELDS = 6, MAX_DIGITS = 7, MAX_FIELD_LENGTH = 16 };
    const char *next = parser->next;
    if (parser->end - next < (MAX_FIELDS + 1) * MAX_FIELD_LENGTH || !skip_literal(&next, ",{"))
        return false;
    enum { X, Y, Z, PARAM1, PARAM2, NAME, FIELD_COUNT };
    int values[FIELD_COUNT] = {-1, -1, -1, 0, 0, -1};
    for (int count = 0; count < MAX_FIELDS; count++) {
        const int field = skip_literal(&next, "x=")        ? X
                          : skip_literal(&next, "y=")      ? Y
                          : skip_literal(&next, "z=")      ? Z
                          : skip_literal(&next, "name=_[") ? NAME
                          : skip_literal(&next, "param1=") ? PARAM1
                          : skip_literal(&next, "param2=") ? PARAM2
                                                           : FIELD_COUNT;
        const char *digits = next;
        int number = 0;
        for (; next - digits < MAX_DIGITS && *next >= '0' && *next <= '9'; next++)
            number = 10 * number + *next - '0';
        if (field == FIELD_COUNT || next == digits || (field == NAME && !skip_literal(&next, "]")))
            return false;
        values[field] = number;
        if (!skip_literal(&next, ","))
            break;
    }
    if (!skip_literal(&next, "}") || (values[X] | values[Y] | values[Z] | values[NAME]) < 0)
        return false;
    node->cell = (int3){values[X], values[Y], values[Z]};
    node->name = data_get_variable(parser, values[NAME]);
    node->param2 = (uint8_t)values[PARAM2];
    parser->next = next;
    return true;
}

static bool read_compact_nodes(we_reader *reader) {
    for (node item = {.given_axes = ALL_AXES}; read_compact_node(&reader->parser, &item);)
        if (!add_node(reader, &item))
            return false;
    return true;
}

// A node of version 2 is one table, and a node of version 1 refers to two.
static bool add_flat_nodes(we_reader *reader) {
    const node *tables = BUFFER_ITEMS(node, reader->tables);
    const size_t count = BUFFER_COUNT(node, reader->tables);
    for (size_t index = 1; index < count; index++) {
        node item = tables[index];
        if (item.reference_count == COUNT_OF(item.references)) {
            const size_t position = (size_t)item.references[0] - 1,
                         name = (size_t)item.references[1] - 1;
            if (position >= count || name >= count)
                return input_fail(reader->parser.file, "table %zu refers to a missing table",
                                  index + 1);
            item = tables[name];
            item.cell = tables[position].cell;
            item.given_axes = tables[position].given_axes;
            reader->model->version = 1;
        } else if (item.given_axes != ALL_AXES || item.name.type != DATA_STRING) {
            continue;
        }
        if (!add_node(reader, &item))
            return false;
    }
    return true;
}

static bool append_flat_table(we_reader *reader, node table) {
    input *file = reader->parser.file;
    reader->model->version = 2;
    BUFFER_APPEND(node, &reader->tables, table);
    if (BUFFER_COUNT(node, reader->tables) > MAX_FLAT_TABLES)
        return fail(file->error, KARST_ERROR_LIMIT, "it is over the limit of %d tables",
                    MAX_FLAT_TABLES);
    return input_report_progress(file, 0, 1) &&
           (!reader->tables.failed || fail_memory(file->error));
}

static bool read_tables(we_reader *reader) {
    data_parser *parser = &reader->parser;
    data_read_prologue(parser);
    if (data_read_value(parser).type != DATA_TABLE)
        return data_fail(parser, "a table");
    for (data_value key, value; data_read_field(parser, &key, &value);) {
        if (value.type != DATA_TABLE)
            return data_fail(parser, "a node");
        const node table = read_table(parser);
        const bool is_flat = reader->tables.size || (!reader->node_count && table.reference_count);
        if (!(is_flat ? append_flat_table(reader, table)
                      : add_node(reader, &table) && read_compact_nodes(reader)))
            return false;
    }
    if (data_peek(parser))
        return data_fail(parser, "the end of the file");
    return !parser->file->reader.failed && add_flat_nodes(reader);
}

static bool read_lines(we_reader *reader) {
    while (data_peek(&reader->parser)) {
        const node line = read_line(&reader->parser);
        if (!add_node(reader, &line))
            return false;
    }
    return true;
}

bool we_read(model *model, input *file) {
    we_reader reader = {.model = model,
                        .parser = make_parser(file, model->heap),
                        .names =
                            hash_table_make_map(model->heap, HASH_STRING_KEYS, sizeof(node_name)),
                        .tables.heap = model->heap,
                        .text.heap = model->heap};
    const int version = read_header(&reader.parser);
    if (version > LATEST_VERSION)
        return input_fail(file, "it is a version %d schematic, and Karst reads 1 to %d", version,
                          LATEST_VERSION);
    const bool has_tables = starts_with_table(reader.parser);
    model->naming = NAMING_LUANTI;
    model->version = version ? version : has_tables ? LINE_VERSION + 1 : LINE_VERSION;
    const bool ok = (has_tables ? read_tables(&reader) : read_lines(&reader)) &&
                    luanti_connect_nodes(model, file);
    for (size_t index = 0; index < reader.names.count; index++)
        heap_free(((node_name *)hash_table_get_value(&reader.names, index))->text);
    hash_table_free(&reader.names);
    buffer_free(&reader.parser.variables);
    buffer_free(&reader.tables);
    buffer_free(&reader.text);
    return ok;
}
