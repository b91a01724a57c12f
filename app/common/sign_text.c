#include "common/sign_text.h"

#include "shared/utf8_text.h"

#include <string.h>

static_assert(SIGN_MAX_SOURCE_BYTES > SIGN_TEXT_SIZE, "a truncated source must overflow the sign");

static bool is_continuation_byte(char byte) { return (byte & 0xc0) == 0x80; }

int count_code_points(const char *text, size_t size) {
    int count = 0;
    for (size_t index = 0; index < size; index++)
        count += !is_continuation_byte(text[index]);
    return count;
}

// Returns the size of the longest prefix of the first line of `text` with at most `count` code
// points.
static size_t measure_prefix(const char *text, int count) {
    size_t size = 0;
    while (text[size] && text[size] != '\n' && (is_continuation_byte(text[size]) || count-- > 0))
        size++;
    return size;
}

// Replaces C0 and C1 control characters, other than "\n", with spaces.
static void copy_printable(karst_bytes source, char copy[SIGN_MAX_SOURCE_BYTES + 1]) {
    const uint8_t *bytes = source.data;
    const size_t size = source.size < SIGN_MAX_SOURCE_BYTES ? source.size : SIGN_MAX_SOURCE_BYTES;
    size_t length = 0;
    for (size_t index = 0; index < size; index++) {
        const uint8_t byte = bytes[index];
        const bool is_c1 = byte == 0xc2 && index + 1 < size && bytes[index + 1] >> 5 == 0b100;
        const bool is_control = is_c1 || byte == 0x7f || (byte < ' ' && byte != '\n');
        copy[length++] = (char)(is_control ? ' ' : byte);
        index += is_c1;
    }
    copy[length] = '\0';
    replace_invalid_utf8(copy);
}

// Returns the size of the first displayed line of `text`, which breaks at a space if it can.
static size_t measure_line(const char *text) {
    const size_t size = measure_prefix(text, SIGN_MAX_COLUMNS);
    if (text[size] && text[size] != '\n')
        for (size_t index = size; index > 0; index--)
            if (text[index] == ' ')
                return index;
    return size;
}

bool sign_text_normalize(karst_bytes source, char text[SIGN_TEXT_SIZE]) {
    char copy[SIGN_MAX_SOURCE_BYTES + 1];
    copy_printable(source, copy);
    const char *rest = copy;
    size_t length = 0;
    for (int line = 1;; line++) {
        size_t size = measure_line(rest);
        const bool is_last = line == SIGN_MAX_LINES || !rest[size];
        const bool overflows = is_last && rest[size + strspn(rest + size, " \n")];
        if (overflows)
            size = measure_prefix(rest, SIGN_MAX_COLUMNS - 1);
        const char *ending = overflows ? "…" : is_last ? "" : "\n";
        memcpy(text + length, rest, size);
        memcpy(text + length + size, ending, strlen(ending) + 1);
        length += size + strlen(ending);
        if (is_last)
            return length == source.size && (!length || memcmp(text, source.data, length) == 0);
        rest += size + (rest[size] == '\n' || rest[size] == ' ');
    }
}

bool sign_text_is_valid(const char *text) {
    return sign_text_normalize((karst_bytes){text, strlen(text)}, (char[SIGN_TEXT_SIZE]){});
}
