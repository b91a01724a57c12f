#include "sim/tool_events.h"

#include "common/cells.h"
#include "common/failure.h"
#include "common/point_math.h"
#include "sim/build_description.h"
#include "sim/state.h"

#include <stdio.h>
#include <string.h>

const char *const BRUSH_MODE_NAMES[] = {"add",   "remove", "smooth",  "flatten", "paint",
                                        "raise", "lower",  "roughen", "erode",   nullptr};

// ---- Brushes and boxes ----

static const char *const tool_names[COMMAND_TYPE_COUNT] = {
    [COMMAND_FILL] = "fill",          [COMMAND_REPLACE] = "replace", [COMMAND_HOLLOW] = "hollow",
    [COMMAND_CLEAR] = "clear",        [COMMAND_CONVERT] = "convert", [COMMAND_MOVE_REGION] = "move",
    [COMMAND_STACK_REGION] = "stack", [COMMAND_PASTE] = "paste",     [COMMAND_BUILD] = "build",
    [COMMAND_LAY_PATH] = "path",      [COMMAND_STAMP] = "stamp",     [COMMAND_PLANT] = "plant",
    [COMMAND_FILL_BASIN] = "basin",   [COMMAND_SET_TEXT] = "text",
};

// In floating point, since the command's values may add up to more than an int32_t.
typedef struct bounds {
    karst_point low, high;
} bounds;

static void add_cube(bounds *bounds, karst_point centre, double radius) {
    bounds->low = (karst_point){fmin(bounds->low.x, centre.x - radius),
                                fmin(bounds->low.y, centre.y - radius),
                                fmin(bounds->low.z, centre.z - radius)};
    bounds->high = (karst_point){fmax(bounds->high.x, centre.x + radius),
                                 fmax(bounds->high.y, centre.y + radius),
                                 fmax(bounds->high.z, centre.z + radius)};
}

// Adds `box`, moved by `count` times `offset`.
static void add_box(bounds *bounds, karst_box box, karst_cell offset, double count) {
    const karst_point step = {offset.x, offset.y, offset.z};
    add_cube(bounds, point_add_scaled(cell_get_centre(box.low), step, count), 0);
    add_cube(bounds, point_add_scaled(cell_get_centre(box.high), step, count), 0);
}

static karst_cell clamp_to_world(karst_point point) {
    return cell_from_point((karst_point){clamp_double(point.x, -KARST_MAX_XZ, KARST_MAX_XZ),
                                         clamp_double(point.y, KARST_MIN_Y, KARST_MAX_Y),
                                         clamp_double(point.z, -KARST_MAX_XZ, KARST_MAX_XZ)});
}

static bool add_region(bounds *bounds, const player *author, const command *command,
                       karst_error *error) {
    karst_region region;
    if (!player_get_region(author, command, &region, error))
        return false;
    const karst_box box =
        region.selection ? karst_selection_describe(region.selection).box : region.box;
    add_box(bounds, box, (karst_cell){}, 0);
    if (command->type == COMMAND_MOVE_REGION || command->type == COMMAND_STACK_REGION)
        add_box(bounds, box, command->region.offset,
                command->type == COMMAND_MOVE_REGION ? 1 : command->region.copy_count);
    return true;
}

static bool add_paste(bounds *bounds, const player *author, karst_cell origin, karst_error *error) {
    if (!player_check_clipboard(author, error))
        return false;
    const karst_cell size = karst_clip_size(author->clipboard.clip);
    add_cube(bounds, cell_get_centre(origin), 0);
    add_box(bounds, (karst_box){origin, origin}, (karst_cell){size.x - 1, size.y - 1, size.z - 1},
            1);
    return true;
}

static bool add_build(bounds *bounds, const player *author, const command *command,
                      karst_error *error) {
    build_description description;
    karst_box box;
    if (!build_describe_command(&description, author, command, error) ||
        !karst_build_get_bounds(&description.desc, &box, error))
        return false;
    add_box(bounds, box, (karst_cell){}, 0);
    return true;
}

static bool add_command(bounds *bounds, const player *author, const command *command,
                        karst_error *error) {
    switch (command->type) {
    case COMMAND_CLEAR:
    case COMMAND_CONVERT:
    case COMMAND_MOVE_REGION:
    case COMMAND_STACK_REGION:
        return add_region(bounds, author, command, error);
    case COMMAND_PASTE:
        return add_paste(bounds, author, command->paste.origin, error);
    case COMMAND_BUILD:
        return add_build(bounds, author, command, error);
    case COMMAND_LAY_PATH:
        for (int index = 0; index < command->route.point_count; index++)
            add_cube(bounds, command->route.points[index], command->route.width);
        return true;
    case COMMAND_STAMP:
        add_cube(bounds, command->stamp.at,
                 fmax(command->stamp.size * sqrt(0.5), fabs(command->stamp.height)));
        return true;
    case COMMAND_PLANT:
        add_cube(bounds, command->planting.at, command->planting.radius);
        return true;
    case COMMAND_FILL_BASIN:
        add_cube(bounds, command->basin.at, 0);
        return true;
    case COMMAND_SET_TEXT:
        add_cube(bounds, cell_get_centre(command->sign.cell), 0);
        return true;
    default:
        add_box(bounds, command->type == COMMAND_REPLACE ? command->replace.box : command->box,
                (karst_cell){}, 0);
        return true;
    }
}

bool ask_mods_about_box(sim *sim, const player *author, const char *tool, karst_box box,
                        karst_error *error) {
    return sim_ask_mods(sim,
                        &(mod_event){MOD_EVENT_EDIT, author,
                                     .fields = {{"tool", MOD_FIELD_STRING, .string = tool},
                                                {"from", MOD_FIELD_CELL, .cell = box.low},
                                                {"to", MOD_FIELD_CELL, .cell = box.high}}},
                        error);
}

