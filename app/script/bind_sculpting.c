#include "common/point_math.h"
#include "script/interrupt.h"
#include "script/values.h"
#include "sim/tool_events.h"

// In the order of karst_brush_mode and karst_brush_shape.
static const char *const SHAPES[] = {"sphere", "box", "cylinder", nullptr};

static void read_block_or_material(fields table, karst_brush *brush) {
    lua_State *lua = table.lua;
    if (brush->mode >= KARST_BRUSH_RAISE) {
        static const char *const layers[] = {"ground", "blocks", nullptr};
        if (field_is_set(&table, "block"))
            luaL_error(lua, "%s: mode '%s' takes no 'block'; give layer = 'blocks' to move blocks",
                       table.subject, BRUSH_MODE_NAMES[brush->mode]);
        brush->on_blocks = field_get_choice(&table, "layer", layers, 0);
        return;
    }
    if (field_is_set(&table, "layer"))
        luaL_error(lua, "%s: mode '%s' takes no 'layer'; give a 'block' to sculpt blocks",
                   table.subject, BRUSH_MODE_NAMES[brush->mode]);
    brush->on_blocks = field_is_set(&table, "block");
    bool has_material = field_is_set(&table, "material");
    if (brush->on_blocks && has_material)
        luaL_error(lua, "%s: give 'block' or 'material', not both", table.subject);
    if (brush->on_blocks) {
        brush->block = field_get_block(&table, "block");
        return;
    }
    const char *name = has_material || brush->mode == KARST_BRUSH_PAINT
                           ? field_get_string(&table, "material")
                           : "rock";
    karst_error error;
    check_result(lua, karst_material_find(get_world(lua), name, &brush->material, &error), &error);
}

static int world_sculpt(lua_State *lua) {
    static const char *const names[] = {"mode",      "shape",  "at",       "to",    "radius",
                                        "strength",  "normal", "material", "block", "mirror",
                                        "mirror_at", "layer",  nullptr};
    fields table = check_fields(lua, 1, "world.sculpt", names);
    karst_brush brush = {
        .mode = (karst_brush_mode)field_get_choice(&table, "mode", BRUSH_MODE_NAMES, 0)};
    brush.shape = (karst_brush_shape)field_get_choice(&table, "shape", SHAPES, 0);
    brush.at = field_get_point(&table, "at");
    if (field_is_set(&table, "to"))
        brush.sweep = point_subtract(field_get_point(&table, "to"), brush.at);
    brush.radius = field_get_number(&table, "radius");
    if (brush.radius <= 0)
        field_fail_expected(&table, "radius", "more than 0");
    brush.strength = field_get_number_or(&table, "strength", 1);
    if (brush.strength < 0 || brush.strength > 1)
        field_fail_expected(&table, "strength", "from 0 to 1");
    if (field_is_set(&table, "normal")) {
        brush.normal = field_get_point(&table, "normal");
        if (brush.normal.x == 0 && brush.normal.y == 0 && brush.normal.z == 0)
            field_fail_expected(&table, "normal", "a direction, which {0, 0, 0} is not");
    }
    brush.mirror = field_get_mirror(&table);
    brush.mirror_at = field_get_number_or(&table, "mirror_at", 0);
    read_block_or_material(table, &brush);
    karst_error error;
    if (brush.strength > 0) // the engine reads 0 as the default
        CHECK_WITH_FETCH(lua, karst_sculpt(get_world(lua), &brush, &error), &error);
    return 0;
}

void bind_sculpting(lua_State *lua) {
    lua_pushcfunction(lua, world_sculpt);
    lua_setfield(lua, -2, "sculpt");
}
