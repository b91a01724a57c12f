"""A small synthesiser: struck bodies, filtered noise, crackle and bubbles, mixed into a track."""

import cmath
import math
import struct
import wave
from collections.abc import Iterable
from pathlib import Path

from rng import Rng

RATE = 22050
Samples = list[float]


def get_sample_times(seconds: float) -> list[float]:
    return [index / RATE for index in range(int(seconds * RATE))]


def compute_envelope(time: float, attack: float, decay: float) -> float:
    return min(1, time / attack) * math.exp(-max(0, time - attack) / decay)


def make_tone(pitch: float, decay: float, glide: float = 0, attack: float = 0.001) -> Samples:
    """A decaying sine whose pitch changes by the fraction `glide` per `decay` seconds."""
    return [math.sin(math.tau * pitch * time * (1 + glide * time / decay / 2))
            * compute_envelope(time, attack, decay)
            for time in get_sample_times(attack + 6 * decay)]


def apply_band_pass(samples: Iterable[float], pitch: float, width: float) -> Samples:
    """A resonant band-pass filter; `width` is a fraction of `pitch`."""
    pitch = min(pitch, RATE * 0.42)
    pole = cmath.exp(complex(-math.pi * pitch * width, math.tau * pitch) / RATE)
    passed = []
    in_1 = in_2 = out_1 = out_2 = 0.0
    for sample in samples:
        out = sample - in_2 + 2 * pole.real * out_1 - abs(pole) ** 2 * out_2
        in_1, in_2, out_1, out_2 = sample, in_1, out, out_1
        passed.append(out)
    return normalize(passed, 1)


def make_noise(rng: Rng, pitch: float, attack: float, decay: float) -> Samples:
    noise = (rng.next_between(-1, 1) * compute_envelope(time, attack, decay)
             for time in get_sample_times(attack + 6 * decay))
    return apply_band_pass(apply_band_pass(noise, pitch, 0.9), pitch, 1.4)


def make_crackle(rng: Rng, pitch: float, seconds: float, count: int) -> Samples:
    """`count` short clicks of decreasing density, for granular or fibrous materials."""
    track = Track()
    for _ in range(count):
        late = rng.next_float() ** 1.6
        click = apply_band_pass([1] + [0] * 130, pitch * rng.next_between(0.55, 1.6), 0.3)
        track.add(click, rng.next_between(0.2, 1) ** 2 * (1 - 0.85 * late), late * seconds)
    return normalize(track.samples, 1)


def make_bubbles(rng: Rng, pitch: float, seconds: float, count: int) -> Samples:
    """A bubble rings at a rising pitch as it nears the surface."""
    track = Track()
    for index in range(count):
        bubble = make_tone(pitch * rng.next_between(0.6, 1.8), rng.next_between(0.007, 0.016),
                           glide=0.22)
        track.add(bubble, 1 - 0.7 * index / count, seconds * (index + rng.next_float() / 2) / count)
    return normalize(track.samples, 1)


def normalize(samples: Samples, peak: float) -> Samples:
    gain = peak / max(abs(sample) for sample in samples)
    return [sample * gain for sample in samples]


class Track:
    def __init__(self) -> None:
        self.samples: Samples = []

    def add(self, samples: Samples, gain: float = 1, start: float = 0) -> "Track":
        first = int(start * RATE)
        self.samples += [0] * (first + len(samples) - len(self.samples))
        for index, sample in enumerate(samples, first):
            self.samples[index] += sample * gain
        return self

    def save(self, path: Path, peak: float, decimation: int = 1) -> None:
        """Cuts the tail where it is 40 dB down, and fades both ends so that neither clicks.

        `decimation` divides the sample rate.
        """
        samples = normalize(self.samples, peak)
        end = max(index for index, sample in enumerate(samples) if abs(sample) > peak / 100)
        levels = [round(32767 * sample * min(1, index / 8, (end - index) / 300))
                  for index, sample in enumerate(samples[:end + 1])]
        levels = [sum(levels[start:start + decimation]) // decimation
                  for start in range(0, len(levels), decimation)]
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE // decimation, len(levels), "NONE", ""))
            file.writeframes(struct.pack(f"<{len(levels)}h", *levels))


def make_voice(rng: Rng, pitches: tuple[float, ...], seconds: float, formants: tuple[float, ...],
               tremolo: tuple[float, float] = (0, 0), breath: float = 0.1) -> Samples:
    """A sawtooth that glides through `pitches`, filtered by `formants` as by a vocal tract.

    `tremolo` is its rate in hertz and its depth; `breath` is the gain of added noise.
    """
    source = []
    phase = 0.0
    for time in get_sample_times(seconds):
        position = time / seconds * (len(pitches) - 1)
        index = int(position)
        pitch = pitches[index] + (pitches[index + 1] - pitches[index]) * (position - index)
        dip = tremolo[1] * (0.5 + 0.5 * math.sin(math.tau * tremolo[0] * time))
        phase += pitch * (1 - 0.07 * dip) * rng.next_between(0.97, 1.03) / RATE
        envelope = min(1, 8 * time / seconds, 3 * (1 - time / seconds)) * (1 - dip)
        source.append((2 * (phase % 1) - 1 + breath * rng.next_between(-1, 1)) * envelope)
    track = Track()
    for order, formant in enumerate(formants):
        filtered = apply_band_pass(apply_band_pass(source, formant, 0.25), formant, 0.8)
        track.add(filtered, 0.6**order)
    return normalize(track.samples, 1)
