// The interface of mods: descriptions, their commands on a server, and the screen of a form. The
// mod is in forms_mod.
#include "application_fixture.h"
#include "mods/mods.h"
#include "network/fixture.h"
#include "script/value_codec.h"
#include "server/admin.h"
#include "ui/hud/mod_hud.h"
#include "ui/play/chat.h"

#include <lauxlib.h>

static const mod_options test_mod = {(const char *const[]){KARST_ROOT "/tests/app/forms_mod"},
                                     .path_count = 1};

static const karst_cell crate_cell = {2, 1, 2};

// The indices of the inventories in the crate's form, and of the recipes of the mod.
enum { CRATE_ELEMENT = 1, PLAYER_ELEMENT, RECIPES_ELEMENT = 1 };
enum { MALLET_RECIPE, PLANKS_RECIPE, KILN_RECIPE, TIMED_RECIPE };

// ---- Descriptions ----

// Returns the encoding of the Lua expression `source`, until the next call.
static karst_bytes encode_source(const char *source) {
    static uint8_t buffer[MAX_DESCRIPTION_SIZE];
    lua_State *lua = luaL_newstate();
    assert_int_equal(luaL_dostring(lua, lua_pushfstring(lua, "return %s", source)), LUA_OK);
    const karst_bytes bytes =
        encode_lua_value(lua, lua_gettop(lua), "table", buffer, sizeof buffer);
    lua_close(lua);
    return bytes;
}

static void test_invalid_descriptions_name_element_and_field(void **state) {
    static const struct {
        const char *elements, *message;
    } cases[] = {
        {"{ type = 'label' }", "element 1 (label): field 'text' is missing"},
        {"{ type = 'label', text = 5 }", "field 'text' must be a string"},
        {"{ type = 'label', text = '', x = 3 }", "unexpected field 'x'"},
        {"{ type = 'label', text = '', anchor = 'top' }", "unexpected field 'anchor'"},
        {"{ type = 'label', text = '', colour = 'red' }", "field 'colour'"},
        {"{ type = 'label', text = '', size = 3 }", "must be one of small, normal, large"},
        {"{ type = 'tint' }", "element 1: field 'type' must be one of label, image"},
        {"{ type = 'progress' }, { type = 'row', elements = { { type = 'slider', id = 's', "
         "min = 5, max = 5 } } }",
         "element 2.1 (slider): field 'max' must exceed 5"},
        {"{ type = 'progress', value = 0/0 }", "field 'value' must be a number"},
        {"{ type = 'text', id = 'a' }, { type = 'text', id = 'a' }", "has the id 'a'"},
        {"{ type = 'list', id = 'a', options = { 'x' }, value = 2 }", "exceeds the 1 options"},
        {"{ type = 'item', item = 'nothing' }", "field 'item'"},
        {"{ type = 'image', tile = 'nothing' }", "there is no tile 'nothing'"},
        {"(function() local row = { type = 'progress' } for _ = 1, 6 do row = { type = 'row', "
         "elements = { row } } end return row end)()",
         "nest at most 6 deep"},
        {"(function() local all = {} for i = 1, 200 do all[i] = { type = 'progress' } end "
         "return { type = 'row', elements = all } end)()",
         "more than 200 elements"},
        {"(function() local all = {} for i = 1, 9 do all[i] = { type = 'inventory' } end "
         "return { type = 'row', elements = all } end)()",
         "element 1.9 (inventory): a form has at most 8"},
    };
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    element_tree *tree;
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        char source[512];
        snprintf(source, sizeof source, "{ elements = { %s } }", cases[index].elements);
        assert_fails(
            element_tree_decode(&tree, encode_source(source), DESCRIPTION_FORM, world, &error),
            cases[index].message);
    }
    assert_fails(element_tree_decode(&tree, encode_source("{ type = 'button' }"), DESCRIPTION_HUD,
                                     world, &error),
                 "the HUD element: field 'type'");
    assert_ok(element_tree_decode(&tree,
                                  encode_source("{ type = 'label', text = '%s\\n\\27\\0\\xff' }"),
                                  DESCRIPTION_HUD, world, &error));
    assert_string_equal(tree->elements->text, "%s\n???");
    free(tree);
    close_world(world);
}

