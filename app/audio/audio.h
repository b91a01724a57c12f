// Plays a world's sounds. Every call accepts a null `audio`, and then does nothing.
#pragma once

#include "karst.h"

typedef struct audio audio;

enum {
    AUDIO_MAX_DISTANCE = 48, // in cells; more distant sounds are not played
    AUDIO_VOICE_COUNT = 256, // if all are busy, a new sound is skipped
};

// Returns nullptr if there is no audio device. At most one may be open, and `world` must outlive
// it.
audio *audio_open(const karst_world *world);
void audio_close(audio *audio);

// `volume` is from 0 to 1, and initially 1. It also applies to sounds that are playing.
void audio_set_volume(audio *audio, double volume);

// Call once per frame with the camera. Playing sounds keep their world positions.
void audio_set_listener(audio *audio, karst_point listener, karst_point forward);

// Plays the sound `name` unpanned and at its original pitch. An unknown `name` is ignored.
void audio_play_ui_sound(audio *audio, const char *name);

// Plays the sound `name` at `position`, with a pitch that varies between calls.
void audio_play_positional(audio *audio, const char *name, karst_point position);

// Plays the sound `name` at `position`, or unpanned if that is null. `volume` is from 0 to 1, and
// `pitch` scales its frequency.
void audio_play_sound(audio *audio, const char *name, const karst_point *position, double volume,
                      double pitch);

typedef enum audio_action { AUDIO_PLACE, AUDIO_BREAK, AUDIO_STEP } audio_action;

// As audio_play_positional, for the sound of `action` in `set`: a block's or material's `sounds`.
void audio_play_action(audio *audio, const char *set, audio_action action, karst_point position);
