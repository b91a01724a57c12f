#include "shared/pattern.h"

#include <lauxlib.h>
#include <string.h>

enum { STEPS_PER_POLL = 1 << 14 };

typedef enum item_kind : uint8_t {
    ITEM_ANY,
    ITEM_LITERAL,
    ITEM_CLASS,
    ITEM_SET,
    ITEM_FRONTIER,
    ITEM_BALANCED,
    ITEM_CAPTURE_START,
    ITEM_CAPTURE_END,
    ITEM_BACK_REFERENCE,
    ITEM_SUBJECT_END,
    ITEM_MALFORMED,
} item_kind;

void pattern_add_steps(pattern_matcher *matcher, size_t step_count) {
    matcher->step_count += step_count;
    if (matcher->step_count < STEPS_PER_POLL)
        return;
    matcher->step_count = 0;
    matcher->poll(matcher->lua);
}

// ---- Compiling ------------------------------------------------------------------------------

static pattern_item make_malformed_item(const char *format, int number) {
    return (pattern_item){
        .kind = ITEM_MALFORMED, .capture_index = (uint8_t)number, .first = format};
}

// `bracket` points at the [. The first member may be a ].
static pattern_item parse_set(item_kind kind, const char *bracket, const char *end) {
    const size_t length = (size_t)(end - bracket);
    const size_t first_member = length > 1 && bracket[1] == '^' ? 2 : 1;
    for (size_t index = first_member; index < length; index += bracket[index] == '%' ? 2 : 1)
        if (bracket[index] == ']' && index > first_member)
            return (pattern_item){.kind = kind, .first = bracket, .end = bracket + index + 1};
    return make_malformed_item("malformed pattern (missing ']')", 0);
}

// `letter` points past the %.
static pattern_item parse_escape(const pattern_matcher *matcher, const char *letter,
                                 const char *end) {
    if (letter == end)
        return make_malformed_item("malformed pattern (ends with '%%')", 0);
    if (*letter == 'b')
        return end - letter < 3
                   ? make_malformed_item("malformed pattern (missing arguments to '%%b')", 0)
                   : (pattern_item){.kind = ITEM_BALANCED, .first = letter + 1, .end = letter + 3};
    if (*letter == 'f')
        return end - letter < 2 || letter[1] != '['
                   ? make_malformed_item("missing '[' after '%%f' in pattern", 0)
                   : parse_set(ITEM_FRONTIER, letter + 1, end);
    if (*letter < '0' || *letter > '9')
        return (pattern_item){.kind = ITEM_CLASS, .first = letter, .end = letter + 1};
    const int index = *letter - '1';
    if (index < 0 || index >= matcher->capture_count || !matcher->captures[index].is_closed)
        return make_malformed_item("invalid capture index %%%d", index + 1);
    return (pattern_item){
        .kind = ITEM_BACK_REFERENCE, .capture_index = (uint8_t)index, .end = letter + 1};
}

static pattern_item parse_capture_start(pattern_matcher *matcher, const char *next,
                                        const char *end) {
    if (matcher->capture_count == PATTERN_MAX_CAPTURES)
        return make_malformed_item("too many captures", 0);
    const bool is_position = next < end && *next == ')';
    const int index = matcher->capture_count++;
    matcher->captures[index] = (pattern_capture){.is_closed = is_position};
    return (pattern_item){
        .kind = ITEM_CAPTURE_START, .capture_index = (uint8_t)index, .end = next + is_position};
}

static pattern_item parse_capture_end(pattern_matcher *matcher, const char *next) {
    for (int index = matcher->capture_count - 1; index >= 0; index--)
        if (!matcher->captures[index].is_closed) {
            matcher->captures[index].is_closed = true;
            return (pattern_item){
                .kind = ITEM_CAPTURE_END, .capture_index = (uint8_t)index, .end = next};
        }
    return make_malformed_item("invalid pattern capture", 0);
}