static void test_items_go_to_the_inventory_that_accepts_them(void **) {
    element_tree *form;
    assert_ok(element_tree_decode(
        &form,
        encode_source("{ elements = { { type = 'inventory', owner = 'block', put = false },"
                      "{ type = 'inventory', owner = 'block', take = false },"
                      "{ type = 'inventory', owner = 'block', items = { 'log' } },"
                      "{ type = 'inventory' } } }"),
        DESCRIPTION_FORM, nullptr, &error));
    const element *output = form->elements + 1, *input = output + 1, *fuel = input + 1,
                  *carried = fuel + 1;
    assert_ptr_equal(form_find_destination(form, carried, "log"), fuel);
    assert_ptr_equal(form_find_destination(form, carried, "stone"), input);
    assert_ptr_equal(form_find_destination(form, output, "stone"), carried);
    assert_null(form_find_destination(form, input, "stone"));
    free(form);
}

static void test_hud_elements_avoid_other_areas(void **) {
    const rect window = {12, 12, 776, 426};
    hud_areas areas = {{{600, 12, 188, 380}, {12, 12, 80, 24}, {210, 330, 380, 104}}, .count = 3};
    for (int index = 0; index < 18; index++) {
        const rect box =
            hud_areas_allocate(&areas, window, index % 9, (rect){.width = 90, .height = 24});
        const rect bounds = rect_unite(window, box);
        assert_memory_equal(&bounds, &window, sizeof window);
        for (int other = 0; other < areas.count - 1; other++)
            assert_false(rect_overlaps(box, areas.items[other]));
    }
}

// ---- On a server ----

typedef struct served_mod {
    fixture *fixture;
    mods *mods;
} served_mod;

static bool run_admin_command(void *context, const client_info *author, const char *,
                              karst_bytes line, byte_buffer *reply, karst_error *error) {
    const fixture *fixture = context;
    return admin_execute(&(admin){fixture->sim, .server = fixture->server}, author, line, reply,
                         error);
}

static void ignore_report(void *, mod_report_type, const char *, const char *) {}

static served_mod serve_mod(temp_dir *directory) {
    served_mod served = {};
    karst_world *world;
    mod_list list = {};
    const karst_world_desc desc = {temp_dir_get_path(directory, "test.karst"), .terrain = "flat",
                                   .workers = KARST_NO_WORKERS};
    assert_ok(open_world_with_mods(&world, &list, &desc, &test_mod, &error));
    close_world(world);
    fixture *fixture = served.fixture = fixture_open(directory, "flat");
    assert_ok(mods_open(&served.mods, &(mods_desc){fixture->sim, &list, .report = ignore_report},
                        &error));
    mod_list_free(&list);
    set_cell(fixture->world, (int3){crate_cell.x, crate_cell.y, crate_cell.z}, "crate");
    fixture->desc.hooks.handle_request = run_admin_command;
    fixture_start_server(fixture);
    return served;
}

static void stop_serving(served_mod served) {
    mods_close(served.mods);
    fixture_close(served.fixture);
}

static const interface_slot *get_slot(const guest *guest, size_t index) {
    return &guest->player->interface->slots[index];
}

static bool run_command(guest *guest, const char *line, byte_buffer *reply, karst_error *error) {
    return remote_request(guest->remote, "admin", (karst_bytes){line, strlen(line)}, reply, error);
}

// Returns the server's rejection, or "".
static const char *send_command(fixture *fixture, guest *guest, command command) {
    guest->error = (karst_error){};
    assert_ok(guest_try_send(guest, command, &error));
    fixture_synchronize(fixture);
    return guest->error.message;
}

static const char *send_items(fixture *fixture, guest *guest, command_type type, int element,
                              int entry, int count, const char *item) {
    command command = {type, .form = {get_slot(guest, FORM_SLOT)->serial,
                                      .items = {(uint16_t)element, entry, .count = count}}};
    snprintf(command.form.items.item_name, ITEM_NAME_SIZE, "%s", item);
    return send_command(fixture, guest, command);
}

