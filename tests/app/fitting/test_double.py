import numpy as np
import pytest

import pendularium
from tests import recordings

BARS = recordings.bars(0.5, 0.4)
TIMES = np.arange(500) / 100
NOISE = np.random.default_rng(0).normal(0, 0.001, (2, len(TIMES)))
UPPER, LOWER = BARS.angles(TIMES, [100, 140]) + NOISE
ELBOW = 250 * np.sin(UPPER) + 400, 250 * np.cos(UPPER) + 300
TIP = ELBOW[0] + 200 * np.sin(LOWER), ELBOW[1] + 200 * np.cos(LOWER)

CONVENTIONS = {
    "encoders at the joints": {
        "a (deg)": np.degrees(UPPER + 2) % 360,
        "b (deg)": np.degrees(UPPER - LOWER) % 360,
    },
    "a video, the tip first": dict(zip(["x1", "y1", "x2", "y2"], [*TIP, *ELBOW], strict=True)),
}


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_arms_may_be_measured_in_other_ways(fitted, convention):
    fit = fitted({"t": TIMES, **CONVENTIONS[convention]})
    assert (fit.model, fit.periods) == ("double", pytest.approx(BARS.periods, rel=2e-3))


def test_the_bottom_is_found_though_a_spinning_arm_is_fastest_elsewhere(fitted):
    bars, times = recordings.bars(0.9, 0.72, (3e-3, 8e-4)), np.arange(300) / 50
    upper, lower = bars.angles(times, [150, 60]) + NOISE[:, :300]
    fit = fitted({"t": times, "a (rad)": upper, "b (rad)": lower})
    assert fit.periods == pytest.approx(bars.periods, rel=2e-3)


def test_the_bundled_example_gives_its_bars_and_a_twin_that_follows_them():
    fit, bars = pendularium.fit(recordings.EXAMPLE, end=8), recordings.EXAMPLE_BARS
    found = fit.to_dict()
    constants = {name: each["value"] for name, each in found["constants"].items()}
    lengths = recordings.G * np.diag(bars.inertia(0)) / bars.weights
    truth = [*lengths, bars.arm, bars.weights[1] / bars.weights[0]]
    assert [constants[name] for name in ("L1", "L2", "arm", "ratio")] == pytest.approx(truth, 1e-3)
    assert found["friction"]["kinds"] == ["viscous"]

    path = pendularium.simulate(fit.scene(at=3), seconds=1, every=0.01)
    recorded = np.loadtxt(recordings.EXAMPLE, delimiter=",", skiprows=2)[300:401, 1:].T
    errors = np.degrees([path["p1_q_θ1"], path["p1_q_θ2"]]) - recorded
    assert np.abs((errors + 180) % 360 - 180).max() < 1.5


def test_the_published_rig_has_the_published_periods():
    """Its authors' parameters give 1.1003 and 0.4968 s."""
    scene = pendularium.load("measured-double", {"coordinates.θ1": "2°", "coordinates.θ2": "-1°"})
    path = pendularium.simulate(scene, seconds=40, every=0.02)
    times, window = path["t"], np.hanning(len(path["t"]))
    spectrum = np.abs(np.fft.rfft(path["p1_q_θ1"] * window, 2**18))
    hertz = np.fft.rfftfreq(2**18, times[1])
    peaks = [hertz[band][spectrum[band].argmax()] for band in (hertz < 1.4, hertz > 1.4)]
    assert 1 / np.array(peaks) == pytest.approx([1.1003, 0.4968], rel=5e-4)
