#include "ui/elements/element_view.h"

#include "karst.h"
#include "ui/play/icons.h"

#include <inttypes.h>

enum { BAR_WIDTH = 160, BAR_HEIGHT = 8, CAPTIONED_BAR_HEIGHT = 18, ICON_GAP = 2 };

// Each is indexed by element_size.
static const float text_sizes[] = {12, 14, 20}, image_sizes[] = {20, 36, 72},
                   icon_sizes[] = {12, 18, 28};

static bool is_hud(const element_view *view) { return !view->measure_interactive; }

static rgba get_colour(const element *element, rgba fallback) {
    return element->has_colour ? rgba_from_colour(element->colour) : fallback;
}

static text_style get_label_style(const element_view *view, const element *label) {
    const bool is_secondary = label->size == SIZE_SMALL && !is_hud(view);
    return (text_style){text_sizes[label->size],
                        get_colour(label, is_secondary ? SECONDARY_TEXT_COLOUR : TEXT_COLOUR),
                        label->size == SIZE_LARGE ? FONT_BOLD : FONT_REGULAR,
                        (alignment)label->alignment, .wrapped = true};
}

// ---- Layout ----

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_ELEMENT_DEPTH
float element_view_measure_width(const element_view *view, const element *element,
                                 float max_width) {
    const painter *painter = &view->ui->painter;
    float width = 0;
    switch (element->type) {
    case ELEMENT_LABEL: // with a margin, so that it wraps no further at this width
        width =
            painter_measure_text(painter, max_width, get_label_style(view, element), element->text)
                .width +
            4;
        break;
    case ELEMENT_IMAGE:
    case ELEMENT_ITEM:
        width = image_sizes[element->size];
        if (*element->text)
            width += GAP + painter_measure_text(painter, 0, BODY_TEXT, element->text).width + 1;
        break;
    case ELEMENT_ICONS:
        width = (float)element->max * (icon_sizes[element->size] + ICON_GAP) - ICON_GAP;
        break;
    case ELEMENT_ROW:
    case ELEMENT_COLUMN:
        FOR_CHILDREN (child, element) {
            const float child_width = element_view_measure_width(view, child, max_width);
            width = element->type == ELEMENT_COLUMN
                        ? fmaxf(width, child_width)
                        : width + child_width + (float)(child > element + 1) * GAP;
        }
        break;
    default:
        width = is_hud(view) ? BAR_WIDTH : max_width;
        break;
    }
    return fminf(width, max_width);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_ELEMENT_DEPTH
static bool is_stretched(const element *element) {
    FOR_CHILDREN (child, element)
        if (is_stretched(child))
            return true;
    return element_is_interactive(element) || element->type == ELEMENT_PROGRESS;
}

static float measure_height(const element_view *view, const element *element, float width) {
    switch (element->type) {
    case ELEMENT_LABEL:
        return painter_measure_text(&view->ui->painter, width, get_label_style(view, element),
                                    element->text)
            .height;
    case ELEMENT_IMAGE:
    case ELEMENT_ITEM:
        return image_sizes[element->size];
    case ELEMENT_ICONS:
        return icon_sizes[element->size];
    case ELEMENT_PROGRESS:
        return *element->text ? CAPTIONED_BAR_HEIGHT : BAR_HEIGHT;
    default:
        return element_is_interactive(element) ? view->measure_interactive(view, element, width)
                                               : 0;
    }
}

static float lay_out_element(element_view *view, const element *element, rect area);

// Static children get the width that they need, scaled down if it is too much, and the others share
// the rest.
// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_ELEMENT_DEPTH
static float lay_out_row(element_view *view, const element *row, rect area) {
    float static_width = 0, count = 0, stretched_count = 0, height = 0;
    FOR_CHILDREN (child, row) {
        count++;
        if (is_stretched(child))
            stretched_count++;
        else
            static_width += element_view_measure_width(view, child, area.width);
    }
    const float available = fmaxf(area.width - (count - 1) * GAP, 1);
    const float max_static_width =
        is_hud(view) ? available : available * (1 - stretched_count / (count + 1));
    const float scale = static_width > max_static_width ? max_static_width / static_width : 1;
    float x = area.x;
    FOR_CHILDREN (child, row) {
        const float width = is_stretched(child)
                                ? (available - static_width * scale) / stretched_count
                                : element_view_measure_width(view, child, area.width) * scale;
        height = fmaxf(height, lay_out_element(view, child, (rect){x, area.y, .width = width}));
        x += width + GAP;
    }
    FOR_CHILDREN (child, row) { // a tall child stays at the top
        rect *first = &view->areas[child - view->tree->elements];
        const float shift = first->height > image_sizes[SIZE_LARGE] || element_has_stock(child)
                                ? 0
                                : (height - first->height) / 2;
        for (int index = 0; index < child->subtree_size; index++)
            first[index].y += shift;
    }
    return height;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_ELEMENT_DEPTH
static float lay_out_element(element_view *view, const element *element, rect area) {
    area.width = fmaxf(area.width, 1);
    if (element->type == ELEMENT_ROW) {
        area.height = lay_out_row(view, element, area);
    } else if (element->subtree_size > 1) {
        float y = area.y;
        FOR_CHILDREN (child, element)
            y += lay_out_element(view, child, (rect){area.x, y, .width = area.width}) + GAP;
        area.height = y - GAP - area.y;
    } else {
        area.height = measure_height(view, element, area.width);
    }
    view->areas[element - view->tree->elements] = area;
    return area.height;
}

float element_view_lay_out(element_view *view, float width) {
    return lay_out_element(view, view->tree->elements, (rect){.width = width});
}

rect element_view_get_area(const element_view *view, const element *element, rect origin) {
    const rect area = view->areas[element - view->tree->elements];
    return (rect){origin.x + area.x, origin.y + area.y, area.width, area.height};
}

// ---- Drawing ----

void format_item_title(const ui_context *ui, const char *name, char title[ITEM_NAME_SIZE]) {
    item_id item;
    if (item_find(ui->session->world, name, &item, nullptr))
        item_format_title(ui->session->world, item, title);
    else
        SDL_utf8strlcpy(title, name, ITEM_NAME_SIZE);
}

void draw_named_item(ui_context *ui, const char *name, rect area, float opacity) {
    item_id item;
    if (!painter_is_visible(&ui->painter, area))
        return;
    if (item_find(ui->session->world, name, &item, nullptr))
        icon_draw_item(&ui->painter, ui->session, item, area, 0, opacity);
    else
        painter_draw_text(&ui->painter, area, set_alignment(TITLE_TEXT, ALIGN_CENTRE), "?");
}

void draw_item_count(painter *painter, rect area, int64_t count) {
    char text[24];
    if (count < 100'000)
        snprintf(text, sizeof text, "%" PRId64, count);
    else
        snprintf(text, sizeof text, "%" PRId64 "k", count / 1000);
    area = (rect){area.x - area.width, area.y + area.height - 14, 2 * area.width - 2, 14};
    painter_draw_text(painter, area,
                      (text_style){11, TEXT_COLOUR, FONT_BOLD, ALIGN_RIGHT, .shadowed = true},
                      text);
}

// Draws the tile or the item of `element`, or else a disc.
static void draw_picture(ui_context *ui, const element *element, rect area, bool is_dimmed) {
    const rgba dimmed = {0.1F, 0.1F, 0.1F, 0.55F};
    size_t tile;
    if (*element->item)
        draw_named_item(ui, element->item, area, is_dimmed ? 0.25F : 1);
    else if (karst_tile_find(ui->session->world, element->tile, &tile))
        painter_draw_texture(&ui->painter, area, 0,
                             session_get_tile_texture(ui->session, (uint16_t)tile),
                             is_dimmed ? dimmed : get_colour(element, WHITE));
    else
        painter_fill_rect(&ui->painter, rect_inset(area, 1, 1), area.height,
                          is_dimmed ? dimmed : get_colour(element, ACCENT));
}

static void draw_image(ui_context *ui, const element *element, rect area) {
    const rect image = rect_cut_left(&area, area.height, GAP);
    draw_picture(ui, element, image, false);
    if (element->count >= 0)
        draw_item_count(&ui->painter, image, (int64_t)element->count);
    painter_draw_text(&ui->painter, area, BODY_TEXT, element->text);
}

// A fraction of `value` fills that part of an icon.
static void draw_icons(ui_context *ui, const element *element, rect area) {
    painter *painter = &ui->painter;
    const rect outer = painter->clip;
    for (int index = 0; index < (int)element->max; index++) {
        const rect icon = rect_cut_left(&area, area.height, ICON_GAP);
        const float fraction = (float)(element->value.number - index);
        draw_picture(ui, element, icon, fraction < 1);
        if (fraction <= 0 || fraction >= 1)
            continue;
        painter_set_clip(painter, (rect){icon.x, outer.y, icon.width * fraction, outer.height});
        draw_picture(ui, element, icon, false);
        painter_set_clip(painter, outer);
    }
}

static void draw_progress(const element_view *view, const element *element, rect area) {
    painter *painter = &view->ui->painter;
    const float radius = fminf(area.height / 2, CORNER_RADIUS);
    rect bar = area;
    bar.width *= (float)(element->value.number / element->max);
    painter_fill_rect(painter, area, radius, is_hud(view) ? OVERLAY_COLOUR : HIGHLIGHT_COLOUR);
    painter_fill_rect(painter, bar, radius,
                      scale_alpha(get_colour(element, ACCENT), *element->text ? 0.6F : 1));
    painter_draw_text(painter, area,
                      (text_style){12, TEXT_COLOUR, FONT_BOLD, ALIGN_CENTRE, .shadowed = true},
                      element->text);
}

void element_view_draw(const element_view *view, const element *element, rect area) {
    ui_context *ui = view->ui;
    if (!painter_is_visible(&ui->painter, area) || element->subtree_size > 1)
        return;
    if (element->type == ELEMENT_LABEL) {
        painter_draw_text(&ui->painter, area, get_label_style(view, element), element->text);
        return;
    }
    if (element->type == ELEMENT_PROGRESS) {
        draw_progress(view, element, area);
        return;
    }
    const float free_width = area.width - element_view_measure_width(view, element, area.width);
    rect_cut_left(&area, free_width * (float)element->alignment / 2, 0);
    if (element->type == ELEMENT_ICONS)
        draw_icons(ui, element, area);
    else if (element->type == ELEMENT_IMAGE || element->type == ELEMENT_ITEM)
        draw_image(ui, element, area);
}