static const char *send_submission(fixture *fixture, guest *guest, const char *id,
                                   const char *values) {
    const karst_bytes bytes = encode_source(values);
    command command = {COMMAND_SUBMIT_FORM, .form = {get_slot(guest, FORM_SLOT)->serial,
                                                     .submission = {.size = (int32_t)bytes.size}}};
    snprintf(command.form.submission.element_id, ELEMENT_ID_SIZE, "%s", id);
    memcpy(command.form.submission.values, bytes.data, bytes.size);
    return send_command(fixture, guest, command);
}

#define assert_contains(text, part) assert_non_null(strstr(text, part))

static int64_t count_item(const player *player, const char *name) {
    int64_t count;
    assert_ok(player_count_item(player, name, &count, &error));
    return count;
}

static void test_two_guests_share_a_crate(void **state) {
    const served_mod served = serve_mod(*state);
    fixture *fixture = served.fixture;
    guest *ada = fixture_join(fixture, "ada", ROLE_BUILDER),
          *bo = fixture_join(fixture, "bo", ROLE_BUILDER);
    assert_contains(send_items(fixture, ada, COMMAND_MOVE_ITEMS, PLAYER_ELEMENT, 0, 1, "log"),
                    "no longer open");
    send_command(fixture, ada, (command){COMMAND_USE_BLOCK, .cell = crate_cell});
    send_command(fixture, bo, (command){COMMAND_USE_BLOCK, .cell = crate_cell});
    assert_string_equal(send_items(fixture, ada, COMMAND_MOVE_ITEMS, PLAYER_ELEMENT, 0, 10, "log"),
                        "");
    const item_listing *seen = &get_slot(bo, FIRST_STOCK_SLOT)->stock;
    assert_int_equal(seen->count, 1);
    assert_int_equal(seen->stacks->count, 10);

    send_items(fixture, bo, COMMAND_MOVE_ITEMS, CRATE_ELEMENT, 0, 10, "log");
    assert_contains(send_items(fixture, ada, COMMAND_MOVE_ITEMS, CRATE_ELEMENT, 0, 10, "log"),
                    "no longer there");
    assert_int_equal(count_item(ada->player, "log"), 54);
    assert_int_equal(count_item(bo->player, "log"), 74);
    assert_contains(send_items(fixture, ada, COMMAND_MOVE_ITEMS, 3, 0, 1, "log"),
                    "not an inventory");
    assert_contains(send_items(fixture, ada, COMMAND_CRAFT, CRATE_ELEMENT, PLANKS_RECIPE, 1, ""),
                    "not a list of recipes");

    send_command(fixture, ada, (command){COMMAND_TELEPORT, .position = {40, 1, 0}});
    assert_null(get_slot(ada, FORM_SLOT)->tree);
    assert_string_equal(ada->chat.text, "closed");
    assert_non_null(get_slot(bo, FORM_SLOT)->tree);
    set_cell(fixture->world, (int3){crate_cell.x, crate_cell.y, crate_cell.z}, "stone");
    fixture_synchronize(fixture);
    assert_null(get_slot(bo, FORM_SLOT)->tree);
    stop_serving(served);
}

