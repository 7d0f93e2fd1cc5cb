"""Which key and which gamepad button does what with the hand. Help and the manual list these."""

import pygame

from app.input.actions import Action
from assets.catalogue import Catalogue

PRESS = "press"
ARROWS = {pygame.K_LEFT: -1 + 0j, pygame.K_RIGHT: 1 + 0j, pygame.K_UP: -1j, pygame.K_DOWN: 1j}
PRESS_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER)
DIRECTION_PAD = {"dpleft": -1 + 0j, "dpright": 1 + 0j, "dpup": -1j, "dpdown": 1j}
PAD_BUTTONS: dict[str, tuple[str, str]] = {
    "a": ("A", PRESS),
    "x": ("X", Action.THROW),
    "b": ("B", Action.BACK),
    "y": ("Y", Action.RESTART),
    "leftshoulder": ("LB", Action.PREVIOUS_SCENE),
    "rightshoulder": ("RB", Action.NEXT_SCENE),
    "lefttrigger": ("LT", Action.BUILD),
    "righttrigger": ("RT", Action.LAB),
    "back": ("Select", Action.GALLERY),
    "start": ("Start", Action.PAUSE),
}
"""By SDL's name: what an Xbox pad calls it, and what it does."""

Rows = list[tuple[tuple[str, ...], str]]


def hand_rows(words: Catalogue) -> Rows:
    """The keys that work the hand while it is up."""
    arrows = " ".join(words(f"key.{way}") for way in ("left", "up", "down", "right"))
    return [
        ((arrows,), words("action.steer")),
        ((words("key.shift"),), words("action.steer_finely")),
        ((words("key.enter"),), words("action.press")),
    ]


def pad_rows(words: Catalogue) -> Rows:
    own: dict[str, str] = {Action.BACK: "action.close"}  # it never leaves the full screen
    return [
        ((words("key.left_stick"),), words("action.steer")),
        ((words("key.right_stick"),), words("action.flick")),
        *(((cap,), words(own.get(does, f"action.{does}"))) for cap, does in PAD_BUTTONS.values()),
    ]
