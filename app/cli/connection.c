#include "cli/connection.h"

#include "common/cells.h"
#include "common/directories.h"
#include "common/point_math.h"
#include "common/stop.h"
#include "net/websocket.h"

// In cells. Meshes and light depend on the neighbouring chunks.
enum { VIEW_MARGIN = 2 * KARST_CHUNK_SIZE };

static int32_t clamp_coordinate(double value) {
    return (int32_t)clamp_double(value, -KARST_MAX_XZ, KARST_MAX_XZ);
}

// Returns the columns within `margin` of the rectangle that has the corners `first` and `second`.
static view make_column_view(karst_cell first, karst_cell second, double margin) {
    return (view){.has_box = true,
                  .box = {{clamp_coordinate(fmin(first.x, second.x) - margin), KARST_MIN_Y,
                           clamp_coordinate(fmin(first.z, second.z) - margin)},
                          {clamp_coordinate(fmax(first.x, second.x) + margin), KARST_MAX_Y,
                           clamp_coordinate(fmax(first.z, second.z) + margin)}}};
}

static view choose_view(const cli_options *options) {
    if (option_is_set(options, OPTION_BOX))
        return make_column_view(options->box.low, options->box.high, VIEW_MARGIN);
    if (!option_is_set(options, OPTION_FROM))
        return VIEW_EVERYTHING;
    const karst_cell camera = cell_from_point(options->from);
    return make_column_view(camera, camera,
                            2 * (options->view ? options->view : KARST_MAX_VIEW) + VIEW_MARGIN);
}

static bool should_continue(void *) { return !stop_is_requested(); }

bool connect_to_server(remote **remote, const cli_options *options, cell_access access,
                       karst_error *error) {
    *remote = nullptr;
    remote_desc desc = {
        .connect = websocket_connect,
        .is_headless = true,
        .view = access == READS_AHEAD ? choose_view(options) : (view){},
        .world = {.workers = access == READS_NOTHING ? KARST_NO_WORKERS : options->workers},
        .should_continue = should_continue};
    if (!invite_parse(options->world, &desc.invite, error) || !identity_load(&desc.identity, error))
        return false;
    char default_name[PLAYER_NAME_SIZE];
    identity_format_default_name(&desc.identity, default_name, sizeof default_name);
    desc.name = options->name ? options->name : default_name;
    file_path cache;
    if (user_directory_get_path(DIRECTORY_DATA, "definitions/", &cache, nullptr))
        desc.cache_directory = cache.text;
    if (websocket_open_client(&desc.transport, error) && remote_open(remote, &desc, error) &&
        remote_synchronize(*remote, error))
        return true;
    if (error->status == KARST_ERROR_ARGUMENT) // a refusal is no usage error
        error->status = KARST_ERROR_FILE;
    return false;
}