static void test_server_checks_submissions_and_recipes(void **state) {
    const served_mod served = serve_mod(*state);
    fixture *fixture = served.fixture;
    guest *guest = fixture_join(fixture, "ada", ROLE_VISITOR);
    assert_ok(run_command(guest, "options", nullptr, &error));
    fixture_synchronize(fixture);
    static const char *const invalid_values[] = {"{ name = 'sixsix' }", "{ name = 1 }",
                                                 "{ speed = 2.5 }",     "{ speed = 0/0 }",
                                                 "{ side = 3 }",        "{ loud = 2 }"};
    for (size_t index = 0; index < COUNT_OF(invalid_values); index++)
        assert_contains(send_submission(fixture, guest, "ok", invalid_values[index]),
                        "out of range");
    assert_contains(send_submission(fixture, guest, "ok", "{ ok = 1 }"), "no input 'ok'");
    assert_contains(send_submission(fixture, guest, "never", "{}"), "no enabled element");
    assert_string_equal(guest->chat.text, "");
    send_submission(fixture, guest, "ok", "{ name = 'ééééé', speed = 1.33, side = 2 }");
    assert_string_equal(guest->chat.text, "ok ééééé false 1.3 2");
    assert_contains(send_submission(fixture, guest, "ok", "{}"), "no longer open");

    send_command(fixture, guest, (command){COMMAND_PRESS_KEY, .key_name = "forms_mod:bench"});
    for (int recipe = KILN_RECIPE; recipe <= TIMED_RECIPE + 1; recipe++)
        assert_contains(send_items(fixture, guest, COMMAND_CRAFT, RECIPES_ELEMENT, recipe, 1, ""),
                        "cannot craft");
    send_items(fixture, guest, COMMAND_CRAFT, RECIPES_ELEMENT, PLANKS_RECIPE, 100, "");
    assert_int_equal(count_item(guest->player, "planks"), 256 + 4 * 64);
    stop_serving(served);
}

static void test_interface_survives_reconnection_and_ends_with_its_mod(void **state) {
    const served_mod served = serve_mod(*state);
    fixture *fixture = served.fixture;
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    assert_ok(run_command(guest, "options", nullptr, &error));
    fixture_synchronize(fixture);
    network_disconnect(guest->transport, 60);
    fixture_run_frame(fixture);
    fixture_synchronize(fixture);
    assert_null(get_slot(guest, FORM_SLOT)->tree);
    assert_non_null(get_slot(guest, FIRST_HUD_SLOT)->tree);
    assert_non_null(get_slot(guest, FIRST_KEY_SLOT)->tree);

    const player_interface *source = sim_find_player(fixture->sim, "ada")->interface;
    const uint64_t revision = source->revision; // the mod sets the same element in every tick
    fixture_run_seconds(fixture, 0.5);
    assert_int_equal(source->revision, revision);

    assert_ok(run_command(guest, "options", nullptr, &error));
    assert_fails(run_command(guest, "fail", nullptr, &error), "the mod 'forms_mod' failed");
    assert_fails(run_command(guest, "options", nullptr, &error), "unknown command");
    fixture_synchronize(fixture);
    for (size_t index = 0; index < INTERFACE_SLOT_COUNT; index++)
        assert_null(get_slot(guest, index)->tree);
    stop_serving(served);
}

static void test_commands_have_roles_and_chat_has_a_veto(void **state) {
    const served_mod served = serve_mod(*state);
    fixture *fixture = served.fixture;
    guest *player = fixture_join(fixture, "ada", ROLE_BUILDER);
    remote_desc desc = fixture_make_desc(fixture, "root", ROLE_ADMIN);
    desc.is_headless = true;
    guest *console = fixture_join_with(fixture, desc);
    byte_buffer reply = {};
    assert_ok(run_command(console, "echo \"a b\"", &reply, &error));
    assert_ok(run_command(player, "help", &reply, &error));
    byte_buffer_append(&reply, "", 1);
    assert_memory_equal(reply.bytes, "a b\n", 4);
    assert_contains((char *)reply.bytes, "echo WORD: a test");
    assert_null(strstr((char *)reply.bytes, "shout"));
    byte_buffer_free(&reply);
    assert_fails(run_command(player, "echo", nullptr, &error), "usage: echo WORD");
    assert_fails(run_command(player, "shout hello", nullptr, &error), "needs the admin role");
    assert_ok(run_command(console, "shout hello", nullptr, &error));
    assert_ok(remote_send_chat(player->remote, "secret", &error));
    fixture_synchronize(fixture);
    assert_string_equal(player->chat.text, "hello");
    stop_serving(served);
}

// ---- In the game ----

static const char *get_last_line(const application *app) {
    chat_receive_messages(app->ui.session);
    return chat_log_get_line(chat_get_log(app->ui.session), 0)->message.text;
}

