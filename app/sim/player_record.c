#include "sim/player_record.h"

#include "common/failure.h"
#include "common/point_math.h"
#include "platform/locale.h"
#include "platform/program/memory_stream.h"
#include "sim/inventory_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INVENTORY_FIELD "holds"
#define EMPTY_INVENTORY_LINE "empty_inventory 1\n"

typedef struct record_key {
    char text[sizeof "players/" + PLAYER_NAME_SIZE];
} record_key;

static record_key make_record_key(const player *player) {
    record_key key = {"player"};
    if (!player_is_local(player))
        snprintf(key.text, sizeof key.text, "players/%s", player->name);
    return key;
}

// Returns the text after `name` if `line` holds that field, or else nullptr.
static const char *match_field(const char *line, const char *name) {
    size_t length = strlen(name);
    return strncmp(line, name, length) == 0 && line[length] == ' ' ? line + length : nullptr;
}

static karst_point parse_point(const char *text) {
    char *rest;
    double x = strtod(text, &rest), y = strtod(rest, &rest), z = strtod(rest, nullptr);
    return (karst_point){x, y, z};
}

static bool parse_inventory(player *player, const char *text, karst_error *error) {
    inventory parsed = {.selected_slot = player->inventory.selected_slot};
    inventory_line line;
    bool ok = true;
    for (karst_bytes rest = {text, strlen(text)}; ok && inventory_text_read_line(&rest, &line);)
        ok = strcmp(line.list, INVENTORY_FIELD) != 0 ||
             inventory_restore(&parsed, player->world, &line.stack, error);
    if (ok)
        inventory_swap(&player->inventory, &parsed);
    inventory_free(&parsed);
    return ok;
}

// A pin of a block that the inventory lacks is ignored.
static void parse_pin(player *player, const char *text) {
    char *rest;
    const long index = strtol(text, &rest, 10);
    char name[ITEM_NAME_SIZE];
    item_id item;
    if (index >= 0 && index < PIN_COUNT && sscanf(rest, "%255s", name) == 1 &&
        item_find(player->world, name, &item, nullptr) &&
        (!item_get_block(item) || inventory_find(&player->inventory, item) >= 0))
        player->pins[index] = item;
}

// The name is the rest of the line, after one space. An invalid waypoint is skipped.
static void parse_waypoint(waypoint_list *list, const char *text) {
    waypoint parsed = {};
    char *rest;
    parsed.is_hidden = strtol(text, &rest, 10);
    double *const coordinates[] = {&parsed.position.x, &parsed.position.y, &parsed.position.z};
    for (int axis = 0; axis < 3; axis++)
        *coordinates[axis] = strtod(rest, &rest);
    rest += *rest == ' ';
    snprintf(parsed.name, sizeof parsed.name, "%.*s", (int)strcspn(rest, "\n"), rest);
    waypoints_set(list, list->count, &parsed, nullptr);
}

static void parse_health(player *player, const char *text) {
    char *rest;
    const double health = strtod(text, &rest);
    player->max_health = clamp_double(strtod(rest, nullptr), 1, MAX_HEALTH);
    player->health = clamp_double(health, 0, player->max_health);
}

static void parse_physics(karst_body *body, const char *text) {
    const karst_point values = parse_point(text);
    body->speed = clamp_double(values.x, 0, MAX_PLAYER_SPEED);
    body->jump_height = clamp_double(values.y, 0, MAX_PLAYER_JUMP_HEIGHT);
    body->gravity = clamp_double(values.z, 0, MAX_PLAYER_GRAVITY);
}

static void parse_line(player *player, const char *line) {
    const char *value;
    if ((value = match_field(line, "feet")))
        player->body.feet = parse_point(value);
    else if ((value = match_field(line, "home")))
        player->home = parse_point(value);
    else if ((value = match_field(line, "waypoint")))
        parse_waypoint(&player->waypoints, value);
    else if ((value = match_field(line, "yaw")))
        player->yaw = clamp_double(strtod(value, nullptr), -M_PI, M_PI);
    else if ((value = match_field(line, "pitch")))
        player->pitch = clamp_double(strtod(value, nullptr), -M_PI_2, M_PI_2);
    else if ((value = match_field(line, "health")))
        parse_health(player, value);
    else if ((value = match_field(line, "physics")))
        parse_physics(&player->body, value);
    else if ((value = match_field(line, "flying")))
        player->flying = strtol(value, nullptr, 10);
    else if ((value = match_field(line, "creative")))
        player->creative = strtol(value, nullptr, 10);
    else if ((value = match_field(line, "clock_stopped")))
        player->clock_stopped = strtol(value, nullptr, 10);
    else if ((value = match_field(line, "selected")))
        player->inventory.selected_slot = (uint16_t)strtol(value, nullptr, 10);
    else if ((value = match_field(line, "pin")))
        parse_pin(player, value);
}

