// The user's settings, with their ranges and defaults.
#pragma once

#include "karst.h"
#include "ui/user/bindings.h"

typedef enum setting {
    SETTING_VIEW,
    SETTING_FIELD_OF_VIEW,
    SETTING_SENSITIVITY,
    SETTING_VOLUME,
    SETTING_SCALE,
    SETTING_DETAIL,
    SETTING_INVERT,
    SETTING_VSYNC,
    SETTING_FULL_SCREEN,
    SETTING_SHADOWS,
    SETTING_ANTIALIAS,
    SETTING_MESHER,
    SETTING_COUNT,
} setting;

typedef struct setting_info {
    const char *name, *title, *unit;
    double default_value;
    double min, max, step;      // a boolean setting has a `step` of 0
    bool logarithmic;           // two steps double the value: 64, 96, 128, 192
    const char *const *choices; // if not nullptr, the names of the values from 0 to `max`
} setting_info;

const setting_info *setting_get_info(setting setting);

typedef struct settings {
    double values[SETTING_COUNT];
    bindings bindings;
} settings;

// Shadows and MSAA default to off if `software` rendering is in use.
settings settings_get_defaults(bool software);
