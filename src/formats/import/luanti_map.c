// Luanti's map.sqlite, with map blocks of versions 25 to 29.
#include "formats/import/foreign_world.h"

#include "base/compression.h"
#include "formats/import/luanti_nodes.h"
#include "platform/path.h"
#include "platform/stream.h"

#include <errno.h>
#include <sqlite3.h>

enum {
    OLDEST_VERSION = 25,
    LIGHTING_VERSION = 27, // adds two bytes to the header
    ZSTD_VERSION = 29,     // compresses the whole block, and moves the names before the nodes
    NODE_BYTES = 4 * BRICK_CELLS,
    MAX_BLOCK_BYTES = 64 << 20,
    MAX_BLOCK_COORDINATE = 2047,
    BUSY_TIMEOUT_MILLISECONDS = 2000,
};

// A node's name is that of the entry `base`.
typedef struct node_key {
    uint16_t base;
    uint16_t param2;
} node_key;

typedef struct map_reader {
    model *model;
    karst_box box;
    hash_table names;    // from a name to its entry for a param2 of 0
    hash_table variants; // from a node_key to its entry
    hash_table ids;      // from an id in the current block to its entry in `names`
    buffer decompressed;
    ZSTD_DCtx *zstd;
} map_reader;

static map_reader make_reader(model *model, karst_box box) {
    model->naming = NAMING_LUANTI;
    return (map_reader){model,
                        box,
                        hash_table_make_map(model->heap, HASH_STRING_KEYS, sizeof(uint16_t)),
                        hash_table_make_map(model->heap, sizeof(node_key), sizeof(uint16_t)),
                        hash_table_make_map(model->heap, sizeof(uint16_t), sizeof(uint16_t)),
                        .decompressed.heap = model->heap};
}

static void free_reader(map_reader *reader) {
    hash_table_free(&reader->names);
    hash_table_free(&reader->variants);
    hash_table_free(&reader->ids);
    buffer_free(&reader->decompressed);
    ZSTD_freeDCtx(reader->zstd);
}

// ---- Nodes ----

static void put_value(hash_table *table, const void *key, uint16_t value, input *file) {
    if (!file->reader.failed)
        input_check(file, hash_table_put(table, key, &value) || fail_memory(file->error));
}

// "ignore" is terrain that has not been generated.
static uint16_t intern_name(map_reader *reader, input *file, const uint8_t *bytes, size_t length) {
    char name[MODEL_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)length, bytes);
    if (strcmp(name, "ignore") == 0)
        return 0;
    const uint16_t *known = hash_table_find_value(&reader->names, name);
    if (known)
        return *known;
    const uint16_t value = model_add_entry(reader->model, file, bytes, length);
    if (value)
        put_value(&reader->names, model_get_entry(reader->model, value)->name, value, file);
    return value;
}

static void read_names(map_reader *reader, input *file) {
    hash_table_clear(&reader->ids);
    input_read_bytes(file, 1); // its version
    for (uint32_t count = input_read_big_endian(file, 2); count && !file->reader.failed; count--) {
        const uint16_t id = (uint16_t)input_read_big_endian(file, 2);
        const size_t length = input_read_big_endian(file, 2);
        const uint8_t *name = input_read_bytes(file, length);
        if (name)
            put_value(&reader->ids, &id, intern_name(reader, file, name, length), file);
    }
}

static uint16_t intern_node(map_reader *reader, input *file, node_key key) {
    if (!key.base || !key.param2)
        return key.base;
    const uint16_t *known = hash_table_find_value(&reader->variants, &key);
    if (known)
        return *known;
    const char *name = model_get_entry(reader->model, key.base)->name;
    const uint16_t value = model_add_entry(reader->model, file, name, strlen(name));
    if (value) {
        model_get_entry(reader->model, value)->param2 = (uint8_t)key.param2;
        put_value(&reader->variants, &key, value, file);
    }
    return value;
}

// `nodes` has every id, then every param1, then every param2. Luanti is left-handed.
static bool decode_nodes(map_reader *reader, input *file, const uint8_t *nodes, int3 block) {
    const karst_box part = box_intersect(reader->box, get_section_bounds(block));
    uint32_t previous = UINT32_MAX;
    uint16_t value = 0;
    FOR_ROWS (y, z, part) {
        uint16_t row[BRICK_SIZE];
        for (int x = part.low.x; x <= part.high.x; x++) {
            const int index = get_brick_index((int3){x, z, y}); // y varies faster than z
            const uint16_t id = (uint16_t)load_big_endian(nodes + 2 * index, 2);
            const uint8_t param2 = nodes[3 * BRICK_CELLS + index];
            if (previous != ((uint32_t)id << 8 | param2)) {
                const uint16_t *base = hash_table_find_value(&reader->ids, &id);
                if (!base)
                    return input_fail(file, "node %u is not among its names", (unsigned)id);
                value = intern_node(reader, file, (node_key){*base, param2});
                previous = (uint32_t)id << 8 | param2;
            }
            row[x - part.low.x] = value;
        }
        if (file->reader.failed || !sparse_set_row(&reader->model->cells, (int3){part.low.x, y, -z},
                                                   row, part.high.x - part.low.x + 1, file->error))
            return false;
    }
    return true;
}

