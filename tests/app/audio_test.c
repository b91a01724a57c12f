// Records the mixer's output through SDL's disk audio driver.
#include "support/test.h"

#include "audio/audio.h"
#include "support/pack_media.h"

#include <SDL.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { RATE = 44100, LENGTH = RATE / 5, LEFT = 0, RIGHT = 1 };

static const karst_point origin = {0}, north = {0, 0, -1}, south = {0, 0, 1};

typedef struct audio_fixture {
    temp_dir *directory;
    karst_world *world;
    audio *audio;
    int16_t sound[LENGTH]; // never zero, and not equal to any shifted copy of itself
    int16_t (*frames)[2];  // the last recording, with leading and trailing silence trimmed
    int frame_count;
} audio_fixture;

static int open_fixture(void **state) {
    audio_fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_int_equal(temp_dir_create((void **)&fixture->directory), 0);
    for (int index = 0; index < LENGTH; index++)
        fixture->sound[index] = (int16_t)(4000 + index / 4 + 20 * abs(index % 100 - 50));
    temp_dir_write_wav(fixture->directory, "test_step.wav", RATE, fixture->sound, LENGTH);
    temp_dir_write_text(fixture->directory, "pack.lua", "pack.sounds { folder = '.' }");
    karst_world_desc desc = {.path = temp_dir_get_path(fixture->directory, "world.karst"),
                             .terrain = "void",
                             .pack = fixture->directory->path,
                             .workers = KARST_NO_WORKERS};
    assert_ok(karst_world_open(&fixture->world, &desc, &error));
    return 0;
}

static int close_fixture(void **state) {
    audio_fixture *fixture = *state;
    assert_ok(karst_world_close(fixture->world, &error));
    assert_int_equal(temp_dir_remove((void **)&fixture->directory), 0);
    SDL_free(fixture->frames);
    free(fixture);
    SDL_Quit();
    return 0;
}

static void start_recording(audio_fixture *fixture) {
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", temp_dir_get_path(fixture->directory, "mix.raw"), true);
    setenv("SDL_DISKAUDIODELAY", "2", true);
    fixture->audio = audio_open(fixture->world);
    assert_non_null(fixture->audio);
}

static off_t count_recorded_frames(audio_fixture *fixture) {
    struct stat file;
    assert_int_equal(stat(temp_dir_get_path(fixture->directory, "mix.raw"), &file), 0);
    return file.st_size / (off_t)sizeof *fixture->frames;
}

static void wait_for_frames(audio_fixture *fixture, int count) {
    for (off_t end = count_recorded_frames(fixture) + count; count_recorded_frames(fixture) < end;)
        SDL_Delay(1);
}

// Waits for longer than any test sound plus the output buffer's latency.
static void wait_for_silence(audio_fixture *fixture) { wait_for_frames(fixture, 2 * LENGTH); }

static bool is_silent(const int16_t frame[2]) { return !frame[LEFT] && !frame[RIGHT]; }

static void finish_recording(audio_fixture *fixture) {
    wait_for_silence(fixture);
    audio_close(fixture->audio);

    size_t size;
    SDL_free(fixture->frames);
    fixture->frames = SDL_LoadFile(temp_dir_get_path(fixture->directory, "mix.raw"), &size);
    assert_non_null(fixture->frames);
    int first = 0, end = (int)(size / sizeof *fixture->frames);
    while (end > 0 && is_silent(fixture->frames[end - 1]))
        end--;
    while (first < end && is_silent(fixture->frames[first]))
        first++;
    fixture->frame_count = end - first;
    memmove(fixture->frames, fixture->frames + first,
            fixture->frame_count * sizeof *fixture->frames);
}

static int measure_peak(const audio_fixture *fixture, int channel) {
    int peak = 0;
    for (int index = 0; index < fixture->frame_count; index++)
        peak = SDL_max(peak, abs(fixture->frames[index][channel]));
    return peak;
}

static void record_step(audio_fixture *fixture, karst_point at, karst_point forward) {
    start_recording(fixture);
    audio_set_listener(fixture->audio, origin, forward);
    audio_play_action(fixture->audio, "test", AUDIO_STEP, at);
    finish_recording(fixture);
}

static int get_sample(const audio_fixture *fixture, int index) {
    return index >= 0 && index < LENGTH ? fixture->sound[index] : 0;
}

