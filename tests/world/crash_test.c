// After any crash or disk failure, a world contains only complete edits, including every saved one.
#define _DEFAULT_SOURCE // MAP_ANONYMOUS
#include "support/disk_faults.h"
#include "support/world_file.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// Edit n fills `bar`, which spans three chunks, with colour n. The accountant stores n in a record.
static const karst_box bar = {{-1, 5, 5}, {32, 5, 5}};

typedef struct edit_record {
    int edit;
    int before_step; // the edit that undo should restore
} edit_record;

typedef struct editor {
    karst_world *world;
    edit_record next;
    bool in_stroke;
} editor;

typedef struct colour_name {
    char text[16];
} colour_name;

static colour_name get_colour_name(int edit) {
    colour_name name;
    snprintf(name.text, sizeof name.text, edit ? "#%06x" : "air", edit);
    return name;
}

static edit_record get_edit_record(karst_world *world) {
    const edit_record *stored = karst_record_get(world, "receipt", nullptr);
    return stored ? *stored : (edit_record){0};
}

static bool put_edit_record(void *context, const karst_block_change *changes, size_t count,
                            karst_error *error) {
    (void)changes, (void)count;
    editor *editor = context;
    return karst_record_put(editor->world, "receipt", &editor->next, sizeof(edit_record), error);
}

static void editor_init(editor *editor, karst_world *world) {
    *editor = (struct editor){.world = world, .next = get_edit_record(world)};
    karst_world_set_accountant(world, (karst_accountant){put_edit_record, editor, true});
}

// Every fourth edit starts a stroke of three.
static bool apply_next_edit(editor *editor) {
    karst_world *world = editor->world;
    int edit = ++editor->next.edit;
    if (!editor->in_stroke || edit % 4 == 0) {
        editor->next.before_step = edit - 1;
        editor->in_stroke = edit % 4 == 1;
        if (!karst_stroke_end(world, nullptr))
            return false;
        if (editor->in_stroke)
            karst_stroke_begin(world);
    }
    karst_block colour;
    return karst_block_find(world, get_colour_name(edit).text, &colour, nullptr) &&
           karst_fill(world, bar, colour, nullptr);
}

static void assert_bar_is(karst_world *world, int edit) {
    FOR_BOX (cell, bar)
        assert_string_equal(get_block_name(world, cell), get_colour_name(edit).text);
}

// Returns the number of the latest edit in the world `name`, which must be from `saved` to
// `started`.
static int assert_consistent(temp_dir *directory, const char *name, int saved, int started) {
    assert_int_equal(check_world(directory, name, false).faults, 0);
    karst_world *world = open_existing_world(directory, name);
    edit_record stored = get_edit_record(world);
    assert_in_range(stored.edit, saved, started);
    assert_bar_is(world, stored.edit);
    assert_int_equal(undo_edit(world), stored.edit > 0);
    assert_bar_is(world, stored.before_step);
    assert_int_equal(redo_edit(world), stored.edit > 0);
    close_world(world);
    return stored.edit;
}

// ---- Kills ----------------------------------------------------------------------------------

typedef struct edit_counters {
    atomic_int started, saved;
} edit_counters;

// Periodically reopens the world, so that kills also interrupt opening and closing. In half of the
// iterations a reader holds a snapshot, and in half every edit is streamed.
_Noreturn static void edit_until_killed(temp_dir *directory, edit_counters *edit_counters,
                                        random_stream random) {
    for (;;) {
        karst_world *world, *reader = nullptr;
        karst_world_desc desc = {temp_dir_get_path(directory, "test.karst"), .terrain = "flat",
                                 .workers = KARST_NO_WORKERS,
                                 .memory_budget = (size_t)random_next_int(&random, 0, 1)};
        if (!karst_world_open(&world, &desc, nullptr) ||
            (random_next_int(&random, 0, 1) &&
             !try_open_world(directory, "test.karst", KARST_OPEN_READ_ONLY, &reader, nullptr)))
            _exit(EXIT_FAILURE);
        editor editor;
        editor_init(&editor, world);
        for (int count = random_next_int(&random, 1, 100); count > 0; count--) {
            edit_counters->started = editor.next.edit + 1;
            bool saves = random_next_int(&random, 0, 2) == 0;
            if (!apply_next_edit(&editor) || (saves && !karst_world_save(world, nullptr)))
                _exit(EXIT_FAILURE);
            edit_counters->saved = saves ? edit_counters->started : edit_counters->saved;
        }
        if (!karst_world_close(world, nullptr) || !karst_world_close(reader, nullptr))
            _exit(EXIT_FAILURE);
    }
}

