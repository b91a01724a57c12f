#include "common/block_ids.h"
#include "common/failure.h"
#include "sim/command_codec.h"
#include "sim/handlers.h"
#include "sim/step_names.h"
#include "sim/tool_events.h"

#include <stdlib.h>
#include <string.h>

typedef enum permission { ANY_PLAYER, LOCAL_PLAYER, HOST_ONLY } permission;

// How a command is ordered with the brush operations that are still in the background.
typedef enum ordering {
    UNORDERED, // executes and is logged at once
    QUEUED,    // executes at once, and is logged after them
    BLOCKING,  // waits for them, because it reads or edits cells
} ordering;

typedef enum stroke_rule { IN_ANY_STATE, OUTSIDE_STROKE, INSIDE_STROKE } stroke_rule;

typedef struct command_rules {
    command_handler *execute;
    permission permission;
    ordering ordering;
    stroke_rule stroke;
    bool is_long; // its cost depends on its size, so it goes through the runner
} command_rules;

#define CELL_RULES(handler) {handler, ANY_PLAYER, BLOCKING, OUTSIDE_STROKE, false}
#define EDIT_RULES(handler) {handler, ANY_PLAYER, BLOCKING, OUTSIDE_STROKE, true}

static const command_rules rules_by_type[COMMAND_TYPE_COUNT] = {
    [COMMAND_TICK] = {execute_tick, .permission = HOST_ONLY},
    [COMMAND_JOIN] = {execute_join, HOST_ONLY, .ordering = BLOCKING},
    [COMMAND_LEAVE] = {execute_leave, HOST_ONLY, .ordering = BLOCKING},
    [COMMAND_MOVE] = {.execute = execute_move},
    [COMMAND_LOOK] = {.execute = execute_look},
    [COMMAND_TELEPORT] = {.execute = execute_teleport},
    [COMMAND_SET_HOME] = {.execute = execute_set_home},
    [COMMAND_SET_WAYPOINT] = {.execute = execute_set_waypoint},
    [COMMAND_REMOVE_WAYPOINT] = {.execute = execute_remove_waypoint},
    [COMMAND_SET_FLYING] = {.execute = execute_set_flying},
    // An undo step is charged to the inventory either entirely or not at all.
    [COMMAND_SET_CREATIVE] = {execute_set_creative, .ordering = QUEUED, .stroke = OUTSIDE_STROKE},
    [COMMAND_SELECT_SLOT] = {.execute = execute_select_slot},
    [COMMAND_SELECT_BLOCK] = {.execute = execute_select_block},
    [COMMAND_PIN_BLOCK] = {.execute = execute_pin_block},
    [COMMAND_SET_TIME] = {execute_set_time, .permission = LOCAL_PLAYER},
    [COMMAND_STOP_CLOCK] = {execute_stop_clock, .permission = LOCAL_PLAYER},
    [COMMAND_PLACE_BLOCK] = CELL_RULES(execute_place_block),
    [COMMAND_BREAK_BLOCK] = CELL_RULES(execute_mine_cell),
    [COMMAND_USE_BLOCK] = CELL_RULES(execute_use_block),
    [COMMAND_BEGIN_STROKE] = {execute_begin_stroke, .ordering = QUEUED, .stroke = OUTSIDE_STROKE},
    [COMMAND_SCULPT] = {execute_sculpt, .ordering = QUEUED, .stroke = INSIDE_STROKE},
    [COMMAND_END_STROKE] = {execute_end_stroke, .ordering = QUEUED, .stroke = INSIDE_STROKE},
    [COMMAND_BUILD] = EDIT_RULES(execute_build),
    [COMMAND_SET_SYMMETRY] = {.execute = execute_set_symmetry},
    [COMMAND_FILL] = EDIT_RULES(execute_fill),
    [COMMAND_REPLACE] = EDIT_RULES(execute_replace),
    [COMMAND_HOLLOW] = EDIT_RULES(execute_hollow),
    [COMMAND_CLEAR] = EDIT_RULES(execute_clear),
    [COMMAND_DIG_CELL] = CELL_RULES(execute_mine_cell),
    [COMMAND_INSET_BLOCK] = CELL_RULES(execute_place_block),
    [COMMAND_SELECT_CONNECTED] = EDIT_RULES(execute_select_connected),
    [COMMAND_CONVERT] = EDIT_RULES(execute_convert),
    [COMMAND_MOVE_REGION] = EDIT_RULES(execute_move_or_stack),
    [COMMAND_STACK_REGION] = EDIT_RULES(execute_move_or_stack),
    [COMMAND_FILL_BASIN] = EDIT_RULES(execute_fill_basin),
    [COMMAND_SUBMIT_FORM] = CELL_RULES(execute_form_command),
    [COMMAND_CLOSE_FORM] = CELL_RULES(execute_form_command),
    [COMMAND_MOVE_ITEMS] = CELL_RULES(execute_form_command),
    [COMMAND_CRAFT] = CELL_RULES(execute_form_command),
    [COMMAND_PRESS_KEY] = CELL_RULES(execute_press_key),
    [COMMAND_HIT_ENTITY] = CELL_RULES(execute_hit_entity),
    [COMMAND_USE_ENTITY] = CELL_RULES(execute_use_entity),
    [COMMAND_COPY] = EDIT_RULES(execute_copy),
    [COMMAND_IMPORT] = {execute_import, LOCAL_PLAYER, .is_long = true},
    [COMMAND_TRANSFORM_CLIPBOARD] = {execute_transform_clipboard, .is_long = true},
    [COMMAND_PASTE] = EDIT_RULES(execute_paste),
    [COMMAND_UNDO] = EDIT_RULES(execute_undo_or_redo),
    [COMMAND_REDO] = EDIT_RULES(execute_undo_or_redo),
    [COMMAND_LAY_PATH] = EDIT_RULES(execute_lay_path),
    [COMMAND_STAMP] = EDIT_RULES(execute_stamp),
    [COMMAND_PLANT] = {execute_plant, ANY_PLAYER, BLOCKING, INSIDE_STROKE, true},
    [COMMAND_BEGIN_DIG] = {.execute = execute_begin_dig},
    [COMMAND_USE_ITEM] = CELL_RULES(execute_use_item),
    [COMMAND_DROP_ITEM] = CELL_RULES(execute_drop_item),
    [COMMAND_SET_TEXT] = CELL_RULES(execute_set_text),
    [COMMAND_DEFINE_PROP] = {execute_define_prop, LOCAL_PLAYER, .is_long = true},
};

