#include "landscape/tree_library.h"

#include "pack/pack.h"

void tree_library_close(tree_library *library) {
    if (library->recipe)
        recipe_close(library->recipe);
    heap_free(library->stored.bytes);
}

// The recipe holds block ids, so it is opened again after ids are freed.
bool tree_library_load(tree_library *library, block_table *blocks, karst_error *error) {
    if (library->recipe && library->generation == blocks->generation)
        return true;
    if (library->recipe)
        recipe_close(library->recipe);
    library->recipe = nullptr;
    library->generation = blocks->generation;
    return (library->stored.bytes || pack_compile_built_in_recipe(blocks->content, "vegetation.lua",
                                                                  &library->stored, error)) &&
           recipe_open(&library->recipe, library->stored, 0, blocks, error);
}