// The delay after a form closes has passed, whatever the clock says.
static void expect_form(application *app) {
    app->menus.form.closed_at = 0;
    application_run_frame(app);
    assert_int_equal(app->ui.screen, SCREEN_FORM);
}

static void edit_options(application *app) {
    send_key(app, SDL_SCANCODE_Y, KMOD_NONE);
    send_text(app, "/options");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    expect_form(app);
    send_text(app, "Hi");
    chat_send_line(app->ui.session, "/extend"); // inserts a button above the focus
    send_text(app, "!");
    press_button(app, SDL_CONTROLLER_BUTTON_A, 2); // opens the keyboard, and types its first letter
    press_button(app, SDL_CONTROLLER_BUTTON_B, 1);
    send_text(app, "too long");
    for (int row = 0; row < 2; row++)
        send_key(app, SDL_SCANCODE_DOWN, KMOD_NONE);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 3);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 2);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_string_equal(get_last_line(app), "ok Hi!at false 1.3 2");
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
}

static void fill_crate(application *app) {
    const session *session = app->ui.session;
    set_cell(session->world, (int3){crate_cell.x, crate_cell.y, crate_cell.z}, "crate");
    assert_true(client_send(session->client, &(command){COMMAND_USE_BLOCK, .cell = crate_cell}));
    expect_form(app);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 3);
    press_button(app, SDL_CONTROLLER_BUTTON_X, 1);
    assert_int_equal(count_item(session->client->player, "stone"), 128);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_LCTRL);
    assert_int_equal(count_item(session->client->player, "stone"), 127);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_UP, 3);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_int_equal(count_item(session->client->player, "stone"), 127 + 64);
    send_key(app, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    assert_string_equal(get_last_line(app), "closed");
}

static void use_keys(application *app) {
    ui_context *ui = &app->ui;
    send_key(app, SDL_SCANCODE_K, KMOD_NONE);
    expect_form(app);
    press_button(app, SDL_CONTROLLER_BUTTON_X, 1); // the craftable recipe is first
    assert_int_equal(count_item(ui->session->client->player, "planks"), 256 + 40);
    send_key(app, SDL_SCANCODE_K, KMOD_NONE);
    assert_int_equal(ui->screen, SCREEN_PLAY);

    send_key(app, SDL_SCANCODE_W, KMOD_NONE); // the default of a key, but it is bound
    assert_true(ui->session->client->held[ACTION_FORWARD]);
    assert_string_equal(get_last_line(app), "closed");
    press_button(app, SDL_CONTROLLER_BUTTON_START, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_string_equal(get_last_line(app), "waved");

    ui_show_screen(ui, SCREEN_CONTROLS);
    ui->widgets.focus = DEVICE_COUNT * (ACTION_COUNT + 1);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    send_key(app, SDL_SCANCODE_J, KMOD_NONE);
    ui->mod_bindings.count = 0;
    assert_ok(mod_bindings_load(&ui->mod_bindings, &error));
    assert_int_equal(ui_list_mod_keys(ui).items[1].triggers[DEVICE_KEYS].code, SDL_SCANCODE_J);
}

static void test_forms_work_alone_with_keyboard_and_gamepad(void **state) {
    application *app = open_application_with_mods(*state, 160, 90, test_mod);
    edit_options(app);
    fill_crate(app);
    use_keys(app);
    assert_ok(application_close(app, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_invalid_descriptions_name_element_and_field),
        cmocka_unit_test(test_items_go_to_the_inventory_that_accepts_them),
        cmocka_unit_test(test_hud_elements_avoid_other_areas),
        temp_dir_test(test_two_guests_share_a_crate),
        temp_dir_test(test_server_checks_submissions_and_recipes),
        temp_dir_test(test_interface_survives_reconnection_and_ends_with_its_mod),
        temp_dir_test(test_commands_have_roles_and_chat_has_a_veto),
        temp_dir_test(test_forms_work_alone_with_keyboard_and_gamepad),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
