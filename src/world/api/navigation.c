// The public calls that find routes.
#include "navigation/search.h"
#include "world/api/query.h"

struct karst_pathfinder {
    karst_world *world;
    astar_search search;
};

bool karst_pathfinder_open(karst_pathfinder **pathfinder, karst_world *world, karst_error *error) {
    heap *heap = world->memory.heap;
    if (!(*pathfinder = heap_allocate(heap, sizeof **pathfinder)))
        return fail(error, KARST_ERROR_MEMORY, "no memory for a pathfinder");
    (*pathfinder)->world = world;
    search_init(&(*pathfinder)->search, heap);
    return true;
}

void karst_pathfinder_close(karst_pathfinder *pathfinder) {
    if (pathfinder)
        search_free(&pathfinder->search);
    heap_free(pathfinder);
}

bool karst_pathfinder_start(karst_pathfinder *pathfinder, const karst_route_desc *desc,
                            karst_error *error) {
    return search_start(&pathfinder->search, desc, error);
}

bool karst_pathfinder_run(karst_pathfinder *pathfinder, size_t node_budget, karst_route *route,
                          karst_error *error) {
    astar_search *search = &pathfinder->search;
    world_source source;
    const cell_source *cells = source_begin(&source, pathfinder->world, search->desc.loaded_only);
    return source_end(&source, search_run(search, cells, node_budget, route, error), error);
}
