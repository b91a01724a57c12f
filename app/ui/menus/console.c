#include "ui/menus/console.h"

#include "client/controller.h"
#include "common/point_math.h"
#include "platform/clock.h"
#include "shared/utf8_text.h"
#include "ui/play/multiplayer.h"
#include "ui/user/screenshots.h"

enum { MAX_LINE_LENGTH = 400, PAGE_LINE_COUNT = 10 };
static const double first_frame_seconds = 0.2,
                    frame_seconds = 0.1; // redraw timing while a line executes

static void ring_push_line(line_ring *ring, line_kind kind, const char *text, size_t length) {
    char *copy = strndup(text, length);
    if (!copy)
        return;
    int slot = ring->added++ % CONSOLE_LINE_CAPACITY;
    free(ring->texts[slot]);
    ring->texts[slot] = copy;
    ring->kinds[slot] = kind;
}

static int ring_get_length(const line_ring *ring) {
    return SDL_min(ring->added, CONSOLE_LINE_CAPACITY);
}

// `age` is 1 for the newest line.
static int ring_get_index(const line_ring *ring, int age) {
    return (ring->added - age) % CONSOLE_LINE_CAPACITY;
}

static void write_lines(console *console, line_kind kind, const char *text) {
    do {
        size_t length = strcspn(text, "\n");
        ring_push_line(&console->log, kind, text, SDL_min(length, MAX_LINE_LENGTH));
        text += length;
    } while (*text++);
}

