#!/usr/bin/env python3
"""Remakes the WAV files in content/sounds, content/mods and examples/pack/sounds."""

from dataclasses import dataclass
from pathlib import Path

import creature_sounds
from rng import Rng
from synth import Samples, Track, make_bubbles, make_crackle, make_noise, make_tone, normalize

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Voice:
    """Synthesis parameters of one material. Pitches are in hertz, and times in seconds."""

    thump: float  # gain of the low-frequency impact
    rub: tuple[float, float, float]  # noise: loudness, pitch, decay
    modes: tuple[float, ...] = ()  # resonant frequencies
    ring: float = 0  # their decay time
    grit: tuple[float, float, int] = (0, 0, 0)  # crackle: loudness, pitch, number of clicks
    wet: float = 0  # the pitch of its bubbles
    softness: float = 0.002  # attack time


VOICES = {
    "stone": Voice(0.7, (0.8, 1500, 0.013), (610, 980, 1530, 2390), 0.009, (0.35, 2600, 9)),
    "wood": Voice(0.6, (0.35, 1100, 0.008), (235, 410, 690, 1130), 0.024, (0.15, 1700, 4)),
    "metal": Voice(0.5, (0.4, 3000, 0.006), (415, 1080, 1117, 2010, 3170), 0.055),
    "glass": Voice(0.25, (0.35, 5000, 0.005), (1870, 2950, 4420, 6150), 0.022, (0.2, 6000, 6)),
    "crystal": Voice(0.15, (0.15, 5500, 0.005), (1319, 1976, 2637, 3951), 0.07),
    "soil": Voice(1.0, (0.8, 480, 0.026), grit=(0.3, 1300, 22), softness=0.006),
    "grass": Voice(0.6, (0.55, 1900, 0.03), grit=(0.4, 3200, 45), softness=0.014),
    "leaves": Voice(0.15, (0.6, 3600, 0.038), grit=(0.7, 4300, 60), softness=0.022),
    "sand": Voice(0.4, (0.8, 2500, 0.036), grit=(0.2, 5000, 120), softness=0.02),
    "gravel": Voice(0.5, (0.35, 900, 0.03), grit=(1.0, 2100, 55), softness=0.008),
    "snow": Voice(0.45, (0.3, 700, 0.034), grit=(0.8, 1050, 110), softness=0.018),
    "cloth": Voice(0.7, (0.6, 620, 0.028), softness=0.016),
    "mud": Voice(0.8, (0.5, 750, 0.03), grit=(0.25, 2200, 14), wet=300, softness=0.012),
    "water": Voice(0.15, (0.55, 2300, 0.045), wet=720, softness=0.018),
}
BAMBOO = Voice(0.3, (0.25, 2000, 0.005), (520, 1560, 2600), 0.03)


def make_hit(voice: Voice, rng: Rng, pitch: float = 1, ring: float = 1) -> Samples:
    """One impact. A higher pitch represents a smaller piece, with a weaker thump."""
    loudness, rub_pitch, decay = voice.rub
    track = Track().add(make_noise(rng, rub_pitch * pitch, voice.softness, decay), loudness)
    track.add(make_tone(135 * pitch, 0.018, -0.08, voice.softness), voice.thump * 0.5 / pitch)
    for order, mode in enumerate(voice.modes):
        partial = make_tone(mode * pitch * rng.next_between(0.99, 1.01),
                            voice.ring * ring / (1 + order / 3))
        track.add(partial, 0.55 * ring / (1 + order / 2))
    loudness, grit_pitch, clicks = voice.grit
    if clicks:
        track.add(make_crackle(rng, grit_pitch * pitch, 4 * decay, clicks), loudness)
    if voice.wet:
        track.add(make_bubbles(rng, voice.wet * pitch, 0.14, 6), 0.6, 0.015)
    return normalize(track.samples, 1)


def make_step(voice: Voice, rng: Rng) -> Track:
    """Two impacts, heel and toe, with damped resonance."""
    heel = Track().add(make_hit(voice, rng, 0.8, 0.5))
    return heel.add(make_hit(voice, rng, 0.95, 0.4), 0.4, 0.055)


def make_shatter(voice: Voice, rng: Rng) -> Track:
    """One heavy impact, followed by progressively smaller ones."""
    track = Track().add(make_hit(voice, rng, 0.85))
    for piece in range(6):
        pitch = rng.next_between(0.9, 1.15) + piece * 0.06
        track.add(make_hit(voice, rng, pitch, 0.8), 0.62 * 0.76**piece,
                  0.025 + 0.033 * piece + rng.next_between(0, 0.018))
    return track


def make_notes(pitches: tuple[float, ...], gap: float, decay: float) -> Track:
    """Soft mallet notes."""
    track = Track()
    for index, pitch in enumerate(pitches):
        track.add(make_tone(pitch, decay, attack=0.006), 1, index * gap)
        track.add(make_tone(pitch * 4, decay / 5, attack=0.003), 0.12, index * gap)
    return track


def make_sculpt(rng: Rng) -> Track:
    """A noise swell that forms a steady rumble when retriggered every 0.1 seconds."""
    track = Track().add(make_noise(rng, 170, 0.08, 0.07))
    track.add(make_noise(rng, 650, 0.08, 0.06), 0.45)
    return track.add(make_crackle(rng, 1500, 0.28, 50), 0.22, 0.03)


def make_door(rng: Rng, closing: bool) -> Track:
    latch, knock = make_hit(VOICES["metal"], rng, 1.7, 0.2), make_hit(VOICES["wood"], rng, 0.7)
    if closing:
        return Track().add(knock).add(latch, 0.35, 0.04)
    track = Track().add(latch, 0.6)
    for slip in range(16):  # a hinge creaks by sticking and slipping ever faster
        creak = make_tone(620 + 14 * slip, 0.004)
        track.add(creak, 0.35 - abs(slip - 7) * 0.035, 0.05 + 0.015 * slip - 0.00022 * slip**2)
    return track


def save_set(directory: Path, name: str, voice: Voice) -> None:
    rng = Rng(sum(name.encode()))
    Track().add(make_hit(voice, rng)).save(directory / f"{name}_place.wav", peak=0.55)
    make_shatter(voice, rng).save(directory / f"{name}_break.wav", peak=0.6)
    make_step(voice, rng).save(directory / f"{name}_step.wav", peak=0.22)


def main() -> None:
    directory = ROOT / "content" / "sounds"
    for name, voice in VOICES.items():
        save_set(directory, name, voice)
    make_sculpt(Rng(1)).save(directory / "sculpt.wav", peak=0.4)
    make_door(Rng(2), closing=False).save(directory / "door_open.wav", peak=0.4)
    make_door(Rng(3), closing=True).save(directory / "door_close.wav", peak=0.5)
    make_notes((330, 262), 0.1, 0.05).save(directory / "none_left.wav", peak=0.25)
    make_notes((880,), 0, 0.012).save(directory / "select.wav", peak=0.14)
    make_notes((587, 784), 0.035, 0.016).save(directory / "click.wav", peak=0.2)
    make_notes((659, 494), 0.05, 0.025).save(directory / "undo.wav", peak=0.18)
    make_notes((494, 659), 0.05, 0.025).save(directory / "redo.wav", peak=0.18)
    creature_sounds.save_sounds(ROOT / "content")
    save_set(ROOT / "examples" / "pack" / "sounds", "bamboo", BAMBOO)


if __name__ == "__main__":
    main()
