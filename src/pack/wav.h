// Validates sounds when a pack is loaded, so that an unplayable file is reported early.
#pragma once

#include "base/blob.h"
#include "karst.h"

enum { MAX_SOUND_SIZE = 4 << 20, MAX_SOUND_SECONDS = 10 };

// Accepts mono or stereo PCM of 8 to 32 bits, at 8 to 192 kHz.
[[nodiscard]] bool wav_check(blob wav, karst_error *error);
