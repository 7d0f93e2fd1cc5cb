"""Scenes with a [lab] or a [sweep] table."""

import math

import numpy as np
import pygame
import pytest
from scipy.special import ellipk

from scenes import library
from scenes.format.document import SceneError
from scenes.saving import file_of

CHAIN = '[[pendulum]]\nmodel = "chain"\nangle = 30\n'


def exact_period(degrees, gravity=9.81):
    return 4 * ellipk(np.sin(np.radians(degrees) / 2) ** 2) / math.sqrt(gravity)


@pytest.mark.parametrize("wait", [0.3, 0.5, 1.1])
def test_choosing_the_moon_in_mid_swing_gives_one_period(wait, teacher_in):
    teacher = teacher_in("period")
    teacher.skip(wait)
    teacher.tap("moon")
    teacher.skip(12)
    assert teacher.lab.measure.timer.period.value == pytest.approx(exact_period(30, 1.62))


def test_a_short_pendulum_looks_short(teacher_in):
    teacher, scales = teacher_in("mystery-planet"), []
    for length in (0.25, 2, 0.25):
        teacher.dial("length", length)
        teacher.wait(3)
        scales.append(teacher.session.view.framing.camera.scale)
    assert scales == pytest.approx([scales[0]] * 3, rel=0.01)


def test_a_hidden_value_shows_nowhere_but_a_guess_is_checked(teacher_in):
    teacher = teacher_in("mystery-planet")
    lab, secret = teacher.lab, teacher.pendulum.model.gravity
    teacher.tap("record", "more")
    teacher.skip(6)
    assert not lab.measure.timer.formulas()
    assert not {"energy", "modes", "sweep"} & set(lab.arrangement.offered)
    for key in (pygame.K_e, pygame.K_n):
        teacher.key(key)
    assert lab.arrangement.opened == ["parameters", "notebook"]
    assert "J" not in {each.unit for each in lab.context.quantities()}
    assert not lab.dock.find("moon")
    assert str(secret) not in str([lab.dock.placed, lab.tables(), teacher.session.notebook.trials])
    for guess, verdict in ((9.81, "Too high"), (5, "Too low"), (5.35, "Right")):
        teacher.dial("gravity", guess)
        assert any(note.startswith(verdict) for note in teacher.notes())
    assert teacher.pendulum.model.gravity == secret


def test_a_hidden_overlay_is_not_drawn_even_if_the_scene_lists_it(teacher_in, scene_file):
    teacher = teacher_in(
        scene_file(f'instruments = ["forces", "ruler"]\nlab.hide = "forces"\n{CHAIN}')
    )
    assert teacher.lab.overlays.shown == {"ruler"}


def test_any_scene_sweeps_its_period_and_a_tap_plays_that_case(teacher_in):
    teacher = teacher_in("period", size=(1280, 720))
    teacher.tap("card.sweep")
    teacher.finish()
    sweep = teacher.lab.sweep
    angles, periods = sweep.plot().curves[0].points.T
    assert len(angles) == 100
    assert periods == pytest.approx(exact_period(angles), rel=1e-7)
    teacher.look()
    teacher.click(
        tuple(sweep.view._chart.pixels(sweep.plot(), np.array([[angles[70], periods[70]]]))[0])
    )
    assert not sweep.is_working
    teacher.skip(8)
    assert teacher.lab.measure.timer.period.value == pytest.approx(periods[70])
    teacher.tap("sweep.keep", "moon")
    teacher.finish()
    earth, moon = (curve for curve in sweep.plot().curves if curve.is_data)
    assert (earth.label, moon.label) == ("Gravity 9.81 m/s²", "Gravity 1.62 m/s²")
    assert moon.points[:, 1] == pytest.approx(exact_period(angles, 1.62), rel=1e-7)


