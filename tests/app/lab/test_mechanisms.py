"""The lab on models that are written as formulas."""

import csv
import math

import numpy as np
import pygame
import pytest

from app.input.actions import Action
from app.shell.trace import Trace
from render.ui.widgets import Note, Sheet, Slider, Value
from scenes import library
from scenes.format.document import SceneError
from scenes.format.vocabulary import PLOT_KINDS
from sim.formula import native_code
from tests.mechanisms import ATWOOD, CART, DOUBLE, FORCED, HOOP

G = 9.81


@pytest.fixture
def teacher_at(teacher_in, scene_file):
    def make(text, *instruments, **options):
        return teacher_in(scene_file(f"instruments = {list(instruments)}\n{text}"), **options)

    return make


def widgets(teacher, kind):
    teacher.wait(1 / 60)
    return [each.widget for each in teacher.lab.dock.placed if isinstance(each.widget, kind)]


def test_sliders_bear_the_users_names_and_compile_nothing(teacher_at, monkeypatch):
    teacher = teacher_at("gravity = 9.81" + CART + "ranges = { l = [1, 1.1] }", "parameters")
    teacher.tap("more")
    shown = {each.label: each.shown for each in widgets(teacher, Slider)}
    assert list(shown)[:4] == ["M", "m", "l", "k"]
    assert [shown[name] for name in ("X", "X′", "θ", "θ′")] == ["0 m", "0.5 m/s", "120°", "0°/s"]
    monkeypatch.delattr(native_code, "_Compiled")
    teacher.click(teacher.on_track("constants.l", 0.5))
    teacher.type("constants.k", "2*pi")
    model = teacher.pendulum.model
    assert [model.values["constants.l"], model.values["constants.k"]] == [1.05, math.tau]
    assert teacher.pendulum.energy_error()[0] < 1e-10
    teacher.type("coordinates.θ", "90")
    teacher.type("rates.X", "-1")
    assert teacher.simulation.starts[0] == pytest.approx([0, math.pi / 2, -1, 0])
    teacher.type("constants.M", "-1")
    assert teacher.lab.dock.refusal.startswith("Refused")


def test_the_ledger_names_what_does_the_work(teacher_at):
    teacher = teacher_at(HOOP, "energy")
    teacher.skip(1)
    angle = teacher.pendulum.states[0, 0]
    # The motor keeps E − ω·(angular momentum) constant.
    work = 0.2 * (0.5 * 6) ** 2 * (math.sin(angle) ** 2 - math.sin(0.2) ** 2)
    assert teacher.lab.cards["energy"].amounts()["drive"] == pytest.approx(work, abs=1e-9)
    assert "Work by moving constraints" in [each.label for each in widgets(teacher, Value)]
    assert "Work by forces" in [each.label for each in widgets(teacher_at(FORCED, "energy"), Value)]


def test_plots_know_coordinates_by_name_and_case(teacher_at, tmp_path):
    plots = '[[plot]]\nkind = "phase"\nx = "q_X"\ny = "RATE_θ"\n[[plot]]\nkind = "time"\n'
    teacher = teacher_at(plots + CART)
    teacher.session.capture.saver.folder = tmp_path / "out"
    teacher.wait(1)
    x, angle, _, rate = teacher.pendulum.states[0]
    teacher.key(pygame.K_x)
    teacher.key(pygame.K_s, mod=pygame.KMOD_LCTRL)
    teacher.session.capture.saver.close()
    (table,), (saved,) = tmp_path.glob("out/*.csv"), tmp_path.glob("out/*.toml")
    heading, *rows = csv.reader(table.read_text("utf-8-sig").splitlines())
    assert heading == ["X (m)", "θ′ (°/s)", "Time (s)", "θ (°)"]
    assert list(map(float, rows[-1])) == pytest.approx(
        [x, math.degrees(rate), 1, math.degrees(angle)]
    )
    scene = library.find(str(saved))
    assert (scene.plots[0].x, scene.plots[0].y) == ("q_X", "rate_θ")
    assert scene.models[0].start() == pytest.approx(teacher.pendulum.states[0])
    assert scene.models[0].values["potential"] == "k*X^2/2"
    with pytest.raises(SceneError, match='did you mean "q_X"'):
        teacher_at(plots.replace("q_X", "q_x") + CART)