static pattern_item parse_item(pattern_matcher *matcher, const char *first, const char *end) {
    const char *next = first + 1;
    switch (*first) {
    case '%':
        return parse_escape(matcher, next, end);
    case '[':
        return parse_set(ITEM_SET, first, end);
    case '(':
        return parse_capture_start(matcher, next, end);
    case ')':
        return parse_capture_end(matcher, next);
    case '.':
        return (pattern_item){.kind = ITEM_ANY, .first = first, .end = next};
    default:
        return (pattern_item){.kind =
                                  *first == '$' && next == end ? ITEM_SUBJECT_END : ITEM_LITERAL,
                              .first = first,
                              .end = next};
    }
}

static bool is_quantifier(char letter) {
    return letter == '?' || letter == '*' || letter == '+' || letter == '-';
}

void pattern_compile(pattern_matcher *matcher, const char *pattern, size_t length) {
    if (length > PATTERN_INLINE_ITEMS) {
        matcher->items = lua_newuserdatauv(matcher->lua, length * sizeof(pattern_item), 0);
    } else {
        matcher->items = matcher->inline_items;
        lua_pushnil(matcher->lua);
    }
    matcher->item_count = 0;
    matcher->capture_count = 0;
    for (const char *next = pattern, *end = pattern + length; next < end;) {
        pattern_item *item = &matcher->items[matcher->item_count++];
        *item = parse_item(matcher, next, end);
        next = item->kind == ITEM_MALFORMED ? end : item->end;
        if (item->kind <= ITEM_SET && next < end && is_quantifier(*next))
            item->quantifier = *next++;
    }
    pattern_add_steps(matcher, length);
}

// ---- Single bytes ---------------------------------------------------------------------------

static inline bool is_between(uint8_t byte, uint8_t low, uint8_t high) {
    return byte >= low && byte <= high;
}

// `letter` follows a %. One that names no class stands for itself.
static inline bool class_contains(uint8_t letter, uint8_t byte) {
    constexpr uint8_t lower_case_bit = 'a' - 'A';
    const bool is_letter = is_between(byte | lower_case_bit, 'a', 'z');
    const bool is_digit = is_between(byte, '0', '9');
    const bool is_complement = letter < 'a';
    switch (letter | lower_case_bit) {
    case 'a':
        return is_letter != is_complement;
    case 'c':
        return (byte < ' ' || byte == 0x7f) != is_complement;
    case 'd':
        return is_digit != is_complement;
    case 'g':
        return is_between(byte, '!', '~') != is_complement;
    case 'l':
        return is_between(byte, 'a', 'z') != is_complement;
    case 'p':
        return (is_between(byte, '!', '~') && !is_letter && !is_digit) != is_complement;
    case 's':
        return (byte == ' ' || is_between(byte, '\t', '\r')) != is_complement;
    case 'u':
        return is_between(byte, 'A', 'Z') != is_complement;
    case 'w':
        return (is_letter || is_digit) != is_complement;
    case 'x':
        return (is_digit || is_between(byte | lower_case_bit, 'a', 'f')) != is_complement;
    case 'z': // Lua 5.1's name for the zero byte, which 5.4 still accepts
        return (byte == 0) != is_complement;
    default:
        return byte == letter;
    }
}

static bool set_contains(pattern_matcher *matcher, const pattern_item *set, uint8_t byte) {
    pattern_add_steps(matcher, (size_t)(set->end - set->first));
    const bool is_complement = set->first[1] == '^';
    const uint8_t *member = (const uint8_t *)set->first + 1 + is_complement;
    const uint8_t *end = (const uint8_t *)set->end - 1;
    bool found = false;
    while (!found && member < end) {
        const int length = member[0] == '%' ? 2 : end - member > 2 && member[1] == '-' ? 3 : 1;
        found = length == 2 ? class_contains(member[1], byte)
                            : is_between(byte, member[0], member[length - 1]);
        member += length;
    }
    return found != is_complement;
}

