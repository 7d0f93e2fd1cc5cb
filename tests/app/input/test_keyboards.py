"""Keys as SDL reports them under other layouts, and a Mac's keys and trackpad."""

import numpy as np
import pygame
import pytest
from pygame import KMOD_CAPS, KMOD_LCTRL, KMOD_LSHIFT, KMOD_RALT

from app.input import keyboard
from app.input.actions import Action
from app.shell.keys import KEYS
from assets.catalogue import Catalogue
from render.text import fonts

DEAD = chr(0)


def press(position, cap, typed, mod=0):
    key = 1 << 30 if cap == DEAD else ord(cap)
    scancode = getattr(pygame, f"KSCAN_{position}")
    return pygame.Event(pygame.KEYDOWN, scancode=scancode, key=key, unicode=typed, mod=mod)


@pytest.mark.parametrize(
    ("event", "meaning"),
    [
        (press("W", "ц", "ц"), Action.BUILD),  # Russian
        (press("W", "ц", "Ц", KMOD_CAPS), Action.BUILD),
        (press("Z", "я", "я", KMOD_LCTRL), Action.UNDO),
        (press("Z", "я", "Я", KMOD_LCTRL | KMOD_LSHIFT), Action.REDO),
        (press("PERIOD", "ю", "ю"), Action.STEP),
        (press("SLASH", ".", "."), Action.STEP),
        (press("7", "7", "?", KMOD_LSHIFT), Action.HELP),
        (press("Q", ";", ";"), Action.QUIT),  # Greek
        (press("W", "ς", "ς"), Action.BUILD),
        (press("SLASH", "ظ", "؟", KMOD_LSHIFT), Action.HELP),  # Arabic
        (press("6", "6", "-"), Action.SLOWER),  # French
        (press("6", "-", "-"), Action.SLOWER),
        (press("6", "6", "6", KMOD_LSHIFT), 5),
        (press("2", "é", "é"), 1),
        (press("3", "3", "#", KMOD_RALT), None),
        (press("Q", "a", "a"), Action.HAND),
        (press("A", "q", "q"), Action.QUIT),
        (press("M", ",", ","), None),
        (press("M", ",", "?", KMOD_LSHIFT), Action.HELP),
        (press("Q", "q", "@", KMOD_RALT), None),  # German
        (press("Q", "q", "@", KMOD_RALT | KMOD_LCTRL), None),
        (press("Y", "z", "\x1a", KMOD_LCTRL), Action.UNDO),
        (press("MINUS", "ß", "ß"), None),
        (press("EQUALS", DEAD, ""), None),
        (press("0", "0", "=", KMOD_LSHIFT), 9),
        (press("1", "1", "+"), Action.FASTER),  # Czech
        (press("1", "1", "1", KMOD_LSHIFT), 0),
        (press("Q", "'", "'"), None),  # Dvorak
        (press("E", ".", "."), Action.STEP),
        (press("KP_3", DEAD, ""), 2),
        (press("KP_MINUS", DEAD, "-"), Action.SLOWER),
    ],
)
def test_a_key_means_what_its_cap_or_else_its_position_says(event, meaning):
    binding = KEYS.binding_for(event)
    action = binding and binding.action
    assert (KEYS.scene_number(event) if action is Action.CHOOSE_SCENE else action) == meaning
    assert KEYS.is_quit(event) == (meaning is Action.QUIT)


@pytest.mark.parametrize(
    ("events", "gravity"),
    [
        ([press("2", "2", "é"), press("M", ",", ","), press("5", "5", "(")], 2.5),
        (
            [
                press("1", "1", "&"),
                press("E", "e", "e"),
                press("6", "6", "-"),
                press("1", "1", "&"),
            ],
            0.1,
        ),
        ([press("KP_4", DEAD, ""), press("PERIOD", "ю", "ю"), press("5", "5", "5")], 4.5),
    ],
)
def test_digits_at_a_slider_are_typed(events, gravity, teacher_in):
    teacher = teacher_in("double")
    teacher.key(pygame.K_p)
    teacher.wait(1 / 60)
    teacher.lab.dock.focus = "gravity"
    for event in events:
        teacher.key(event.key, event.unicode, event.scancode, event.mod)
    teacher.key(pygame.K_RETURN)
    assert (teacher.session.live.scene.name, teacher.pendulum.model.gravity) == ("double", gravity)


def test_backspace_removes_the_chosen_mass(teacher_in):
    teacher = teacher_in("triple")
    teacher.key(pygame.K_w)
    teacher.key(pygame.K_BACKSPACE)
    assert teacher.player.screens["build"].editor.draft.scene.models[0].links == 2


@pytest.fixture
def on_mac(monkeypatch):
    monkeypatch.setattr(keyboard, "is_mac", lambda: True)


def test_a_macs_help_names_the_command_key_and_the_manual_does_not(on_mac, teacher_in):
    (teacher := teacher_in("simple")).key(pygame.K_h)
    assert (("⌘Z",), "Undo an edit") in teacher.player.screens["help"]._panel._rows
    assert (("Ctrl+Z",), "Undo an edit") in KEYS.rows(Catalogue())
    assert fonts.files_for("⌘") == {"⌘": fonts.bundled()}


@pytest.mark.parametrize(
    ("first", "second", "zooms"),
    [
        ((-3, 0), (3, 0), True),
        ((0, 0), (5, 0), True),
        ((0, 4), (0, 4), False),
        ((6, 0), (6, 0), False),
    ],
)
def test_a_trackpad_pinches_but_never_grabs_or_pans(first, second, zooms, on_mac, teacher_in):
    teacher = teacher_in("simple", paused=True)
    teacher.wait(2)
    teacher.move(aim := (400, 200))
    framing, start = teacher.session.view.framing, np.array(teacher.pixel(teacher.motion()))
    before = framing.camera
    for step in range(40):
        for number, (gap, way) in enumerate(((0, first), (100, second))):
            kind = pygame.FINGERMOTION if step else pygame.FINGERDOWN
            teacher.finger(kind, number, start + np.array([gap, 0]) + step * np.array(way))
        assert not teacher.session.pointers.gestures
    teacher.wait(2)
    assert framing.camera.scale > 1.8 * before.scale if zooms else framing.view is None
    assert framing.camera.to_metres(aim) == pytest.approx(before.to_metres(aim), abs=1e-3)
