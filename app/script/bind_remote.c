// Adapts `world` to a server: each call commits its edit, and the calls on the history, the disk
// and the clock go to the server.
#include "remote/remote.h"
#include "script/interrupt.h"
#include "script/values.h"
#include "server/script_requests.h"

static remote *get_remote(lua_State *lua) {
    interrupt_check(lua);
    return get_script(lua)->desc.remote;
}

void execute_remote_command(lua_State *lua, command *command) {
    karst_error error;
    check_result(lua, remote_execute(get_script(lua)->desc.remote, command, &error), &error);
}

// Copies up to `size` bytes of the reply to `destination`, and zeroes the rest of it.
static void send_request(lua_State *lua, const char *name, karst_bytes argument, void *destination,
                         size_t size) {
    byte_buffer reply = {};
    karst_error error;
    const bool ok = remote_request(get_remote(lua), name, argument, &reply, &error);
    memset(destination, 0, size);
    if (reply.size > 0)
        memcpy(destination, reply.bytes, reply.size < size ? reply.size : size);
    byte_buffer_free(&reply);
    check_result(lua, ok, &error);
}

static int step_history(lua_State *lua, command_type type) {
    check_outside_group(lua);
    history_counts counts;
    send_request(lua, HISTORY_REQUEST_NAME, (karst_bytes){}, &counts, sizeof counts);
    const bool has_step =
        type == COMMAND_UNDO ? counts.done_count > 0 : counts.done_count < counts.step_count;
    if (has_step)
        execute_remote_command(lua, &(command){.type = type});
    lua_pushboolean(lua, has_step);
    return 1;
}

static int world_undo(lua_State *lua) { return step_history(lua, COMMAND_UNDO); }
static int world_redo(lua_State *lua) { return step_history(lua, COMMAND_REDO); }

static int world_list_history(lua_State *lua) {
    struct {
        history_counts counts;
        karst_step_info steps[KARST_UNDO_STEPS];
    } *history = lua_newuserdatauv(lua, sizeof *history, 0);
    send_request(lua, HISTORY_REQUEST_NAME, (karst_bytes){"steps", 5}, history, sizeof *history);
    lua_newtable(lua);
    for (size_t index = 0; index < history->counts.step_count && index < KARST_UNDO_STEPS;
         index++) {
        history->steps[index].name[KARST_MAX_STEP_NAME] = '\0';
        append_history_step(lua, history->steps[index].name, index < history->counts.done_count);
    }
    return 1;
}

static int world_save(lua_State *lua) {
    karst_error error;
    check_result(lua, remote_save(get_remote(lua), &error), &error);
    return 0;
}

static int world_step(lua_State *lua) {
    const double seconds = check_number_argument(lua, 1);
    karst_error error;
    check_result(lua,
                 remote_request(get_remote(lua), FLOW_REQUEST_NAME,
                                (karst_bytes){&seconds, sizeof seconds}, nullptr, &error) &&
                     remote_synchronize(get_remote(lua), &error),
                 &error);
    return 0;
}

static int world_get_or_set_time(lua_State *lua) {
    double hour;
    if (lua_isnone(lua, 1)) {
        send_request(lua, TIME_REQUEST_NAME, (karst_bytes){}, &hour, sizeof hour);
    } else {
        karst_world *world = get_world(lua);
        karst_error error;
        check_result(lua, karst_world_set_time(world, check_number_argument(lua, 1), &error),
                     &error);
        hour = karst_world_time(world);
        execute_remote_command(lua, &(command){COMMAND_SET_TIME, .hour = hour});
    }
    lua_pushnumber(lua, hour);
    return 1;
}

// Returns the replica's count of done steps, which the next edit outside a group will increase. A
// full history would keep its count, so an empty step is added and undone first.
static size_t prepare_step_count(lua_State *lua) {
    karst_world *world = get_world(lua);
    karst_error error;
    if (get_script(lua)->group_depth == 0 &&
        karst_history_describe(world).done_count == KARST_UNDO_STEPS)
        check_result(lua,
                     karst_patch_apply(world, (karst_bytes){}, &error) &&
                         karst_undo(world, nullptr, &error),
                     &error);
    return karst_history_describe(world).done_count;
}

// It calls the binding in its upvalue directly, so that errors still name the script's line and
// the function. A binding of `world` must therefore have no upvalues.
static int call_and_commit(lua_State *lua) {
    const size_t step_count = prepare_step_count(lua);
    const int result_count = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    remote *remote = get_remote(lua);
    const bool is_empty_step = karst_history_describe(get_world(lua)).done_count != step_count &&
                               remote_describe(remote).pending_count == 0;
    karst_error error;
    check_result(lua,
                 is_empty_step ? remote_request(remote, EMPTY_STEP_REQUEST_NAME, (karst_bytes){},
                                                nullptr, &error)
                               : remote_commit(remote, &error),
                 &error);
    return result_count;
}

void bind_remote(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"undo", world_undo}, {"redo", world_redo}, {"history", world_list_history},
        {"save", world_save}, {"step", world_step}, {"time", world_get_or_set_time},
        {nullptr, nullptr},
    };
    luaL_setfuncs(lua, functions, 0);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        // A group commits itself.
        if (!lua_iscfunction(lua, -1) || strcmp(lua_tostring(lua, -2), "group") == 0) {
            lua_pop(lua, 1);
            continue;
        }
        lua_pushcclosure(lua, call_and_commit, 1);
        lua_setfield(lua, -3, lua_tostring(lua, -2));
    }
}