def test_the_bifurcation_scene_shows_taylors_thresholds(teacher_in):
    teacher = teacher_in("bifurcation", paused=True)
    teacher.finish()
    torques, angles = teacher.lab.sweep.plot().curves[0].points.T

    def cycle(torque):
        """In drive periods, to within what can be seen."""
        own = angles[torques == torque]
        return next((n for n in (1, 2, 4, 8) if np.abs(own[n:] - own[:-n]).max() < 0.01), 16)

    values = np.unique(torques)
    cycles = np.array([cycle(value) for value in values])
    doublings = [values[np.argmax(cycles > n)] for n in (1, 2, 4, 8)]
    assert doublings == pytest.approx([1.0663, 1.0793, 1.0821, 1.0827], abs=3e-4)


def test_the_step_slider_works_on_every_method_and_blowing_up_is_shown(teacher_in):
    teacher = teacher_in("integrators")
    errors = []
    for step in (0.02, 0.01):
        teacher.dial("step", step)
        teacher.skip(3)
        errors.append({c.label: c.points[:, 1].max() for c in teacher.lab.plots()[0].curves})
    orders = {name: (errors[0][name] - errors[1][name]) / math.log10(2) for name in errors[0]}
    assert [orders[name] for name in ("Semi-implicit Euler", "Implicit midpoint")] == pytest.approx(
        [1, 2], abs=0.1
    )
    assert max(errors[0]["Exact"], errors[1]["Exact"]) < -9
    teacher.lab.context.choose(1)
    teacher.dial("damping", 500)
    teacher.skip(3)
    teacher.look()
    assert "Euler, blown up" in [curve.label for curve in teacher.lab.plots()[0].curves]


@pytest.mark.parametrize(
    "name", ["mystery-planet", "resonance-curve", "bifurcation", "integrators"]
)
def test_a_saved_lesson_opens_as_it_was(name, teacher_in, tmp_path):
    scene = library.find(name)
    (path := tmp_path / "saved.toml").write_bytes(file_of(teacher_in(name).session.view.set_up()))
    saved = library.load(path)
    assert (saved.lab, saved.sweep, saved.plots) == (scene.lab, scene.sweep, scene.plots)


def test_a_sweep_that_is_put_away_is_saved_closed(teacher_in, tmp_path):
    teacher = teacher_in("resonance-curve")
    teacher.key(pygame.K_l)
    (path := tmp_path / "saved.toml").write_bytes(file_of(teacher.session.view.set_up()))
    reopened = teacher_in(path)
    assert (reopened.lab.is_shown, reopened.lab.sweep.choice.count) == (False, 241)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            '[lab]\nsliders = ["lenght"]',
            'line 2: lab, sliders: found "lenght"; did you mean "length"',
        ),
        ('[lab]\nsliders = [{ key = "mass", from = 2, to = 1 }]', "a number above from"),
        ('[lab]\nsliders = [{ key = "mass", from = 2 }]', "give both from and to"),
        ("[lab]\nhide = [3]", "lab, hide: found 3"),
        ('[lab]\nreading = "perod"', 'did you mean "period"'),
        ('[lab]\nhalf = "plot"\nfull = "plot"', "remove half or full"),
        ("lab = 1", r"use a \[lab\] table"),
        ("[sweep]\nfrom = 1", "sweep, vary: missing"),
        ('[sweep]\nvary = "angle"\nfrom = 1\nto = 2\ncount = 1e9', "from 2 to 2000"),
        ('[[plot]]\ny = "angle2"', 'plot 1, y: found "angle2"'),
        ("[[plot]]\ncompare = 2", "true or false"),
    ],
)
def test_a_mistake_in_the_labs_tables_is_named(table, message, scene_file):
    with pytest.raises(SceneError, match=message):
        library.load(scene_file(f"{table}\n{CHAIN}"))


def test_the_main_reading_can_be_of_any_mass(teacher_in, scene_file):
    teacher = teacher_in(
        scene_file(f'instruments = ["parameters"]\nlab.reading = "y9"\n{CHAIN}links = 12')
    )
    teacher.wait(0.5)
    shown = teacher.lab.readings[0].value.split()[0].replace("−", "-")
    assert float(shown) == pytest.approx(teacher.motion(9)[1], abs=1e-3)
