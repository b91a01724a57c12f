// The vegetation brush: one button plants trees or plants, and the other removes them.
#include "client/terrain_target.h"
#include "client/tools.h"
#include "common/point_math.h"

#include <stdio.h>

// A drag sends an operation each time that it has moved this fraction of the radius.
static const double STEP_PER_RADIUS = 0.35;

// Planting aims through vegetation. Removal aims at the ground under the targeted vegetation.
static bool get_brush_position(const client *client, bool removes, karst_point *position) {
    karst_hit hit = terrain_get_target(client, false);
    if (removes && client->target.kind == KARST_HIT_BLOCK)
        hit =
            terrain_raycast(client, point_add_scaled(client->target.at, client->target.normal, 0.1),
                            (karst_point){.y = -1}, KARST_MAX_DETAIL, false);
    *position = hit.at;
    return hit.kind != KARST_HIT_NOTHING;
}

static void end_stroke(client *client) {
    if (client->plant.is_active)
        client_send(client, &(command){.type = COMMAND_END_STROKE});
    client->plant.is_active = false;
}

static void send_operation(client *client, karst_point position) {
    client->plant.planting.at = position;
    if (!client_send(client, &(command){COMMAND_PLANT, .planting = client->plant.planting}))
        end_stroke(client);
}

static bool handle_press(client *client, action action) {
    if (action != ACTION_PLACE && action != ACTION_BREAK)
        return false;
    end_stroke(client);
    plant_tool *tool = &client->plant;
    karst_point position;
    tool->planting.removes = action == ACTION_BREAK;
    if (!get_brush_position(client, tool->planting.removes, &position) ||
        !client_send(client, &(command){.type = COMMAND_BEGIN_STROKE}))
        return true;
    tool->is_active = true;
    tool->button = action;
    tool->planting.seed++; // one stroke has an even density, and the next adds to it
    send_operation(client, position);
    return true;
}

static void handle_release(client *client, action action) {
    if (action == client->plant.button)
        end_stroke(client);
}

static void continue_stroke(client *client, double) {
    const planting_payload *last = &client->plant.planting;
    karst_point position;
    if (client->plant.is_active && get_brush_position(client, last->removes, &position) &&
        point_get_distance(position, last->at) > fmax(STEP_PER_RADIUS * last->radius, 0.5))
        send_operation(client, position);
}

static void draw_brush(const client *client, preview *preview) {
    const plant_tool *tool = &client->plant;
    const double radius = tool->planting.radius;
    const bool removes = tool->is_active && tool->planting.removes;
    const preview_colour held = preview_set_alpha(removes ? PREVIEW_REMOVED : PREVIEW_ADDED, 0.6F);
    karst_point position;
    if (get_brush_position(client, removes, &position))
        preview_add_volume(preview, (preview_volume){KARST_BRUSH_SPHERE,
                                                     position,
                                                     {radius, radius, radius},
                                                     tool->is_active ? held : PREVIEW_NEUTRAL});
}

static void format_spacing(const client *client, char *text, size_t size) {
    const double spacing = client->plant.planting.spacing;
    if (spacing > 0)
        snprintf(text, size, "%g", spacing);
    else
        snprintf(text, size, "Natural");
}

static const double radii[] = {0.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64};

// In the order of karst_species_get_name.
static const tool_option species_option = {
    CHOICE_OPTION("Species", plant.planting.species, "Forest", "Oak", "Great oak", "Maple", "Birch",
                  "Cherry", "Pine", "Snowy pine", "Acacia", "Palm", "Cactus", "Meadow", "Grass",
                  "Flowers", "Undergrowth", "Scrub", "Reeds"),
    .key = ACTION_PREVIOUS};
static const tool_option radius_option = {
    NUMBER_OPTION("Radius", plant.planting.radius), .initial = 8,          .values = radii,
    .value_count = sizeof radii / sizeof *radii,    .key = ACTION_SMALLER, .uses_wheel = true};
static const tool_option density_option = {NUMBER_OPTION("Density", plant.planting.density),
                                           .initial = 0.6,
                                           .min = 0.1,
                                           .max = 1,
                                           .step = 0.1,
                                           .unit = "%",
                                           .key = ACTION_WEAKER};
static const tool_option spacing_option = {NUMBER_OPTION("Spacing", plant.planting.spacing),
                                           .max = 16, .format_value = format_spacing};
static const tool_option surface_option = {TOGGLE_OPTION("Any surface", plant.planting.any_surface),
                                           .key = ACTION_ON_BLOCKS};

const tool tool_plant = {
    .name = "plant",
    .title = "Trees, plants",
    .keywords = "brush vegetation forest flowers grass scatter foliage",
    .description =
        "Plants trees, flowers or grass on dry soil, or removes them. It spares buildings.",
    .icon = "o 8,6,4.5; 8,10.5 8,15; 3,15 13,15",
    .mode = MODE_SCULPT,
    .group = GROUP_LANDSCAPE,
    .number_key = 9,
    .options = {&species_option, &radius_option, &density_option, &spacing_option, &surface_option},
    .hides_carousel = true,
    .interrupt = end_stroke,
    .press = handle_press,
    .release = handle_release,
    .update = continue_stroke,
    .draw = draw_brush,
    .break_hint = "Remove",
    .place_hint = "Plant",
};
