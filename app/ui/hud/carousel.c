#include "ui/hud/carousel.h"

#include "sim/block_names.h"
#include "sim/inventory_hook.h"
#include "ui/play/icons.h"

enum { SIDE_SLOT_COUNT = 3, SMALL_ICON = 32, LARGE_ICON = 58, PITCH = 48, TRAY_HEIGHT = 52 };
static const double slide_rate = 14; // exponential decay, per second

void carousel_update_selection(carousel *carousel, int selected, int length, double seconds) {
    if (carousel->length > 0 && length > 0)
        carousel->offset += remainder(selected - carousel->selected, length);
    carousel->selected = selected;
    carousel->length = length;
    carousel->offset = fmin(fmax(carousel->offset, -SIDE_SLOT_COUNT), SIDE_SLOT_COUNT) *
                       exp(-slide_rate * seconds);
}

rect carousel_get_tray_rect(const painter *painter) {
    return rect_from_centre(painter->width / 2, painter->height - MARGIN - TRAY_HEIGHT / 2.0F - 4,
                            2 * (SIDE_SLOT_COUNT + 1) * PITCH - 8, TRAY_HEIGHT);
}

typedef struct slot_layout {
    int index;
    rect area;
    float emphasis; // 1 at the centre, falling to 0 one slot away
    float opacity;
} slot_layout;

static slot_layout layout_slot(const carousel *carousel, const painter *painter, int steps) {
    float distance = (float)(steps + carousel->offset);
    float emphasis = fmaxf(1 - fabsf(distance), 0);
    float size = SMALL_ICON + (LARGE_ICON - SMALL_ICON) * emphasis;
    rect tray = carousel_get_tray_rect(painter);
    float x = painter->width / 2 + distance * PITCH + fmaxf(fminf(distance, 1), -1) * 16;
    return (slot_layout){
        .index =
            ((carousel->selected + steps) % carousel->length + carousel->length) % carousel->length,
        .area = rect_from_centre(x, tray.y + tray.height / 2 - 6 * emphasis, size, size),
        .emphasis = emphasis,
        .opacity = fmaxf(fminf((SIDE_SLOT_COUNT + 0.5F - fabsf(distance)) * 2, 1), 0)};
}

typedef void item_draw_function(ui_context *ui, slot_layout layout);

static void draw_carousel(ui_context *ui, const carousel *carousel, const char *title,
                          item_draw_function *draw_item) {
    painter *painter = &ui->painter;
    rect tray = carousel_get_tray_rect(painter),
         centre = rect_from_centre(painter->width / 2, tray.y + 20, 76, 76);
    painter_fill_rect(painter, tray, TRAY_HEIGHT / 3.0F, OVERLAY_COLOUR);
    painter_fill_rect(painter, centre, 16, scale_alpha(PANEL_COLOUR, 0.8F));
    painter_draw_outline(painter, centre, 16, 2, ACCENT);
    for (int steps = -2 * SIDE_SLOT_COUNT; carousel->length > 0 && steps <= 2 * SIDE_SLOT_COUNT;
         steps++) {
        slot_layout layout = layout_slot(carousel, painter, steps);
        const bool is_repeat = 2 * steps > carousel->length || 2 * steps <= -carousel->length;
        if (layout.opacity > 0 && !is_repeat)
            draw_item(ui, layout);
    }
    text_style style = {14, TEXT_COLOUR, FONT_BOLD, .alignment = ALIGN_CENTRE};
    rect label = rect_from_centre(painter->width / 2, centre.y - 15,
                                  painter_measure_text(painter, 0, style, title).width + 20, 22);
    painter_fill_rect(painter, label, label.height, OVERLAY_COLOUR);
    painter_draw_text(painter, label, style, title);
}

static void draw_block_item(ui_context *ui, slot_layout layout) {
    const player *player = ui->session->client->player;
    const inventory_slot slot = inventory_get_slot(&player->inventory, layout.index);
    const item_id item = slot.item;
    long long count = slot.count;
    bool is_free = inventory_hook_is_item_free(player, item),
         is_out_of_stock = !is_free && count <= 0;
    float rotation = (float)sin(ui->session->seconds * 1.2) * 0.3F * layout.emphasis;
    icon_draw_item(&ui->painter, ui->session, item, layout.area, rotation,
                   layout.opacity * (is_out_of_stock ? 0.4F : 1));
    icon_draw_wear(&ui->painter, player->world, slot, layout.area, layout.opacity);

    char text[24];
    bool selected = layout.emphasis > 0.5F;
    rect label_rect = rect_inset(layout.area, selected ? -3 : -6, -7);
    text_style style = {selected ? 14 : 10,
                        scale_alpha(is_out_of_stock ? WARNING : TEXT_COLOUR, layout.opacity),
                        FONT_BOLD, ALIGN_RIGHT, .shadowed = true};
    snprintf(text, sizeof text, "%lld", count);
    const bool is_single_tool = count == 1 && item_get_tool(player->world, item);
    if ((!player->creative || selected || !is_free) && !is_single_tool)
        painter_draw_text(&ui->painter, rect_cut_bottom(&label_rect, style.size + 4, 0), style,
                          is_free ? "∞" : text);
    if (layout.index < SLOT_KEY_COUNT && !selected && ui->session->client->mode == MODE_BUILD &&
        player->pins[layout.index] == KARST_AIR)
        painter_draw_text(
            &ui->painter, rect_cut_top(&label_rect, 10, 0),
            (text_style){9, scale_alpha(SECONDARY_TEXT_COLOUR, layout.opacity),
                         .face = FONT_REGULAR},
            trigger_get_label(
                ui->preferences.settings.bindings.triggers[DEVICE_KEYS][ACTION_SLOT + layout.index])
                .text);
}

static void draw_material_item(ui_context *ui, slot_layout layout) {
    icon_draw_material(&ui->painter, ui->session, (karst_material)layout.index, layout.area,
                       layout.opacity);
}

void carousel_draw_blocks(const carousel *carousel, ui_context *ui) {
    const player *player = ui->session->client->player;
    char title[ITEM_NAME_SIZE] = "Empty hands";
    if (player->inventory.slot_count > 0)
        item_format_title(player->world, inventory_get_selected(&player->inventory).item, title);
    draw_carousel(ui, carousel, title, draw_block_item);
}

void carousel_draw_materials(const carousel *carousel, ui_context *ui) {
    const client *client = ui->session->client;
    char title[BLOCK_NAME_SIZE];
    format_display_name(
        karst_material_describe(client->world, (karst_material)carousel->selected)->name, title);
    draw_carousel(ui, carousel, title, draw_material_item);
}
