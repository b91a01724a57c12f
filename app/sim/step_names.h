// The names that commands give their undo steps.
#pragma once

#include "sim/player.h"

typedef struct step_title {
    char text[KARST_MAX_STEP_NAME + 1];
} step_title;

// Returns an empty name if `command` makes no step.
step_title command_get_step_title(const command *command, const player *author);
