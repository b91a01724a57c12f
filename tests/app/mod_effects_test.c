// game.play_sound and game.spawn_particles.
#include "app/mod_fixture.h"

typedef struct event_log {
    sim_listener listener;
    int count;
    sim_event events[2]; // the first ones
} event_log;

static void log_event(void *context, const sim_event *event) {
    event_log *log = context;
    if (event->type == SIM_EVENT_EFFECT && log->count++ < 2)
        log->events[log->count - 1] = *event;
}

static void test_effects_are_sent_up_to_limit_of_each_tick(void **state) {
    static event_log log;
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "game.set_timeout(0.1, function()\n"
        "  game.play_sound('bell', { player = game.get_players()[1], pitch = 2 })\n"
        "  game.spawn_particles { at = { 1, 2, 3 }, tile = 'poppy', colour = '#102030' }\n"
        "  for _ = 1, 100 do game.play_sound('eat') end\n"
        "  print(game.play_sound('eat'))\n"
        "end)\n"
        "game.set_timeout(0.3, function() print(game.play_sound('eat')) end)");
    log.listener = (sim_listener){log_event, .context = &log};
    sim_add_listener(fixture->sim, &log.listener);
    mod_fixture_run_seconds(fixture, 0.5);
    assert_mod_output(fixture, "false\ntrue\n");
    assert_int_equal(log.count, 65);
    const sim_effect *sound = &log.events[0].effect, *burst = &log.events[1].effect;
    assert_true(log.events[0].author == fixture->player->id && log.events[1].author == AUTHOR_HOST);
    assert_true(sound->type == SIM_EFFECT_UNPOSITIONED && sound->pitch == 2 && sound->volume == 1);
    assert_true(burst->type == SIM_EFFECT_TILE_PARTICLES && burst->at.z == 3);
    assert_true(burst->particles.count == 12 && burst->particles.colour.blue == 0x30);
}

static void test_invalid_effect_names_its_field(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "local function check(expected, ...)\n"
        "  local succeeded, message = pcall(...)\n"
        "  print(not succeeded and message:find(expected) and 'ok' or message)\n"
        "end\n"
        "check('unknown sound', game.play_sound, 'gong')\n"
        "check('pitch', game.play_sound, 'bell', { pitch = 0 })\n"
        "check('count', game.spawn_particles, { at = { 0, 0, 0 }, count = 257 })\n"
        "check('tile', game.spawn_particles, { at = { 0, 0, 0 }, tile = 'none' })\n"
        "check('colour', game.spawn_particles, { at = { 0, 0, 0 }, colour = 'red' })");
    assert_mod_output(fixture, "ok\nok\nok\nok\nok\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mod_test(test_effects_are_sent_up_to_limit_of_each_tick),
        mod_test(test_invalid_effect_names_its_field),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
