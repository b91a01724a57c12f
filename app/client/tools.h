// The tool registry. The palette, the options panel, the hints and the keys all derive from it.
//
// To add a tool:
// 1. Define `const tool tool_NAME` in a file of app/client. Related tools may share a file.
// 2. Add `TOOL(tool_NAME)` to tool_list.inc, which also declares it.
// 3. If it has state, add one member to `client` in state.h. It starts zeroed.
//
// A descriptor is one of three kinds, and every callback is optional:
// - An interactive tool becomes `client->tool`, and receives input until another replaces it.
// - An operation has `run`. It acts once, and leaves `client->tool` as it is.
// - A screen entry has `screen`, which the interface opens.
//
// The controls are the same for every tool, so a tool adds no action:
//   ACTION_PLACE                     marks a point, or applies the tool; a drag uses it too
//   ACTION_BREAK                     the inverse (dig, erase), or else goes back one step
//   ACTION_CONFIRM, ACTION_CANCEL    finishes or abandons a series of points
//   wheel, ACTION_SMALLER and _LARGER   the main size
//   ACTION_WEAKER and _STRONGER      a second number
//   ACTION_ROTATE, ACTION_MIRROR, ACTION_ON_BLOCKS   the main choice, and two toggles
// An option that has no key is set in the options panel, and is on the HUD once it is changed.
#pragma once

#include "client/tool_hints.h"
#include "client/tool_options.h"

// The palette's categories, in its order.
typedef enum tool_group {
    GROUP_BUILD,
    GROUP_SCULPT,
    GROUP_LANDSCAPE, // also water
    GROUP_SELECTION,
    GROUP_SCREENS,
    GROUP_COUNT,
} tool_group;

enum { MAX_TOOL_OPTIONS = 12 };

struct tool {
    const char *name;        // a unique identifier, such as "gable_roof"
    const char *title;       // such as "Gabled roof"; at most 18 characters
    const char *keywords;    // further search terms, in lower case, separated by spaces
    const char *description; // one sentence of at most 90 characters
    // Strokes on a grid from 0 to 16 with y down, separated by ';'. A stroke is a polyline
    // "x,y x,y ..." or a circle "o x,y,radius". A roof is "1,12 8,4 15,12; 3,10 3,15 13,15 13,10".
    const char *icon;
    tool_mode mode; // entered when the tool is chosen; unused by a screen entry
    tool_group group;
    int number_key;  // from 1 to 10, in sculpt or select mode; 0 for none
    action shortcut; // 0 for none; an operation's works only in its mode
    int variant;     // distinguishes tools that share callbacks, as `client->tool->variant`

    // An operation's options are listed with those of its mode's default tool.
    const tool_option *options[MAX_TOOL_OPTIONS];

    // Returns false to refuse being chosen. `error` is shown to the player, as is that of `run`.
    bool (*check)(const client *client, karst_error *error);
    bool (*prepare)(client *client, karst_error *error); // follows `check`, and may refuse too
    bool (*run)(client *client, const tool *tool, karst_error *error);
    const char *screen; // see client_request_screen

    // Both are called once for every tool: after the options have their initial values, and when
    // the client closes.
    void (*initialize)(client *client);
    void (*free_state)(client *client);

    // The rest are for interactive tools, and are called only while the tool is `client->tool`.
    bool is_short_range;  // `client->target` is within MAX_BUILD_DISTANCE, not KARST_MAX_DETAIL
    bool outlines_target; // outlines the block under the crosshair
    bool is_modal;        // the number keys and the operations' shortcuts do nothing
    bool hides_carousel;  // it uses neither the selected block nor a material

    void (*activate)(client *client);
    // Ends whatever depends on a held button, and any open stroke. It precedes `cancel`, an undo,
    // a teleport and the opening of a menu, and may be called when the tool is idle.
    void (*interrupt)(client *client);
    // Discards marked points, on ACTION_CANCEL and before another tool is chosen. Returns false if
    // there were none; ACTION_CANCEL then returns to the mode's default tool.
    bool (*cancel)(client *client);

    // `client->target` is up to date. Returning false passes `action` on to the options' keys, the
    // other tools' keys and the carousel; the wheel is passed on likewise.
    bool (*press)(client *client, action action);
    void (*release)(client *client, action action);
    bool (*scroll)(client *client, int notches); // positive away from the user

    void (*run_tick)(client *client);               // 60 times a second
    void (*update)(client *client, double seconds); // once a frame, after the ticks
    // Fills the emptied `client->preview` after each update, so it must be cheap. A tool with a
    // costly preview omits this, and calls preview_begin with a key in `update`.
    void (*draw)(const client *client, preview *preview);

    // What ACTION_BREAK and ACTION_PLACE do, if that never changes. Otherwise use `list_hints`.
    const char *break_hint, *place_hint;
    void (*list_hints)(const client *client, tool_hints *hints); // options are added automatically
};

#define TOOL(name) extern const tool name;
#include "client/tool_list.inc"
#undef TOOL

// In the order of tool_list.inc. Returns nullptr past the last.
const tool *tools_get(size_t index);

// Returns the tool that `mode` starts with.
const tool *tools_get_default(tool_mode mode);

// Returns the tool that `key`, a number key or a shortcut, chooses in `mode`, or nullptr.
const tool *tools_find_by_key(tool_mode mode, action key);

// Returns the action that chooses `tool`, or 0.
action tool_get_key(const tool *tool);

// Activates, runs or opens `tool`. Returns false, and queues EVENT_REJECTED, if that fails.
bool client_choose_tool(client *client, const tool *tool);

// Asks the interface to open the screen `name`, a row of `named_screens` in ui/menus/menus.c.
// `name` must be a string constant.
void client_request_screen(client *client, const char *name);

enum { MAX_LISTED_OPTIONS = 2 * MAX_TOOL_OPTIONS };

typedef struct option_list {
    const tool_option *items[MAX_LISTED_OPTIONS];
    int count;
} option_list;

// Lists the visible options of `client->tool`.
option_list client_list_options(const client *client);

// Returns the visible option of `client->tool` that `key` changes, or nullptr.
const tool_option *client_find_option(const client *client, action key);

// Lists the hints of `client->tool`, without its options.
void client_list_hints(const client *client, tool_hints *hints);

// For client.c.
void tools_initialize(client *client);
void tools_close(client *client);
void tools_interrupt(client *client);
void tools_update(client *client, double seconds);
bool tools_handle_action(client *client, action action); // returns false if nothing handles it
bool tools_handle_wheel(client *client, int notches);