static void test_edits_are_atomic_under_random_sigkill(void **state) {
    enum { KILLS_PER_WORLD = 10, MAX_DELAY_MICROSECONDS = 60000 };
    edit_counters *edit_counters = mmap(nullptr, sizeof *edit_counters, PROT_READ | PROT_WRITE,
                                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    random_stream random = {1};
    for (int kills = 0; kills < get_env_int("KARST_KILLS", 6); kills++) {
        if (kills % KILLS_PER_WORLD == 0) {
            remove(temp_dir_get_path(*state, "test.karst"));
            edit_counters->started = edit_counters->saved = 0;
        }
        int saved_before = edit_counters->saved, status;
        pid_t child = fork();
        if (child == 0)
            edit_until_killed(*state, edit_counters, random);
        // Half of the kills wait for the child's first save, so that a slow machine still makes
        // progress.
        while (kills % 2 && edit_counters->saved == saved_before &&
               !waitpid(child, &status, WNOHANG))
            usleep(1000);
        usleep((useconds_t)random_next_int(&random, 0, MAX_DELAY_MICROSECONDS));
        kill(child, SIGKILL);
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        if (edit_counters->started || access(temp_dir_get_path(*state, "test.karst"), F_OK) == 0)
            edit_counters->started = edit_counters->saved = assert_consistent(
                *state, "test.karst", edit_counters->saved, edit_counters->started);
    }
    assert_true(edit_counters->saved > 0);
    munmap(edit_counters, sizeof *edit_counters);
}

static void test_open_stroke_is_autosaved_and_undoable_after_crash(void **state) {
    close_world(open_test_world(*state, "flat", KARST_NO_WORKERS));
    disk_attach(*state);
    editor editor;
    editor_init(&editor, open_existing_world(*state, "test.karst"));
    assert_true(apply_next_edit(&editor) && apply_next_edit(&editor) && editor.in_stroke);
    for (int saved_edit = 0; saved_edit < 2; usleep(50000)) {
        karst_world *reader;
        assert_ok(try_open_world(*state, "test.karst", KARST_OPEN_READ_ONLY, &reader, &error));
        saved_edit = get_edit_record(reader).edit;
        close_world(reader);
    }
    disk_simulate_power_loss(*state, "cut.karst", nullptr);
    assert_consistent(*state, "cut.karst", 2, 2);
    close_world(editor.world);
    disk_detach();
}

// ---- A failing disk -------------------------------------------------------------------------

// Opens, edits, saves and closes a world on a disk that fails after `success_count` writes and
// syncs. Returns false if no operation failed.
static bool run_disk_fault_trial(temp_dir *directory, int success_count, bool persistent,
                                 random_stream *random) {
    remove(temp_dir_get_path(directory, "test.karst-wal"));
    copy_file(directory, "start.karst", "test.karst");
    disk_attach(directory);
    disk_fail_after(success_count, persistent);
    editor editor;
    editor_init(&editor, open_existing_world(directory, "test.karst"));
    int saved = editor.next.edit;
    karst_error error;
    bool ok = true;
    for (int saves = 0; ok && saves < 2; saves++) { // the second save starts with an empty WAL
        assert_true(apply_next_edit(&editor));
        ok = karst_world_save(editor.world, &error);
        saved = ok ? editor.next.edit : saved;
    }
    if (ok) {
        disk_simulate_power_loss(directory, "cut.karst", nullptr);
        assert_consistent(directory, "cut.karst", saved, saved);
        karst_world_close(editor.world, nullptr);
        editor.world = nullptr;
    } else {
        assert_non_null(strstr(error.message, "cannot save"));
    }
    disk_simulate_power_loss(directory, "cut.karst", random);
    bool failed = disk_clear_faults();
    assert_consistent(directory, "cut.karst", saved, editor.next.edit);
    if (editor.world) {
        assert_ok(karst_world_save(editor.world, &error));
        disk_simulate_power_loss(directory, "cut.karst", nullptr);
        assert_consistent(directory, "cut.karst", editor.next.edit, editor.next.edit);
        close_world(editor.world);
    }
    disk_detach();
    return failed;
}

static void test_world_survives_each_io_failure_with_power_loss(void **state) {
    editor editor;
    editor_init(&editor, open_test_world(*state, "flat", KARST_NO_WORKERS));
    for (int edit = 0; edit < 4; edit++)
        assert_true(apply_next_edit(&editor));
    close_world(editor.world);
    copy_file(*state, "test.karst", "start.karst");
    for (int round = 0; round < get_env_int("KARST_DISK_ROUNDS", 1); round++) {
        random_stream random = {(uint64_t)round};
        int success_count = 0;
        while (
            run_disk_fault_trial(*state, success_count, (success_count + round) % 3 != 0, &random))
            success_count++;
        assert_true(success_count > 10);
    }
}

// ---- A full disk ----------------------------------------------------------------------------

// Saves records until the disk's `capacity` is exhausted. The file is then copied without its WAL.
static void fill_disk(temp_dir *directory, size_t capacity) {
    copy_world_with_wal(directory, "start.karst", "test.karst");
    disk_attach(directory);
    disk_limit_capacity(capacity);
    editor editor;
    editor_init(&editor, open_existing_world(directory, "test.karst"));
    int saved = editor.next.edit;
    for (bool has_space = true; has_space; saved += has_space) {
        random_stream random = {(uint64_t)saved};
        uint32_t noise[4096];
        for (size_t index = 0; index < COUNT_OF(noise); index++)
            noise[index] = random_next(&random);
        assert_ok(karst_record_put(editor.world, get_colour_name(saved).text, noise, sizeof noise,
                                   &error));
        assert_true(apply_next_edit(&editor));
        has_space = karst_world_save(editor.world, nullptr);
    }
    copy_file(directory, "test.karst", "alone.karst");
    assert_consistent(directory, "alone.karst", saved, saved);
    assert_fails(karst_world_close(editor.world, &error), "full");
    assert_true(disk_clear_faults());
    disk_detach();
    assert_int_not_equal(access(temp_dir_get_path(directory, "test.karst-wal"), F_OK), 0);
    assert_consistent(directory, "test.karst", saved, saved);
}

static void test_file_alone_is_valid_on_full_disk(void **state) {
    editor editor;
    editor_init(&editor, open_test_world(*state, "flat", KARST_NO_WORKERS));
    assert_true(apply_next_edit(&editor));
    close_world(editor.world);
    copy_file(*state, "test.karst", "start.karst");
    const blob start = temp_dir_read(*state, "start.karst");
    free(start.bytes);
    for (size_t free_bytes = 0; free_bytes < 200 << 10; free_bytes += 13 << 10)
        fill_disk(*state, start.size + free_bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_edits_are_atomic_under_random_sigkill),
        temp_dir_test(test_open_stroke_is_autosaved_and_undoable_after_crash),
        temp_dir_test(test_world_survives_each_io_failure_with_power_loss),
        temp_dir_test(test_file_alone_is_valid_on_full_disk),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
