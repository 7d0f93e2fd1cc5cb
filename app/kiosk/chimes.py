"""Quiet sound: a soft note as a tip passes its lowest point, lower for a longer pendulum."""

import math
from collections.abc import Sequence

import numpy as np
import pygame

from app.live.scene import LiveScene
from sim.arrays import places, velocities

_RATE = 22050
_NOTES = [
    220 * 2 ** ((12 * octave + step) / 12) for octave in range(3) for step in (0, 3, 5, 7, 10)
]
"""A pentatonic scale, in which no two notes clash."""
_GAP_SECONDS = 0.16
_MOST_VOICES = 16


class Chimes:
    def __init__(self, volume: float) -> None:
        """With no sound device, `problem` says so and nothing is heard."""
        self._volume, self.problem = volume, ""
        self._sounds: list[pygame.mixer.Sound] = []
        self._voices: dict[int, tuple[float, float]] = {}
        """For each pendulum: its tip's last upward speed, and the seconds since its last note."""
        self._gains = 0
        try:
            pygame.mixer.init(_RATE, -16, 2, 1024, allowedchanges=0)
            pygame.mixer.set_num_channels(_MOST_VOICES)
            self._sounds = [pygame.mixer.Sound(buffer=_note(pitch)) for pitch in _NOTES]
            self._fanfare = pygame.mixer.Sound(buffer=_note(*(_NOTES[n] for n in (6, 8, 9, 11))))
        except (pygame.error, NotImplementedError) as error:
            self.problem = str(error)

    def update(self, elapsed: float, live: LiveScene) -> None:
        pendulums = live.simulation.pendulums[:_MOST_VOICES] if self._sounds else []
        for index, pendulum in enumerate(pendulums):
            model = pendulum.model
            tip = model.equations.motion(pendulum.states[0])[-1]
            (x, y, *z), (vx, vy, *vz) = places(tip).tolist(), velocities(tip).tolist()
            rising = vy if model.fall else x * vx + y * vy  # from above, the centre is lowest
            before, silence = self._voices.get(index, (0.0, 0.0))
            vigour = math.hypot(vx, vy, *vz) / (2 * model.skeleton.reach * model.typical_rate())
            if before < 0 <= rising and silence > _GAP_SECONDS and vigour > 0.02:
                silence = 0.0
                loudness = self._volume * min(vigour, 1) ** 0.6 / math.sqrt(len(pendulums))
                self._play(math.hypot(x, y, *z), loudness, math.tanh(x / model.skeleton.reach))
            self._voices[index] = (rising, silence + elapsed)

    def announce(self, events: Sequence[str]) -> None:
        """A challenge's: each gain is a note higher than the last, and a win is a rising chord."""
        for name in events if self._sounds else ():
            self._gains = self._gains + 1 if name == "gain" else 0
            sound = (
                self._fanfare
                if name == "win"
                else self._sounds[self._gains and 5 + self._gains % 10]
            )
            if channel := sound.play():
                channel.set_volume(self._volume)

    def _play(self, metres: float, loudness: float, side: float) -> None:
        note = round(7 - 5 * math.log2(max(metres, 1e-9)))
        if channel := self._sounds[min(max(note, 0), len(_NOTES) - 1)].play():
            channel.set_volume(loudness * (1 - side) / 2, loudness * (1 + side) / 2)


def _note(*pitches: float) -> bytes:
    """Several begin one after another."""
    now = np.arange(round(1.6 * _RATE)) / _RATE
    t = np.maximum(now - 0.11 * np.arange(len(pitches))[:, None], 0)
    phase = math.tau * np.array(pitches)[:, None] * t
    waves = (np.sin(phase) + 0.2 * np.sin(2 * phase) * np.exp(-6 * t)) * np.exp(-3 * t)
    wave = (waves * -np.expm1(-t / 0.006)).sum(axis=0) * (1 - now / now[-1]) / len(pitches) ** 0.75
    return np.repeat((24000 * wave).astype(np.int16), 2).tobytes()
