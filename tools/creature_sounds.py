"""The calls of the built-in creatures, and the sounds of health, items and bells."""

from pathlib import Path

from rng import Rng
from synth import Track, make_bubbles, make_crackle, make_noise, make_tone, make_voice


def repeat_voice(rng: Rng, pitches: tuple[float, ...], seconds: float,
                 formants: tuple[float, ...], starts: tuple[float, ...],
                 breath: float = 0.2) -> Track:
    """Short syllables at `starts`, each slightly lower and quieter than the last."""
    track = Track()
    for index, start in enumerate(starts):
        lowered = tuple(pitch * 0.96**index for pitch in pitches)
        track.add(make_voice(rng, lowered, seconds, formants, breath=breath), 0.85**index, start)
    return track


def make_bell() -> Track:
    """Two strikes, with the inharmonic partials of a small bell."""
    track = Track()
    for start, pitch in ((0, 784), (0.28, 622)):
        for ratio, gain, decay in ((1, 1, 0.2), (2.01, 0.45, 0.14), (2.76, 0.3, 0.08),
                                   (5.4, 0.15, 0.03)):
            track.add(make_tone(pitch * ratio, decay), gain, start)
    return track


def make_common_sounds(rng: Rng) -> dict[str, tuple[Track, float]]:
    """Returns each sound with its peak level."""
    eat, craft = Track(), Track()
    for index in range(3):
        eat.add(make_crackle(rng, 1700 - 250 * index, 0.08, 30), 0.85**index, 0.15 * index)
        eat.add(make_tone(170, 0.012), 0.4, 0.15 * index)
    for start, pitch in ((0, 330), (0.1, 392)):
        craft.add(make_tone(pitch, 0.018), 1, start)
        craft.add(make_noise(rng, 1500, 0.002, 0.008), 0.6, start)
    hurt = Track().add(make_voice(rng, (230, 190, 120), 0.18, (520, 950), breath=0.5))
    return {
        "sheep_call": (Track().add(make_voice(rng, (250, 310, 300, 290, 255), 0.7,
                                              (780, 1750, 2700), (11, 0.65))), 0.45),
        "hurt": (hurt.add(make_tone(110, 0.03, -0.1), 0.9), 0.55),
        "pickup": (Track().add(make_tone(520, 0.022, 0.35, 0.004)), 0.25),
        "eat": (eat, 0.4),
        "craft": (craft.add(make_tone(1175, 0.04, attack=0.004), 0.35, 0.2), 0.4),
        "bell": (make_bell(), 0.45),
    }


def make_animal_calls(rng: Rng) -> dict[str, Track]:
    cluck = repeat_voice(rng, (380, 520, 340), 0.06, (900, 1900), (0, 0.13, 0.25))
    return {
        "cow": Track().add(make_voice(rng, (98, 122, 132, 128, 96), 0.95, (330, 720, 1100))),
        "pig": repeat_voice(rng, (85, 150, 75), 0.15, (480, 1250, 2300), (0, 0.22), 0.7),
        "chicken": cluck.add(make_voice(rng, (420, 700, 660, 560), 0.22, (1100, 2300)), 1, 0.38),
        "duck": repeat_voice(rng, (250, 270, 200), 0.15, (1150, 1900, 2900), (0, 0.21), 0.35),
        "fox": repeat_voice(rng, (620, 900, 520), 0.11, (1200, 2100), (0, 0.2), 0.4),
        "rabbit": repeat_voice(rng, (1500, 2100, 1700), 0.05, (2000, 3800), (0, 0.09)),
        "camel": Track().add(make_voice(rng, (80, 105, 90, 66), 0.7, (450, 1000), (23, 0.7), 0.4)),
        "penguin": repeat_voice(rng, (340, 480, 440), 0.12, (950, 1600), (0, 0.15, 0.3)),
    }


def make_creature_calls(rng: Rng) -> dict[str, Track]:
    moan = Track().add(make_voice(rng, (70, 92, 84, 58), 0.95, (280, 640), (6, 0.4), 0.9))
    chitter = Track()
    for index in range(9):
        chitter.add(make_crackle(rng, 2300 + 120 * index, 0.012, 3), 1, 0.042 * index)
    puff = Track().add(make_bubbles(rng, 240, 0.25, 7))
    return {
        "gloomwood": moan.add(make_crackle(rng, 700, 0.8, 26), 0.45, 0.05),
        "shardback": chitter.add(make_tone(1976, 0.05), 0.15, 0.3),
        "puffcap": puff.add(make_noise(rng, 900, 0.05, 0.04), 0.5, 0.2),
    }


def save_sounds(content: Path) -> None:
    for name, (track, peak) in make_common_sounds(Rng(4)).items():
        track.save(content / "sounds" / f"{name}.wav", peak)
    for mod, calls in (("sandbox", make_animal_calls(Rng(5))),
                       ("survival", make_creature_calls(Rng(6)))):
        directory = content / "mods" / mod / "sounds"
        directory.mkdir(parents=True, exist_ok=True)
        for name, track in calls.items():
            # Each world that uses the mod stores them, so they are kept small.
            track.save(directory / f"{name}_call.wav", peak=0.45, decimation=2)
