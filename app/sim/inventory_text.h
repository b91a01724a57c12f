// The stored form of inventories: a line `LIST COUNT NAME` for each slot, with ` WEAR` if it has
// any.
#pragma once

#include "sim/inventory.h"

#include <stdio.h>

enum { INVENTORY_LIST_NAME_SIZE = 64 };

typedef struct inventory_line {
    char list[INVENTORY_LIST_NAME_SIZE];
    item_stack stack;
} inventory_line;

// Reads the next valid line of the untrusted `text`, and advances it. Returns false at its end.
bool inventory_text_read_line(karst_bytes *text, inventory_line *line);

void inventory_text_write_line(FILE *output, const char *list, const item_stack *stack);

// Omits the empty slots if `inventory` has a slot limit.
void inventory_text_write(FILE *output, const karst_world *world, const char *list,
                          const inventory *inventory);
