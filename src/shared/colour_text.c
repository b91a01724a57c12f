#include "shared/colour_text.h"

#include <stdlib.h>
#include <string.h>

bool colour_parse(const char *text, karst_colour *colour) {
    if (text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7])
        return false;
    unsigned long value = strtoul(text + 1, nullptr, 16);
    *colour = (karst_colour){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value};
    return true;
}

void colour_format(karst_colour colour, char text[COLOUR_TEXT_SIZE]) {
    const unsigned value = (unsigned)(colour.red << 16 | colour.green << 8 | colour.blue);
    text[0] = '#';
    for (int digit = 1; digit <= 6; digit++)
        text[digit] = "0123456789abcdef"[value >> 4 * (6 - digit) & 15];
    text[7] = '\0';
}
