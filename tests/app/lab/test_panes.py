"""The lab can be read from the back row and worked with a finger, and holds still."""

import itertools
import math
from typing import NamedTuple

import pygame
import pytest

from app.lab.dock.pixels import PanePixels
from app.system.languages import usable_languages
from assets.catalogue import languages
from render import text
from render.raster.canvas import new_surface
from scenes import library
from scenes.format.instruments import DISPLAYS, OVERLAYS
from scenes.scene import SweepChoice

SIZES = [(1024, 768), (1280, 720), (720, 1280), (3840, 2160)]


class Line(NamedTuple):
    words: str
    size: int
    area: pygame.Rect
    clip: pygame.Rect


@pytest.fixture
def lines_of(monkeypatch):
    """Draws a frame, and gives the text in it. A number that is set digit by digit is one line."""
    lines, write = [], text.write

    def spy(surface, words, size, *arguments, **options):
        area = write(surface, words, size, *arguments, **options)
        if words.strip():
            lines.append(Line(words, size, area, surface.get_clip()))
        return area

    def figures(surface, words, size, color, place):
        area = pygame.Rect(place, (text.figures_width(words, size), text.font(size).get_height()))
        lines.append(Line(words, size, area, surface.get_clip()))

    monkeypatch.setattr(text, "write", spy)
    monkeypatch.setattr(text, "write_figures", figures)

    def drawn(teacher):
        teacher.player.update(0, teacher.size)
        lines.clear()
        teacher.lab.dock.pixels = PanePixels()  # or only what has changed would be written
        teacher.player.screens["scene"].draw(new_surface(teacher.size))
        return list(lines)

    return drawn


def faults_in(teacher, lines):
    dock, short, faults = teacher.lab.dock, min(teacher.size), []
    words = teacher.session.words
    scrolling = [p.body for p in (*dock.panes.values(), *dock.boxes.values()) if p.most_scroll]
    if dock.boxes:  # what lies under a menu has been inspected without it
        top = list(dock.boxes.values())[-1]
        lines = [line for line in lines if line.clip in (top.area, top.body)]
    ink = [line.area.inflate(0, -0.35 * line.area.height) for line in lines]
    for line, box in zip(lines, ink, strict=True):
        is_tick = any(map(str.isdigit, line.words)) and not any(map(str.isalpha, line.words))
        if line.size < short / (48 if is_tick else 40):
            faults.append(f"small: {line.words}")
        seen = box.clip(line.clip)
        is_within = box.left >= line.clip.left and box.right <= line.clip.right
        if not (seen == box or (is_within and line.clip in scrolling)):
            faults.append(f"clipped: {line.words}")
        if line.clip.size == teacher.size and not teacher.session.view.area.contains(box):
            is_a_pane = teacher.lab.fills_window or line.words == dock.refusal
            faults += [f"under a pane: {line.words}"] * (not is_a_pane)
        if line.words.endswith("…") and line.words not in ("…", words("lab.measuring")):
            faults.append(f"cut: {line.words}")
    for (a, first), (b, second) in itertools.combinations(zip(lines, ink, strict=True), 2):
        if first.clip(a.clip).colliderect(second.clip(b.clip)):
            faults.append(f"overlap: {a.words} / {b.words}")
    for pane in (*dock.panes.values(), *dock.boxes.values()):
        controls = [each for each in pane.placed if each.widget.key]
        faults += [f"narrow: {c.widget.key}" for c in controls if min(c.place.size) < short / 18]
        if not pygame.Rect((0, 0), teacher.size).contains(pane.area):
            faults.append("out of the window")
    return faults


