#include "ui/play/sounds.h"

#include "client/camera.h"
#include "common/point_math.h"
#include "sim/block_names.h"

static const double sculpt_interval_seconds = 0.1;
static const double max_distance = 8; // a more distant edit is played at this distance

static karst_point clamp_source_position(const client *client, karst_point position) {
    karst_point listener = camera_get_position(client);
    return point_lerp(listener, position,
                      max_distance / fmax(point_get_distance(listener, position), max_distance));
}

void sounds_play_event(sounds *sounds, const client *client, const client_event *event,
                       double now) {
    static const char *const ui_sounds[] = {[EVENT_SELECTION_CHANGED] = "select",
                                            [EVENT_UNDONE] = "undo",
                                            [EVENT_REDONE] = "redo",
                                            [EVENT_NOTICE] = "click",
                                            [EVENT_RESULT] = "click",
                                            [EVENT_REJECTED] = "none_left"};
    static const audio_action set_actions[] = {[EVENT_BLOCK_PLACED] = AUDIO_PLACE,
                                               [EVENT_BLOCK_BROKEN] = AUDIO_BREAK,
                                               [EVENT_FOOTSTEP] = AUDIO_STEP};
    karst_point position = clamp_source_position(client, event->position);
    switch (event->type) {
    case EVENT_BLOCK_PLACED:
    case EVENT_BLOCK_BROKEN:
    case EVENT_FOOTSTEP:
        if (event->sound_set)
            audio_play_action(sounds->audio, event->sound_set, set_actions[event->type], position);
        break;
    case EVENT_BLOCK_USED:
        if (event->sound_set && !karst_block_get_state(client->world, event->block, "open"))
            audio_play_action(sounds->audio, event->sound_set, AUDIO_PLACE, position);
        else if (event->sound_set)
            audio_play_positional(sounds->audio,
                                  block_has_state(client->world, event->block, "open", "true")
                                      ? "door_open"
                                      : "door_close",
                                  position);
        break;
    case EVENT_REGION_EDITED:
        if (now >= sounds->next_sculpt_time) {
            sounds->next_sculpt_time = now + sculpt_interval_seconds;
            audio_play_positional(sounds->audio, "sculpt", position);
        }
        break;
    case EVENT_EFFECT:
        if (sim_effect_is_sound(&event->effect))
            audio_play_sound(sounds->audio, event->effect.name,
                             event->effect.type == SIM_EFFECT_SOUND ? &event->effect.at : nullptr,
                             event->effect.volume, event->effect.pitch);
        break;
    default:
        audio_play_ui_sound(sounds->audio, ui_sounds[event->type]);
        break;
    }
}
