// Lua bindings for the rules that place, remove and use blocks.
#include "common/point_math.h"
#include "script/interrupt.h"
#include "script/player_events.h"
#include "sim/block_placement.h"

// Applies `plan`, and returns its cells as an array of { cell = …, block = … }.
static int apply_plan(lua_State *lua, const karst_block_plan *plan, bool carves) {
    karst_world *world = get_world(lua);
    karst_error error;
    if (plan->count > 0) // a block may be usable and yet not change
        CHECK_WITH_FETCH(lua,
                         carves ? karst_apply_plan_carved(world, plan, INSET_HEADROOM, &error)
                                : karst_apply_plan(world, plan, &error),
                         &error);
    lua_newtable(lua);
    for (size_t index = 0; index < plan->count; index++) {
        lua_newtable(lua);
        set_cell_field(lua, "cell", plan->cells[index].cell);
        lua_pushstring(lua, karst_block_describe(world, plan->cells[index].block)->name);
        lua_setfield(lua, -2, "block");
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
    return 1;
}

// As apply_plan, for a `plan` that places or removes the block of its first cell.
static int apply_player_plan(lua_State *lua, const karst_block_plan *plan, bool carves) {
    const cell_action action =
        plan->count > 0 ? begin_cell_action(lua, *plan->cells) : (cell_action){};
    const int result_count = apply_plan(lua, plan, carves);
    end_cell_action(lua, &action);
    return result_count;
}

// Extends `plan` by the optional fields "symmetry" and "centre".
static void add_symmetry(const fields *table, karst_block_plan *plan) {
    static const char *const kinds[] = {"none",      "mirror_x",      "mirror_z", "mirror_xz",
                                        "half_turn", "quarter_turns", nullptr};
    const karst_symmetry_kind kind =
        (karst_symmetry_kind)field_get_choice(table, "symmetry", kinds, 0);
    if (kind == KARST_SYMMETRY_NONE)
        return;
    const karst_point centre = field_get_point(table, "centre");
    karst_error error;
    CHECK_WITH_FETCH(table->lua,
                     karst_plan_add_symmetry(get_world(table->lua),
                                             &(karst_symmetry){kind, centre.x, centre.z}, plan,
                                             &error),
                     &error);
}

static int world_place_block(lua_State *lua) {
    static const char *const names[] = {"block", "cell",     "normal", "point", "look",
                                        "carve", "symmetry", "centre", nullptr};
    const fields table = check_fields(lua, 1, "world.place_block", names);
    karst_placement_desc desc = {.block = field_get_block(&table, "block"),
                                 .cell = field_get_cell(&table, "cell"),
                                 .face = KARST_FACE_TOP};
    if (field_is_set(&table, "normal"))
        desc.face = face_from_direction(field_get_point(&table, "normal"));
    desc.point = field_is_set(&table, "point") ? field_get_point(&table, "point")
                                               : cell_get_centre(desc.cell);
    if (field_is_set(&table, "look"))
        desc.look = field_get_point(&table, "look");
    karst_block_plan plan;
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_plan_placement(get_world(lua), &desc, &plan, &error), &error);
    add_symmetry(&table, &plan);
    return apply_player_plan(lua, &plan, field_get_boolean(&table, "carve", false));
}

static karst_block_plan plan_for_cell(lua_State *lua,
                                      bool make_plan(karst_world *, karst_cell, karst_block_plan *,
                                                     karst_error *)) {
    karst_block_plan plan;
    karst_error error;
    CHECK_WITH_RECLAIM(lua, make_plan(get_world(lua), check_cell_argument(lua, 1), &plan, &error),
                       &error);
    return plan;
}

static int world_remove_block(lua_State *lua) {
    static const char *const names[] = {"symmetry", "centre", nullptr};
    karst_block_plan plan = plan_for_cell(lua, karst_plan_removal);
    if (lua_istable(lua, 4)) {
        const fields table = check_fields(lua, 4, "world.remove_block", names);
        add_symmetry(&table, &plan);
    }
    return apply_player_plan(lua, &plan, false);
}

static int world_use_block(lua_State *lua) {
    bool is_handled = false;
    karst_error error;
    if (get_event_sim(lua))
        check_result(lua,
                     ask_mods_about_use(get_event_sim(lua), get_player(lua),
                                        check_cell_argument(lua, 1), &is_handled, &error),
                     &error);
    const karst_block_plan plan =
        is_handled ? (karst_block_plan){} : plan_for_cell(lua, karst_plan_use);
    return apply_plan(lua, &plan, false);
}

void bind_placement(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"place_block", world_place_block},
        {"remove_block", world_remove_block},
        {"use_block", world_use_block},
        {nullptr, nullptr},
    };
    luaL_setfuncs(lua, functions, 0);
}