def states_of(teacher):
    """Leaves the lab in one state after another."""
    session = teacher.session
    for name in ("integrators", "resonance-curve", "bifurcation", "horizon", "modes", "period"):
        session.present(library.find(name))
        teacher.lab.sweep.change(count=2, settle=0, seconds=1)
        teacher.skip(3)
        yield name
    lab, arrangement = teacher.lab, teacher.lab.arrangement
    lab.overlays.shown = set(OVERLAYS)
    lab.sweep.change(**vars(SweepChoice("angle", (1, 175), 2)))
    for keys in (["more"], ["length"], ["tab.measure"], ["tab.show"]):
        teacher.tap(*keys)
        yield keys[0]
    for length in (0.25, 1, 2):
        lab.settings.set("length", length)
        teacher.skip(6)
        lab.notebook.record()
    for name in (name for name in DISPLAYS if name in arrangement.offered):
        arrangement.close(*DISPLAYS)
        arrangement.open(name)
        yield name
    arrangement.close(*DISPLAYS)
    steps = ["card.notebook", "notebook.graph", "notebook.y", "notebook.y.squared", "notebook.line"]
    steps += ["notebook.size", "notebook.options", "card.sweep", "sweep.options", "card.plot"]
    steps += ["plot.kind", "plot.kind.phase", "plot.options", "plot.y_axis", "card.timeline"]
    for key in [*steps, "plot.size", "plot.size"]:
        if key.startswith("card."):
            lab.dock.leave()
        teacher.tap(key)
        yield key


# Type keeps its proportion to the window, so more languages are tried only where room is least.
@pytest.mark.parametrize(
    ("size", "language"),
    [(s, code) for s in SIZES for code in languages() if code in ("en", "fr") or min(s) < 1080],
)
def test_no_text_is_small_clipped_or_over_other_text(size, language, teacher_in, lines_of):
    if withheld := usable_languages([language])[1]:
        pytest.skip(withheld[0])
    teacher = teacher_in(size=size)
    teacher.session.words.switch(language)
    found = {state: faults_in(teacher, lines_of(teacher)) for state in states_of(teacher)}
    assert {state: faults for state, faults in found.items() if faults} == {}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("scene", ["period", "resonance-curve"])
def test_the_main_reading_is_three_times_the_type(size, scene, teacher_in, lines_of):
    teacher = teacher_in(scene, size=size)
    teacher.skip(6)
    (reading,) = teacher.lab.readings
    (line,) = (line for line in lines_of(teacher) if line.words == reading.value)
    assert line.size >= 3 * min(size) / 40


@pytest.mark.parametrize("size", SIZES[:3])
def test_a_plot_opens_in_sight_and_takes_half_the_window_or_all(size, teacher_in):
    teacher = teacher_in("period", size=size)
    teacher.tap("card.energy", "energy.size", "card.plot")
    dock = teacher.lab.dock
    assert not dock.panes["plot"].most_scroll
    shares = []
    for _ in range(3):
        teacher.tap("plot.size")
        shares.append(math.prod(dock.panes["plot"].area.size) / math.prod(size))
    assert shares[:2] == [0.5, 1]
    assert 0.1 < shares[2] < 0.5
    teacher.tap("plot.size", "plot.size")
    teacher.key(pygame.K_c)
    teacher.wait(1 / 60)
    assert {"chaos", "plot"} <= dock.panes.keys()


@pytest.mark.parametrize("size", SIZES[:3])
def test_nothing_moves_when_a_value_is_typed_or_refused_or_more_is_shown(size, teacher_in):
    teacher = teacher_in("period", size=size)
    teacher.wait(1 / 60)
    dock, scene = teacher.lab.dock, teacher.session.view.area

    def places():
        return [dock.find(key).place for key in ("angle", "length", "moon", "record", "tab.show")]

    before = places()
    for keys in (
        ["length", "pad.0", "pad.ok"],
        ["pad.2", "pad.ok", "moon"],
        ["tab.measure", "tab.parameters"],
    ):
        teacher.tap(*keys)
        assert (places(), teacher.session.view.area) == (before, scene)
    teacher.click(dock.find("more").place.center)
    assert places() == before
