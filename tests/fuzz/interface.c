// The slots of a player's interface, and the submissions of a form. An input's first byte is the
// index of a slot, and any higher value stands for a submission.
#include "fuzz/targets.h"
#include "script/value_codec.h"
#include "shared/utf8_text.h"
#include "sim/player_interface.h"

#include <lauxlib.h>
#include <stdlib.h>

static const char form_source[] =
    "return { title = 'Form', size = 'large', elements = {"
    "  { type = 'row', elements = { { type = 'label', text = 'a\\nb', colour = '#ff8000' },"
    "                               { type = 'item', item = 'stone', count = 3 } } },"
    "  { type = 'text', id = 't', max_length = 8 }, { type = 'checkbox', id = 'c', value = true },"
    "  { type = 'slider', id = 's', min = -1, max = 1, step = 0.25 },"
    "  { type = 'list', id = 'l', options = { 'x', 'y' }, value = 2 },"
    "  { type = 'inventory', owner = 'block', items = { 'log' } }, { type = 'recipes' },"
    "  { type = 'button', id = 'b', text = 'OK', close = true } } }";

enum { SEED_SIZE = 1024 };

// Writes `prefix` and the encoding of the value that `source` returns.
static blob encode_source(uint8_t bytes[SEED_SIZE], uint8_t prefix, const char *source) {
    lua_State *lua = luaL_newstate();
    assert_int_equal(luaL_dostring(lua, source), LUA_OK);
    bytes[0] = prefix;
    const size_t size =
        encode_lua_value(lua, lua_gettop(lua), "seed", bytes + 1, SEED_SIZE - 1).size;
    lua_close(lua);
    return (blob){bytes, size + 1};
}

static void make_seeds(const seed_sink *sink) {
    uint8_t buffer[SEED_SIZE];
    static const char stock[] = "\x01\x18\x1b\x01\x63log\x18\x40\x00";
    sink->take(sink, (blob){(uint8_t *)stock, sizeof stock - 1});
    sink->take(sink, encode_source(buffer, FORM_SLOT, form_source));
    sink->take(sink, encode_source(buffer, FIRST_HUD_SLOT,
                                   "return { type = 'icons', value = 2.5, anchor = 'top' }"));
    sink->take(sink, encode_source(buffer, FIRST_KEY_SLOT,
                                   "return { name = 'a', title = 'A', key = 'K' }"));
    sink->take(sink,
               encode_source(buffer, UINT8_MAX, "return { t = 'text', c = 0, s = 0.5, l = 1 }"));
}

static void assert_valid_value(const element *element, element_value value) {
    assert_true(is_valid_utf8(value.text, strlen(value.text)));
    assert_true(value.number >= element->min);
    assert_true(value.number <=
                (element->type == ELEMENT_LIST ? element->options.count : element->max));
}

static bool decode_submission(karst_bytes bytes, karst_error *error) {
    static form_values values;
    uint8_t buffer[SEED_SIZE];
    const blob encoded = encode_source(buffer, 0, form_source);
    element_tree *form;
    assert_true(element_tree_decode(&form, (karst_bytes){encoded.bytes + 1, encoded.size - 1},
                                    DESCRIPTION_FORM, nullptr, nullptr));
    const bool is_valid = form_values_decode(&values, form, bytes, error);
    FOR_ELEMENTS (element, form)
        if (is_valid)
            assert_valid_value(element, values.items[element - form->elements]);
    free(form);
    return is_valid;
}

static bool decode_slot(size_t index, karst_bytes bytes, karst_error *error) {
    player_interface *interface = calloc(1, sizeof *interface);
    const bool is_valid = interface_set_slot(interface, index, bytes, 0, nullptr, error);
    const element_tree *tree = interface->slots[index].tree;
    for (int position = 0; tree && position < tree->count; position++) {
        const element *element = &tree->elements[position];
        assert_in_range(element->subtree_size, 1, tree->count - position);
        assert_in_range(element->stock_index, 0, MAX_FORM_INVENTORIES - 1);
        assert_true(is_valid_utf8(element->text, strlen(element->text)));
        assert_valid_value(element, element->value);
    }
    interface_free(interface);
    return is_valid;
}

static bool run_interface(blob input, temp_dir *) {
    if (input.size == 0)
        return false;
    const karst_bytes bytes = {input.bytes + 1, input.size - 1};
    karst_error error;
    const bool is_valid = input.bytes[0] < INTERFACE_SLOT_COUNT
                              ? decode_slot(input.bytes[0], bytes, &error)
                              : decode_submission(bytes, &error);
    if (!is_valid)
        assert_valid_input_error(&error);
    return is_valid;
}

const fuzz_target interface_target = {"interface", make_seeds, run_interface};
