// Lua bindings for the rules of a game, a player's health and physics, and damage.
#include "mods/mod.h"
#include "script/entity_value.h"
#include "sim/game_rules.h"
#include "sim/health.h"

constexpr double MAX_KNOCKBACK_SPEED = 100;

static sim *get_sim(lua_State *lua) { return mods_get_sim(get_mods(lua)); }

static double check_range_argument(lua_State *lua, int index, double min, double max) {
    const double value = check_number_argument(lua, index);
    if (value < min || value > max)
        luaL_argerror(lua, index,
                      lua_pushfstring(lua, "expected %f to %f, got %f", min, max, value));
    return value;
}

static double field_get_in_range(const fields *table, const char *name, double min, double max,
                                 double fallback) {
    const double value = field_get_number_or(table, name, fallback);
    if (field_is_set(table, name) && (value < min || value > max))
        field_fail(table, name, "expected a number from %g to %g, got %g", min, max, value);
    return value;
}

// ---- Rules ----

static const char *const rule_names[] = {"health", "mining",        "creative", "flight",
                                         "tools",  "starter_items", nullptr};
enum { RULE_COUNT = sizeof rule_names / sizeof *rule_names - 1 };

static bool *get_rule(game_rules *rules, int index) {
    return (bool *[RULE_COUNT]){&rules->health, &rules->mining, &rules->creative,
                                &rules->flight, &rules->tools,  &rules->starter_items}[index];
}

static int set_rules(lua_State *lua) {
    const fields table = check_fields(lua, 1, "game.set_rules", rule_names);
    game_rules rules = *sim_get_rules(get_sim(lua));
    for (int index = 0; index < RULE_COUNT; index++)
        *get_rule(&rules, index) =
            field_get_boolean(&table, rule_names[index], *get_rule(&rules, index));
    sim_set_rules(get_sim(lua), &rules);
    return 0;
}

static int get_rules(lua_State *lua) {
    game_rules rules = *sim_get_rules(get_sim(lua));
    lua_createtable(lua, 0, RULE_COUNT);
    for (int index = 0; index < RULE_COUNT; index++) {
        lua_pushboolean(lua, *get_rule(&rules, index));
        lua_setfield(lua, -2, rule_names[index]);
    }
    return 1;
}

// ---- Health ----

static int get_health(lua_State *lua) {
    const player *player = check_player_argument(lua, 1);
    lua_pushnumber(lua, player->health);
    lua_pushnumber(lua, player->max_health);
    return 2;
}

static int set_health(lua_State *lua) {
    player *player = check_player_argument(lua, 1);
    const double health = check_number_argument(lua, 2);
    if (!lua_isnoneornil(lua, 3))
        player->max_health = check_range_argument(lua, 3, 1, MAX_HEALTH);
    health_set(get_sim(lua), player, health);
    return 0;
}

static damage check_damage_arguments(lua_State *lua, const char *function_name,
                                     karst_point victim) {
    static const char *const names[] = {"cause", "attacker",  "source",
                                        "from",  "knockback", nullptr};
    damage damage = {.amount = check_range_argument(lua, 2, 0, MAX_HEALTH)};
    const fields table = check_optional_fields(lua, 3, function_name, names);
    karst_point from = victim;
    damage.cause = field_get_string_or(&table, "cause", "mod");
    if (field_push(&table, "attacker") != LUA_TNIL) {
        damage.attacker = check_player_argument(lua, lua_gettop(lua));
        from = damage.attacker->body.feet;
    }
    if (field_push(&table, "source") != LUA_TNIL) {
        damage.source = check_entity_argument(lua, lua_gettop(lua));
        karst_entity_info source;
        if (karst_entity_describe(get_world(lua), damage.source, &source))
            from = source.state.feet;
    }
    damage.knockback = health_compute_knockback(
        field_is_set(&table, "from") ? field_get_point(&table, "from") : from, victim,
        field_get_in_range(&table, "knockback", 0, MAX_KNOCKBACK_SPEED, 0));
    return damage;
}

