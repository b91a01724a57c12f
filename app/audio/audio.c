// A software mixer. Loading SDL2_mixer and its codecs would slow the start of every command.
#include "audio/audio.h"

#include "audio/sample_buffer.h"

#include <SDL.h>
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_FRAMES = 512 };

static const double FULL_VOLUME_DISTANCE = 4;
static const double PITCH_SPREAD = 0.1;
static const double OPPOSITE_CHANNEL_GAIN = 0.2; // for a source at 90 degrees

// One playing sound, with its own copy of the samples, resampled to its pitch.
typedef struct voice {
    sample_buffer samples; // the audio thread reads them only if `remaining_frames` > 0
    size_t remaining_frames;
    float gains[CHANNEL_COUNT];
    double volume;
    bool positional;
    karst_point position;
} voice;

// The device's lock guards `volume`, and each voice's `remaining_frames` and `gains`.
struct audio {
    const karst_world *world;
    SDL_AudioDeviceID device;
    float volume;
    karst_point listener;
    double right_x, right_z; // the listener's right vector, in the horizontal plane
    double pitch_phase;
    voice voices[AUDIO_VOICE_COUNT];
};

static void SDLCALL mix_voices(void *context, Uint8 *stream, int size) {
    audio *audio = context;
    float sums[BUFFER_FRAMES][CHANNEL_COUNT] = {0};
    for (voice *voice = audio->voices; voice < audio->voices + AUDIO_VOICE_COUNT; voice++)
        for (int index = 0; index < BUFFER_FRAMES && voice->remaining_frames; index++) {
            const int16_t *frame =
                voice->samples.frames[voice->samples.count - voice->remaining_frames--];
            for (int channel = 0; channel < CHANNEL_COUNT; channel++)
                sums[index][channel] += voice->gains[channel] * (float)frame[channel];
        }
    sample_frame mixed[BUFFER_FRAMES];
    for (int index = 0; index < BUFFER_FRAMES; index++)
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            mixed[index][channel] =
                (int16_t)SDL_clamp(sums[index][channel] * audio->volume, INT16_MIN, INT16_MAX);
    assert(size == sizeof mixed);
    memcpy(stream, mixed, (size_t)size);
}

static bool open_device(audio *audio) {
    const SDL_AudioSpec format = {.freq = SAMPLE_RATE,
                                  .format = AUDIO_S16SYS,
                                  .channels = CHANNEL_COUNT,
                                  .samples = BUFFER_FRAMES,
                                  .callback = mix_voices,
                                  .userdata = audio};
    // Opening a device when none exists makes ALSA write many errors to stderr.
    if (SDL_GetNumAudioDevices(false) != 0)
        audio->device = SDL_OpenAudioDevice(nullptr, false, &format, nullptr, 0);
    return audio->device;
}

audio *audio_open(const karst_world *world) {
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0)
        return nullptr;
    audio *audio = calloc(1, sizeof *audio);
    if (!audio || !open_device(audio)) {
        free(audio);
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
        return nullptr;
    }
    audio->world = world;
    audio->volume = 1;
    audio->right_x = 1;
    SDL_PauseAudioDevice(audio->device, false);
    return audio;
}

