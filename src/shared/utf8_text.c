#include "shared/utf8_text.h"
#include "platform/locale.h"

#include <string.h>
#include <wchar.h>

bool has_utf16_prefix(const char *text, size_t size) {
    return size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0 ||
                         !text[0] != !text[1]);
}

// Returns the length of the sequence at `text`, or 0 if it is invalid. Requires the UTF-8 locale.
static size_t measure_sequence(const char *text, size_t size) {
    constexpr wchar_t max_code_point = 0x10ffff;
    if ((unsigned char)*text < 0x80)
        return 1;
    wchar_t code_point;
    const size_t length = mbrtowc(&code_point, text, size, &(mbstate_t){});
    return length > size || code_point > max_code_point ? 0 : length;
}

bool is_valid_utf8(const char *text, size_t size) {
    for (; size && (unsigned char)*text < 0x80; size--) // selecting a locale is slow
        text++;
    if (size == 0)
        return true;
    const saved_locale previous = locale_use_utf8();
    for (size_t length; size && (length = measure_sequence(text, size)); size -= length)
        text += length;
    locale_restore(previous);
    return size == 0;
}

void replace_invalid_utf8(char *text) {
    if (is_valid_utf8(text, strlen(text)))
        return;
    const saved_locale previous = locale_use_utf8();
    for (size_t remaining = strlen(text), length; remaining; text += length, remaining -= length) {
        length = measure_sequence(text, remaining);
        if (length == 0) {
            *text = '?';
            length = 1;
        }
    }
    locale_restore(previous);
}
