#include "render/gl/arena.h"

#include "render/gl/driver_clock.h"
#include "render/memory.h"

#include <stdlib.h>
#include <string.h>

enum { EXTRA_PAGES = 256, ENTRY_BATCH = 64 };

static uint32_t count_pages(const arena *arena, uint32_t count) {
    return (count + arena->page_size - 1) / arena->page_size;
}

// Returns the first run of `pages` free pages, or a shorter run that extends to the arena's end.
static uint32_t find_free_pages(const arena *arena, uint32_t pages) {
    for (uint32_t first = arena->first_free_hint; first < arena->page_count;) {
        const uint8_t *free_page =
            memchr(arena->allocated + first, false, arena->page_count - first);
        if (!free_page)
            break;
        first = (uint32_t)(free_page - arena->allocated);
        uint32_t left = arena->page_count - first;
        const uint8_t *used_page = memchr(free_page, true, pages < left ? pages : left);
        if (!used_page)
            return first;
        first = (uint32_t)(used_page - arena->allocated);
    }
    return arena->page_count;
}

static void free_store(arena_store *store) {
    glDeleteTextures(1, &store->texture);
    glDeleteBuffers(1, &store->buffer);
}

static bool grow_store(arena_store *store, texture_unit unit, GLenum format, size_t old_size,
                       size_t size) {
    GLuint buffer = buffer_create(size, nullptr);
    if (gl_check_out_of_memory()) {
        glDeleteBuffers(1, &buffer);
        return false;
    }
    if (old_size) {
        glBindBuffer(GL_COPY_READ_BUFFER, store->buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)old_size);
    }
    free_store(store);
    *store = (arena_store){buffer, texture_create_for_buffer(unit, format, buffer)};
    return true;
}

static bool grow_arena(arena *arena, size_t needed, karst_error *error) {
    GLint max_elements;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &max_elements);
    size_t max_pages = (size_t)max_elements / arena->page_size, old = arena->page_count;
    size_t pages =
        needed <= arena->initial_pages ? arena->initial_pages : needed + needed / 8 + EXTRA_PAGES;
    pages = pages < max_pages ? pages : max_pages;
    uint8_t *allocated = realloc(arena->allocated, pages);
    if (!allocated)
        return failure_of_memory(error);
    arena->allocated = allocated;
    memset(allocated + old, false, pages - old);

    size_t size = arena->element_size, page_bytes = size * arena->page_size;
    GLenum format = size == 4 ? GL_R32UI : size == 8 ? GL_RG32UI : GL_RGBA32UI;
    driver_clock_enter();
    bool grown =
        pages >= needed &&
        grow_store(&arena->elements, arena->unit, format, old * page_bytes, pages * page_bytes) &&
        grow_store(&arena->page_table, arena->unit + 1, GL_RGBA32I, old * sizeof(page_entry),
                   pages * sizeof(page_entry));
    driver_clock_leave();
    if (!grown)
        return failure(error, KARST_ERROR_MEMORY, "out of graphics memory: choose a shorter view");
    arena->page_count = (uint32_t)pages;
    arena->failed_page_count = 0;
    return true;
}

static void write_page_entries(const arena *arena, uint32_t first, uint32_t pages,
                               page_entry entry) {
    page_entry batch[ENTRY_BATCH];
    for (int index = 0; index < ENTRY_BATCH; index++)
        batch[index] = entry;
    for (uint32_t done = 0; done < pages; done += ENTRY_BATCH) {
        size_t count = pages - done < ENTRY_BATCH ? pages - done : ENTRY_BATCH;
        buffer_write(arena->page_table.buffer, (first + done) * sizeof entry, count * sizeof entry,
                     batch);
    }
}

bool arena_allocate(arena *arena, const void *elements, uint32_t count, page_entry entry,
                    karst_range *range, karst_error *error) {
    *range = (karst_range){0};
    if (count == 0)
        return true;
    uint32_t pages = count_pages(arena, count), first = find_free_pages(arena, pages);
    if (first + pages > arena->page_count && !grow_arena(arena, first + pages, error))
        return false;
    memset(arena->allocated + first, true, pages);
    if (pages == 1 || first == arena->first_free_hint)
        arena->first_free_hint = first + pages;
    write_page_entries(arena, first, pages, entry);
    *range = (karst_range){first * arena->page_size, count};
    if (elements)
        arena_rewrite(arena, *range, elements);
    return true;
}

bool arena_has_capacity(arena *arena, uint32_t count) {
    uint32_t pages = count_pages(arena, count);
    if (arena->failed_page_count && pages >= arena->failed_page_count)
        return false;
    bool fits = find_free_pages(arena, pages) + pages <= arena->page_count;
    if (!fits)
        arena->failed_page_count = pages;
    return fits;
}

void arena_rewrite(const arena *arena, karst_range range, const void *elements) {
    buffer_write(arena->elements.buffer, range.first * arena->element_size,
                 range.count * arena->element_size, elements);
}

void arena_release(arena *arena, karst_range range) {
    if (range.count == 0)
        return;
    uint32_t first = range.first / arena->page_size;
    memset(arena->allocated + first, false, count_pages(arena, range.count));
    if (first < arena->first_free_hint)
        arena->first_free_hint = first;
    arena->failed_page_count = 0;
}

void arena_shrink(arena *arena, karst_range *range, uint32_t count) {
    uint32_t kept = count_pages(arena, count) * arena->page_size;
    if (kept < range->count)
        arena_release(arena, (karst_range){range->first + kept, range->count - kept});
    range->count = count;
}

void arena_bind(const arena *arena) {
    glActiveTexture(GL_TEXTURE0 + arena->unit);
    glBindTexture(GL_TEXTURE_BUFFER, arena->elements.texture);
    glActiveTexture(GL_TEXTURE0 + arena->unit + 1);
    glBindTexture(GL_TEXTURE_BUFFER, arena->page_table.texture);
}

void arena_free(arena *arena) {
    free_store(&arena->elements);
    free_store(&arena->page_table);
    free(arena->allocated);
}

size_t arena_get_byte_count(const arena *arena) {
    return arena->page_count * (arena->element_size * arena->page_size + sizeof(page_entry));
}