void audio_close(audio *audio) {
    if (!audio)
        return;
    SDL_CloseAudioDevice(audio->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    for (int index = 0; index < AUDIO_VOICE_COUNT; index++)
        free(audio->voices[index].samples.frames);
    free(audio);
}

// The gain is `volume` squared, which approximates perceived loudness.
void audio_set_volume(audio *audio, double volume) {
    if (!audio)
        return;
    SDL_LockAudioDevice(audio->device);
    audio->volume = (float)pow(fmin(fmax(volume, 0), 1), 2);
    SDL_UnlockAudioDevice(audio->device);
}

// ---- Spatialization -------------------------------------------------------------------------

static double get_listener_distance(const audio *audio, karst_point position) {
    return hypot(hypot(position.x - audio->listener.x, position.z - audio->listener.z),
                 position.y - audio->listener.y);
}

static void update_gains(const audio *audio, voice *voice) {
    double left = 1, right = 1;
    if (voice->positional) {
        double distance = fmax(get_listener_distance(audio, voice->position), 1);
        double gain =
            fmin(FULL_VOLUME_DISTANCE / distance, 1) * fmax(1 - distance / AUDIO_MAX_DISTANCE, 0);
        double rightward = ((voice->position.x - audio->listener.x) * audio->right_x +
                            (voice->position.z - audio->listener.z) * audio->right_z) /
                           distance;
        left = gain * (1 - (1 - OPPOSITE_CHANNEL_GAIN) * fmax(rightward, 0));
        right = gain * (1 - (1 - OPPOSITE_CHANNEL_GAIN) * fmax(-rightward, 0));
    }
    voice->gains[0] = (float)(left * voice->volume);
    voice->gains[1] = (float)(right * voice->volume);
}

void audio_set_listener(audio *audio, karst_point listener, karst_point forward) {
    if (!audio)
        return;
    audio->listener = listener;
    double horizontal_length = hypot(forward.x, forward.z);
    if (horizontal_length > 0) {
        audio->right_x = -forward.z / horizontal_length;
        audio->right_z = forward.x / horizontal_length;
    }
    SDL_LockAudioDevice(audio->device);
    for (voice *voice = audio->voices; voice < audio->voices + AUDIO_VOICE_COUNT; voice++)
        if (voice->remaining_frames)
            update_gains(audio, voice);
    SDL_UnlockAudioDevice(audio->device);
}

// ---- Playback -------------------------------------------------------------------------------

static bool is_audible(const audio *audio, karst_point position) {
    return get_listener_distance(audio, position) < AUDIO_MAX_DISTANCE;
}

static voice *find_idle_voice(audio *audio) {
    int index = 0;
    SDL_LockAudioDevice(audio->device);
    while (index < AUDIO_VOICE_COUNT && audio->voices[index].remaining_frames)
        index++;
    SDL_UnlockAudioDevice(audio->device);
    return index < AUDIO_VOICE_COUNT ? &audio->voices[index] : nullptr;
}

void audio_play_sound(audio *audio, const char *name, const karst_point *position, double volume,
                      double pitch) {
    if (!audio || (position && !is_audible(audio, *position)))
        return;
    size_t size;
    const void *wav = karst_sound_find(audio->world, name, &size);
    voice *voice = find_idle_voice(audio);
    if (!wav || !voice || !sample_buffer_decode_wav(&voice->samples, wav, size, pitch))
        return;
    voice->volume = volume;
    voice->positional = position;
    voice->position = position ? *position : audio->listener;
    SDL_LockAudioDevice(audio->device);
    update_gains(audio, voice);
    voice->remaining_frames = voice->samples.count;
    SDL_UnlockAudioDevice(audio->device);
}

void audio_play_ui_sound(audio *audio, const char *name) {
    audio_play_sound(audio, name, nullptr, 1, 1);
}

void audio_play_positional(audio *audio, const char *name, karst_point position) {
    if (!audio || !is_audible(audio, position))
        return;
    // The golden-ratio sequence has no period, and its consecutive pitches are never close.
    audio->pitch_phase = fmod(audio->pitch_phase + 0.6180339887, 1);
    audio_play_sound(audio, name, &position, 1, 1 + PITCH_SPREAD * (2 * audio->pitch_phase - 1));
}

void audio_play_action(audio *audio, const char *set, audio_action action, karst_point position) {
    static const char *const actions[] = {
        [AUDIO_PLACE] = "place", [AUDIO_BREAK] = "break", [AUDIO_STEP] = "step"};
    char name[128];
    snprintf(name, sizeof name, "%s_%s", set, actions[action]);
    audio_play_positional(audio, name, position);
}