static void print_to_log(void *context, const char *text) {
    char line[CONSOLE_LINE_CAPACITY * 8]; // a copy without tabs, for which the font has no glyph
    SDL_utf8strlcpy(line, text, sizeof line);
    for (char *tab = line; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    write_lines(context, LINE_PRINTED, line);
}

void console_free(console *console) {
    for (int i = 0; i < CONSOLE_LINE_CAPACITY; i++) {
        free(console->log.texts[i]);
        free(console->history.texts[i]);
    }
}

static void recall_history(console *console, int age) {
    const line_ring *history = &console->history;
    if (age < 0 || age > ring_get_length(history))
        return;
    if (console->history_age == 0)
        console->draft = console->entry;
    console->history_age = age;
    text_field_set_text(&console->entry,
                        age ? history->texts[ring_get_index(history, age)] : console->draft.text);
}

static void draw_log(const console *console, painter *painter, rect content_rect) {
    const rgba colours[] = {
        [LINE_TYPED] = ACCENT, [LINE_PRINTED] = TEXT_COLOUR, [LINE_ERROR] = WARNING};
    const line_ring *log = &console->log;
    painter_set_clip(painter, content_rect);
    for (int age = console->scroll_offset + 1;
         age <= ring_get_length(log) && content_rect.height > 0; age++) {
        int slot = ring_get_index(log, age);
        text_style style = set_colour(CODE_TEXT, colours[log->kinds[slot]]);
        style.wrapped = true;
        float height =
            fmaxf(painter_measure_text(painter, content_rect.width, style, log->texts[slot]).height,
                  style.size);
        painter_draw_text(painter, rect_cut_bottom(&content_rect, height, 2), style,
                          log->texts[slot]);
    }
    painter_reset_clip(painter);
}

static void draw_console(const console *console, painter *painter, const char *notice) {
    rect content_rect = rect_inset(painter->clip, MARGIN, MARGIN);
    content_rect = rect_cut_bottom(&content_rect, content_rect.height * 0.45F, 0);
    painter_fill_rect(painter, content_rect, PANEL_CORNER_RADIUS, scale_alpha(PANEL_COLOUR, 0.9F));
    content_rect = rect_inset(content_rect, 8, 8);
    rect entry = rect_cut_bottom(&content_rect, 26, GAP);
    painter_fill_rect(painter, entry, CORNER_RADIUS, CONTROL_COLOUR);
    if (notice)
        painter_draw_text(painter, rect_inset(entry, 10, 0), set_colour(CODE_TEXT, ACCENT), notice);
    else
        text_field_draw(&console->entry, painter, entry, CODE_TEXT,
                        "Lua, such as player.position()", true);
    draw_log(console, painter, rect_inset(content_rect, 10, 0));
}

// Keeps type-ahead in the event queue, and drops mouse motion, which would overflow it. Sets
// `stopped` on Ctrl+C or SDL_QUIT.
static int filter_event(void *stopped, SDL_Event *event) {
    bool stops = event->type == SDL_KEYDOWN && event->key.keysym.mod & KMOD_CTRL &&
                 trigger_from_shortcut(event->key.keysym).code == SDLK_c;
    *(bool *)stopped |= stops || event->type == SDL_QUIT;
    return !stops && event->type != SDL_MOUSEMOTION;
}

static bool should_continue(void *context) {
    console *console = context;
    multiplayer_yield(console->ui->session->multiplayer);
    if (get_monotonic_seconds() < console->next_frame_time)
        return true;
    bool stopped = false;
    SDL_PumpEvents();
    SDL_FilterEvents(filter_event, &stopped);
    painter painter = ui_make_standalone_painter(console->ui);
    painter_draw_texture(&painter, painter.clip, 0, console->frozen_frame, WHITE);
    draw_console(console, &painter, "Running. Ctrl+C stops it.");
    gl_window_present(&console->ui->window);
    console->next_frame_time = get_monotonic_seconds() + frame_seconds;
    return !stopped;
}

static void run_entry(console *console, ui_context *ui) {
    session *session = ui->session;
    client *client = session->client;
    const char *line = console->entry.text;
    ring_push_line(&console->history, LINE_TYPED, line, strlen(line));
    write_lines(console, LINE_TYPED, line);

    console->ui = ui;
    console->frozen_frame =
        ui_draw_scene(ui, true, nullptr) ? screenshot_create_texture(&ui->painter) : 0;
    console->next_frame_time = get_monotonic_seconds() + first_frame_seconds;
    script_desc desc = {client->world,
                        sim_find_player(session->sim, client->player->name),
                        .print = print_to_log,
                        .context = console,
                        .should_continue = should_continue,
                        .guest = session->multiplayer ? session->multiplayer->remote : nullptr,
                        .sim = session->sim};
    const double hour = sim_get_hour(session->sim);
    karst_point feet = client->player->body.feet;
    char step_name[KARST_MAX_STEP_NAME + 1];
    SDL_utf8strlcpy(step_name, line, sizeof step_name);
    replace_invalid_utf8(step_name);
    karst_error error;
    if (!sim_save(session->sim, &error) ||
        (!session->script && !script_open(&session->script, &desc, &error)) ||
        !karst_history_set_name(session->world, step_name, &error) ||
        !script_run_line(session->script, line, &error))
        write_lines(console, LINE_ERROR, error.message);
    karst_history_set_name(session->world, nullptr, nullptr);
    glDeleteTextures(1, &console->frozen_frame);
    ui->frame_start = get_monotonic_seconds(); // the simulation skips the line's run time
    // The line may have set the time or moved the player, which only a command tells a server.
    if (fabs(karst_world_time(client->world) - hour) > 1e-6)
        client_send(client, &(command){COMMAND_SET_TIME, .hour = karst_world_time(client->world)});
    if (point_get_distance(feet, client->player->body.feet) > 0)
        controller_teleport_player(client, client->player->body.feet);
    text_field_set_text(&console->entry, "");
    console->history_age = console->scroll_offset = 0;
}

void run_console_screen(ui_context *ui, console *console) {
    const menu_input *input = &ui->widgets.input;
    text_field_handle_input(&console->entry, input);
    if (input->down)
        recall_history(console, console->history_age - input->down);
    if (input->accept && *console->entry.text)
        run_entry(console, ui);
    int pages = (input->key == SDLK_PAGEUP) - (input->key == SDLK_PAGEDOWN);
    console->scroll_offset =
        (int)clamp_double(console->scroll_offset + input->wheel + pages * PAGE_LINE_COUNT, 0,
                          SDL_max(ring_get_length(&console->log) - 1, 0));
    draw_console(console, &ui->painter, nullptr);
}
