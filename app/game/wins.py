"""A won round, as it is kept among the records."""

import contextlib
from dataclasses import dataclass

from app.game.finger import Rows, rows_of
from app.game.records import Records, key_of
from app.game.round import Round
from scenes.format.challenges import HAND
from scenes.scene import Challenge

_PICTURES_KEPT = 3
"""For each level that ends in one."""


@dataclass(frozen=True)
class Win:
    score: float
    stars: int
    hand: Rows

    @classmethod
    def of(cls, round_: Round) -> "Win":
        return cls(round_.score, round_.stars or 0, rows_of(round_.fingers))


def keep(records: Records, round_: Round, win: Win) -> bool:
    """Says whether it is a new best."""
    most = _PICTURES_KEPT if round_.makes_picture else 1
    entry = {"rank": -win.score if round_.is_race else win.score, **vars(win)}
    return records.offer(key_of(round_.level), entry, most)


def wins_of(records: Records, level: Challenge) -> list[Win]:
    """The best first. One that has been damaged is left out."""
    wins = []
    for entry in records[key_of(level)]:
        with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
            stars = min(max(int(entry["stars"]), 1), 3)
            wins.append(Win(float(entry["score"]), stars, HAND.read(entry["hand"])))
    return wins
