// Runs mods, which a test writes as strings, on a simulation of a flat world. The local player
// stands at 0.5, 0, 0.5.
#pragma once

#include "mods/mods.h"
#include "platform/directory.h"
#include "sim/mod_event.h"
#include "support/world.h"

#include <stdlib.h>

enum { MAX_FIXTURE_MODS = 8 };

typedef struct mod_fixture {
    temp_dir *directory;
    file_path directories[MAX_FIXTURE_MODS];
    const char *paths[MAX_FIXTURE_MODS]; // as for --mod
    size_t path_count;
    double time_limit_seconds; // as in mods_desc

    karst_world *world;
    sim *sim;
    mods *mods;
    player *player;
    char output[16384]; // a line for each `print` and report, with paths relative to `directory`
} mod_fixture;

static inline void mod_fixture_append_report(void *context, mod_report_type, const char *,
                                             const char *text) {
    mod_fixture *fixture = context;
    const char *directory = fixture->directory->path;
    size_t length = strlen(fixture->output);
    for (; *text && length + 2 < sizeof fixture->output; text++)
        if (strncmp(text, directory, strlen(directory)) == 0)
            text += strlen(directory);
        else
            fixture->output[length++] = *text == '\t' ? ' ' : *text;
    snprintf(fixture->output + length, sizeof fixture->output - length, "\n");
}

// Writes a file of the mod `name`. A new mod is added to `paths`.
static inline void mod_fixture_write(mod_fixture *fixture, const char *name, const char *file,
                                     const char *text) {
    char path[256];
    file_path *directory = &fixture->directories[fixture->path_count];
    assert_true(fixture->path_count < MAX_FIXTURE_MODS);
    snprintf(directory->text, sizeof directory->text, "%s",
             temp_dir_get_path(fixture->directory, name));
    assert_true(directory_create(directory->text, DIRECTORY_ACCESS_DEFAULT));
    snprintf(path, sizeof path, "%s/%s", name, file);
    temp_dir_write_text(fixture->directory, path, text);
    for (size_t index = 0; index < fixture->path_count; index++)
        if (strcmp(fixture->paths[index], directory->text) == 0)
            return;
    fixture->paths[fixture->path_count++] = directory->text;
}

// Opens or creates test.karst with the mods of `paths`, and joins it.
static inline void mod_fixture_open(mod_fixture *fixture) {
    const karst_world_desc desc = {temp_dir_get_path(fixture->directory, "test.karst"), .seed = 7,
                                   .terrain = "flat", .workers = KARST_NO_WORKERS};
    mod_list list;
    assert_ok(open_world_with_mods(
        &fixture->world, &list, &desc,
        &(mod_options){fixture->paths, .path_count = fixture->path_count}, &error));
    assert_ok(sim_open(&fixture->sim, &(sim_desc){fixture->world, .synchronous = true}, &error));
    assert_ok(mods_open(&fixture->mods,
                        &(mods_desc){fixture->sim, &list, .report = mod_fixture_append_report,
                                     .context = fixture,
                                     .time_limit_seconds = fixture->time_limit_seconds},
                        &error));
    mod_list_free(&list);
    assert_ok(sim_execute(fixture->sim, &(command){.type = COMMAND_JOIN}, &error));
    fixture->player = sim_find_player(fixture->sim, LOCAL_PLAYER_NAME);
}

// Opens it with the single mod "test". `pack` may be nullptr.
static inline mod_fixture *mod_fixture_start(void **state, const char *pack, const char *code) {
    mod_fixture *fixture = *state;
    if (pack)
        mod_fixture_write(fixture, "test", "pack.lua", pack);
    mod_fixture_write(fixture, "test", "mod.lua", code);
    mod_fixture_open(fixture);
    return fixture;
}

// Saves and closes the world, if it is open.
static inline void mod_fixture_close(mod_fixture *fixture) {
    if (fixture->sim)
        assert_ok(sim_save(fixture->sim, &error));
    mods_close(fixture->mods);
    sim_close(fixture->sim);
    assert_ok(karst_world_close(fixture->world, &error));
    fixture->mods = nullptr;
    fixture->sim = nullptr;
    fixture->world = nullptr;
}

static inline void mod_fixture_run_seconds(mod_fixture *fixture, double seconds) {
    for (long count = (long)(seconds / TICK_SECONDS + 0.5); count > 0; count--)
        assert_ok(sim_execute(fixture->sim, &(command){.type = COMMAND_TICK}, &error));
}

// Executes `command` as the local player.
static inline bool mod_fixture_try_send(mod_fixture *fixture, command command, karst_error *error) {
    command.author = fixture->player->id;
    return sim_execute(fixture->sim, &command, error);
}

#define mod_fixture_send(fixture, ...)                                                             \
    assert_ok(mod_fixture_try_send(fixture, (command){__VA_ARGS__}, &error))

// Compares the output since the last call.
#define assert_mod_output(fixture, expected)                                                       \
    do {                                                                                           \
        assert_string_equal((fixture)->output, expected);                                          \
        *(fixture)->output = '\0';                                                                 \
    } while (0)

// cmocka setup and teardown functions: `*state` is a mod_fixture.
static inline int mod_fixture_create(void **state) {
    void *directory;
    mod_fixture *fixture = *state = calloc(1, sizeof *fixture);
    if (!fixture || temp_dir_create(&directory) != 0)
        return -1;
    fixture->directory = directory;
    return setenv("XDG_DATA_HOME", fixture->directory->path, true); // for installed mods
}

static inline int mod_fixture_destroy(void **state) {
    mod_fixture *fixture = *state;
    void *directory = fixture->directory;
    mod_fixture_close(fixture);
    free(fixture);
    return temp_dir_remove(&directory);
}

#define mod_test(test)                                                                             \
    cmocka_unit_test_setup_teardown(test, mod_fixture_create, mod_fixture_destroy)