bool player_record_parse(player *player, const char *text, karst_error *error) {
    if (!parse_inventory(player, text, error))
        return false;
    memset(player->pins, 0, sizeof player->pins);
    player->waypoints.count = 0;
    const saved_locale locale = locale_use_c();
    for (const char *line = text; line; line = strchr(line, '\n'))
        parse_line(player, line += *line == '\n');
    locale_restore(locale);
    return true;
}

bool player_record_read(player *player, bool *has_inventory, karst_error *error) {
    const void *bytes;
    size_t size;
    if (!karst_record_load(player->world, make_record_key(player).text, &bytes, &size, error))
        return false;
    if (bytes && !player_record_parse(player, bytes, error))
        return false;
    *has_inventory =
        player->inventory.slot_count > 0 || (bytes && strstr(bytes, "\n" EMPTY_INVENTORY_LINE));
    return true;
}

static void format_record(const player *player, bool includes_pose, FILE *record) {
    karst_point feet = player->body.feet, home = player->home;
    const inventory *inventory = &player->inventory;
    if (includes_pose)
        fprintf(record, "feet %.17g %.17g %.17g\n", feet.x, feet.y, feet.z);
    fprintf(record, "home %.17g %.17g %.17g\n", home.x, home.y, home.z);
    if (includes_pose)
        fprintf(record, "yaw %.17g\npitch %.17g\n", player->yaw, player->pitch);
    else // a guest predicts with the physics that a mod has set, but they end with that mod's run
        fprintf(record, "physics %.17g %.17g %.17g\n", player->body.speed, player->body.jump_height,
                player->body.gravity);
    if (player->health != DEFAULT_MAX_HEALTH || player->max_health != DEFAULT_MAX_HEALTH)
        fprintf(record, "health %.17g %.17g\n", player->health, player->max_health);
    for (int index = 0; index < player->waypoints.count; index++) {
        const waypoint *waypoint = &player->waypoints.items[index];
        fprintf(record, "waypoint %d %.17g %.17g %.17g %s\n", waypoint->is_hidden,
                waypoint->position.x, waypoint->position.y, waypoint->position.z, waypoint->name);
    }
    fprintf(record, "flying %d\ncreative %d\n", player->flying, player->creative);
    fprintf(record, "clock_stopped %d\nselected %d\n", player->clock_stopped,
            inventory->selected_slot);
    if (inventory->slot_count == 0)
        fputs(EMPTY_INVENTORY_LINE, record);
    inventory_text_write(record, player->world, INVENTORY_FIELD, inventory);
    for (int index = 0; index < PIN_COUNT; index++)
        if (player->pins[index] != KARST_AIR)
            fprintf(record, "pin %d %s\n", index,
                    item_get_name(player->world, player->pins[index]));
}

char *player_record_format(const player *player, bool includes_pose) {
    memory_stream record;
    const bool is_open = memory_stream_open(&record);
    const saved_locale locale = locale_use_c();
    if (is_open)
        format_record(player, includes_pose, record.file);
    locale_restore(locale);
    if (is_open && memory_stream_close(&record))
        return record.text;
    free(record.text);
    return nullptr;
}

bool player_record_write(const player *player, karst_error *error) {
    char *text = player_record_format(player, true);
    if (!text)
        return failure(error, KARST_ERROR_MEMORY, "no memory to save the player");
    record_key key = make_record_key(player);
    const char *stored = karst_record_get(player->world, key.text, nullptr);
    bool written = (stored && strcmp(stored, text) == 0) ||
                   karst_record_put(player->world, key.text, text, strlen(text), error);
    free(text);
    return written;
}
