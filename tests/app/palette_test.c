// The palette's categories and search.
#include "application_fixture.h"
#include "support/model_files.h"
#include "support/world.h"
#include "ui/menus/catalogue.h"

static void define_cube(karst_world *world, const char *name, const char *category) {
    const karst_block_definition definition = {name, .category = category};
    assert_ok(karst_block_define(world, &definition, &(karst_block){}, &error));
}

static application *open_creative(void **state) {
    application *app = open_application(*state, 160, 90);
    client_tap_action(app->ui.session->client, ACTION_CREATIVE);
    return app;
}

static void assert_selected(const application *app, const char *expected) {
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
    assert_string_equal(player_get_selected_name(app->ui.session->client->player), expected);
}

static void test_each_block_is_in_one_category(void **state) {
    application *app = open_creative(state);
    const player *player = app->ui.session->client->player;
    define_cube(player->world, "gear", "machines");
    const char *const names[] = {"mod:pipe[facing=east]", "mod:pipe[facing=west]"};
    buffer file = make_schem_file(2, (int3){2, 1, 1}, names, 2, (int[]){0, 1});
    temp_dir_write(*state, "pipes.schem", file.bytes, file.size);
    buffer_free(&file);
    assert_ok(client_import_file(app->ui.session->client, temp_dir_get_path(*state, "pipes.schem"),
                                 &error));
    catalogue all;
    assert_true(catalogue_build(&all, player, false));
    size_t total = 0;
    for (size_t index = 1; index < all.categories.count; index++) {
        const char *category = all.categories.items[index];
        catalogue page;
        assert_true(catalogue_build(&page, player, false));
        catalogue_filter(&page, category, "");
        assert_true(page.items.count > 0);
        if (strcmp(category, "machines") == 0 || strcmp(category, CATEGORY_IMPORTED) == 0)
            assert_int_equal(page.items.count, 1);
        total += page.items.count;
        catalogue_free(&page);
    }
    assert_int_equal(total, all.items.count);
    assert_string_equal(all.categories.items[all.categories.count - 1], CATEGORY_IMPORTED);
    catalogue_free(&all);
    assert_ok(application_close(app, &error));
}

static void test_gamepad_reaches_every_category(void **state) {
    application *app = open_creative(state);
    for (int index = 0; index < 30; index++) { // more than the list shows at once
        char name[16];
        snprintf(name, sizeof name, "extra_%d", index);
        define_cube(app->ui.session->world, name, name);
    }
    press_button(app, SDL_CONTROLLER_BUTTON_BACK, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_LEFT, 1);
    for (int step = 0; step < 60 && strcmp(app->menus.palette.category, "extra_28") != 0; step++)
        press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 2);
    assert_selected(app, "extra_29");
    assert_ok(application_close(app, &error));
}

static void test_search_covers_all_categories(void **state) {
    static const char *const searches[][2] = {{"stairs brick", "brick_stairs"},
                                              {"Bed", "bed"},
                                              {"lantern", "lantern"},
                                              {"#c04030", "#c04030"}};
    application *app = open_creative(state);
    for (int index = 0; index < (int)COUNT_OF(searches); index++) {
        send_key(app, SDL_SCANCODE_I, KMOD_NONE);
        send_key(app, SDL_SCANCODE_PAGEDOWN, KMOD_NONE);
        send_text(app, searches[index][0]);
        send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
        assert_selected(app, searches[index][1]);
    }
    assert_ok(application_close(app, &error));
}

static void test_dropped_prop_is_in_hand_and_in_the_palette(void **state) {
    application *app = open_creative(state);
    const karst_export_desc turf = {temp_dir_get_path(*state, "turf.vox"),
                                    .box = {{0, -1, 0}, {2, -1, 1}}};
    assert_ok(karst_export(app->ui.session->world, &turf, &error));
    drop_file(app, turf.path);
    send_key(app, SDL_SCANCODE_DOWN, KMOD_NONE);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_null(app->ui.session->client->player->clipboard.clip);
    const char *name = player_get_selected_name(app->ui.session->client->player);
    assert_memory_equal(name, "turf", 4);
    client_tap_action(app->ui.session->client, ACTION_SLOT);
    send_key(app, SDL_SCANCODE_I, KMOD_NONE);
    send_text(app, "props");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_selected(app, name);
    assert_ok(application_close(app, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_each_block_is_in_one_category),
        temp_dir_test(test_gamepad_reaches_every_category),
        temp_dir_test(test_search_covers_all_categories),
        temp_dir_test(test_dropped_prop_is_in_hand_and_in_the_palette),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
