#include "ui/user/settings.h"

#include "compute/compute.h"

static const setting_info infos[SETTING_COUNT] = {
    [SETTING_VIEW] = {"view_distance", "View distance", "", 4096, KARST_MIN_VIEW, KARST_MAX_VIEW, 1,
                      .logarithmic = true},
    [SETTING_FIELD_OF_VIEW] = {"field_of_view", "Field of view", "°", 70, 30, 110, .step = 1},
    [SETTING_SENSITIVITY] = {"sensitivity", "Sensitivity", "%", 100, 10, 400, .step = 5},
    [SETTING_VOLUME] = {"volume", "Volume", "%", 80, 0, 100, .step = 5},
    [SETTING_SCALE] = {"interface_scale", "Interface scale", "%", 100, 75, 300, .step = 25},
    [SETTING_DETAIL] = {"detail_distance", "Full detail", "", 128, KARST_MIN_VIEW, KARST_MAX_DETAIL,
                        1, .logarithmic = true},
    [SETTING_INVERT] = {"invert", "Invert up and down", .default_value = false},
    [SETTING_VSYNC] = {"vsync", "Vertical sync", .default_value = true},
    [SETTING_FULL_SCREEN] = {"full_screen", "Full screen", .default_value = false},
    [SETTING_SHADOWS] = {"shadows", "Sun shadows", .default_value = true},
    [SETTING_ANTIALIAS] = {"antialias", "Smooth edges", .default_value = true},
    [SETTING_MESHER] = {"mesher", "Mesher", .default_value = MESHER_AUTO, .max = MESHER_COUNT - 1,
                        .choices = MESHER_NAMES},
};

const setting_info *setting_get_info(setting setting) { return &infos[setting]; }

settings settings_get_defaults(bool software) {
    settings defaults = {.bindings = bindings_get_defaults()};
    for (setting setting = 0; setting < SETTING_COUNT; setting++)
        defaults.values[setting] = infos[setting].default_value;
    defaults.values[SETTING_SHADOWS] = defaults.values[SETTING_ANTIALIAS] = !software;
    return defaults;
}
