// Executes a long command on its own thread, while the main thread keeps presenting frames. The
// player can look around and cancel; all other input stays queued until the command ends.
#pragma once

#include "ui/hud/hud.h"
#include "ui/toolkit/layer.h"

typedef struct command_runner {
    ui_context *ui;
    const hud *hud;
    layer hud_layer; // drawn beforehand, since the HUD reads the world

} command_runner;

// The `run` of a sim_runner whose context is a command_runner.
void command_runner_run(void *context, void (*work)(void *argument), void *argument);

void command_runner_free(command_runner *runner);
