"""Shapes to begin building from."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from app.drafts.link import UNIFORM, Link
from sim.arrays import Floats, direction


class Starter(NamedTuple):
    links: tuple[Link, ...]
    """Their lengths are shares of the scene's longest pendulum."""
    has_cart: bool = False

    @property
    def points(self) -> Floats:
        steps = [link.length * direction(np.array(link.angle)) for link in self.links]
        return np.cumsum([np.zeros(2), *steps], axis=0)


def _rod(length: float, degrees: float) -> Link:
    return Link(length, 1.0, math.radians(degrees))


def _spring(length: float, degrees: float) -> Link:
    """It is given a stiffness that suits its load when it is hung."""
    return replace(_rod(length, degrees), stiffness=1.0, is_tuned=False)


def _bar(length: float, degrees: float) -> Link:
    return replace(_rod(length, degrees), bar=UNIFORM)


STARTERS = {
    "single": Starter((_rod(1, 50),)),
    "double": Starter((_rod(0.8, 65), _rod(0.8, 165))),
    "chain": Starter(tuple(_rod(0.4, degrees) for degrees in (30, 65, 105, 145, 180))),
    "spring": Starter((_spring(1, 50),)),
    "bars": Starter((_bar(0.8, 150), _bar(0.8, 45))),
    "cart": Starter((_rod(1, 40),), has_cart=True),
}
