// The tool registry: every descriptor, and the dispatch of keys to tools and options.
#include "client_fixture.h"
#include "sim/game_rules.h"
#include "ui/toolkit/line_icons.h"

static void assert_text_fits(const tool *tool, const char *text, size_t max_length) {
    if (!text || !*text || strlen(text) > max_length)
        fail_msg("%s: '%s' must have 1 to %zu bytes", tool->name, text ? text : "", max_length);
}

static void test_descriptors_are_complete_and_unique(void **) {
    for (size_t index = 0; tools_get(index); index++) {
        const tool *tool = tools_get(index);
        assert_text_fits(tool, tool->title, 18);
        assert_text_fits(tool, tool->description, 90);
        if (!line_icon_is_valid(tool->icon))
            fail_msg("%s: the icon is missing or malformed", tool->name);
        if (tool_get_key(tool))
            assert_string_equal(tools_find_by_key(tool->mode, tool_get_key(tool))->name,
                                tool->name);
        for (size_t other = 0; other < index; other++) {
            assert_string_not_equal(tools_get(other)->name, tool->name);
            assert_string_not_equal(tools_get(other)->title, tool->title);
        }
    }
}

static void test_options_start_in_range_and_stop_at_limits(void **state) {
    client *client = open_client(*state, "flat");
    for (size_t index = 0; tools_get(index); index++)
        for (int slot = 0; slot < MAX_TOOL_OPTIONS && tools_get(index)->options[slot]; slot++) {
            const tool_option *option = tools_get(index)->options[slot];
            assert_text_fits(tools_get(index), option->title, 14);
            const int count = option_count_values(client, option);
            if (count == 0)
                continue;
            const int initial = option_get_index(client, option);
            assert_in_range(initial, 0, count - 1);
            option_set_index(client, option, count);
            assert_int_equal(option_get_index(client, option), count - 1);
            option_step(client, option, 1);
            const bool is_number = option->type == OPTION_INTEGER || option->type == OPTION_NUMBER;
            assert_int_equal(option_get_index(client, option), is_number ? count - 1 : 0);
            option_set_index(client, option, initial);
        }
    close_client(client);
}

static void test_cancel_discards_points_before_leaving_the_tool(void **state) {
    client *client = open_client(*state, "flat");
    assert_true(client_choose_tool(client, &tool_span));
    assert_int_equal(client->mode, MODE_SCULPT);
    click_at(client, ACTION_PLACE, 0, 0, -8);
    client_tap_action(client, ACTION_CANCEL);
    assert_false(client->sculpt.anchored);
    assert_ptr_equal(client->tool, &tool_span);
    client_tap_action(client, ACTION_SWITCH_MODE);
    client_tap_action(client, ACTION_SWITCH_MODE);
    assert_ptr_equal(client->tool, &tool_span);
    client_tap_action(client, ACTION_CANCEL);
    assert_ptr_equal(client->tool, &tool_dig);
    close_client(client);
}

static void test_refused_tool_leaves_the_active_one(void **state) {
    client *client = open_client(*state, "flat");
    assert_false(client_choose_tool(client, &tool_fill));
    assert_true(pop_rejection(client, "select a box first"));
    client_tap_action(client, ACTION_PASTE);
    assert_true(pop_rejection(client, "nothing has been copied"));
    assert_ptr_equal(client->tool, &tool_place);
    close_client(client);
}

static void test_rules_refuse_tools_and_free_cameras(void **state) {
    client *client = open_client(*state, "flat");
    sim_set_rules(client->sim, &(game_rules){});
    static const action actions[] = {ACTION_SWITCH_MODE, ACTION_SELECT_MODE, ACTION_PHOTO,
                                     ACTION_ORBIT, ACTION_SET_HOME};
    for (size_t index = 0; index < sizeof actions / sizeof *actions; index++) {
        client_tap_action(client, actions[index]);
        assert_true(pop_rejection(client, "this game has no"));
    }
    assert_ptr_equal(client->tool, &tool_place);
    assert_false(client->camera.orbiting);
    assert_true(client_choose_tool(client, &tool_map));
    close_client(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_descriptors_are_complete_and_unique),
        temp_dir_test(test_options_start_in_range_and_stop_at_limits),
        temp_dir_test(test_cancel_discards_points_before_leaving_the_tool),
        temp_dir_test(test_refused_tool_leaves_the_active_one),
        temp_dir_test(test_rules_refuse_tools_and_free_cameras),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
