"""The lessons of docs/classroom.md, done with the pointer, give the results that it prints."""

import pytest

from tests.helpers import ROOT

PAGE = (ROOT / "docs/classroom.md").read_text("utf-8")


def test_finding_g(teacher_in):
    teacher = teacher_in("mystery-planet")
    for length in (0.25, 0.5, 1, 1.5, 2):
        teacher.dial("length", length)
        teacher.tap("record")
        teacher.skip(8)
    teacher.tap("notebook.graph", "notebook.y", "notebook.y.squared", "notebook.line")
    slope, _, g, truer = (float(n.split(" ±")[0].split()[-1]) for n in teacher.lab.plots()[0].notes)
    assert truer == pytest.approx(teacher.pendulum.model.gravity, abs=1e-4)
    assert all(each in PAGE for each in (f"{slope:.3f} s²/m", f"g = {g:.3f}", f"{truer:.3f} m/s²"))


def test_period_against_amplitude(teacher_in):
    teacher = teacher_in("period")
    for angle in (5, 30, 90, 170):
        teacher.dial("angle", angle)
        teacher.tap("record")
        teacher.skip(10)
        readings = teacher.session.notebook.trials[-1].readings
        assert readings["period"][0] == pytest.approx(readings["exact"][0], rel=1e-7)
        assert f"| {angle}° | {readings['period'][0]:.4f} s |" in PAGE


def test_resonance(teacher_in):
    teacher = teacher_in("resonance-curve")
    teacher.finish()
    teacher.tap("sweep.options", "sweep.keep_curve")
    teacher.dial("damping", 0.8)
    teacher.finish()
    for damping, curve in zip((0.4, 0.8), teacher.lab.plots()[0].curves, strict=False):
        frequency, height = curve.points[curve.points[:, 1].argmax()]
        assert f"| {damping} /s | {height:.1f}° | {frequency:.2f} Hz |" in PAGE


def test_methods(teacher_in):
    teacher, errors = teacher_in("integrators"), []
    for step in (0.02, 0.01):
        teacher.dial("step", step)
        teacher.skip(10)
        errors.append({c.label: 10 ** c.points[:, 1].max() for c in teacher.lab.plots()[0].curves})
    for name in ("Semi-implicit Euler", "Implicit midpoint", "Runge–Kutta 4"):
        assert f"| {name} | {errors[0][name]:.2g} J | {errors[1][name]:.2g} J |" in PAGE


def test_energy_on_the_moon(teacher_in):
    teacher = teacher_in("simple")
    teacher.lab.show(True)
    teacher.tap("pause", "card.energy")
    teacher.dial("angle", 90)
    assert f"{teacher.lab.cards['energy'].amounts()['energy']:.2f} J" in PAGE
    teacher.tap("moon")
    teacher.dial("damping", 0.2)
    teacher.tap("pause")
    teacher.skip(60)
    books = teacher.lab.cards["energy"].amounts()
    assert f"{-books['edits']:.2f} J" in PAGE
    assert f"{books['dissipated']:.2f} J has been dissipated" in PAGE


@pytest.mark.parametrize("number", range(3))
def test_normal_modes(teacher_in, number):
    teacher = teacher_in("modes")
    teacher.dial("mode_size", "2")
    teacher.tap(f"mode{number + 1}")
    teacher.skip(30)
    peak = float(teacher.lab.cards["plot"].plot().notes[0].split()[1])
    listed = teacher.lab.cards["modes"].finder.modes_of(teacher.pendulum.model)[number].frequency
    assert peak == pytest.approx(listed, rel=1e-3)
    assert f"{listed:.3f} Hz" in PAGE


@pytest.mark.parametrize(("angle", "chaotic"), [(20, False), (45, False), (120, True)])
def test_order_to_chaos(teacher_in, angle, chaotic):
    teacher = teacher_in("order-to-chaos")
    teacher.dial("angle", str(angle))
    teacher.tap("card.chaos")
    teacher.wait(0.1)
    teacher.skip(60)
    assert ("No sign of chaos" not in teacher.lab.cards["chaos"].verdict()[-1]) == chaotic


@pytest.mark.parametrize("distance", ["1e-3", "1e-6", "1e-9"])
def test_prediction_horizon(teacher_in, distance):
    teacher = teacher_in("horizon")
    teacher.dial("ghost", distance)
    teacher.tap("again")
    teacher.skip(20)
    probes = teacher.pendulum.probes
    assert f"| {distance} m | {probes.parted_after:.1f} s |" in PAGE
    assert f"first {probes.trusted_for:.0f} s" in PAGE