@pytest.mark.parametrize("text", [CART, HOOP, ATWOOD, FORCED])
def test_every_instrument_can_be_open_while_it_is_thrown_and_rewound(teacher_at, text):
    teacher = teacher_at(text, "forces", "velocities")
    teacher.open_everything()
    teacher.wait(0.2)
    teacher.press(start := teacher.pixel(teacher.motion()))
    for step in range(10):
        teacher.move((start[0] - 3 * step, start[1] - 2 * step))
        teacher.wait(1 / 60)
    teacher.lift()
    teacher.lab.overlays.toggle("protractor")
    for kind in PLOT_KINDS:
        teacher.lab.cards["plot"].change(kind=kind)
        teacher.skip(0.5)
        teacher.look()
    assert teacher.pendulum.hand_work[0]
    tick, state = teacher.simulation.tick, teacher.pendulum.states[0]
    teacher.session.live.go_back(10)
    while teacher.simulation.tick < tick:
        teacher.session.live.work(tick - teacher.simulation.tick)
    assert np.array_equal(teacher.pendulum.states[0], state)


def test_the_timer_and_the_spectrum_find_a_period_about_any_rest(teacher_at):
    hanging = FORCED.replace("F*cos(w*t) - c*x'", "F")
    teacher = teacher_at('[[plot]]\nkind = "spectrum"\n' + hanging, "measure")
    teacher.skip(30)
    periods = [teacher.lab.measure.timer.period, *teacher.lab.measure.timer.formulas().values()]
    assert [each.value for each in periods] == pytest.approx([math.tau / 3] * 2, rel=1e-7)
    assert teacher.lab.cards["plot"].plot().notes[0].startswith("Peak 0.477")
    spinning = DOUBLE.replace(
        'a = "120°", b = "120°" }', "a = 0, b = 0 }\nrates = { a = 4, b = 4 }"
    )
    teacher = teacher_at("gravity = 0" + spinning, "measure")
    teacher.skip(5)
    assert teacher.lab.measure.timer.period.value == pytest.approx(math.pi / 2)


def test_the_lyapunov_exponent_is_the_built_in_pendulums(teacher_at):
    exponents = []
    for text in (DOUBLE, '[[pendulum]]\nmodel = "chain"\nangle = [120, 120]', FORCED):
        teacher = teacher_at(text, "chaos")
        teacher.wait(1 / 60)
        teacher.skip(12 if text is not FORCED else 60)
        exponents.append(teacher.pendulum.probes.exponent)
    assert exponents[0] == pytest.approx(exponents[1], rel=0.03)
    assert exponents[2] == pytest.approx(-0.5, abs=0.02)


def test_arrows_and_the_protractor_are_right_or_absent(teacher_at):
    teacher = teacher_at(CART, "forces", "protractor", paused=True)
    teacher.skip(0.7)
    teacher.session.live.hold_still()
    overlays, (x, angle, _, rate) = teacher.lab.overlays, teacher.pendulum.states[0]
    overlays.update()
    sin, cos = math.sin(angle), math.cos(angle)
    pull = 0.5 * (2 * (G * cos + rate**2) + 8 * x * sin) / (2 + 0.5 * sin**2)
    assert overlays._arrows[1].values[-1] == pytest.approx([-pull * sin, pull * cos], rel=1e-6)
    assert overlays.handles()["protractor_centre"] == pytest.approx([x, 0])
    teacher = teacher_at(ATWOOD, "forces", "measure")
    teacher.wait(0.1)
    assert not teacher.lab.overlays.readings
    assert not teacher.lab.dock.find("forces")