static bool ask_about_brush(sim *sim, const player *author, const char *mode, karst_point at,
                            double radius, karst_error *error) {
    return sim_ask_mods(sim,
                        &(mod_event){MOD_EVENT_SCULPT, author,
                                     .fields = {{"mode", MOD_FIELD_STRING, .string = mode},
                                                {"at", MOD_FIELD_POINT, .point = at},
                                                {"radius", MOD_FIELD_NUMBER, .number = radius}}},
                        error);
}

bool ask_mods_about_tool(sim *sim, const player *author, const command *command,
                         karst_error *error) {
    if (!sim->mods.dispatch)
        return true;
    if (command->type == COMMAND_DIG_CELL)
        return ask_about_brush(sim, author, "dig", cell_get_centre(command->cell), 1, error);
    if (command->type == COMMAND_SCULPT) {
        const karst_brush *brush = &command->brush;
        return ask_about_brush(sim, author, BRUSH_MODE_NAMES[brush->mode],
                               point_add_scaled(brush->at, brush->sweep, 0.5),
                               brush->radius + point_get_length(brush->sweep) / 2, error);
    }
    bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    return !tool_names[command->type] ||
           (add_command(&bounds, author, command, error) &&
            ask_mods_about_box(sim, author, tool_names[command->type],
                               (karst_box){clamp_to_world(bounds.low), clamp_to_world(bounds.high)},
                               error));
}

// ---- Single blocks ----

// The further cells of a block hold no item.
static bool dispatch_for_blocks(sim *sim, const player *author, mod_event_type type,
                                const karst_block_plan *reported, karst_error *error) {
    for (size_t index = 0; index < reported->own_count; index++) {
        const karst_block_info *info =
            karst_block_describe(sim->world, reported->cells[index].block);
        if (index > 0 && (!info || info->item_count == 0))
            continue;
        char name[BLOCK_NAME_SIZE];
        snprintf(name, sizeof name, "%s", info->name);
        if (!sim_ask_mods(sim,
                          &(mod_event){type, author, &reported->cells[index].cell, .block = name},
                          error))
            return false;
    }
    return true;
}

static bool read_blocks(karst_world *world, const karst_block_plan *plan, karst_block blocks[],
                        karst_error *error) {
    for (size_t index = 0; index < plan->count; index++) {
        karst_contents contents;
        if (!karst_get(world, plan->cells[index].cell, &contents, error))
            return false;
        blocks[index] = contents.block;
    }
    return true;
}

bool ask_mods_about_plan(sim *sim, const player *author, mod_event_type type,
                         const karst_block_plan *reported, karst_error *error) {
    karst_block before[KARST_MAX_PLAN_CELLS], after[KARST_MAX_PLAN_CELLS];
    const uint32_t generation = karst_block_get_generation(sim->world);
    return !sim->mods.dispatch ||
           (read_blocks(sim->world, reported, before, error) &&
            dispatch_for_blocks(sim, author, type, reported, error) &&
            read_blocks(sim->world, reported, after, error) &&
            ((generation == karst_block_get_generation(sim->world) &&
              memcmp(before, after, reported->count * sizeof *before) == 0) ||
             failure(error, KARST_ERROR_ARGUMENT, "a mod has changed that block")));
}

void notify_mods_of_plan(sim *sim, const player *author, mod_event_type type,
                         const karst_block_plan *reported) {
    if (sim->mods.dispatch)
        dispatch_for_blocks(sim, author, type, reported, nullptr);
}

bool ask_mods_about_cell(sim *sim, const player *author, karst_cell_block change,
                         cell_action *action, karst_error *error) {
    karst_contents contents;
    *action = (cell_action){};
    if (!sim->mods.dispatch)
        return true;
    if (!karst_get(sim->world, change.cell, &contents, error))
        return false;
    if (contents.block == change.block)
        return true;
    const bool is_break = change.block == KARST_AIR;
    *action = (cell_action){{change.cell, is_break ? contents.block : change.block}, is_break};
    return ask_mods_about_plan(sim, author,
                               is_break ? MOD_EVENT_BLOCK_BREAK : MOD_EVENT_BLOCK_PLACE,
                               &(karst_block_plan){1, 1, {action->reported}}, error);
}

void notify_mods_of_cell(sim *sim, const player *author, const cell_action *action) {
    if (action->reported.block != KARST_AIR)
        notify_mods_of_plan(sim, author,
                            action->is_break ? MOD_EVENT_BLOCK_BROKEN : MOD_EVENT_BLOCK_PLACED,
                            &(karst_block_plan){1, 1, {action->reported}});
}

bool ask_mods_about_use(sim *sim, const player *author, karst_cell cell, bool *is_handled,
                        karst_error *error) {
    karst_block_plan plan;
    karst_contents before, after;
    if (!karst_plan_use(sim->world, cell, &plan, error) ||
        !karst_get(sim->world, cell, &before, error))
        return false;
    char name[BLOCK_NAME_SIZE];
    snprintf(name, sizeof name, "%s", karst_block_describe(sim->world, before.block)->name);
    const bool is_allowed = sim_dispatch_mod_event(
        sim, &(mod_event){MOD_EVENT_BLOCK_USE, author, &cell, .block = name});
    if (!karst_get(sim->world, cell, &after, error))
        return false;
    *is_handled = !is_allowed || plan.count == 0 || after.block != before.block;
    return true;
}
