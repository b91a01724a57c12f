#include "store/sqlite/wal_reader.h"

#include "platform/stream.h"
#include "platform/system_error.h"
#include "shared/byte_reader.h"
#include "store/errors.h"
#include "store/keys.h"
#include "store/sqlite/world_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    HEADER_SALT_OFFSET = 16,
    HEADER_CHECKSUM_OFFSET = 24,
    FRAME_COMMIT_OFFSET = 4,
    FRAME_SALT_OFFSET = 8,
    FRAME_CHECKSUM_OFFSET = 16,
    FRAME_PAGE_OFFSET = 24,
    FRAME_BYTES = FRAME_PAGE_OFFSET + PAGE_BYTES,
    SALT_BYTES = 8,
};

// It runs through the header and then every frame.
typedef struct wal_checksum {
    uint32_t sums[2];
} wal_checksum;

// Words are in the byte order of the machine that wrote the WAL, which is little-endian.
static void add_to_checksum(wal_checksum *checksum, const uint8_t *bytes, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof checksum->sums) {
        uint32_t words[2];
        memcpy(words, bytes + offset, sizeof words);
        checksum->sums[0] += words[0] + checksum->sums[1];
        checksum->sums[1] += words[1] + checksum->sums[0];
    }
}

static bool matches_checksum(wal_checksum checksum, const uint8_t *stored) {
    return checksum.sums[0] == load_big_endian(stored, 4) &&
           checksum.sums[1] == load_big_endian(stored + 4, 4);
}

// Returns nullptr, with errno set, if the file cannot be opened.
static FILE *open_wal(const char *world_path, wal_header *header) {
    FILE *file = stream_open_read_only(world_file_resolve(world_path, "-wal").text);
    if (!file || fread(header, sizeof *header, 1, file) != 1)
        *header = (wal_header){};
    return file;
}

wal_header wal_read_header(const char *world_path) {
    wal_header header;
    FILE *file = open_wal(world_path, &header);
    if (file)
        fclose(file);
    return header;
}

bool wal_scan(const char *world_path, wal_summary *summary, buffer *page_numbers,
              karst_error *error) {
    *summary = (wal_summary){};
    wal_header header;
    FILE *file = open_wal(world_path, &header);
    if (!file)
        return errno == get_error_number(SYSTEM_ERROR_NOT_FOUND) ||
               fail_system(world_path, errno, error);
    wal_checksum checksum = {};
    add_to_checksum(&checksum, header.bytes, HEADER_CHECKSUM_OFFSET);
    const bool has_valid_header = matches_checksum(checksum, header.bytes + HEADER_CHECKSUM_OFFSET);

    uint8_t frame[FRAME_BYTES];
    uint32_t valid_count = 0;
    for (bool is_valid = has_valid_header;
         !feof(file) && !ferror(file) && fread(frame, sizeof frame, 1, file) == 1;) {
        const uint32_t page_number = (uint32_t)load_big_endian(frame, 4);
        const uint32_t page_count = (uint32_t)load_big_endian(frame + FRAME_COMMIT_OFFSET, 4);
        const bool has_salt =
            memcmp(frame + FRAME_SALT_OFFSET, header.bytes + HEADER_SALT_OFFSET, SALT_BYTES) == 0;
        add_to_checksum(&checksum, frame, FRAME_SALT_OFFSET);
        add_to_checksum(&checksum, frame + FRAME_PAGE_OFFSET, PAGE_BYTES);
        is_valid &= has_salt && matches_checksum(checksum, frame + FRAME_CHECKSUM_OFFSET);
        if (page_number == 1)
            summary->is_of_current_version |=
                load_big_endian(frame + FRAME_PAGE_OFFSET + HEADER_VERSION_OFFSET, 4) ==
                WORLD_FORMAT_VERSION;
        if (!is_valid) {
            summary->has_unreachable_commit |= page_count && (has_salt || !has_valid_header);
            continue;
        }
        valid_count++;
        if (page_count) {
            summary->page_count = page_count;
            summary->frame_count = valid_count;
        }
        if (page_numbers)
            buffer_append(page_numbers, &page_number, sizeof page_number);
    }
    const bool ok =
        !ferror(file) || fail_system(world_path, get_error_number(SYSTEM_ERROR_IO), error);
    fclose(file);
    return ok && (!page_numbers || !page_numbers->failed || fail_memory(error));
}

bool wal_overlay_open(wal_overlay *overlay, heap *heap, const char *world_path,
                      karst_error *error) {
    buffer numbers = {.heap = heap};
    wal_summary wal;
    const bool ok = wal_scan(world_path, &wal, &numbers, error) &&
                    ((overlay->file = open_wal(world_path, &(wal_header){})) ||
                     fail_system(world_path, errno, error)) &&
                    ((overlay->frame_by_page = heap_allocate_zeroed(
                          heap, (size_t)wal.page_count + 1, sizeof(uint32_t))) ||
                     fail_memory(error));
    for (uint32_t frame = 0; ok && frame < wal.frame_count; frame++)
        if (BUFFER_ITEMS(uint32_t, numbers)[frame] <= wal.page_count)
            overlay->frame_by_page[BUFFER_ITEMS(uint32_t, numbers)[frame]] = frame + 1;
    buffer_free(&numbers);
    overlay->page_count = ok ? wal.page_count : 0;
    return ok;
}

void wal_overlay_close(wal_overlay *overlay) {
    if (overlay->file)
        fclose(overlay->file);
    heap_free(overlay->frame_by_page);
    *overlay = (wal_overlay){};
}

int wal_overlay_read_page(const wal_overlay *overlay, uint32_t number, uint8_t page[PAGE_BYTES]) {
    if (number > overlay->page_count || !overlay->frame_by_page[number])
        return SQLITE_NOTFOUND;
    const long offset = WAL_HEADER_BYTES +
                        (long)(overlay->frame_by_page[number] - 1) * FRAME_BYTES +
                        FRAME_PAGE_OFFSET;
    if (fseek(overlay->file, offset, SEEK_SET) != 0 ||
        fread(page, PAGE_BYTES, 1, overlay->file) != 1)
        return SQLITE_IOERR_READ;
    page_write_checksum(page, number);
    return SQLITE_OK;
}