static void test_overlapping_sounds_are_summed(void **state) {
    audio_fixture *fixture = *state;
    // Retries if, under load, the first sound ends before the second starts.
    do {
        start_recording(fixture);
        audio_play_ui_sound(fixture->audio, "test_step");
        wait_for_frames(fixture, LENGTH / 3);
        audio_play_ui_sound(fixture->audio, "test_step");
        finish_recording(fixture);
    } while (fixture->frame_count >= 2 * LENGTH);
    int delay = fixture->frame_count - LENGTH;
    assert_in_range(delay, 1, LENGTH - 1);
    for (int index = 0; index < fixture->frame_count; index++) {
        int expected = get_sample(fixture, index) + get_sample(fixture, index - delay);
        assert_int_equal(fixture->frames[index][LEFT], expected);
        assert_int_equal(fixture->frames[index][RIGHT], expected);
    }
}

static void test_sounds_are_panned_and_attenuated(void **state) {
    audio_fixture *fixture = *state;
    record_step(fixture, (karst_point){3, 0, 0}, north);
    int near_peak = measure_peak(fixture, RIGHT);
    assert_true(near_peak > 3 * measure_peak(fixture, LEFT) && measure_peak(fixture, LEFT) > 0);
    record_step(fixture, (karst_point){3, 0, 0}, south);
    assert_true(measure_peak(fixture, LEFT) > 3 * measure_peak(fixture, RIGHT));
    record_step(fixture, (karst_point){0, 0, -20}, north);
    assert_int_equal(measure_peak(fixture, LEFT), measure_peak(fixture, RIGHT));
    assert_in_range(measure_peak(fixture, LEFT), 1, near_peak / 4);
    record_step(fixture, (karst_point){0, AUDIO_MAX_DISTANCE, 0}, north);
    assert_int_equal(fixture->frame_count, 0);
}

static void test_pitch_varies_between_plays(void **state) {
    audio_fixture *fixture = *state;
    start_recording(fixture);
    for (int play = 0; play < 3; play++) {
        audio_play_positional(fixture->audio, "test_step", origin);
        wait_for_silence(fixture);
    }
    finish_recording(fixture);
    int lengths[3] = {0}, index = 0;
    for (int play = 0; play < 3; play++) {
        for (; index < fixture->frame_count && !is_silent(fixture->frames[index]); index++)
            lengths[play]++;
        while (index < fixture->frame_count && is_silent(fixture->frames[index]))
            index++;
    }
    for (int play = 0; play < 3; play++) {
        assert_in_range(lengths[play], LENGTH * 88 / 100, LENGTH * 112 / 100);
        assert_true(abs(lengths[play] - lengths[(play + 1) % 3]) > LENGTH / 50);
    }
}

static void test_volume_scales_output(void **state) {
    audio_fixture *fixture = *state;
    int peaks[3];
    for (int halves = 0; halves <= 2; halves++) {
        start_recording(fixture);
        audio_set_volume(fixture->audio, halves / 2.0);
        audio_play_ui_sound(fixture->audio, "none_left");
        audio_play_ui_sound(fixture->audio, "no_such_sound");
        finish_recording(fixture);
        peaks[halves] = measure_peak(fixture, LEFT);
    }
    assert_int_equal(peaks[0], 0);
    assert_true(peaks[2] > 1000);
    assert_in_range(peaks[1], peaks[2] / 4 - 1, peaks[2] / 4 + 1);
}

static void test_mixer_saturates_on_overflow(void **state) {
    audio_fixture *fixture = *state;
    start_recording(fixture);
    for (int play = 0; play < 40; play++)
        audio_play_ui_sound(fixture->audio, "test_step");
    finish_recording(fixture);
    assert_int_equal(measure_peak(fixture, LEFT), INT16_MAX);
    for (int index = 0; index < fixture->frame_count; index++)
        assert_true(fixture->frames[index][LEFT] >= 0);
}

static void test_calls_accept_missing_device(void **state) {
    audio_fixture *fixture = *state;
    setenv("SDL_AUDIODRIVER", "absent", true);
    audio *audio = audio_open(fixture->world);
    assert_null(audio);
    audio_set_volume(audio, 1);
    audio_set_listener(audio, origin, north);
    audio_play_ui_sound(audio, "none_left");
    audio_play_action(audio, "stone", AUDIO_BREAK, origin);
    audio_close(audio);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_overlapping_sounds_are_summed),
        cmocka_unit_test(test_sounds_are_panned_and_attenuated),
        cmocka_unit_test(test_pitch_varies_between_plays),
        cmocka_unit_test(test_volume_scales_output),
        cmocka_unit_test(test_mixer_saturates_on_overflow),
        cmocka_unit_test(test_calls_accept_missing_device),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