bool sim_open(sim **opened, const sim_desc *desc, karst_error *error) {
    sim *sim = malloc(sizeof *sim);
    command_log *log = desc->log.write ? calloc(1, sizeof *log) : nullptr;
    if (!sim || (desc->log.write && !log)) {
        free(sim);
        free(log);
        return failure(error, KARST_ERROR_MEMORY, "no memory for the simulation");
    }
    if (log)
        log->sink = desc->log;
    *sim = (struct sim){.world = desc->world,
                        .synchronous = desc->synchronous,
                        .log = log,
                        .rules = DEFAULT_GAME_RULES,
                        .hour = karst_world_time(desc->world)};
    *opened = sim;
    return true;
}

static size_t count_pending_brush_ops(const sim *sim) {
    return karst_world_describe(sim->world).dabs_ahead;
}

bool sim_has_pending_brush_ops(const sim *sim) { return count_pending_brush_ops(sim) > 0; }

// It also releases the GPU back end's fields, which no other thread may do.
bool sim_flush_brush_ops(sim *sim, karst_error *error) {
    const bool flushed = !sim->has_sculpted || karst_sculpt_flush(sim->world, error);
    sim->has_sculpted = false;
    if (sim->log)
        command_log_drain(sim->log, count_pending_brush_ops(sim));
    return flushed;
}

void sim_close(sim *sim) {
    if (!sim)
        return;
    sim_flush_brush_ops(sim, nullptr);
    FOR_PLAYERS (player, sim)
        player_close(player);
    free(sim->players);
    free(sim->log);
    free(sim);
}

command_traits sim_describe_command(command_type type) {
    const command_rules *rules = &rules_by_type[type];
    return (command_traits){rules->permission == HOST_ONLY, rules->permission == LOCAL_PLAYER,
                            rules->ordering != UNORDERED || rules->is_long, rules->is_long};
}

static bool authorize_command(const sim *sim, const command *command, bool is_trusted,
                              player **author, karst_error *error) {
    const command_rules *rules = &rules_by_type[command->type];
    player_id id = command->author;
    *author = sim_get_player(sim, id);
    if (rules->permission == HOST_ONLY)
        return id == AUTHOR_HOST ||
               failure(error, KARST_ERROR_ARGUMENT, "only the host may issue command type %d",
                       command->type);
    if (!*author)
        return failure(error, KARST_ERROR_ARGUMENT, "no player has id %d", id);
    const bool reads_file = command->type == COMMAND_STAMP && *command->stamp.file;
    if ((rules->permission == LOCAL_PLAYER || reads_file) && !is_trusted &&
        !player_is_local(*author))
        return failure(error, KARST_ERROR_ARGUMENT,
                       "only the local player may issue command type %d", command->type);
    if (rules->stroke != IN_ANY_STATE && (*author)->in_stroke != (rules->stroke == INSIDE_STROKE))
        return failure(error, KARST_ERROR_ARGUMENT, "command type %d is invalid %s a stroke",
                       command->type, (*author)->in_stroke ? "inside" : "outside");
    return game_rules_check_command(&sim->rules, command, error);
}

static void log_command(sim *sim, const command *command, ordering ordering) {
    if (ordering == QUEUED)
        command_log_delay(sim->log, command);
    command_log_drain(sim->log, count_pending_brush_ops(sim));
    if (ordering != QUEUED)
        sim->log->sink.write(sim->log->sink.context, command);
}

