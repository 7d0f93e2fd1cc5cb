"""How often modelled players win each level: python -m benchmarks.players [SCENE ...] [--tries N]

The *player* knows what to do, and does it late and inexactly. The *flailer* waves a finger about
at random, and is the peer: a level that it often wins asks for no skill.
"""

import argparse
import collections
import math

import numpy as np

from app.game.finger import BEAT, path_of, rows_of
from app.game.kinds.registry import round_of
from app.game.records import key_of
from app.game.trial import shown
from scenes import library
from sim.arrays import as_point

DELAY = 0.2
"""Seconds from a change on the screen to the finger's answer."""
AIM, CARE, TREMOR = 0.03, 0.006, 0.001
"""Errors, as shares of the picture's height: in placing something by eye, in placing it on a
mark, and from moment to moment."""
TEMPO = 0.12
"""The error in the pace of a movement that is made from memory."""
RHYTHM = 0.1
"""Seconds by which a rhythm drifts early or late."""
PATIENCE = 60
"""Seconds, after which a try counts as lost."""


def _wander(chance, size, seconds):
    """Smooth noise: two first-order filters, scaled so that its deviation is `size`."""
    rough, smooth, rate = np.zeros(2), np.zeros(2), BEAT / seconds
    while True:
        rough += -rate * rough + 2 * size * math.sqrt(rate) * chance.normal(size=2)
        smooth += rate * (rough - smooth)
        yield smooth


def _demonstration(round_, known={}):  # noqa: B006 (a cache)
    level = round_.level
    if (key := key_of(level)) not in known:
        known[key] = level.values["hand"] or rows_of(shown(round_.live.scene, level).fingers)
    return known[key]


def _from_memory(round_, chance):
    """The demonstration, at the wrong pace and a little off. A second stroke aims at the first."""
    rows = _demonstration(round_)
    pace, height = math.exp(TEMPO * chance.normal()), round_.frame.height
    path = path_of([(row[0] * pace, *row[1:]) for row in rows])
    error, tremor = AIM * height * chance.normal(size=2), _wander(chance, TREMOR * height, 0.1)
    if round_.level.kind == "crane":  # its walls are marks to steer by
        error *= CARE / AIM
    held = 0
    for finger in path:
        if held and not finger:
            error = error + CARE * height * chance.normal(size=2)
        held = held + 1 if finger else 0
        yield finger and as_point(finger + min(held / 30, 1) * error + next(tremor))


def _by_eye(round_, chance, advise):
    """It sees the weight late, and allows for most of that by carrying on its motion in the room.
    It knows at once where its own finger has put the pivot."""
    seen = collections.deque(maxlen=round(DELAY * math.exp(0.15 * chance.normal()) / BEAT))
    ahead = chance.uniform(0.7, 1.0) * seen.maxlen * BEAT
    tremor, misjudged = (_wander(chance, CARE / 2 * round_.frame.height, 0.25) for _ in range(2))
    rhythm = _wander(chance, RHYTHM * (round_.level.kind == "pump"), 1.0)
    yield as_point(round_.goal)
    while True:
        pivot, *_, tip = round_.pendulum.motion(0)
        model = round_.pendulum.model
        length = model.gravity / model.swing_rate() ** 2 if model.swing_rate() else model.span
        seen.append(pivot + (tip - pivot) * length / model.span)
        change = (seen[min(3, len(seen) - 1)] - seen[0])[2:] / (3 * BEAT)
        place = seen[0][:2] + ahead * (seen[0][2:] + ahead / 2 * change) + next(misjudged)
        (x, y), (vx, vy) = place - pivot[:2], seen[0][2:] + ahead * change - pivot[2:]
        state = np.array([math.atan2(x, -y), (x * vy - y * vx) / (x * x + y * y)])
        late, fall = next(rhythm)[0], model.gravity / length * math.sin(state[0])
        state += late * np.array([-state[1], fall])
        yield as_point(advise(state) + next(tremor))


def _craning(round_, chance):
    """From memory, and then by moving the trolley over the load to calm it."""
    yield from (finger for finger in _from_memory(round_, chance) if finger)
    model = round_.model
    home = model.pivot + round_.level.places("pad")[0] - model.motion(model.at_rest())[-1, :2]

    def advise(state):
        return home + np.array([0.3 * model.span * math.sin(state[0]), 0])

    yield None
    yield from _by_eye(round_, chance, advise)


def player(round_, chance):
    kind = round_.level.kind
    if kind in ("pump", "balance"):
        return _by_eye(round_, chance, round_.advice)
    return _craning(round_, chance) if kind == "crane" else _from_memory(round_, chance)


def flailer(round_, chance):
    """Strokes of up to two seconds, about the picture's middle, with pauses between them."""
    frame = round_.frame
    middle = np.array([frame.left + frame.right, frame.bottom + frame.top]) / 2
    size = np.array([frame.width, frame.height])
    waving = _wander(chance, 0.25, 0.12)
    while True:
        for _ in range(chance.integers(20, 120)):
            yield as_point(middle + size * next(waving).clip(-0.5, 0.5))
        yield from [None] * chance.integers(5, 40)


def stars_won(scene, level, model, tries, seed=0):
    """The stars of each try, and its score."""
    won = []
    for number in range(tries):
        round_ = round_of(scene, level)
        fingers = model(round_, np.random.default_rng([seed, number]))
        round_.play_out(lambda fingers=fingers: next(fingers, None), PATIENCE)
        won.append((round_.stars or 0, round_.score))
    return np.array(won).T


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*")
    parser.add_argument("--tries", type=int, default=30)
    parser.add_argument("--level", type=int, action="append")
    options = parser.parse_args()
    scenes = list(map(library.find, options.scenes)) or library.bundled()
    print("level            shown       player wins, 2 stars, 3 stars   flailer wins   quartiles")
    for scene in scenes:
        for number, level in enumerate(scene.challenges, 1):
            if options.level and number not in options.level:
                continue
            ghost = shown(scene, level, math.inf)
            (own, scores), (wild, _) = (
                stars_won(scene, level, model, options.tries) for model in (player, flailer)
            )
            shares = "".join(f"{(own >= stars).mean():9.0%}" for stars in (1, 2, 3))
            print(
                f"{scene.name:12} {number:2}  {ghost.score:6.2f} {'*' * ghost.stars:3}    {shares}"
                f"{(wild > 0).mean():15.0%}   {np.percentile(scores, [25, 50, 75]).round(2)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