// ---- Map blocks ----

static void check_widths(input *file) {
    if (input_read_big_endian(file, 2) != 0x0202)
        input_fail(file, "its nodes do not have an id and parameters of 2 bytes each");
}

// Consumes one zlib stream, and copies its first `size` bytes to `output`.
static void read_zlib_stream(input *file, heap *heap, uint8_t *output, size_t size) {
    input stream = *file;
    input_inflate(&stream, heap);
    const uint8_t *bytes = size ? input_read_bytes(&stream, size) : nullptr;
    if (bytes)
        memcpy(output, bytes, size);
    if (input_check(file, input_finish(&stream)))
        input_read_bytes(file, stream.stream.total_in);
    input_close(&stream);
}

static void skip_static_objects(input *file) {
    enum { TYPE_AND_POSITION_BYTES = 13 };
    input_read_bytes(file, 1); // their version
    for (uint32_t count = input_read_big_endian(file, 2); count && !file->reader.failed; count--) {
        input_read_bytes(file, TYPE_AND_POSITION_BYTES);
        input_read_bytes(file, input_read_big_endian(file, 2));
    }
}

static bool read_zlib_block(map_reader *reader, input *file, int version, int3 block) {
    uint8_t nodes[NODE_BYTES] = {};
    input_read_bytes(file, version >= LIGHTING_VERSION ? 3 : 1); // flags and lighting
    check_widths(file);
    read_zlib_stream(file, reader->model->heap, nodes, sizeof nodes);
    read_zlib_stream(file, reader->model->heap, nullptr, 0); // metadata
    skip_static_objects(file);
    input_read_bytes(file, 4); // timestamp
    read_names(reader, file);
    return !file->reader.failed && decode_nodes(reader, file, nodes, block);
}

static bool decompress_block(map_reader *reader, input *file) {
    if (!reader->zstd)
        reader->zstd = zstd_create_decompressor(reader->model->heap);
    buffer *output = &reader->decompressed;
    buffer_truncate(output, 0);
    ZSTD_inBuffer in = {file->reader.bytes, file->reader.size, file->reader.offset};
    for (size_t result = 1; result;) {
        if (output->size > MAX_BLOCK_BYTES)
            return fail(file->error, KARST_ERROR_LIMIT,
                        "it decompresses to more than the limit of %d MiB", MAX_BLOCK_BYTES >> 20);
        ZSTD_outBuffer out = {buffer_extend(output, 2 * NODE_BYTES), .size = 2 * NODE_BYTES};
        if (!reader->zstd || !out.dst)
            return fail_memory(file->error);
        result = ZSTD_decompressStream(reader->zstd, &out, &in);
        output->size -= out.size - out.pos;
        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
            return fail_memory(file->error);
        if (ZSTD_isError(result) || (result && in.pos == in.size && out.pos < out.size))
            return input_fail(file, "its compressed data is truncated or corrupt");
    }
    return true;
}

static bool read_zstd_block(map_reader *reader, input *compressed, int3 block) {
    if (!decompress_block(reader, compressed))
        return false;
    input file =
        input_make(reader->decompressed.bytes, reader->decompressed.size, compressed->error);
    input_read_bytes(&file, 1 + 2 + 4); // flags, lighting and timestamp
    read_names(reader, &file);
    check_widths(&file);
    const uint8_t *nodes = input_read_bytes(&file, NODE_BYTES);
    return nodes && decode_nodes(reader, &file, nodes, block);
}

static bool read_block(map_reader *reader, input *file, int3 block) {
    const int version = (int)input_read_big_endian(file, 1);
    if (version < OLDEST_VERSION || version > ZSTD_VERSION)
        return input_fail(file, "its version is %d, and Karst reads %d to %d", version,
                          OLDEST_VERSION, ZSTD_VERSION);
    reader->model->version = max_int(reader->model->version, version);
    return version == ZSTD_VERSION ? read_zstd_block(reader, file, block)
                                   : read_zlib_block(reader, file, version, block);
}

bool luanti_block_read(model *model, input *file, karst_box box) {
    map_reader reader = make_reader(model, box);
    const bool ok = read_block(&reader, file, (int3){});
    free_reader(&reader);
    return ok;
}

// ---- The database ----

