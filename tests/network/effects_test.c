// Tests the delivery of sounds and particles to guests.
#include "network/fixture.h"

typedef struct effect_log {
    sim_listener listener;
    int count;
    sim_effect last;
} effect_log;

static void log_effect(void *context, const sim_event *event) {
    effect_log *log = context;
    if (event->type == SIM_EVENT_EFFECT) {
        log->count++;
        log->last = event->effect;
    }
}

static void test_effects_reach_nearby_or_named_players(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture_start_server(fixture);
    effect_log logs[2] = {};
    for (int index = 0; index < 2; index++) {
        logs[index].listener = (sim_listener){log_effect, .context = &logs[index]};
        sim_add_listener(fixture_join(fixture, index ? "bo" : "al", ROLE_VISITOR)->sim,
                         &logs[index].listener);
    }
    fixture_synchronize(fixture);
    const sim_effect distant = sim_effect_make_sound("bell", &(karst_point){.x = 2 * EFFECT_RANGE}),
                     unpositioned = sim_effect_make_sound("craft", nullptr),
                     burst = {SIM_EFFECT_BLOCK_PARTICLES,
                              "stone",
                              {3, 1, 2},
                              .particles = {40, .gravity = -2}};
    sim_emit_effect(fixture->sim, nullptr, &burst);
    sim_emit_effect(fixture->sim, nullptr, &distant);
    sim_emit_effect(fixture->sim, sim_find_player(fixture->sim, "bo"), &unpositioned);
    fixture_run_seconds(fixture, 0.5);
    assert_int_equal(logs[0].count, 1);
    assert_true(logs[0].last.particles.count == 40 && logs[0].last.particles.gravity == -2);
    assert_int_equal(logs[1].count, 2);
    assert_string_equal(logs[1].last.name, "craft");
    fixture_close(fixture);
}

static void test_out_of_range_effect_is_rejected(void **) {
    const sim_effect effects[] = {
        {SIM_EFFECT_SOUND, .volume = 1, .pitch = 0},
        {SIM_EFFECT_COLOUR_PARTICLES, .particles.count = MAX_BURST_PARTICLES + 1},
        {SIM_EFFECT_COLOUR_PARTICLES, .particles.lifetime = 1e9}};
    for (size_t index = 0; index < sizeof effects / sizeof *effects; index++) {
        byte_buffer encoded = {};
        record_encode(&encoded, &(record){RECORD_EFFECT, .effect = effects[index]});
        assert_false(record_decode(byte_buffer_get_bytes(&encoded), MAX_SERVER_RECORD_SIZE,
                                   &(record){}, &(size_t){}, nullptr));
        byte_buffer_free(&encoded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_effects_reach_nearby_or_named_players),
        cmocka_unit_test(test_out_of_range_effect_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
