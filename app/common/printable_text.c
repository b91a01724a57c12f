#include "common/printable_text.h"

#include "shared/utf8_text.h"

#include <stdint.h>
#include <string.h>

// Returns the size of the valid UTF-8 character at `at` if it is unprintable, and otherwise 0.
static size_t measure_unprintable(const uint8_t *at) {
    if (at[0] < 0x20 || at[0] == 0x7f)
        return 1;
    if (at[0] == 0xc2 && at[1] < 0xa0) // U+0080 to U+009F
        return 2;
    if (at[0] != 0xe2)
        return 0;
    const int code = 0x2000 | (at[1] & 0x3f) << 6 | (at[2] & 0x3f);
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ? 3 : 0;
}

void replace_unprintable_characters(char *text) {
    replace_invalid_utf8(text);
    for (; *text; text++)
        memset(text, '?', measure_unprintable((const uint8_t *)text));
}
