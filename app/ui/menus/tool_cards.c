#include "ui/menus/tool_cards.h"

enum { COLUMN_COUNT = 2, CARD_HEIGHT = 56, CARD_GAP = 4, ICON_SIZE = 28, TITLE_HEIGHT = 18 };

float tool_cards_measure_height(const catalogue *catalogue) {
    const size_t row_count = (catalogue->tools.count + COLUMN_COUNT - 1) / COLUMN_COUNT;
    return (float)row_count * (CARD_HEIGHT + CARD_GAP);
}

static void draw_card_contents(ui_context *ui, rect card, const tool *tool) {
    painter *painter = &ui->painter;
    card = rect_inset(card, 8, 3);
    const rect icon =
        rect_inset(rect_cut_left(&card, ICON_SIZE, 8), 0, (card.height - ICON_SIZE) / 2);
    line_icon_draw(&ui->line_icons, painter, icon, tool->icon, ACCENT);
    const rect title = rect_cut_top(&card, TITLE_HEIGHT, 0);
    painter_draw_text(painter, title, (text_style){13, TEXT_COLOUR, .face = FONT_BOLD},
                      tool->title);
    if (tool_get_key(tool))
        painter_draw_text(painter, title,
                          (text_style){11, ACCENT, FONT_BOLD, .alignment = ALIGN_RIGHT},
                          ui_get_action_label(ui, tool_get_key(tool)).text);
    painter_draw_text(painter, card,
                      (text_style){10, SECONDARY_TEXT_COLOUR, FONT_REGULAR, .wrapped = true},
                      tool->description);
}

const tool *tool_cards_draw(ui_context *ui, rect area, const catalogue *catalogue,
                            const tool *default_tool) {
    const tool *activated = nullptr;
    rect row = {};
    for (int index = 0; index < (int)catalogue->tools.count; index++) {
        const tool *tool = catalogue->tools.items[index];
        if (index % COLUMN_COUNT == 0)
            row = rect_cut_top(&area, CARD_HEIGHT, CARD_GAP);
        const rect card = rect_get_column(row, index % COLUMN_COUNT, COLUMN_COUNT, CARD_GAP);
        if (widget_draw_tile(&ui->widgets, card, tool == default_tool).activated)
            activated = tool;
        draw_card_contents(ui, card, tool);
    }
    return activated;
}
