"""What a screen is offered. Places are in the window's pixels."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TypeAlias

import pygame

from sim.arrays import Point


@dataclass(frozen=True)
class Key:
    """If no screen takes it, the action that it is bound to is offered next."""

    event: pygame.Event


@dataclass(frozen=True)
class Typed:
    """Text, once the system has put it together from dead keys and the like."""

    text: str


@dataclass(frozen=True)
class Press:
    """A screen that takes it may begin a gesture for `who`: the mouse, or one finger."""

    pixel: Point
    who: Hashable
    button: int = pygame.BUTTON_LEFT


@dataclass(frozen=True)
class Hover:
    pixel: Point


@dataclass(frozen=True)
class Scroll:
    notches: float


@dataclass(frozen=True)
class Pinch:
    """On a trackpad. Two fingers on a touch screen are two presses."""

    factor: float


Input: TypeAlias = Key | Typed | Press | Hover | Scroll | Pinch | str
"""A string is an action."""
