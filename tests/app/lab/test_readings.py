"""The lab says what is true, with no more digits than it has."""

import math
import time

import numpy as np
import pytest
from scipy.special import ellipk

from app.lab.numbers import written
from tests import oracles


def plotting(kind, y, pendulum):
    return (
        f'instruments = ["measure"]\n[[plot]]\nkind = "{kind}"\ny = "{y}"\n[[pendulum]]\n{pendulum}'
    )


def peak_of(teacher):
    note = "".join(teacher.lab.cards["plot"].plot().notes)
    return float(note.split()[1]) if note.startswith("Peak") else note


def measured_period(teacher):
    return next(teacher.lab.measure.rows())[0].shown


def test_a_whirling_pendulum_peaks_at_its_rate_of_turning(scene_file, teacher_in):
    m = math.radians(500) ** 2 / (4 * 9.81)
    hertz = math.sqrt(9.81 * m) / (2 * ellipk(1 / m))
    teacher = teacher_in(
        scene_file(plotting("spectrum", "angle1", 'model = "chain"\nangular_velocity = 500'))
    )
    for seconds, places in ((10, 2), (60, 4)):
        teacher.skip(seconds)
        assert peak_of(teacher) == pytest.approx(hertz, abs=10**-places)


def test_a_tumbling_double_pendulum_peaks_near_its_swings(scene_file, teacher_in):
    teacher = teacher_in(
        scene_file(plotting("spectrum", "angle2", 'model = "chain"\nangle = [160, 120]'))
    )
    teacher.skip(54)
    assert 0.1 < peak_of(teacher) < 2


@pytest.mark.parametrize("name", ["t", "energy", "length1", "dissipated"])
def test_what_does_not_oscillate_has_no_peak(name, scene_file, teacher_in):
    damping = 0.01 * (name == "dissipated")
    pendulum = f'model = "chain"\nangle = 50\ndamping = {damping}'
    teacher = teacher_in(scene_file(plotting("spectrum", name, pendulum)))
    teacher.skip(54)
    assert peak_of(teacher) == ""


@pytest.mark.parametrize(
    ("hertz", "name", "peak"),
    [
        (159.15, "length1", "Too fast to measure"),
        (299.2, "y1", "Too fast to measure"),
        (88, "kinetic", "Too fast to measure"),
        (50, "length1", 50),
    ],
)
def test_a_fast_spring_is_read_rightly_or_not_at_all(hertz, name, peak, scene_file, teacher_in):
    spring = f'model = "spring"\nstiffness = {(math.tau * hertz) ** 2}\nstretch = 0.01'
    teacher = teacher_in(scene_file(plotting("spectrum", name, spring)))
    teacher.skip(5)
    assert peak_of(teacher) == (peak if hertz > 50 else pytest.approx(peak, abs=1e-3))
    if hertz > 100:
        assert measured_period(teacher) == "too fast to measure"
    else:
        digits = measured_period(teacher).split()[0]
        assert len(digits) >= len("0.0113")
        assert abs(float(digits) - 1 / hertz) <= 10.0 ** (2 - len(digits))


def test_the_swing_of_a_stiff_spring_is_timed_despite_its_ringing(scene_file, teacher_in):
    spring = 'model = "spring"\nstiffness = 1e7\nangle = 10'
    teacher = teacher_in(scene_file(plotting("spectrum", "angle1", spring)))
    teacher.skip(30)
    exact = 4 * ellipk(math.sin(math.radians(5)) ** 2) / math.sqrt(9.81)
    assert float(measured_period(teacher).split()[0]) == pytest.approx(exact, abs=1e-4)
    assert peak_of(teacher) == pytest.approx(1 / exact, abs=1e-3)


def test_digits_stop_at_the_uncertainty():
    assert written(0.02000312, "s", 7, uncertainty=4e-6) == "0.02000 s"
    assert written(2.0060661, "s", 7, uncertainty=1e-12) == "2.006066 s"


@pytest.mark.parametrize(
    ("hertz", "damping", "amplitude"), [(0.7, 0.5, 0.05), (0.4, 0.05, 0.02), (43, 2, 0.001)]
)
def test_a_driven_orbit_of_period_one_is_one_dot(hertz, damping, amplitude, scene_file, teacher_in):
    drive = f"drive = {{ amplitude = [{amplitude}, 0], frequency = {hertz} }}"
    pendulum = f'model = "chain"\nangle = 20\ndamping = {damping}\n{drive}'
    teacher = teacher_in(scene_file(plotting("section", "rate1", pendulum)))
    teacher.skip(8)
    while sum(len(rows) for _, rows in teacher.lab.cards["plot"].section.job.found) <= 1000:
        assert teacher.lab.is_working
        time.sleep(0.02)
    dots = np.array(teacher.lab.cards["plot"].table()[2])

    def slope(t, y):
        rate = math.tau * hertz
        sideways = amplitude * rate * (rate * math.sin(rate * t) - damping * math.cos(rate * t))
        return [y[1], sideways * math.cos(y[0]) - 9.81 * math.sin(y[0]) - damping * y[1]]

    cycles = math.ceil(28 / damping * hertz)
    settled = oracles.solve(slope, [math.radians(20), 0], cycles / hertz).y[:, -1]
    assert len(dots) > 1000
    assert np.abs(dots - np.degrees(settled)).max() < 2e-3
