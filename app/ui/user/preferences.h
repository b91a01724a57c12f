// The effective settings: the user's file, with command-line overrides.
#pragma once

#include "ui/user/settings.h"

// Applies to this process only, until the user changes the setting.
typedef struct setting_override {
    bool is_set;
    double value;
} setting_override;

typedef struct preferences {
    settings settings, saved;
    setting_override overrides[SETTING_COUNT];
    bool changed;           // since the last save
    bool first_launch;      // the settings file did not exist
    karst_error load_error; // if set, the file is never written
} preferences;

// Loads the file into `preferences->settings`. Returns false on an error or a warning.
bool preferences_load(preferences *preferences, karst_error *error);

// Does nothing unless `preferences->changed` is set.
bool preferences_save(preferences *preferences, karst_error *error);

double preferences_get(const preferences *preferences, setting setting);
void preferences_set(preferences *preferences, setting setting, double value);
