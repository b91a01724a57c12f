#include "ui/hud/key_guide.h"

#include "sim/game_rules.h"
#include "ui/hud/carousel.h"

enum { LINE_HEIGHT = 18, PADDING = 8, MAX_LINE_COUNT = 48, MAX_KEY_COUNT = 4 };

enum { MAX_TOOL_LINE_COUNT = 14 }; // of hints and options, which fit the smallest window
enum { MAX_MOD_LINE_COUNT = 6, BOTTOM_RIGHT_HEIGHT = 70 };

typedef struct guide_line {
    char keys[MAX_KEY_COUNT * sizeof(trigger_text)];
    char text[48];
    const char *icon; // makes the line a heading
} guide_line;

typedef struct guide {
    ui_context *ui;
    guide_line lines[MAX_LINE_COUNT];
    int count;
} guide;

static guide_line *add_line(guide *guide, const char *keys, const char *text) {
    guide_line *line = &guide->lines[guide->count++];
    SDL_strlcpy(line->keys, keys, sizeof line->keys);
    SDL_utf8strlcpy(line->text, text, sizeof line->text);
    return line;
}

// Adds one line with the keys of the actions from `first` to `last` inclusive.
static guide_line *add_action_range(guide *guide, action first, action last, const char *text) {
    guide_line *line = add_line(guide, ui_get_action_label(guide->ui, first).text, text);
    while (first++ < last) {
        SDL_strlcat(line->keys, " ", sizeof line->keys);
        SDL_strlcat(line->keys, ui_get_action_label(guide->ui, first).text, sizeof line->keys);
    }
    return line;
}

static guide_line *add_action(guide *guide, action action, const char *text) {
    return add_action_range(guide, action, action, text ? text : action_get_info(action)->title);
}

static void add_two_actions(guide *guide, action first, action second, const char *text) {
    guide_line *line = add_action(guide, first, text);
    SDL_strlcat(line->keys, ", ", sizeof line->keys);
    SDL_strlcat(line->keys, ui_get_action_label(guide->ui, second).text, sizeof line->keys);
}

// Draws at the bottom left of `content_rect`, unless `top_right` is set.
static void draw_guide(const guide *guide, rect content_rect, bool top_right) {
    painter *painter = &guide->ui->painter;
    text_style keys = {11, ACCENT, FONT_BOLD, .alignment = ALIGN_RIGHT},
               text = set_colour(SMALL_TEXT, TEXT_COLOUR);
    float keys_width = 0, text_width = 0;
    for (const guide_line *line = guide->lines; line < guide->lines + guide->count; line++) {
        keys_width = fmaxf(keys_width, painter_measure_text(painter, 0, keys, line->keys).width);
        text_width = fmaxf(text_width, painter_measure_text(painter, 0, text, line->text).width);
    }
    float width = keys_width + text_width + 3 * PADDING + 4;
    float height = (float)guide->count * LINE_HEIGHT + PADDING;
    const rect tray = carousel_get_tray_rect(painter);
    if (content_rect.x + width > tray.x && !guide->ui->session->client->tool->hides_carousel)
        content_rect.height = tray.y - GAP - content_rect.y;
    rect panel =
        top_right
            ? (rect){content_rect.x + content_rect.width - width, content_rect.y, width, height}
            : (rect){content_rect.x, content_rect.y + content_rect.height - height, width, height};
    painter_fill_rect(painter, panel, PANEL_CORNER_RADIUS, OVERLAY_COLOUR);
    panel = rect_inset(panel, PADDING + 2, PADDING / 2.0F);
    for (const guide_line *line = guide->lines; line < guide->lines + guide->count; line++) {
        rect row = rect_cut_top(&panel, LINE_HEIGHT, 0);
        if (line->icon) {
            painter_fill_rect(painter, rect_inset(row, -6, 0), 8, scale_alpha(ACCENT, 0.35F));
            line_icon_draw(&guide->ui->line_icons, painter,
                           (rect){row.x + keys_width - 16, row.y + 1, 16, 16}, line->icon,
                           TEXT_COLOUR);
        }
        painter_draw_text(painter, rect_cut_left(&row, keys_width, PADDING), keys, line->keys);
        painter_draw_text(painter, row, text, line->text);
    }
}

static void add_orbit_help(guide *guide) {
    add_action(guide, ACTION_PICK, "Drag to turn");
    add_action_range(guide, ACTION_LEFT, ACTION_RIGHT, "Turn");
    add_action_range(guide, ACTION_FORWARD, ACTION_BACK, "Zoom");
    add_action(guide, ACTION_SPRINT, "Hold to pan");
    add_action(guide, ACTION_ORBIT, "Back to walking");
}

static void add_tools_help(guide *guide) {
    add_action(guide, ACTION_SWITCH_MODE, nullptr);
    add_action(guide, ACTION_SELECT_MODE, nullptr);
    add_two_actions(guide, ACTION_UNDO, ACTION_HISTORY, "Undo, history");
    add_action(guide, ACTION_PALETTE, nullptr);
    add_action(guide, ACTION_BLUEPRINTS, nullptr);
    add_two_actions(guide, ACTION_MAP, ACTION_PHOTO, "Map, photo mode");
    add_two_actions(guide, ACTION_ORBIT, ACTION_LIGHT, "Orbit, hand light");
    add_action(guide, ACTION_GO_HOME, nullptr);
}

