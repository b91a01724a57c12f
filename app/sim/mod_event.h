// The simulation's side of mods: events that they observe or veto. It names nothing of Lua, so any
// handler may dispatch one. mods/mods.h installs the hooks.
#pragma once

#include "karst.h"

struct player;
struct sim;

// mods/events.c has the name of each, and whether it can be vetoed.
typedef enum mod_event_type : uint8_t {
    MOD_EVENT_BLOCK_PLACE,
    MOD_EVENT_BLOCK_BREAK,
    MOD_EVENT_BLOCK_USE,
    MOD_EVENT_SCULPT,
    MOD_EVENT_EDIT,
    MOD_EVENT_CHAT,
    MOD_EVENT_DAMAGE,
    MOD_EVENT_ITEM_USE,
    MOD_EVENT_ENTITY_USE,
    MOD_EVENT_CRAFT,

    MOD_EVENT_BLOCK_PLACED,
    MOD_EVENT_BLOCK_BROKEN,
    MOD_EVENT_PLAYER_JOIN,
    MOD_EVENT_PLAYER_LEAVE,
    MOD_EVENT_PLAYER_LAND,
    MOD_EVENT_HEALTH_CHANGE,
    MOD_EVENT_DEATH,
    MOD_EVENT_TICK,
    MOD_EVENT_BLOCK_TIMER,
    MOD_EVENT_BLOCK_RANDOM_TICK,
    MOD_EVENT_ENTITY_TIMER,
    MOD_EVENT_ENTITY_ARRIVE,
    MOD_EVENT_ENTITY_COLLIDE,
    MOD_EVENT_TYPE_COUNT,
} mod_event_type;

typedef enum mod_field_type : uint8_t {
    MOD_FIELD_NIL,
    MOD_FIELD_BOOLEAN,
    MOD_FIELD_INTEGER,
    MOD_FIELD_NUMBER,
    MOD_FIELD_STRING, // nullptr is nil
    MOD_FIELD_CELL,
    MOD_FIELD_POINT,
    MOD_FIELD_PLAYER, // nullptr is nil
    MOD_FIELD_ENTITY, // its id
} mod_field_type;

// A field of the table that a listener receives.
typedef struct mod_field {
    const char *name;
    mod_field_type type;
    union {
        bool boolean;
        int64_t integer;
        double number;
        const char *string;
        karst_cell cell;
        karst_point point;
        const struct player *player;
        uint64_t entity;
    };
} mod_field;

enum { MAX_MOD_FIELDS = 6 };

// Filters compare `block`, `item` and `entity_type`. Any pointer may be null, which omits it.
typedef struct mod_event {
    mod_event_type type;
    const struct player *player;      // event.player
    const karst_cell *cell;           // event.cell
    const char *block;                // event.block; a filter ignores its state
    const char *item;                 // event.item
    const char *entity_type;          // only for filters
    mod_field fields[MAX_MOD_FIELDS]; // any others, up to the first without a name
} mod_event;

typedef struct mod_status {
    const char *name;
    const char *error;   // why it is not running, or nullptr
    double tick_seconds; // its mean time in a tick of the mods, over the last second
    size_t memory_bytes;
} mod_status;

typedef struct mod_hooks {
    bool (*dispatch)(void *context, const mod_event *event);
    void (*advance)(void *context, double seconds);
    bool (*describe)(void *context, size_t index, mod_status *status);
    void *context;
} mod_hooks;

// Zeroed `hooks`, the default, run no mods.
void sim_set_mod_hooks(struct sim *sim, mod_hooks hooks);

// Runs the listeners of `event`, and returns false if one vetoes it. They may edit the world, move
// players and change inventories, so dispatch before reading what the action depends on, or after
// the action is complete. No listener runs during a long command or a callback of an edit.
bool sim_dispatch_mod_event(struct sim *sim, const mod_event *event);

// As sim_dispatch_mod_event, but a veto is a failure with a message for the player.
[[nodiscard]] bool sim_ask_mods(struct sim *sim, const mod_event *event, karst_error *error);

// No mod runs between these two, which nest. They enclose whatever executes within another edit.
void sim_suspend_mods(struct sim *sim);
void sim_resume_mods(struct sim *sim);
bool sim_are_mods_suspended(const struct sim *sim);

// Returns false if there is no mod at `index`. The strings last until a mod next runs.
bool sim_describe_mod(const struct sim *sim, size_t index, mod_status *status);

// Runs the ticks and timers of mods that are due within `seconds`. A tick of `sim` calls it.
void sim_advance_mods(struct sim *sim, double seconds);
