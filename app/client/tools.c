#include "client/tools.h"

#include "common/failure.h"
#include "sim/game_rules.h"

static const tool *const tools[] = {
#define TOOL(name) &(name),
#include "client/tool_list.inc"
#undef TOOL
    nullptr};

#define FOR_TOOLS(name) for (const tool *const *name = tools; *(name); (name)++)

const tool *tools_get(size_t index) {
    return index < sizeof tools / sizeof *tools ? tools[index] : nullptr;
}

const tool *tools_get_default(tool_mode mode) {
    static const tool *const defaults[] = {
        [MODE_BUILD] = &tool_place, [MODE_SCULPT] = &tool_dig, [MODE_SELECT] = &tool_select};
    return defaults[mode];
}

action tool_get_key(const tool *tool) {
    return tool->number_key ? action_from_slot(tool->number_key - 1) : tool->shortcut;
}

const tool *tools_find_by_key(tool_mode mode, action key) {
    FOR_TOOLS (entry) {
        const tool *tool = *entry;
        const bool works_in_any_mode = !tool->run && key == tool->shortcut;
        if (key && (key == tool->shortcut || key == tool_get_key(tool)) &&
            (works_in_any_mode || tool->mode == mode))
            return tool;
    }
    return nullptr;
}

void tools_initialize(client *client) {
    FOR_TOOLS (entry)
        for (int index = 0; index < MAX_TOOL_OPTIONS && (*entry)->options[index]; index++)
            option_reset(client, (*entry)->options[index]);
    FOR_TOOLS (entry)
        if ((*entry)->initialize)
            (*entry)->initialize(client);
    client->tool = tools_get_default(MODE_BUILD);
    client->last_sculpt_tool = tools_get_default(MODE_SCULPT);
}

void tools_interrupt(client *client) {
    if (client->tool->interrupt)
        client->tool->interrupt(client);
}

void tools_update(client *client, double seconds) {
    if (client->tool->update)
        client->tool->update(client, seconds);
    if (client->tool->draw && preview_begin(&client->preview, nullptr, 0))
        client->tool->draw(client, &client->preview);
}

static bool cancel_tool(client *client) {
    tools_interrupt(client);
    return client->tool->cancel && client->tool->cancel(client);
}

void tools_close(client *client) {
    cancel_tool(client);
    FOR_TOOLS (entry)
        if ((*entry)->free_state)
            (*entry)->free_state(client);
}

static void activate_tool(client *client, const tool *tool) {
    cancel_tool(client);
    preview_invalidate(&client->preview);
    client->tool = tool;
    client->mode = tool->mode;
    if (tool->mode == MODE_SCULPT)
        client->last_sculpt_tool = tool;
    if (tool->activate)
        tool->activate(client);
}

static bool try_choose_tool(client *client, const tool *tool, karst_error *error) {
    if (!sim_get_rules(client->sim)->tools && tool != &tool_place && tool != &tool_map)
        return failure(error, KARST_ERROR_ARGUMENT, "this game has no tool “%s”", tool->title);
    if ((tool->check && !tool->check(client, error)) ||
        (tool->prepare && !tool->prepare(client, error)))
        return false;
    if (tool->run) {
        tools_interrupt(client);
        return tool->run(client, tool, error);
    }
    if (tool->screen)
        client_request_screen(client, tool->screen);
    else
        activate_tool(client, tool);
    return true;
}

bool client_choose_tool(client *client, const tool *tool) {
    karst_error error;
    const bool chosen = try_choose_tool(client, tool, &error);
    if (chosen)
        event_queue_push(&client->events, (client_event){.type = EVENT_SELECTION_CHANGED});
    else
        client_report_error(client, &error);
    return chosen;
}

void client_request_screen(client *client, const char *name) { client->requested_screen = name; }

static void append_options(option_list *list, const client *client, const tool *tool) {
    for (int index = 0; index < MAX_TOOL_OPTIONS && tool->options[index]; index++) {
        const tool_option *option = tool->options[index];
        bool is_skipped = list->count == MAX_LISTED_OPTIONS ||
                          (option->is_visible && !option->is_visible(client));
        for (int listed = 0; listed < list->count; listed++)
            is_skipped |= list->items[listed] == option;
        if (!is_skipped)
            list->items[list->count++] = option;
    }
}

option_list client_list_options(const client *client) {
    option_list list = {};
    if (!sim_get_rules(client->sim)->tools)
        return list;
    append_options(&list, client, client->tool);
    if (client->tool == tools_get_default(client->mode))
        FOR_TOOLS (entry)
            if ((*entry)->run && (*entry)->mode == client->mode)
                append_options(&list, client, *entry);
    return list;
}

const tool_option *client_find_option(const client *client, action key) {
    const option_list list = client_list_options(client);
    for (int index = 0; key && index < list.count; index++) {
        const tool_option *option = list.items[index];
        if (key == option->key || (option_has_key_pair(option) && key == option->key + 1))
            return option;
    }
    return nullptr;
}

void client_list_hints(const client *client, tool_hints *hints) {
    const tool *tool = client->tool;
    hints->count = 0;
    if (tool->break_hint)
        hints_add_action(hints, ACTION_BREAK, tool->break_hint);
    if (tool->place_hint)
        hints_add_action(hints, ACTION_PLACE, tool->place_hint);
    if (tool->list_hints)
        tool->list_hints(client, hints);
    // Every tool lists the two buttons in the same order.
    tool_hint *items = hints->items;
    if (hints->count > 1 && items[0].first == ACTION_PLACE && items[1].first == ACTION_BREAK) {
        const tool_hint place_hint = items[0];
        items[0] = items[1];
        items[1] = place_hint;
    }
}

bool tools_handle_action(client *client, action action) {
    if (action == ACTION_CANCEL) {
        if (!cancel_tool(client))
            client_choose_tool(client, tools_get_default(client->mode));
        return true;
    }
    if (client->tool->press && client->tool->press(client, action))
        return true;
    const tool_option *option = client_find_option(client, action);
    const tool *tool = tools_find_by_key(client->mode, action);
    if (client->tool->is_modal && (action >= ACTION_SLOT || (tool && tool->run)))
        return true;
    if (option)
        option_step(client, option, option_has_key_pair(option) && action == option->key ? -1 : 1);
    else if (tool)
        client_choose_tool(client, tool);
    return option || tool;
}

bool tools_handle_wheel(client *client, int notches) {
    if (client->tool->scroll && client->tool->scroll(client, notches))
        return true;
    const option_list list = client_list_options(client);
    for (int index = 0; index < list.count; index++)
        if (list.items[index]->uses_wheel) {
            option_step(client, list.items[index], notches);
            return true;
        }
    return false;
}