static void add_walking_help(guide *guide) {
    const ui_context *ui = guide->ui;
    const game_rules *rules = sim_get_rules(ui->session->sim);
    guide_line *walk = add_line(guide, "Left stick", "Walk");
    if (ui->last_device == DEVICE_KEYS)
        SDL_snprintf(
            walk->keys, sizeof walk->keys, "%s %s %s %s",
            ui_get_action_label(ui, ACTION_FORWARD).text, ui_get_action_label(ui, ACTION_LEFT).text,
            ui_get_action_label(ui, ACTION_BACK).text, ui_get_action_label(ui, ACTION_RIGHT).text);
    add_action(guide, ACTION_JUMP, "Jump");
    add_action_range(guide, ACTION_SPRINT, ACTION_CROUCH, "Sprint, crouch");
    if (rules->flight)
        add_action(guide, ACTION_FLY, nullptr);
    add_action(guide, ACTION_PICK, "Pick");
    add_action_range(guide, ACTION_PREVIOUS, ACTION_NEXT, "Choose a block");
    guide_line *pin = add_action(guide, ACTION_PIN, "Pin the block");
    SDL_snprintf(pin->keys, sizeof pin->keys, "%s+%s…%s", ui_get_action_label(ui, ACTION_PIN).text,
                 ui_get_action_label(ui, ACTION_SLOT).text,
                 ui_get_action_label(ui, ACTION_COUNT - 1).text);
    if (rules->creative)
        add_action(guide, ACTION_CREATIVE, nullptr);
    if (rules->tools) {
        add_tools_help(guide);
    } else {
        add_action(guide, ACTION_DROP, "Drop");
        add_two_actions(guide, ACTION_MAP, ACTION_LIGHT, "Map, hand light");
    }
    add_action(guide, ACTION_PAUSE, "Pause, settings");
}

// Lists as many as fit. The pause menu has them all.
static void add_mod_keys(guide *guide) {
    const ui_context *ui = guide->ui;
    const mod_keys keys = ui_list_mod_keys(ui);
    const int max_count =
        SDL_min(guide->count + MAX_MOD_LINE_COUNT,
                (int)(ui->painter.height - BOTTOM_RIGHT_HEIGHT) / LINE_HEIGHT - 1);
    for (int index = 0; index < keys.count && guide->count < max_count; index++) {
        const trigger *triggers = keys.items[index].triggers;
        const trigger shown =
            triggers[triggers[ui->last_device].kind ? ui->last_device : DEVICE_KEYS];
        if (shown.kind)
            add_line(guide, trigger_get_label(shown).text, keys.items[index].info->text);
    }
}

void key_guide_draw_help(ui_context *ui, rect content_rect, bool expanded) {
    guide guide = {.ui = ui};
    if (ui->session->client->camera.orbiting)
        add_orbit_help(&guide);
    else if (expanded)
        add_walking_help(&guide);
    add_mod_keys(&guide);
    if (ui->session->multiplayer && !expanded)
        add_action_range(&guide, ACTION_CHAT, ACTION_PLAYERS, "Chat, players");
    if (!ui->session->client->camera.orbiting)
        add_action(&guide, ACTION_HELP, expanded ? "Hide this" : "Help");
    draw_guide(&guide, content_rect, true);
}

static void add_option(guide *guide, const tool_option *option) {
    guide_line *line =
        option->uses_wheel && guide->ui->last_device == DEVICE_KEYS ? add_line(guide, "Wheel", "")
        : option->key
            ? add_action_range(guide, option->key, option->key + option_has_key_pair(option), "")
            : add_line(guide, "", "");
    const option_text value = option_format_value(guide->ui->session->client, option);
    SDL_snprintf(line->text, sizeof line->text, "%s%s%s", option->title, *value.text ? ": " : "",
                 value.text);
}

void key_guide_draw_tools(ui_context *ui, rect content_rect) {
    const client *client = ui->session->client;
    guide guide = {.ui = ui};
    const bool has_tools = sim_get_rules(client->sim)->tools;
    if (has_tools)
        add_line(&guide, "", client->tool->title)->icon = client->tool->icon;
    tool_hints hints;
    client_list_hints(client, &hints);
    for (const tool_hint *hint = hints.items; hint < hints.items + hints.count; hint++)
        if (hint->label)
            add_line(&guide, hint->label, hint->text);
        else
            add_action_range(&guide, hint->first, hint->last, hint->text);
    const option_list options = client_list_options(client);
    const bool has_room = hints.count + options.count <= MAX_TOOL_LINE_COUNT;
    for (int index = 0; index < options.count; index++)
        if (options.items[index]->key ||
            (has_room && !option_has_initial_value(client, options.items[index])))
            add_option(&guide, options.items[index]);
    if (options.count > 0)
        add_action(&guide, ACTION_OPTIONS, "Options");
    if (client->tool != tools_get_default(client->mode))
        add_action(&guide, ACTION_CANCEL, "Cancel, or leave");
    else if (!has_tools)
        add_action(&guide, ACTION_PALETTE, "Inventory");
    else
        add_action(&guide, ACTION_PALETTE,
                   client->mode == MODE_BUILD ? "Blocks and tools" : "More tools");
    draw_guide(&guide, content_rect, false);
}
