#include "sim/inventory_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool parse_line(const char *text, inventory_line *line) {
    char count[24], wear[16] = "0";
    if (sscanf(text, "%63s %23s %255s %15s", line->list, count, line->stack.name, wear) < 3)
        return false;
    const long long parsed_count = strtoll(count, nullptr, 10);
    const long long parsed_wear = strtoll(wear, nullptr, 10);
    line->stack.count = parsed_count > 0 ? parsed_count : 0;
    line->stack.wear =
        parsed_count > 0 && parsed_wear > 0 && parsed_wear <= INT32_MAX ? (int32_t)parsed_wear : 0;
    return true;
}

bool inventory_text_read_line(karst_bytes *text, inventory_line *line) {
    while (text->size > 0) {
        const char *start = text->data, *end = memchr(start, '\n', text->size);
        const size_t length = end ? (size_t)(end - start) : text->size;
        const size_t consumed = length + (end != nullptr);
        *text = (karst_bytes){start + consumed, text->size - consumed};
        char terminated[2 * ITEM_NAME_SIZE];
        if (length >= sizeof terminated)
            continue;
        memcpy(terminated, start, length);
        terminated[length] = '\0';
        if (parse_line(terminated, line))
            return true;
    }
    return false;
}

static void write_fields(FILE *output, const char *list, const char *name, int64_t count,
                         int32_t wear) {
    fprintf(output, "%s %" PRId64 " %s", list, count, name);
    if (wear)
        fprintf(output, " %" PRId32, wear);
    fputc('\n', output);
}

void inventory_text_write_line(FILE *output, const char *list, const item_stack *stack) {
    if (stack->count > 0)
        write_fields(output, list, stack->name, stack->count, stack->wear);
}

void inventory_text_write(FILE *output, const karst_world *world, const char *list,
                          const inventory *inventory) {
    for (int index = 0; index < inventory->slot_count; index++) {
        const inventory_slot slot = inventory->slots[index];
        if (slot.count > 0 || !inventory->slot_limit)
            write_fields(output, list, item_get_name(world, slot.item), slot.count, slot.wear);
    }
    for (size_t index = 0; index < inventory->unknown.count; index++)
        inventory_text_write_line(output, list, &inventory->unknown.items[index]);
}