static bool fail_database(sqlite3 *database, input *file) {
    return sqlite3_errcode(database) == SQLITE_NOMEM
               ? fail_memory(file->error)
               : input_fail(file, "cannot read it as a Luanti map: %s", sqlite3_errmsg(database));
}

static bool uses_write_ahead_log(const char *path) {
    enum { WRITE_VERSION_OFFSET = 18, WAL_VERSION = 2 };
    FILE *stream = stream_open_read_only(path);
    if (!stream)
        return false;
    stream_seek(stream, WRITE_VERSION_OFFSET);
    const int version = fgetc(stream);
    fclose(stream);
    return version == WAL_VERSION;
}

// Even a reader creates side files in WAL mode, unless it is told that the database is immutable.
// Luanti itself uses a rollback journal, whose locks make reading safe while a server runs.
static bool open_database(const char *path, sqlite3 **database, input *file) {
    char log_path[RESOLVED_PATH_SIZE + sizeof "-wal"], resolved[PATH_SIZE],
        uri[3 * PATH_SIZE + 32] = "file://";
    if (!canonicalize_path(path, resolved))
        return fail(file->error, KARST_ERROR_FILE, "%s", strerror(errno));
    snprintf(log_path, sizeof log_path, "%s-wal", resolved);
    file_status log;
    if (file_get_status(log_path, &log) && log.size)
        return fail(file->error, KARST_ERROR_FILE,
                    "it has changes in a write-ahead log: close the program that has it open");
    char *end = strchr(uri, '\0');
    for (const char *next = resolved; *next; next++)
        end += strchr("%?#", *next) ? snprintf(end, 4, "%%%02x", (unsigned)*next)
                                    : snprintf(end, 2, "%c", *next);
    snprintf(end, sizeof uri - (size_t)(end - uri), "%s",
             uses_write_ahead_log(path) ? "?immutable=1" : "");
    if (sqlite3_open_v2(uri, database, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr) !=
        SQLITE_OK)
        return fail_database(*database, file);
    sqlite3_db_config(*database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr); // one could loop forever
    sqlite3_limit(*database, SQLITE_LIMIT_LENGTH, MAX_BLOCK_BYTES);
    sqlite3_busy_timeout(*database, BUSY_TIMEOUT_MILLISECONDS);
    return true;
}

// Luanti 5.12 replaced the key `pos` with three columns.
static bool prepare_query(sqlite3 *database, sqlite3_stmt **query, input *file) {
    return sqlite3_prepare_v2(database,
                              "SELECT data FROM blocks WHERE x = ?1 AND y = ?2 AND z = ?3", -1,
                              query, nullptr) == SQLITE_OK ||
           sqlite3_prepare_v2(database,
                              "SELECT data FROM blocks WHERE pos = ?1 + ?2 * 4096 + ?3 * 16777216",
                              -1, query, nullptr) == SQLITE_OK ||
           fail_database(database, file);
}

static bool read_stored_block(map_reader *reader, sqlite3_stmt *query, int3 block, input *file) {
    sqlite3_reset(query);
    sqlite3_bind_int(query, 1, block.x);
    sqlite3_bind_int(query, 2, block.y);
    sqlite3_bind_int(query, 3, block.z);
    const int status = sqlite3_step(query);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        return fail_database(sqlite3_db_handle(query), file);
    if (sqlite3_stmt_status(query, SQLITE_STMTSTATUS_FULLSCAN_STEP, false))
        return input_fail(file, "its table of blocks has no primary key");
    if (status == SQLITE_DONE)
        return true;
    const void *bytes = sqlite3_column_blob(query, 0);
    input stored = input_make(bytes, (size_t)sqlite3_column_bytes(query, 0), file->error);
    if (read_block(reader, &stored, block))
        return true;
    char subject[64];
    snprintf(subject, sizeof subject, "map block %d,%d,%d", block.x, block.y, block.z);
    error_prefix(file->error, subject);
    return false;
}

bool luanti_map_read(model *model, const char *path, karst_box box, input *file) {
    const karst_box blocks =
        box_intersect(box_to_sections(box), box_expand((karst_box){}, MAX_BLOCK_COORDINATE));
    map_reader reader = make_reader(model, box);
    sqlite3 *database = nullptr;
    sqlite3_stmt *query = nullptr;
    bool ok = open_database(path, &database, file) && prepare_query(database, &query, file);
    size_t done = 0;
    for (int3 block = blocks.low; ok && box_contains(blocks, block);
         block = box_get_next_cell(blocks, block))
        ok = input_report_progress(file, done++, (size_t)box_get_volume(blocks)) &&
             read_stored_block(&reader, query, block, file);
    sqlite3_finalize(query);
    sqlite3_close(database);
    free_reader(&reader);
    return ok && (model->version || input_fail(file, "the map has no block stored in that box")) &&
           luanti_connect_nodes(model, file);
}
