// A large GPU buffer that holds the elements of many meshes, allocated in pages. Shaders read it as
// a buffer texture, with a page table that gives each page's chunk.
#pragma once

#include "render/gl/shaders.h"

// Page sizes in elements, as in vertex_pulling.glsl. CHUNK_PAGE is a whole number of triangles and
// of quads. Most LOD tiles are uniform rock, which fits in one LOD_PAGE.
enum { CHUNK_PAGE = 96, LOD_PAGE = 32 };

typedef struct page_entry {
    karst_cell origin;
    int32_t link; // the mesh's first element in a second arena, or a LOD mesh's cell size
} page_entry;

typedef struct arena_store {
    GLuint buffer, texture;
} arena_store;

typedef struct arena {
    texture_unit unit;
    size_t element_size; // 4, 8 or 16
    uint32_t page_size;
    arena_store elements, page_table;
    uint8_t *allocated; // one flag per page
    uint32_t page_count;
    uint32_t initial_pages;     // initial capacity
    uint32_t first_free_hint;   // no page below this index is free
    uint32_t failed_page_count; // no free run has this many pages; 0 if unknown
} arena;

// Allocates `range` for `count` elements, growing the arena if necessary, and uploads `elements`
// unless it is nullptr.
bool arena_allocate(arena *arena, const void *elements, uint32_t count, page_entry entry,
                    karst_range *range, karst_error *error);
bool arena_has_capacity(arena *arena, uint32_t count); // without growing
void arena_rewrite(const arena *arena, karst_range range, const void *elements);
void arena_release(arena *arena, karst_range range);
void arena_shrink(arena *arena, karst_range *range, uint32_t count);
void arena_bind(const arena *arena); // needed if arenas share texture units
void arena_free(arena *arena);
size_t arena_get_byte_count(const arena *arena);
