// Maps client events to sounds.
#pragma once

#include "audio/audio.h"
#include "client/client.h"

typedef struct sounds {
    audio *audio;
    double next_sculpt_time; // rate-limits the sound of brush operations
} sounds;

// `now` is a monotonic time in seconds.
void sounds_play_event(sounds *sounds, const client *client, const client_event *event, double now);
