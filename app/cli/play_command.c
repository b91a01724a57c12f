#include "cli/command.h"
#include "common/stop.h"
#include "ui/application.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

application_desc make_application_desc(const cli_options *options) {
    bool has_size = option_is_set(options, OPTION_SIZE);
    return (application_desc){
        .world = make_world_desc(options, KARST_OPEN_OR_CREATE),
        .window = {.title = "Karst",
                   .width = has_size ? options->width : DEFAULT_WIDTH,
                   .height = has_size ? options->height : DEFAULT_HEIGHT},
        .overrides = {[SETTING_VIEW] = {option_is_set(options, OPTION_VIEW), options->view},
                      [SETTING_MESHER] = {option_is_set(options, OPTION_MESHER), options->mesher},
                      [SETTING_DETAIL] = {option_is_set(options, OPTION_DETAIL), options->detail},
                      [SETTING_SHADOWS] = {option_is_set(options, OPTION_SHADOWS),
                                           options->shadows}},
    };
}

// Fails, as a command should, if the server that it names refuses it or cannot be reached.
static bool wait_for_connection(application *app, karst_error *error) {
    const join_menu *join = &app->menus.join;
    while (join->connecting && !app->ui.quitting && !stop_is_requested())
        application_run_frame(app);
    *error = join->error;
    return app->ui.session || error->status == KARST_OK;
}

static int run_application(const application_desc *desc) {
    application *app;
    karst_error error;
    if (!application_open(&app, desc, &error))
        return report_error(&error);
    if (!wait_for_connection(app, &error)) {
        application_close(app, nullptr);
        return report_failure("%s", error.message);
    }
    while (!app->ui.quitting && !stop_is_requested())
        application_run_frame(app);
    return application_close(app, &error) ? EXIT_SUCCESS : report_error(&error);
}

int run_play_command(const cli_options *options) {
    application_desc desc = make_application_desc(options);
    desc.mods = make_mod_options(options);
    return run_application(&desc);
}

int run_join_command(const cli_options *options) {
    invite invite;
    karst_error error;
    if (!invite_parse(options->world, &invite, &error)) // before a window opens
        return report_error(&error);
    application_desc desc = make_application_desc(options);
    desc.world.path = nullptr;
    desc.mods = make_mod_options(options);
    desc.invite_url = options->world;
    desc.player_name = options->name;
    return run_application(&desc);
}