static int damage_player(lua_State *lua) {
    player *player = check_player_argument(lua, 1);
    const damage damage = check_damage_arguments(lua, "player:damage", player->body.feet);
    lua_pushboolean(lua, health_damage_player(get_sim(lua), player, &damage));
    return 1;
}

static int damage_entity(lua_State *lua) {
    karst_entity_info victim;
    if (!karst_entity_describe(get_world(lua), check_entity_argument(lua, 1), &victim))
        return luaL_error(lua, "entity:damage: the entity is gone");
    const damage damage = check_damage_arguments(lua, "entity:damage", victim.state.feet);
    lua_pushboolean(lua, health_damage_entity(get_sim(lua), victim.id, &damage));
    return 1;
}

static void add_entity_methods(lua_State *lua) {
    luaL_getmetatable(lua, ENTITY_TYPE);
    lua_getfield(lua, -1, "__index");
    lua_pushcfunction(lua, damage_entity);
    lua_setfield(lua, -2, "damage");
    lua_pop(lua, 2);
}

// ---- The body ----

static int get_physics(lua_State *lua) {
    const karst_body *body = &check_player_argument(lua, 1)->body;
    lua_createtable(lua, 0, 3);
    lua_pushnumber(lua, body->speed > 0 ? body->speed : 4.3); // the defaults of a karst_body
    lua_setfield(lua, -2, "speed");
    lua_pushnumber(lua, body->jump_height > 0 ? body->jump_height : 1.25);
    lua_setfield(lua, -2, "jump_height");
    lua_pushnumber(lua, body->gravity > 0 ? body->gravity : 28);
    lua_setfield(lua, -2, "gravity");
    return 1;
}

// The engine reads 0 as the default.
static double get_physics_field(const fields *table, const char *name, double max) {
    const double value = field_get_in_range(table, name, 0, max, 0);
    return value == 0 && field_is_set(table, name) ? 1e-9 : value;
}

static int set_physics(lua_State *lua) {
    static const char *const names[] = {"speed", "jump_height", "gravity", nullptr};
    player *player = check_player_argument(lua, 1);
    const fields table = check_fields(lua, 2, "player:set_physics", names);
    karst_body body = player->body;
    body.speed = get_physics_field(&table, "speed", MAX_PLAYER_SPEED);
    body.jump_height = get_physics_field(&table, "jump_height", MAX_PLAYER_JUMP_HEIGHT);
    body.gravity = get_physics_field(&table, "gravity", MAX_PLAYER_GRAVITY);
    player->body = body;
    player->has_new_state = true;
    return 0;
}

static int get_velocity(lua_State *lua) {
    return push_coordinates(lua, check_player_argument(lua, 1)->body.velocity);
}

static int apply_impulse(lua_State *lua) {
    karst_body *body = &check_player_argument(lua, 1)->body;
    karst_error error;
    check_result(lua, karst_body_apply_impulse(body, check_point_argument(lua, 2), &error), &error);
    return 0;
}

static int get_state(lua_State *lua) {
    const player *player = check_player_argument(lua, 1);
    lua_pushstring(lua, player->flying ? "flying" : body_get_state_name(&player->body));
    return 1;
}

static int get_home(lua_State *lua) {
    return push_coordinates(lua, check_player_argument(lua, 1)->home);
}

static int set_home(lua_State *lua) {
    player *player = check_player_argument(lua, 1);
    karst_error error;
    check_result(lua, player_set_home(player, check_point_argument(lua, 2), &error), &error);
    return 0;
}

const mod_extension health_extension = {
    .game_functions = (const luaL_Reg[]){{"get_rules", get_rules}, {"set_rules", set_rules}, {}},
    .player_methods = (const luaL_Reg[]){{"get_health", get_health},
                                         {"set_health", set_health},
                                         {"damage", damage_player},
                                         {"get_physics", get_physics},
                                         {"set_physics", set_physics},
                                         {"get_velocity", get_velocity},
                                         {"apply_impulse", apply_impulse},
                                         {"get_state", get_state},
                                         {"get_home", get_home},
                                         {"set_home", set_home},
                                         {}},
    .install = add_entity_methods};
