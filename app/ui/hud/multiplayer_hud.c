#include "ui/hud/multiplayer_hud.h"

#include "common/point_math.h"
#include "platform/clock.h"
#include "ui/hud/world_labels.h"
#include "ui/play/chat.h"
#include "ui/play/multiplayer.h"

enum { MAX_TAG_COUNT = 24, CHAT_WIDTH = 300, MAX_SENDER_WIDTH = 110, LINE_PADDING = 2 };

constexpr double MAX_TAG_DISTANCE = 256; // in cells
constexpr double LINE_SECONDS = 12;      // for which the HUD shows a line
constexpr double FADE_SECONDS = 2;
constexpr float MAX_CHAT_FRACTION = 0.3F; // of the window's height

static bool is_within_range(const avatar *avatar, karst_point eye, double range) {
    return avatar->is_visible && point_get_distance(avatar->feet, eye) <= range;
}

// Returns a distance within which there are at most MAX_TAG_COUNT players.
static double find_tag_range(const avatar_array *list, karst_point eye) {
    double range = MAX_TAG_DISTANCE;
    for (;; range *= 0.7) {
        int count = 0;
        for (size_t index = 0; index < list->count; index++)
            count += is_within_range(&list->items[index], eye, range);
        if (count <= MAX_TAG_COUNT || range < 1)
            return count <= MAX_TAG_COUNT ? range : -1;
    }
}

void multiplayer_hud_draw_name_tags(ui_context *ui) {
    const avatar_array *list = &ui->session->multiplayer->avatars.list;
    const karst_point eye = camera_get_position(ui->session->client);
    const double range = find_tag_range(list, eye);
    for (size_t index = 0; index < list->count; index++) {
        const avatar *avatar = &list->items[index];
        const karst_point top = point_add_scaled(avatar->feet, (karst_point){.y = 1},
                                                 figure_get_height(&avatar->animation) + 0.1);
        SDL_FPoint point;
        if (is_within_range(avatar, eye, range) && project_to_window(ui, top, &point))
            draw_world_label(&ui->painter, point.x, point.y - 10, 1, avatar->name);
    }
}

// ---- Chat ----

#define SENDER_TEXT ((text_style){12, TEXT_COLOUR, .face = FONT_BOLD})
#define MESSAGE_TEXT ((text_style){12, TEXT_COLOUR, FONT_REGULAR, .wrapped = true})

// The sender has a column and a colour of its own, so that no text can imitate another line.
static float measure_sender(const chat_line *line, const painter *painter) {
    const char *sender = line->message.sender;
    return *sender ? fminf(painter_measure_text(painter, 0, SENDER_TEXT, sender).width,
                           MAX_SENDER_WIDTH) +
                         GAP
                   : 0;
}

// Returns the size of `line` with its padding, when it is laid out in `width`.
static rect measure_line(const chat_line *line, const painter *painter, float width) {
    const float indent = measure_sender(line, painter) + 2 * GAP;
    const rect text =
        painter_measure_text(painter, width - indent, MESSAGE_TEXT, line->message.text);
    return (rect){.width = indent + text.width,
                  .height = fmaxf(text.height, MESSAGE_TEXT.size) + 2 * LINE_PADDING};
}

float chat_line_measure_height(const chat_line *line, const painter *painter, float width) {
    return measure_line(line, painter, width).height;
}

void chat_line_draw(const chat_line *line, painter *painter, rect area, float opacity) {
    const chat_message *message = &line->message;
    area = rect_inset(area, GAP, LINE_PADDING);
    rect sender_rect = rect_cut_left(&area, measure_sender(line, painter), 0);
    if (*message->sender) {
        sender_rect.height = painter_measure_text(painter, 0, SENDER_TEXT, message->sender).height;
        painter_draw_text(
            painter, sender_rect,
            set_colour(SENDER_TEXT, scale_alpha(figure_get_colour(message->sender), opacity)),
            message->sender);
    }
    const rgba colour = line->is_error ? WARNING : *message->sender ? TEXT_COLOUR : ACCENT;
    painter_draw_text(painter, area, set_colour(MESSAGE_TEXT, scale_alpha(colour, opacity)),
                      message->text);
}

static void draw_recent_lines(const chat_log *log, painter *painter, rect content_rect) {
    const double now = get_monotonic_seconds();
    size_t count = 0;
    float height = 0;
    for (const chat_line *line;
         (line = chat_log_get_line(log, count)) && now - line->time < LINE_SECONDS; count++) {
        height += chat_line_measure_height(line, painter, CHAT_WIDTH) + 1;
        if (count > 0 && height > MAX_CHAT_FRACTION * painter->height)
            break;
    }
    content_rect.width = CHAT_WIDTH;
    while (count-- > 0) {
        const chat_line *line = chat_log_get_line(log, count);
        const float opacity = (float)fmin((line->time + LINE_SECONDS - now) / FADE_SECONDS, 1);
        const rect size = measure_line(line, painter, CHAT_WIDTH),
                   row = rect_cut_top(&content_rect, size.height, 1);
        painter_fill_rect(painter, (rect){row.x, row.y, size.width, row.height}, CORNER_RADIUS,
                          scale_alpha(PANEL_COLOUR, 0.8F * opacity));
        chat_line_draw(line, painter, row, opacity);
    }
}

static void draw_reconnection_banner(painter *painter, const karst_error *error) {
    rect banner = rect_from_centre(painter->width / 2, painter->height / 2 - 60, 400, 70);
    painter_fill_rect(painter, banner, PANEL_CORNER_RADIUS, PANEL_COLOUR);
    banner = rect_inset(banner, MARGIN, GAP);
    painter_draw_text(painter, rect_cut_top(&banner, 24, 0), set_colour(BODY_TEXT, WARNING),
                      "Reconnecting… The pause menu leaves the server.");
    painter_draw_text(painter, banner, set_colour(MESSAGE_TEXT, SECONDARY_TEXT_COLOUR),
                      error->message);
}

void multiplayer_hud_draw_messages(ui_context *ui, rect content_rect) {
    const multiplayer *multiplayer = ui->session->multiplayer;
    draw_recent_lines(chat_get_log(ui->session), &ui->painter, content_rect);
    if (!session_is_guest(ui->session))
        return;
    const remote_info info = remote_describe(multiplayer->remote);
    if (info.state == REMOTE_RECONNECTING)
        draw_reconnection_banner(&ui->painter, &info.error);
}
