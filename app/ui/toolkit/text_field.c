#include "ui/toolkit/text_field.h"

void text_field_set_text(text_field *field, const char *text) {
    field->cursor = SDL_utf8strlcpy(field->text, text, sizeof field->text);
    field->is_selected = false;
}

bool text_field_is_boundary(const text_field *field, size_t offset) {
    return (field->text[offset] & 0xc0) != 0x80;
}

// Returns the offset of the next UTF-8 character boundary from the cursor in `direction`.
static size_t find_character_boundary(const text_field *field, int direction) {
    size_t offset = field->cursor;
    if (direction < 0 ? offset == 0 : !field->text[offset])
        return offset;
    do
        offset += (size_t)direction;
    while (offset > 0 && !text_field_is_boundary(field, offset));
    return offset;
}

static size_t find_line_start(const text_field *field, size_t offset) {
    while (offset > 0 && field->text[offset - 1] != '\n')
        offset--;
    return offset;
}

static size_t find_line_end(const text_field *field, size_t offset) {
    return offset + strcspn(field->text + offset, "\n");
}

// Moves to the same column of the adjacent line in `direction`, if there is one.
static void move_cursor_vertically(text_field *field, int direction) {
    const size_t start = find_line_start(field, field->cursor),
                 end = find_line_end(field, field->cursor);
    if (direction < 0 ? start == 0 : !field->text[end])
        return;
    size_t column = SDL_utf8strnlen(field->text + start, field->cursor - start);
    field->cursor = direction < 0 ? find_line_start(field, start - 1) : end + 1;
    for (; column > 0 && field->cursor < find_line_end(field, field->cursor); column--)
        field->cursor = find_character_boundary(field, 1);
}

static void replace_range(text_field *field, size_t from, size_t to, const char *text) {
    size_t length = strlen(text), tail = strlen(field->text + to) + 1;
    if (from + length + tail > sizeof field->text)
        return;
    memmove(field->text + from + length, field->text + to, tail);
    for (size_t i = 0; i < length; i++) {
        const bool is_kept =
            (unsigned char)text[i] >= ' ' || (field->is_multiline && text[i] == '\n');
        field->text[from + i] = (char)(is_kept ? text[i] : ' ');
    }
    field->cursor = from + length;
}

// Deletes the selected text if `input` replaces it, and ends the selection if it moves the cursor.
// Returns true if `input` has no further effect.
static bool handle_selection(text_field *field, const menu_input *input) {
    const SDL_Keycode shortcut = input->control ? input->key : SDLK_UNKNOWN;
    if (shortcut == SDLK_a) {
        field->cursor = strlen(field->text);
        field->is_selected = field->cursor > 0;
    }
    if (!field->is_selected)
        return false;
    if (shortcut == SDLK_c || shortcut == SDLK_x)
        SDL_SetClipboardText(field->text);
    if (input->typed || shortcut == SDLK_v || shortcut == SDLK_x || input->key == SDLK_BACKSPACE ||
        input->key == SDLK_DELETE || (field->is_multiline && input->accept))
        text_field_set_text(field, "");
    if (input->right || input->down || input->pressed || input->key == SDLK_HOME ||
        input->key == SDLK_END)
        field->is_selected = false;
    if (input->key == SDLK_LEFT)
        field->cursor = 0;
    return input->key == SDLK_LEFT;
}

void text_field_handle_input(text_field *field, const menu_input *input) {
    if (handle_selection(field, input))
        return;
    if (input->typed) {
        replace_range(field, field->cursor, field->cursor, input->typed);
    } else if (input->key == SDLK_v && input->control) {
        char *pasted = SDL_GetClipboardText();
        replace_range(field, field->cursor, field->cursor, pasted);
        SDL_free(pasted);
    } else if (input->key == SDLK_BACKSPACE) {
        replace_range(field, input->control ? 0 : find_character_boundary(field, -1), field->cursor,
                      "");
    } else if (input->key == SDLK_DELETE) {
        replace_range(field, field->cursor, find_character_boundary(field, 1), "");
    } else if (input->key == SDLK_LEFT || input->key == SDLK_RIGHT) {
        field->cursor = find_character_boundary(field, input->right);
    } else if (input->key == SDLK_HOME || input->key == SDLK_END) {
        field->cursor =
            (input->key == SDLK_END ? find_line_end : find_line_start)(field, field->cursor);
    } else if (field->is_multiline && input->accept) {
        replace_range(field, field->cursor, field->cursor, "\n");
    } else if (field->is_multiline && input->down) {
        move_cursor_vertically(field, input->down);
    }
}

void text_field_draw(const text_field *field, painter *painter, rect area, text_style style,
                     const char *hint, bool with_cursor) {
    if (painter->input_only)
        return;
    area = rect_inset(area, 10, 0);
    char before_cursor[TEXT_FIELD_SIZE];
    SDL_strlcpy(before_cursor, field->text, field->cursor + 1);
    float cursor = painter_measure_text(painter, 0, style, before_cursor).width;
    if (field->is_selected)
        painter_fill_rect(painter,
                          (rect){area.x, area.y + (area.height - style.size) / 2 - 2,
                                 SDL_min(cursor, area.width), style.size + 4},
                          2, scale_alpha(ACCENT, 0.35F));
    if (!*field->text)
        painter_draw_text(painter, rect_inset(area, 3, 0),
                          set_colour(style, scale_alpha(SECONDARY_TEXT_COLOUR, 0.7F)), hint);
    else if (cursor <= area.width)
        painter_draw_text(painter, area, style, field->text);
    else
        painter_draw_text(painter, area, set_alignment(style, ALIGN_RIGHT), before_cursor);
    rect bar = rect_from_centre(area.x + SDL_min(cursor, area.width), area.y + area.height / 2,
                                1.5F, style.size + 3);
    if (with_cursor)
        painter_fill_rect(painter, bar, 0, ACCENT);
}

bool widget_draw_text_field(widgets *widgets, rect area, text_field *field, const char *hint) {
    // Mouse motion over later widgets must not move the focus while the user types.
    if (widgets->focus == widgets->count)
        widgets->input.moved = false;
    widget_state state = widget_draw_tile(widgets, area, false);
    if (state.focused)
        text_field_handle_input(field, &widgets->input);
    text_field_draw(field, widgets->painter, area, BODY_TEXT, hint, state.focused);
    return state.focused && widgets->input.accept;
}

bool widget_draw_labelled_field(widgets *widgets, rect area, const char *label, text_field *field,
                                const char *hint) {
    painter_draw_text(widgets->painter, rect_cut_left(&area, 56, GAP), BODY_TEXT, label);
    return widget_draw_text_field(widgets, area, field, hint);
}

bool widget_draw_name_dialog(widgets *widgets, const char *title, text_field *field,
                             const char *hint, const char *label) {
    rect content_rect = widget_draw_panel(widgets, 460, 146, title);
    const bool entered =
        widget_draw_labelled_field(widgets, cut_next_row(&content_rect), "Name", field, hint);
    return widget_draw_confirm_buttons(widgets, content_rect, label) || entered;
}
