#include "ui/hud/mod_hud.h"

#include "ui/elements/element_view.h"

enum { PADDING_X = 10, PADDING_Y = 4, AREA_GAP = 4, ANCHOR_COLUMN_COUNT = 3 };

constexpr float MAX_WIDTH_FRACTION = 0.45F; // of the window
constexpr float MAX_SHIFT_FRACTION = 0.45F; // of its height

static const rect *find_overlap(const hud_areas *areas, rect box) {
    for (const rect *area = areas->items; area < areas->items + areas->count; area++)
        if (rect_overlaps(rect_inset(*area, 1 - AREA_GAP, 1 - AREA_GAP), box))
            return area;
    return nullptr;
}

// Moves `box` up or down past every area that it overlaps.
static rect shift_vertically(const hud_areas *areas, rect box, bool is_upward) {
    for (const rect *area; (area = find_overlap(areas, box));)
        box.y = is_upward ? area->y - AREA_GAP - box.height : area->y + area->height + AREA_GAP;
    return box;
}

// A box stacks away from its edge. If that leads too far, it first moves sideways.
rect hud_areas_allocate(hud_areas *areas, rect content_rect, int anchor, rect box) {
    const div_t position = div(anchor, ANCHOR_COLUMN_COUNT);
    box.x = content_rect.x + (content_rect.width - box.width) * (float)position.rem / 2;
    box.y = content_rect.y + (content_rect.height - box.height) * (float)position.quot / 2;
    const bool is_upward = position.quot == 2;
    const float max_shift = content_rect.height * MAX_SHIFT_FRACTION;
    rect found = shift_vertically(areas, box, is_upward);
    while (position.rem != 1 &&
           (fabsf(found.y - box.y) > max_shift ||
            found.y + found.height > content_rect.y + content_rect.height + 1)) {
        const rect *area = find_overlap(areas, box);
        if (!area)
            break;
        box.x =
            position.rem == 0 ? area->x + area->width + AREA_GAP : area->x - AREA_GAP - box.width;
        found = shift_vertically(areas, box, is_upward);
    }
    found.x =
        fmaxf(fminf(found.x, content_rect.x + content_rect.width - box.width), content_rect.x);
    found.y =
        fmaxf(fminf(found.y, content_rect.y + content_rect.height - box.height), content_rect.y);
    return areas->items[areas->count++] = found;
}

static int compare_ids(const void *first, const void *second) {
    return strcmp((*(const element_tree *const *)first)->elements->id,
                  (*(const element_tree *const *)second)->elements->id);
}

// Lists the tints, or the other elements, in order of id.
static size_t list_elements(const ui_context *ui, bool are_tints, const element_tree **trees) {
    const interface_slot *slots = ui->session->client->player->interface->slots;
    size_t count = 0;
    for (size_t index = FIRST_HUD_SLOT; index < FIRST_KEY_SLOT; index++)
        if (slots[index].tree && (slots[index].tree->elements->type == ELEMENT_TINT) == are_tints)
            trees[count++] = slots[index].tree;
    qsort((void *)trees, count, sizeof(const element_tree *), compare_ids);
    return count;
}

void mod_hud_draw_tints(ui_context *ui) {
    const element_tree *trees[MAX_HUD_ELEMENTS];
    for (size_t index = 0, count = list_elements(ui, true, trees); index < count; index++) {
        const element *tint = trees[index]->elements;
        painter_fill_rect(&ui->painter, ui->painter.clip, 0,
                          scale_alpha(rgba_from_colour(tint->colour), (float)tint->opacity));
    }
}

static bool needs_background(const element_tree *tree) {
    FOR_ELEMENTS (element, tree)
        if (*element->text && element->type != ELEMENT_PROGRESS)
            return true;
    return false;
}

static rect draw_tree(ui_context *ui, const element_tree *tree, rect content_rect,
                      hud_areas *areas) {
    element_view view = {ui, .tree = tree};
    const float padding = needs_background(tree) ? 1 : 0;
    const float width =
        element_view_measure_width(&view, tree->elements, ui->painter.width * MAX_WIDTH_FRACTION);
    const rect size = {.width = width + 2 * PADDING_X * padding,
                       .height = element_view_lay_out(&view, width) + 2 * PADDING_Y * padding};
    const rect box = hud_areas_allocate(areas, content_rect, tree->elements->anchor, size);
    if (padding > 0)
        painter_fill_rect(&ui->painter, box, PANEL_CORNER_RADIUS, OVERLAY_COLOUR);
    const rect origin = rect_inset(box, PADDING_X * padding, PADDING_Y * padding);
    FOR_ELEMENTS (element, tree)
        element_view_draw(&view, element, element_view_get_area(&view, element, origin));
    return box;
}

float mod_hud_draw_elements(ui_context *ui, rect content_rect, hud_areas *areas) {
    const element_tree *trees[MAX_HUD_ELEMENTS];
    float bottom = 0;
    for (size_t index = 0, count = list_elements(ui, false, trees); index < count; index++) {
        const rect box = draw_tree(ui, trees[index], content_rect, areas);
        if (trees[index]->elements->anchor == 0)
            bottom = fmaxf(bottom, box.y + box.height);
    }
    return bottom;
}
