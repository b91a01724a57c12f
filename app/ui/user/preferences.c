#include "ui/user/preferences.h"

#include "common/directories.h"
#include "common/failure.h"
#include "platform/file.h"
#include "ui/user/settings_file.h"

static const char file_name[] = "settings.lua";

bool preferences_load(preferences *preferences, karst_error *error) {
    file_path path;
    karst_error *load_error = &preferences->load_error, warning = {0};
    if (user_directory_get_path(DIRECTORY_SETTINGS, file_name, &path, load_error) &&
        !file_exists(path.text))
        preferences->changed = preferences->first_launch = true;
    else if (load_error->status ||
             !settings_load(&preferences->settings, path.text, &warning, load_error))
        return failure(error, load_error->status, "%s; using the default settings",
                       load_error->message);
    preferences->saved = preferences->settings;
    return !warning.status || failure(error, warning.status, "%s; it is ignored", warning.message);
}

bool preferences_save(preferences *preferences, karst_error *error) {
    bool must_save = preferences->changed && !preferences->load_error.status;
    preferences->changed = false;
    file_path path;
    if (!must_save)
        return true;
    if (!user_directory_get_path(DIRECTORY_SETTINGS, file_name, &path, error) ||
        !settings_save(&preferences->settings, &preferences->saved, path.text, error))
        return false;
    preferences->saved = preferences->settings;
    return true;
}

double preferences_get(const preferences *preferences, setting setting) {
    setting_override override = preferences->overrides[setting];
    return override.is_set ? override.value : preferences->settings.values[setting];
}

void preferences_set(preferences *preferences, setting setting, double value) {
    preferences->overrides[setting].is_set = false;
    preferences->settings.values[setting] = value;
    preferences->changed = true;
}