typedef struct execution {
    sim *sim;
    player *author;
    const command *command;
    karst_error *error;
    bool accepted;
} execution;

static void run_handler(void *argument) {
    execution *call = argument;
    const command_rules *rules = &rules_by_type[call->command->type];
    bool edits = call->author && rules->ordering != UNORDERED;
    if (edits)
        player_begin_edit(call->author);
    const step_title title = command_get_step_title(call->command, call->author);
    call->accepted =
        (!*title.text || karst_history_set_name(call->sim->world, title.text, call->error)) &&
        CALL_WITH_RECLAIM(call->sim->world,
                          rules->execute(call->sim, call->author, call->command, call->error),
                          call->error);
    if (*title.text)
        karst_history_set_name(call->sim->world, nullptr, nullptr);
    if (edits)
        player_end_edit(call->author);
}

static void run_long_work(sim *sim, void (*work)(void *argument), void *argument) {
    sim_suspend_mods(sim);
    if (sim->runner.run)
        sim->runner.run(sim->runner.context, work, argument);
    else
        work(argument);
    sim_resume_mods(sim);
}

bool sim_run_long_query(sim *sim, void (*query)(void *argument), void *argument,
                        karst_error *error) {
    if (!sim_flush_brush_ops(sim, error))
        return false;
    run_long_work(sim, query, argument);
    return true;
}

// A stroke sends many plantings, and a small one ends before the runner would draw a frame.
static bool needs_runner(const command *command) {
    constexpr double MAX_INLINE_PLANTING_RADIUS = 16;
    return rules_by_type[command->type].is_long &&
           (command->type != COMMAND_PLANT ||
            command->planting.radius > MAX_INLINE_PLANTING_RADIUS);
}

static bool execute_command(sim *sim, const command *command, bool is_trusted, karst_error *error) {
    player *author;
    if (!command_validate(command, error) ||
        !authorize_command(sim, command, is_trusted, &author, error) ||
        !ask_mods_about_tool(sim, author, command, error))
        return false;
    const command_rules *rules = &rules_by_type[command->type];
    bool log_is_full = sim->log && sim->log->count == COMMAND_LOG_CAPACITY;
    if ((rules->ordering == BLOCKING || rules->is_long || log_is_full) &&
        !sim_flush_brush_ops(sim, error))
        return false;

    execution call = {sim, author, command, .error = error};
    if (needs_runner(command))
        run_long_work(sim, run_handler, &call);
    else
        run_handler(&call);
    if (call.accepted && sim->log)
        log_command(sim, command, rules->ordering);
    return call.accepted;
}

bool sim_execute(sim *sim, const command *command, karst_error *error) {
    return sim->forwarder.execute ? sim->forwarder.execute(sim->forwarder.context, command, error)
                                  : execute_command(sim, command, false, error);
}

bool sim_execute_trusted(sim *sim, const command *command, karst_error *error) {
    return execute_command(sim, command, true, error);
}

bool sim_set_synchronous(sim *sim, bool synchronous) {
    const bool previous = sim->synchronous;
    sim->synchronous = synchronous;
    return previous;
}

void sim_set_served(sim *sim, bool is_served) { sim->is_served = is_served; }
void sim_set_forwarder(sim *sim, sim_forwarder forwarder) { sim->forwarder = forwarder; }
bool sim_is_replica(const sim *sim) { return sim->forwarder.execute; }
void sim_set_runner(sim *sim, sim_runner runner) { sim->runner = runner; }

void sim_add_listener(sim *sim, sim_listener *listener) {
    listener->next = sim->listeners;
    sim->listeners = listener;
}

void sim_remove_listener(sim *sim, sim_listener *listener) {
    for (sim_listener **link = &sim->listeners; *link; link = &(*link)->next)
        if (*link == listener) {
            *link = listener->next;
            return;
        }
}

void sim_emit_event(const sim *sim, const sim_event *event) {
    for (const sim_listener *listener = sim->listeners; listener; listener = listener->next)
        listener->notify(listener->context, event);
}

karst_world *sim_get_world(const sim *sim) { return sim->world; }
double sim_get_hour(const sim *sim) { return sim->hour; }
void sim_set_hour(sim *sim, double hour) { sim->hour = hour; }
uint64_t sim_get_tick_count(const sim *sim) { return sim->tick_count; }

player *sim_get_player(const sim *sim, player_id id) {
    return id != AUTHOR_HOST && id <= sim->player_capacity ? sim->players[id - 1] : nullptr;
}

player *sim_get_next_player(const sim *sim, const player *previous) {
    for (size_t index = previous ? previous->id : 0; index < sim->player_capacity; index++)
        if (sim->players[index])
            return sim->players[index];
    return nullptr;
}

player *sim_find_player(const sim *sim, const char *name) {
    FOR_PLAYERS (player, sim)
        if (strcmp(player->name, name) == 0)
            return player;
    return nullptr;
}
