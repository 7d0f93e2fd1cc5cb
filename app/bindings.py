"""Which key does what. The help panel and the manual's table are made from this."""

import enum
from dataclasses import dataclass

import pygame

from assets.catalogue import Catalogue


class Action(enum.StrEnum):
    """Each value names its description in the catalogue."""

    CHOOSE_SCENE = enum.auto()
    PREVIOUS_SCENE = enum.auto()
    NEXT_SCENE = enum.auto()
    GALLERY = enum.auto()
    PAUSE = enum.auto()
    STEP = enum.auto()
    SLOWER = enum.auto()
    FASTER = enum.auto()
    RESTART = enum.auto()
    RESET = enum.auto()
    TRAILS = enum.auto()
    FIT = enum.auto()
    DRIVE = enum.auto()
    BUILD = enum.auto()
    UNDO = enum.auto()
    REDO = enum.auto()
    REMOVE = enum.auto()
    LAB = enum.auto()
    ENTER_LAB = enum.auto()
    PARAMETERS = enum.auto()
    ENERGY = enum.auto()
    PLOT = enum.auto()
    MEASURE = enum.auto()
    MODES = enum.auto()
    CHAOS = enum.auto()
    TIMELINE = enum.auto()
    SCREENSHOT = enum.auto()
    EXPORT = enum.auto()
    SAVE = enum.auto()
    CLIP = enum.auto()
    THEME = enum.auto()
    FULL_SCREEN = enum.auto()
    HELP = enum.auto()
    BACK = enum.auto()
    QUIT = enum.auto()


@dataclass(frozen=True)
class Binding:
    action: Action
    keys: tuple[int, ...]
    characters: str = ""
    """Symbols are matched as typed, since keyboards keep them on different keys."""
    repeats: bool = False
    with_control: bool = False


BINDINGS = (
    Binding(Action.CHOOSE_SCENE, ()),
    Binding(Action.PREVIOUS_SCENE, (pygame.K_LEFT,)),
    Binding(Action.NEXT_SCENE, (pygame.K_RIGHT,)),
    Binding(Action.GALLERY, (pygame.K_TAB,)),
    Binding(Action.PAUSE, (pygame.K_SPACE,)),
    Binding(Action.STEP, (), ".", repeats=True),
    Binding(Action.SLOWER, (pygame.K_DOWN,), "-"),
    Binding(Action.FASTER, (pygame.K_UP,), "+="),
    Binding(Action.RESTART, (pygame.K_BACKSPACE,)),
    Binding(Action.RESET, (pygame.K_r,)),
    Binding(Action.TRAILS, (pygame.K_t,)),
    Binding(Action.FIT, (pygame.K_f,)),
    Binding(Action.DRIVE, (pygame.K_k,)),
    Binding(Action.BUILD, (pygame.K_w,)),
    Binding(Action.UNDO, (pygame.K_z,), repeats=True, with_control=True),
    Binding(Action.REDO, (pygame.K_y,), repeats=True, with_control=True),
    Binding(Action.REMOVE, (pygame.K_DELETE,)),
    Binding(Action.LAB, (pygame.K_l,)),
    Binding(Action.ENTER_LAB, (pygame.K_RETURN,)),
    Binding(Action.PARAMETERS, (pygame.K_p,)),
    Binding(Action.ENERGY, (pygame.K_e,)),
    Binding(Action.PLOT, (pygame.K_g,)),
    Binding(Action.MEASURE, (pygame.K_m,)),
    Binding(Action.MODES, (pygame.K_n,)),
    Binding(Action.CHAOS, (pygame.K_c,)),
    Binding(Action.TIMELINE, (pygame.K_b,)),
    Binding(Action.SCREENSHOT, (pygame.K_s,)),
    Binding(Action.EXPORT, (pygame.K_x,)),
    Binding(Action.SAVE, (pygame.K_s,), with_control=True),
    Binding(Action.CLIP, (pygame.K_v,)),
    Binding(Action.THEME, (pygame.K_d,)),
    Binding(Action.FULL_SCREEN, (pygame.K_F11,)),
    Binding(Action.HELP, (pygame.K_h,), "?"),
    Binding(Action.BACK, (pygame.K_ESCAPE,)),
    Binding(Action.QUIT, (pygame.K_q,)),
)

GESTURES = ("grab", "pose", "push", "pan", "zoom")

# By position, so that digits need no Shift on a French keyboard and no Num Lock on the keypad.
_DIGITS = {
    first + offset: offset for first in (pygame.KSCAN_1, pygame.KSCAN_KP_1) for offset in range(10)
}
_NAMES = {
    pygame.K_LEFT: "left",
    pygame.K_RIGHT: "right",
    pygame.K_UP: "up",
    pygame.K_DOWN: "down",
    pygame.K_TAB: "tab",
    pygame.K_RETURN: "enter",
    pygame.K_SPACE: "space",
    pygame.K_BACKSPACE: "backspace",
    pygame.K_DELETE: "delete",
    pygame.K_ESCAPE: "escape",
}


def scene_number(event: pygame.Event) -> int | None:
    """0 for the key 1, and 9 for the key 0."""
    return _DIGITS.get(event.scancode)


def binding_for(event: pygame.Event) -> Binding | None:
    if event.mod & (pygame.KMOD_LALT | pygame.KMOD_CTRL | pygame.KMOD_GUI):
        # Most of these belong to the system, and Alt+Tab must not open the gallery.
        if event.key == pygame.K_q:
            return BINDINGS[-1]
        if event.mod & pygame.KMOD_ALT:
            return None
        key = pygame.K_y if event.key == pygame.K_z and event.mod & pygame.KMOD_SHIFT else event.key
        return next((each for each in BINDINGS if each.with_control and key in each.keys), None)
    if scene_number(event) is not None:
        return BINDINGS[0]
    for binding in BINDINGS:
        if binding.with_control:
            continue
        if event.key in binding.keys or (event.unicode and event.unicode in binding.characters):
            return binding
    return None


def key_rows(words: Catalogue) -> list[tuple[tuple[str, ...], str]]:
    """The key caps of each action, and what it does."""
    return [(_caps(binding, words), words(f"action.{binding.action}")) for binding in BINDINGS]


def gesture_rows(words: Catalogue) -> list[tuple[str, str]]:
    return [(words(f"gesture.{name}"), words(f"gesture.{name}_effect")) for name in GESTURES]


def _caps(binding: Binding, words: Catalogue) -> tuple[str, ...]:
    if binding.action is Action.CHOOSE_SCENE:
        return (words("key.digits"),)
    names = (
        words(f"key.{_NAMES[key]}") if key in _NAMES else pygame.key.name(key).upper()
        for key in binding.keys
    )
    if binding.with_control:
        return tuple(words("key.control", key=name) for name in names)
    return (*names, *binding.characters[:1])
