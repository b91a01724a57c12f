// The game's window and main loop.
#pragma once

#include "ui/command_runner.h"
#include "ui/input.h"

typedef struct application_desc {
    karst_world_desc world; // with no path, shows the world list, or creates a world if it is empty
    mod_options mods;       // must outlive the application
    const char *invite_url; // joins this server instead of opening `world`
    const char *player_name; // for `invite_url`; nullptr selects the remembered one
    gl_window_desc window;
    setting_override overrides[SETTING_COUNT];
    bool unattended; // ignores the settings file, and all input except SDL_QUIT
} application_desc;

typedef struct application {
    ui_context ui;
    hud hud;
    menus menus;
    input input;
    command_runner runner;
    bool offscreen;
    int pending_frame_count; // frames to draw before idling
} application;

bool application_open(application **app, const application_desc *desc, karst_error *error);

// Saves, and frees `app` even if saving fails.
bool application_close(application *app, karst_error *error);

// Handles input, advances the session and draws. When idle, it blocks on input with a timeout.
void application_run_frame(application *app);
