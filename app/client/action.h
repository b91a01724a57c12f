// Input actions, independent of the keys and buttons that they are bound to.
#pragma once

enum { SLOT_KEY_COUNT = 10 };

typedef enum action {
    ACTION_FORWARD,
    ACTION_BACK,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_JUMP,
    ACTION_SPRINT,
    ACTION_CROUCH,
    ACTION_FLY,

    ACTION_BREAK,
    ACTION_PLACE,
    ACTION_PICK,
    ACTION_PREVIOUS,
    ACTION_NEXT,
    ACTION_SWITCH_MODE,
    ACTION_SELECT_MODE,
    ACTION_CREATIVE,
    ACTION_UNDO,
    ACTION_REDO,

    ACTION_SMALLER, // the brush radius, or the selection's active face
    ACTION_LARGER,
    ACTION_WEAKER, // the brush strength, or the selection's top face
    ACTION_STRONGER,
    ACTION_ROTATE, // cycles the brush shape, or rotates the clipboard by 90 degrees
    ACTION_MIRROR,
    ACTION_ON_BLOCKS,
    ACTION_COPY,
    ACTION_CUT,
    ACTION_PASTE,
    ACTION_CONFIRM,
    ACTION_CANCEL,
    ACTION_PIN, // while held, a number key pins the selected block

    ACTION_ORBIT,
    ACTION_TELEPORT,
    ACTION_GO_HOME,
    ACTION_SET_HOME,
    ACTION_LIGHT,
    ACTION_DROP, // one of the selected item, or a stack while ACTION_SPRINT is held

    // The interface handles these, and the client ignores them.
    ACTION_PAUSE,
    ACTION_PALETTE,
    ACTION_OPTIONS,
    ACTION_HISTORY,
    ACTION_CONSOLE,
    ACTION_CHAT,
    ACTION_PLAYERS,
    ACTION_EXPORT,
    ACTION_BLUEPRINTS,
    ACTION_SAVE_BLUEPRINT,
    ACTION_MAP,
    ACTION_PHOTO,
    ACTION_HELP,
    ACTION_SCREENSHOT,
    ACTION_DEBUG,
    ACTION_FULL_SCREEN,

    ACTION_SLOT, // the first of SLOT_KEY_COUNT: selects an inventory slot or a tool
    ACTION_COUNT = ACTION_SLOT + SLOT_KEY_COUNT,
} action;

// `index` is from 0 to SLOT_KEY_COUNT - 1.
static inline action action_from_slot(int index) { return (action)(ACTION_SLOT + index); }
