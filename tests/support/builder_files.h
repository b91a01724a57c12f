// Writes Litematica, MCEdit and structure files as bare NBT, independently of Karst's writers. The
// caller frees each buffer.
#pragma once

#include "support/model_files.h"

// Names have the form "base" or "base[key=value,...]". Cells are ordered by y, z and x.
typedef struct test_region {
    int3 position, size;
    const char *const *names;
    int name_count;
    const int *cells;
    bool is_padded;
    const char *sign_text; // of the cell at the region's low corner
} test_region;

buffer make_litematic_file(const test_region *regions, int region_count);

// Omits the cells whose index is negative. Ignores `position` and `is_padded`.
buffer make_structure_file(test_region region);

typedef struct legacy_cell {
    int id, data;
} legacy_cell;

// With a `mod_name`, it is Schematica's file and maps the id 300 to that name. `sign_text` may be
// null, and is that of the first cell.
buffer make_mcedit_file(int3 size, const legacy_cell *cells, const char *mod_name,
                        const char *sign_text);
