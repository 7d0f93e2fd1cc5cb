import itertools

import pygame
import pytest

from app.input.actions import Action
from app.session.rules import Rules
from app.system.languages import usable_languages
from assets.catalogue import languages
from render import text
from render.raster.canvas import new_surface

BUTTONS = (Action.RESTART, Action.SLOW_MOTION, Action.STEP, Action.PAUSE)


def shown(visitor):
    visitor.wait(1 / 60)
    places = visitor.player.screens["scene"].buttons.places
    return {action: places[action] for action in BUTTONS if action in places}


def click(visitor, action):
    visitor.press(shown(visitor)[action].center)
    visitor.lift()


def test_they_come_with_the_pointer_work_and_stay_while_paused_or_slow(teacher_in):
    visitor = teacher_in("double")
    playback = visitor.session.playback
    assert not shown(visitor)
    visitor.move((5, 5))
    click(visitor, Action.PAUSE)
    visitor.wait(5)
    tick = visitor.simulation.tick
    click(visitor, Action.STEP)
    click(visitor, Action.SLOW_MOTION)
    assert (visitor.simulation.tick - tick, playback.speed) == (5, 0.25)
    click(visitor, Action.PAUSE)
    visitor.wait(5)
    click(visitor, Action.RESTART)
    click(visitor, Action.SLOW_MOTION)
    assert (visitor.simulation.time < 0.05, playback.speed, playback.paused) == (True, 1, False)
    visitor.wait(5)
    assert not shown(visitor)


def test_neither_they_nor_the_hand_are_in_a_saved_picture(teacher_in, monkeypatch):
    visitor = teacher_in("double", paused=True)
    visitor.key(pygame.K_a)
    visitor.wait(0.5)
    saved, (x, y) = [], map(round, visitor.player.hand.pixel)
    monkeypatch.setattr(visitor.session.capture, "take", lambda it, _: saved.append(it.copy()))
    seen, taken = visitor.look(), pygame.surfarray.array3d(saved[0])
    for place in (shown(visitor)[Action.PAUSE], pygame.Rect(x, y, 20, 20)):
        part = (slice(place.left, place.right), slice(place.top, place.bottom))
        assert seen[part].max() > 200 > 80 > taken[part].max()


def test_an_exhibit_has_none(teacher_in):
    visitor = teacher_in("double", paused=True)
    visitor.session.rules = Rules(is_locked=True)
    assert not shown(visitor)


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("size", [(640, 360), (800, 600), (450, 800), (3840, 2160)])
def test_they_are_finger_sized_and_cover_nothing(size, language, teacher_in, monkeypatch):
    if withheld := usable_languages([language])[1]:
        pytest.skip(withheld[0])
    names = ("simple", "kapitza", "rod-race", "driven-chaos")
    visitor = teacher_in(*names, size=size, paused=True)
    visitor.session.words.switch(language)
    visitor.session.playback.speed = 0.25
    words, write, surface = [], text.write, new_surface(size)
    monkeypatch.setattr(
        text, "write", lambda *given, **k: words.append(write(*given, **k)) or words[-1]
    )
    for index in range(len(names)):
        visitor.session.show(index)
        visitor.move((5, 5))
        own, view = list(shown(visitor).values()), visitor.session.view
        monkeypatch.setattr(view.handling, "draw", lambda *_: [])  # labels follow the weights
        words.clear()
        visitor.player.draw(surface)
        assert len(own) == 4, names[index]
        assert all(place.width >= 44 and view.area.contains(place) for place in own)
        assert not any(place.collidelistall(words) for place in own), names[index]
        everything = visitor.player.screens["scene"].buttons.places.items()
        for (first, one), (second, other) in itertools.combinations(everything, 2):
            assert not ({first, second} & set(BUTTONS) and one.colliderect(other))