def test_the_lagrangian_follows_a_slider_and_a_reload(teacher_at, scene_file):
    teacher = teacher_at(CART, "parameters")
    teacher.tap("card.lagrangian")
    teacher.finish()
    first = [each.image.size for each in widgets(teacher, Sheet)]
    assert len(first) == 4
    assert all(width <= teacher.lab.dock.panes["lagrangian"].area.width for width, _ in first)
    teacher.type("constants.k", "8.125")
    teacher.finish()
    assert widgets(teacher, Sheet)[-1].image.size != first[-1]
    scene_file(CART.replace("X", "位置"))
    teacher.wait(0.5)
    teacher.finish()
    assert any("位置^2" in note for note in teacher.notes())  # the typeface has no such letters


def test_other_models_offer_no_lagrangian_and_formulas_no_builder(teacher_in, teacher_at):
    assert "lagrangian" not in teacher_in("double").lab.arrangement.offered
    teacher = teacher_at(CART)
    teacher.player.act(Action.BUILD)
    assert "formulas" in teacher.session.hud.notice


def test_a_trace_has_a_new_header_when_a_coordinate_is_renamed(teacher_at, tmp_path):
    trace = Trace(path := tmp_path / "trace.csv")
    for text in (CART, CART.replace("θ", "φ")):
        trace.add(teacher_at(text).simulation)
    trace.close()
    lines = path.read_text("utf-8").splitlines()
    assert [lines[0][-9:], lines[2][-9:]] == ["p1_rate_θ", "p1_rate_φ"]


def test_it_is_posed_by_dragging_and_pushed_by_an_arrow(teacher_at):
    teacher = teacher_at(CART + "copies = 3\nnudge = 1", "parameters", paused=True)
    teacher.wait(0.2)
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.drag(np.linspace(teacher.motion()[:2], [0.4, -0.6], 12))
    teacher.lift()
    assert teacher.motion() == pytest.approx([0.4, -0.6, 0, 0], abs=0.04)
    teacher.wait(1)
    x, y = teacher.pixel(teacher.motion())
    teacher.press((x, y), button=3)
    teacher.move((x + 120, y))
    teacher.wait(0.1)
    teacher.lift(button=3)
    assert teacher.motion()[2] > 0.5
    assert teacher.motion()[3] == pytest.approx(0, abs=1e-6)
    teacher.tap("more")
    shown = {each.label: each.shown for each in widgets(teacher, Slider)}
    assert shown["X′"] not in ("0 m/s", "0.5 m/s")


def test_modes_follow_a_slider_past_the_speed_at_which_the_bottom_gives_way(teacher_at):
    teacher = teacher_at(HOOP.replace("w = 6.0", "w = 2.0"), "parameters", "energy", "modes")
    teacher.wait(0.1)
    teacher.type("constants.w", "8")
    teacher.tap("mode1")
    rest = math.acos(G / (0.5 * 64))
    assert abs(teacher.simulation.starts[0][0] - 0.2) == pytest.approx(rest)


POLAR = """[[pendulum]]
model = "custom"
coordinates = { r = 1.3, θ = "30°", φ = 0 }
potential = "20*(r - 1)^2"
point = [{ at = ["r*sin(θ)*cos(φ)", "-r*cos(θ)", "r*sin(θ)*sin(φ)"], mass = 1 }]
"""


def test_a_neighbour_that_meets_a_singularity_leaves_the_motion_alone(teacher_at):
    """The swing passes through the pole in its plane, which a neighbour out of it cannot."""
    plain, measured = teacher_at(POLAR), teacher_at(POLAR, "chaos")
    for teacher in (plain, measured):
        teacher.wait(1 / 60)
        teacher.skip(20)
    assert measured.pendulum.probes.is_lost
    assert measured.pendulum.states.tolist() == plain.pendulum.states.tolist()
    assert any("measuring has stopped" in each.words for each in widgets(measured, Note))
    assert not any("/s" in each.shown for each in widgets(measured, Value))
    measured.pendulum.disturb(measured.pendulum.tick)
    assert not measured.pendulum.probes.is_lost
