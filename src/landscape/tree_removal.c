#include "landscape/tree_removal.h"

#include "base/vector.h"

enum {
    MAX_LOGS = 128,
    MAX_NEIGHBOURS = 16,
    MIN_LEAF_CONTACTS = 4,
    CROWN_RADIUS = 4,          // leaves are at most this far from a log on each axis
    CROWN_RADIUS_SQUARED = 26, // and at most this far in all
    MIN_CROWN_HEIGHT = 3,      // above the lowest log; lower leaves are hedges
};

typedef struct tree {
    int3 logs[MAX_LOGS];
    int log_count;
    karst_box box;
} tree;

static int get_min_squared_distance(const int3 *cells, int count, int3 cell) {
    int nearest = INT32_MAX;
    for (int index = 0; index < count; index++) {
        const int3 offset = int3_subtract(cells[index], cell);
        nearest = min_int(nearest, offset.x * offset.x + offset.y * offset.y + offset.z * offset.z);
    }
    return nearest;
}

// Collects the logs that connect to `start`. Returns false if they are not a tree.
static bool collect_logs(landform_planner *planner, int3 start, tree *tree) {
    tree->logs[0] = tree->box.low = tree->box.high = start;
    tree->log_count = 1;
    const karst_block first = planner_get_block(planner, tree->logs[0]);
    // A cactus is a trunk that is no log, and has no leaves.
    const bool is_cactus =
        block_table_get_variant(planner->survey.reader.source->blocks, first)->info.shape !=
        KARST_SHAPE_LOG;
    int leaf_contacts = 0;
    for (int index = 0; index < tree->log_count; index++) {
        const int3 log = tree->logs[index];
        tree->box = box_union(tree->box, (karst_box){log, log});
        FOR_BOX (cell, box_expand((karst_box){log, log}, 1)) {
            const block_role role = planner_get_role(planner, cell);
            leaf_contacts += role == ROLE_LEAVES;
            if (role == ROLE_BUILT && get_min_squared_distance(&log, 1, cell) == 1)
                return false;
            if (role != ROLE_TRUNK || !get_min_squared_distance(tree->logs, tree->log_count, cell))
                continue;
            if (tree->log_count == MAX_LOGS)
                return false;
            tree->logs[tree->log_count++] = cell;
        }
    }
    return is_cactus || leaf_contacts >= MIN_LEAF_CONTACTS;
}

// Reads the old block first, which is cheaper than looking for a planned one.
static bool has_role(landform_planner *planner, int3 cell, block_role role) {
    survey *survey = &planner->survey;
    return survey_classify_block(survey, reader_get_block(&survey->reader, cell)) == role &&
           planner_get_role(planner, cell) == role;
}

// Returns the squared distance from the logs of `tree`, or INT32_MAX if `cell` is outside its
// crown.
static int get_crown_distance(const tree *tree, int3 cell) {
    if (cell.y < tree->box.low.y + MIN_CROWN_HEIGHT ||
        !box_contains(box_expand(tree->box, CROWN_RADIUS), cell))
        return INT32_MAX;
    const int distance = get_min_squared_distance(tree->logs, tree->log_count, cell);
    return distance <= CROWN_RADIUS_SQUARED ? distance : INT32_MAX;
}

// Lists the trees that have a log in `box`, and returns their count.
static int list_trees(landform_planner *planner, karst_box box, tree trees[MAX_NEIGHBOURS]) {
    int count = 0;
    FOR_BOX (cell, box) {
        bool is_new = count < MAX_NEIGHBOURS && has_role(planner, cell, ROLE_TRUNK);
        for (int index = 0; is_new && index < count; index++)
            is_new = get_min_squared_distance(trees[index].logs, trees[index].log_count, cell) > 0;
        if (is_new)
            count += collect_logs(planner, cell, &trees[count]);
    }
    return count;
}

// Leaves that are nearer to another tree's logs belong to that tree.
static void remove_leaves(landform_planner *planner, const tree *removed) {
    const karst_box crown = box_expand(removed->box, CROWN_RADIUS);
    tree neighbours[MAX_NEIGHBOURS];
    const int count = list_trees(planner, box_expand(crown, CROWN_RADIUS - 1), neighbours);
    FOR_BOX (cell, crown) {
        const int distance =
            has_role(planner, cell, ROLE_LEAVES) ? get_crown_distance(removed, cell) : INT32_MAX;
        bool is_own = distance < INT32_MAX;
        for (int index = 0; is_own && index < count; index++)
            is_own = distance < get_crown_distance(&neighbours[index], cell);
        if (is_own)
            planner_set_block(planner, cell, KARST_AIR);
    }
}

bool remove_tree(landform_planner *planner, int3 cell) {
    if (!has_role(planner, cell, ROLE_TRUNK))
        return false;
    tree tree;
    if (!collect_logs(planner, cell, &tree))
        return false;
    for (int index = 0; index < tree.log_count; index++)
        planner_set_block(planner, tree.logs[index], KARST_AIR);
    remove_leaves(planner, &tree);
    return true;
}

void remove_undermined_trees(landform_planner *planner, int3 tile) {
    for (int z = 1; z <= CHUNK_SIZE; z++)
        for (int x = 1; x <= CHUNK_SIZE; x++) {
            const draft_column *column = &planner->draft[z][x];
            if (!column->surface.is_found)
                continue;
            // A trunk starts one cell below the surface, and may be buried by a few.
            const double change = column->graded.height - column->surface.height;
            int3 cell = get_draft_cell(tile, x, z);
            cell.y = column->surface.y;
            if (column->graded.is_paved || change < -0.5 || change > 1.5)
                remove_tree(planner, cell);
        }
}
