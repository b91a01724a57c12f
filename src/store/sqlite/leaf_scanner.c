// The layout is that of "Database File Format" in SQLite's documentation.
#include "store/sqlite/leaf_scanner.h"

#include "shared/byte_reader.h"
#include "store/keys.h"
#include "store/sqlite/world_file.h"

enum { TABLE_LEAF = 13, CELL_COUNT_OFFSET = 3, CELL_POINTERS_OFFSET = 8, LINK_BYTES = 4 };
enum {
    MAX_LOCAL_BYTES = PAGE_USABLE_BYTES - 35,
    MIN_LOCAL_BYTES = (PAGE_USABLE_BYTES - 12) * 32 / 255 - 23,
    OVERFLOW_BYTES = PAGE_USABLE_BYTES - LINK_BYTES,
};
enum { FIRST_BLOB_TYPE = 12, FIRST_TEXT_TYPE = 13 };

// An intact file uses each page once, so this only bounds cycles in overflow chains.
enum { MAX_READS_PER_PAGE = 4 };

// SQLite's varint: big-endian, seven bits per byte. Returns 0 if no byte remains.
static uint64_t read_varint(byte_reader *reader) {
    uint64_t number = 0;
    for (uint64_t byte = 0x80; byte & 0x80 && bytes_get_remaining(reader);) {
        byte = bytes_read_little_endian(reader, 1);
        number = number << 7 | (byte & 0x7F);
    }
    return number;
}

static size_t count_local_bytes(uint64_t size) {
    if (size <= MAX_LOCAL_BYTES)
        return size;
    size_t rest = MIN_LOCAL_BYTES + (size - MIN_LOCAL_BYTES) % OVERFLOW_BYTES;
    return rest <= MAX_LOCAL_BYTES ? rest : MIN_LOCAL_BYTES;
}

// Copies a cell's row out of its leaf and its chain of overflow pages.
static bool read_payload(leaf_scanner *scanner, byte_reader cell) {
    uint64_t size = read_varint(&cell);
    read_varint(&cell); // its rowid
    size_t local = count_local_bytes(size);
    const uint8_t *payload = bytes_read(&cell, local + (local < size ? LINK_BYTES : 0));
    if (!payload)
        return false;
    buffer *row = &scanner->row;
    buffer_clear(row);
    buffer_append(row, payload, local);
    uint8_t page[PAGE_BYTES];
    for (const uint8_t *link = payload + local; row->size < size && !row->failed; link = page) {
        uint32_t number = (uint32_t)load_big_endian(link, LINK_BYTES);
        if (number == 0 || number > scanner->page_count ||
            ++scanner->overflow_reads > MAX_READS_PER_PAGE * (uint64_t)scanner->page_count)
            return false;
        scanner->read_page(scanner->context, number, page);
        uint64_t remaining = size - row->size;
        buffer_append(row, page + LINK_BYTES,
                      remaining < OVERFLOW_BYTES ? remaining : OVERFLOW_BYTES);
    }
    return !row->failed;
}

// A record is its header size, a serial type that gives each column's size, and the columns.
static bool parse_record(const leaf_scanner *scanner) {
    byte_reader row = bytes_make_reader(scanner->row.bytes, scanner->row.size);
    read_varint(&row);
    uint64_t key_size = (read_varint(&row) - FIRST_TEXT_TYPE) / 2;
    uint64_t value_size = (read_varint(&row) - FIRST_BLOB_TYPE) / 2;
    if (key_size >= STORE_KEY_SIZE || key_size + value_size != bytes_get_remaining(&row))
        return true;
    store_key key = {0};
    bytes_copy(&row, key.text, key_size);
    return scanner->visit_row(scanner->context, key.text,
                              (blob){scanner->row.bytes + row.offset, value_size});
}

bool leaf_scanner_scan_page(leaf_scanner *scanner, uint32_t number) {
    uint8_t page[PAGE_BYTES];
    scanner->read_page(scanner->context, number, page);
    uint32_t count =
        page[0] == TABLE_LEAF ? (uint32_t)load_big_endian(page + CELL_COUNT_OFFSET, 2) : 0;
    for (uint32_t at = CELL_POINTERS_OFFSET; count > 0 && at < PAGE_USABLE_BYTES;
         count--, at += 2) {
        uint32_t start = (uint32_t)load_big_endian(page + at, 2);
        if (start < PAGE_USABLE_BYTES &&
                    read_payload(scanner,
                                 bytes_make_reader(page + start, PAGE_USABLE_BYTES - start))
                ? !parse_record(scanner)
                : scanner->row.failed)
            return false;
    }
    return true;
}