static inline bool item_accepts(pattern_matcher *matcher, const pattern_item *item,
                                const char *position) {
    if (position == matcher->subject_end)
        return false;
    if (item->kind == ITEM_LITERAL)
        return *position == *item->first;
    if (item->kind == ITEM_CLASS)
        return class_contains((uint8_t)*item->first, (uint8_t)*position);
    return item->kind == ITEM_ANY || set_contains(matcher, item, (uint8_t)*position);
}

// ---- Items ----------------------------------------------------------------------------------
// Each function returns the position after what it matched, or null.

static const char *match_repetition(pattern_matcher *matcher, pattern_item *item,
                                    const char *position) {
    if (item->quantifier == '+' && !item_accepts(matcher, item, position++))
        return nullptr;
    item->match_start = position;
    if (item->quantifier == '?')
        position += item_accepts(matcher, item, position);
    else if (item->quantifier != '-')
        for (; item_accepts(matcher, item, position); position++)
            pattern_add_steps(matcher, 1);
    return item->match_end = position;
}

static const char *match_balanced(pattern_matcher *matcher, const pattern_item *item,
                                  const char *position) {
    if (position == matcher->subject_end || *position != item->first[0])
        return nullptr;
    size_t depth = 1;
    for (position++; depth > 0 && position < matcher->subject_end; position++) {
        depth = *position == item->first[1] ? depth - 1 : depth + (*position == item->first[0]);
        pattern_add_steps(matcher, 1);
    }
    return depth == 0 ? position : nullptr;
}

static const char *match_frontier(pattern_matcher *matcher, const pattern_item *item,
                                  const char *position) {
    const uint8_t before = position > matcher->subject ? (uint8_t)position[-1] : 0;
    const uint8_t after = position < matcher->subject_end ? (uint8_t)*position : 0;
    return set_contains(matcher, item, after) && !set_contains(matcher, item, before) ? position
                                                                                      : nullptr;
}

static const char *match_back_reference(pattern_matcher *matcher, const pattern_capture *capture,
                                        const char *position) {
    if (!capture->end || capture->end - capture->start > matcher->subject_end - position)
        return nullptr;
    const size_t length = (size_t)(capture->end - capture->start);
    pattern_add_steps(matcher, length);
    return memcmp(position, capture->start, length) == 0 ? position + length : nullptr;
}

static inline const char *match_item(pattern_matcher *matcher, pattern_item *item,
                                     const char *position) {
    switch (item->kind) {
    case ITEM_FRONTIER:
        return match_frontier(matcher, item, position);
    case ITEM_BALANCED:
        return match_balanced(matcher, item, position);
    case ITEM_CAPTURE_START:
        return matcher->captures[item->capture_index].start = position;
    case ITEM_CAPTURE_END:
        return matcher->captures[item->capture_index].end = position;
    case ITEM_BACK_REFERENCE:
        return match_back_reference(matcher, &matcher->captures[item->capture_index], position);
    case ITEM_SUBJECT_END:
        return position == matcher->subject_end ? position : nullptr;
    case ITEM_MALFORMED:
        luaL_error(matcher->lua, item->first, item->capture_index);
        return nullptr;
    default:
        if (item->quantifier)
            return match_repetition(matcher, item, position);
        return item_accepts(matcher, item, position) ? position + 1 : nullptr;
    }
}

// Backtracks into `item`: matches one byte more if it is lazy, and otherwise one byte less.
static const char *rematch_item(pattern_matcher *matcher, pattern_item *item) {
    if (item->quantifier == '-')
        return item_accepts(matcher, item, item->match_end) ? ++item->match_end : nullptr;
    return item->quantifier && item->match_end > item->match_start ? --item->match_end : nullptr;
}

const char *pattern_match(pattern_matcher *matcher, const char *start) {
    const char *position = start;
    for (size_t index = 0; position && index < matcher->item_count; index++) {
        pattern_add_steps(matcher, 1);
        position = match_item(matcher, &matcher->items[index], position);
        while (!position && index > 0)
            position = rematch_item(matcher, &matcher->items[--index]);
    }
    return position;
}
