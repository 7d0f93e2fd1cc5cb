"""Which key does what. The help panel and the manual's table are made from this."""

import enum
from dataclasses import dataclass

import pygame

from app.input import keyboard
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

_BY_CHARACTER = {character: each for each in BINDINGS for character in each.characters}
_BY_KEY = {(key, each.with_control): each for each in BINDINGS for key in each.keys}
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
    """0 for the key 1, and 9 for the key 0.

    Some layouts have a symbol that help lists on a digit's key, and it does what help says.
    """
    digit, typed = keyboard.digit_of(event), keyboard.character_of(event)
    is_listed = typed in _BY_CHARACTER and typed == _BY_CHARACTER[typed].characters[0]
    return None if digit is None or is_listed else (int(digit) - 1) % 10


def binding_for(event: pygame.Event) -> Binding | None:
    key = keyboard.key_of(event)
    if keyboard.is_shortcut(event):
        # Most of these belong to the system, and Alt+Tab must not open the gallery.
        if key == pygame.K_q:
            return BINDINGS[-1]
        if event.mod & pygame.KMOD_ALT:
            return None
        is_redo = key == pygame.K_z and event.mod & pygame.KMOD_SHIFT
        return _BY_KEY.get((pygame.K_y if is_redo else key, True))
    if scene_number(event) is not None:
        return BINDINGS[0]
    typed = keyboard.character_of(event)
    if typed in _BY_CHARACTER:
        return _BY_CHARACTER[typed]
    if keyboard.has_alt_gr(event) and typed and ord(typed.lower()[0]) != key:
        return None  # a German @ is not Q
    return _BY_KEY.get((key, False))


def is_quit(event: pygame.Event) -> bool:
    """Whether an event of any kind asks to end the program."""
    if event.type == pygame.KEYDOWN:
        return (binding := binding_for(event)) is not None and binding.action is Action.QUIT
    return event.type in (pygame.QUIT, pygame.WINDOWCLOSE)


def key_rows(words: Catalogue, on_mac: bool = False) -> list[tuple[tuple[str, ...], str]]:
    """The key caps of each action, and what it does."""
    return [(_caps(each, words, on_mac), words(f"action.{each.action}")) for each in BINDINGS]


def cap_of(action: Action, words: Catalogue) -> str:
    """The first key for `action`, as this computer names it."""
    binding = next(each for each in BINDINGS if each.action is action)
    return _caps(binding, words, keyboard.is_mac())[0]


def gesture_rows(words: Catalogue) -> list[tuple[str, str]]:
    return [(words(f"gesture.{name}"), words(f"gesture.{name}_effect")) for name in GESTURES]


def _caps(binding: Binding, words: Catalogue, on_mac: bool) -> tuple[str, ...]:
    if binding.action is Action.CHOOSE_SCENE:
        return (words("key.digits"),)
    names = (
        words(f"key.{_NAMES[key]}") if key in _NAMES else pygame.key.name(key).upper()
        for key in binding.keys
    )
    if binding.with_control:
        return tuple(words("key.command" if on_mac else "key.control", key=name) for name in names)
    return (*names, *binding.characters[:1])
