#include "client/symmetry_tool.h"

#include "client/tools.h"
#include "common/point_math.h"

enum { GUIDE_RADIUS = 12, GUIDE_HALF_HEIGHT = 6, GUIDE_SPACING = 3 };

static karst_point get_aimed_point(const client *client) {
    const karst_hit *target = &client->target;
    if (target->kind == KARST_HIT_NOTHING)
        return client->player->body.feet;
    return target->kind == KARST_HIT_BLOCK ? point_add_scaled(target->at, target->normal, -0.01)
                                           : target->at;
}

static double snap_coordinate(const client *client, double coordinate) {
    return client->symmetry.is_on_corner ? round(coordinate) : floor(coordinate) + 0.5;
}

static karst_symmetry make_aimed_symmetry(const client *client) {
    const karst_point point = get_aimed_point(client);
    return (karst_symmetry){(karst_symmetry_kind)client->symmetry.kind,
                            snap_coordinate(client, point.x), snap_coordinate(client, point.z)};
}

static void send_kind(client *client) {
    karst_symmetry symmetry =
        client->player->symmetry.kind ? client->player->symmetry : make_aimed_symmetry(client);
    symmetry.kind = (karst_symmetry_kind)client->symmetry.kind;
    client_send(client, &(command){COMMAND_SET_SYMMETRY, .symmetry = symmetry});
}

const tool_option option_symmetry = {CHOICE_OPTION("Symmetry", symmetry.kind, "Off", "Mirror x",
                                                   "Mirror z", "Mirror both", "Half turn",
                                                   "Quarter turns"),
                                     .key = ACTION_MIRROR, .on_change = send_kind};

// ---- Guides ----

// Draws the part of a vertical plane around `centre`. `along` is its horizontal unit vector.
static void add_plane(preview *preview, karst_point centre, karst_point along) {
    const karst_point up = {.y = 1};
    const karst_point left = point_add_scaled(centre, along, -GUIDE_RADIUS),
                      right = point_add_scaled(centre, along, GUIDE_RADIUS);
    const karst_point corners[] = {point_add_scaled(left, up, -GUIDE_HALF_HEIGHT),
                                   point_add_scaled(right, up, -GUIDE_HALF_HEIGHT),
                                   point_add_scaled(right, up, GUIDE_HALF_HEIGHT),
                                   point_add_scaled(left, up, GUIDE_HALF_HEIGHT)};
    preview_add_quad(preview, corners, preview_set_alpha(PREVIEW_NEUTRAL, 0.16F));
    const preview_colour colour = preview_set_alpha(PREVIEW_NEUTRAL, 0.55F);
    for (int offset = 0; offset <= 2 * GUIDE_RADIUS; offset += GUIDE_SPACING)
        preview_add_line(preview, point_add_scaled(corners[0], along, offset),
                         point_add_scaled(corners[3], along, offset), colour);
    for (int offset = -GUIDE_HALF_HEIGHT; offset <= GUIDE_HALF_HEIGHT; offset += GUIDE_SPACING)
        preview_add_line(preview, point_add_scaled(left, up, offset),
                         point_add_scaled(right, up, offset), colour);
}

// Returns the grid line through `origin` that is nearest to `coordinate`.
static double snap_to_grid(double coordinate, double origin) {
    return origin + GUIDE_SPACING * round((coordinate - origin) / GUIDE_SPACING);
}

static void add_guides(preview *preview, karst_symmetry symmetry, karst_point near) {
    const karst_symmetry_kind kind = symmetry.kind;
    const karst_point centre = {symmetry.centre_x, snap_to_grid(near.y, 0), symmetry.centre_z};
    if (kind == KARST_SYMMETRY_MIRROR_X || kind == KARST_SYMMETRY_MIRROR_XZ)
        add_plane(preview, (karst_point){centre.x, centre.y, snap_to_grid(near.z, centre.z)},
                  (karst_point){.z = 1});
    if (kind == KARST_SYMMETRY_MIRROR_Z || kind == KARST_SYMMETRY_MIRROR_XZ)
        add_plane(preview, (karst_point){snap_to_grid(near.x, centre.x), centre.y, centre.z},
                  (karst_point){.x = 1});
    if (kind >= KARST_SYMMETRY_MIRROR_XZ)
        preview_add_line(preview, (karst_point){centre.x, centre.y - GUIDE_RADIUS, centre.z},
                         (karst_point){centre.x, centre.y + GUIDE_RADIUS, centre.z},
                         PREVIEW_SELECTED);
}

void symmetry_draw_guides(const client *client, preview *preview) {
    const player *player = client->player;
    if (player_has_symmetry_at(player, cell_from_point(player->body.feet)))
        add_guides(preview, player->symmetry,
                   client->camera.orbiting ? client->camera.pivot : player->body.feet);
}

// ---- The tool that moves the centre ----

static void switch_on(client *client) {
    if (client->symmetry.kind == KARST_SYMMETRY_NONE)
        option_set_index(client, &option_symmetry, KARST_SYMMETRY_MIRROR_X);
}

static bool handle_press(client *client, action action) {
    if (action != ACTION_PLACE && action != ACTION_BREAK)
        return false;
    if (action == ACTION_BREAK)
        client->symmetry.kind = KARST_SYMMETRY_NONE;
    if (client_send(client,
                    &(command){COMMAND_SET_SYMMETRY, .symmetry = make_aimed_symmetry(client)}))
        client_choose_tool(client, &tool_place);
    return true;
}

static void draw_aimed_guides(const client *client, preview *preview) {
    add_guides(preview, make_aimed_symmetry(client), get_aimed_point(client));
}

static const tool_option on_corner = {TOGGLE_OPTION("Even width", symmetry.is_on_corner),
                                      .key = ACTION_ROTATE};

const tool tool_symmetry = {
    .name = "symmetry",
    .title = "Symmetry",
    .keywords = "mirror rotate radial",
    .description = "Repeats each block that you place or break, about a centre that you click.",
    .icon = "8,1 8,15; 6,4 1,12 6,12 6,4; 10,4 15,12 10,12 10,4",
    .mode = MODE_BUILD,
    .group = GROUP_BUILD,
    .options = {&option_symmetry, &on_corner},
    .activate = switch_on,
    .press = handle_press,
    .draw = draw_aimed_guides,
    .break_hint = "Switch off",
    .place_hint = "Set the centre",
};
