"""What the keyboard does to the lab's panes."""

import pygame

from app.input import keyboard
from app.lab.dock.dock import Dock
from render.ui.widgets import Field, Slider

_SIGNS = frozenset(".,-+")
"""These are typed as they are, even from a digit's key."""
_ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)


def key_down(dock: Dock, event: pygame.Event) -> bool:
    """Says whether the key was for the lab."""
    typed = keyboard.character_of(event)
    # French has - on its 6, and a sign can only begin a number or its exponent.
    is_amid_digits = (dock.typing or "e")[-1] not in "eE" and typed in "-+"
    if typed not in _SIGNS or is_amid_digits:
        typed = keyboard.digit_of(event) or typed
    if dock.typing is not None:
        if event.key == pygame.K_ESCAPE:
            dock.typing, dock.refusal = None, ""
        else:
            dock.type(
                "ok" if event.key in _ENTER else "←" * (event.key == pygame.K_BACKSPACE) or typed
            )
        return True
    if event.key == pygame.K_ESCAPE and dock.close_menu():
        return True
    if not (found := dock.find(dock.focus)):
        return False
    widget, is_shifted = found.widget, event.mod & pygame.KMOD_SHIFT
    if isinstance(widget, Field) and (typed.isdecimal() or typed in _SIGNS - {"+"}):  # + is Faster
        dock.work(widget.key)
        dock.type(typed)
    elif event.key in _ENTER:
        dock.work(widget.key)
    elif event.key == pygame.K_ESCAPE:
        dock.leave()
    elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
        way = 1 if event.key == pygame.K_RIGHT else -1
        if isinstance(widget, Slider):
            dock.answer(widget.key, widget.nudge(way * (10 if is_shifted else 1)))
        elif not widget.adjust(way):
            _move_focus(dock, way)
    elif event.key in (pygame.K_UP, pygame.K_DOWN, pygame.K_TAB):
        _move_focus(dock, -1 if event.key == pygame.K_UP or is_shifted else 1)
    else:
        return False
    dock.reveal(dock.focus)
    return True


def _move_focus(dock: Dock, step: int) -> None:
    keys = dock.controls()
    if dock.focus in keys:
        dock.focus, dock.refusal = keys[(keys.index(dock.focus) + step) % len(keys)], ""
