"""One pendulum or spring, as each kind of sensor sees it."""

import math

import numpy as np
import pytest

from pendularium import SceneError
from tests.recordings import G, pendulum, small_period, spring

TIMES = np.arange(600) / 40
LENGTH = 0.6
PERIOD = small_period(LENGTH)
SWING = pendulum(TIMES, LENGTH, 50, viscous=0.1)
ANGLE, RATE, ACCELERATION = SWING
X, Y = LENGTH * np.sin(ANGLE), -LENGTH * np.cos(ANGLE)
PULL = LENGTH * RATE**2 + G * np.cos(ANGLE)

SENSORS = {
    "angle about another zero": {"angle (deg)": 169 - np.degrees(ANGLE)},
    "angle that wraps": {"angle (rad)": ANGLE % math.tau},
    "counts": {"A0": 512 + 300 * ANGLE},
    "pixels with y down": {"x": 640 + 900 * X, "y": 20 - 900 * Y},
    "x alone": {"x (cm)": 100 * X + 12},
    "tilted gyroscope": {"Gyroscope x (rad/s)": 0.6 * RATE, "Gyroscope y (rad/s)": 0.8 * RATE},
    "across the string": {"Linear Acceleration x (m/s^2)": LENGTH * ACCELERATION},
    "along the string": {"Acceleration z (m/s^2)": PULL},
    "along the string, tilted": {f"a{axis} (m/s^2)": PULL / math.sqrt(3) for axis in "xyz"},
}


def noisy(values, share=0.003, seed=0):
    return values + np.random.default_rng(seed).normal(0, share * values.std(), len(values))


def angles(values, times=TIMES):
    return {"t": times, "angle (rad)": noisy(values)}


@pytest.mark.parametrize("sensor", SENSORS)
def test_any_sensor_gives_the_period_of_small_swings(fitted, sensor):
    """The first swings are 5% longer than that."""
    columns = {name: noisy(v, seed=i) for i, (name, v) in enumerate(SENSORS[sensor].items())}
    fit = fitted({"t": TIMES, **columns})
    assert (fit.model, fit.periods) == ("simple", [pytest.approx(PERIOD, rel=1e-3)])


def test_a_pendulum_may_go_over_the_top(fitted):
    swing = pendulum(TIMES, LENGTH, 0, rate=10, viscous=0.15)
    assert swing.place.max() > math.tau
    fit = fitted(angles(swing.place))
    assert fit.periods == [pytest.approx(PERIOD, rel=1e-3)]


def test_a_distance_from_the_floor_is_a_spring(fitted):
    bounce = spring(TIMES, 0.8, 0.05, viscous=0.1).place
    found = fitted({"Time (s)": TIMES, "Position (m)": noisy(0.4 + bounce)}).to_dict()
    assert found["model"] == "spring"
    assert found["constants"]["ω"]["value"] == pytest.approx(math.tau / 0.8, rel=1e-4)


@pytest.mark.parametrize(("kind", "strength"), [("viscous", 0.1), ("air", 0.06), ("dry", 0.15)])
def test_the_friction_is_named_and_measured(fitted, kind, strength):
    found = fitted(angles(pendulum(TIMES, LENGTH, 50, **{kind: strength}).place)).to_dict()
    assert found["friction"]["kinds"] == [kind]
    assert min(found["friction"]["residuals"].items(), key=lambda each: each[1])[0] == kind
    assert found["constants"][kind]["value"] == pytest.approx(strength, rel=0.02)
    assert set(found["constants"]) == {"L", kind}


def test_handling_gaps_and_stray_samples_are_left_out(fitted):
    times = np.arange(960) / 40
    held = ANGLE[0] * np.clip(times[:200] / 2, 0, 1) + 0.02 * np.sin(7 * times[:200])
    caught = ANGLE[-1] + 0.1 * np.sin(2 * times[:160])
    values = np.concatenate([held, ANGLE, caught])
    values[[400, 555]] = 3
    kept = (times < 12) | (times > 12.6)
    found = fitted(angles(values[kept], times[kept])).to_dict()
    assert 4.9 <= found["from"] < 7
    assert 18 < found["to"] < 20.3
    assert found["periods"] == [pytest.approx(PERIOD, rel=3e-4)]
    assert "Stray samples left out: 2." in found["notes"]


def test_handling_may_be_far_stronger_than_the_swing(fitted):
    times = np.arange(1400) / 40
    swing = pendulum(times[:1100], LENGTH, 10, viscous=0.02)
    pull = LENGTH * swing.rate**2 + G * np.cos(swing.place)
    shaking = 1.5 * np.random.default_rng(0).normal(size=(4, 15)).repeat(10, axis=1)
    x, z = np.r_[shaking[0], 0 * pull, shaking[1]], np.r_[G + shaking[2], pull, G + shaking[3]]
    fit = fitted({"t": times, "ax (m/s^2)": x, "az (m/s^2)": noisy(z, 0.01)})
    assert fit.periods == [pytest.approx(PERIOD, rel=1e-3)]


def test_a_wide_torsion_swing_is_found_after_it_is_wound_up(fitted):
    times = np.arange(112) / 20
    twist = spring(times[:100], 1.4, 2.6, dry=2.2).place
    fit = fitted(angles(np.r_[2.6 * np.sin(np.linspace(0, 1.5, 12)), twist], times))
    assert (fit.model, fit.periods) == ("spring", [pytest.approx(1.4, rel=2e-3)])


def test_a_force_needs_a_model_and_the_bobs_weight(fitted):
    columns = {"t": TIMES, "Force (N)": noisy(0.2 * PULL)}
    with pytest.raises(SceneError, match="--model simple or --model spring"):
        fitted(columns)
    assert fitted(columns, "simple").periods == [pytest.approx(PERIOD, rel=1e-3)]
    with pytest.raises(SceneError, match="zero the sensor before"):
        fitted({**columns, "Force (N)": 0.2 * (PULL - G)}, "simple")


def test_a_given_length_gives_g_and_a_twin_with_that_gravity(fitted):
    fit = fitted(angles(ANGLE), length=LENGTH / 2)
    assert fit.to_dict()["constants"]["g"]["value"] == pytest.approx(G / 2, rel=2e-4)
    assert "Effective length" not in str(fit)
    assert "far from the Earth's" in str(fit)
    assert "far from" not in str(fitted(angles(ANGLE), length=LENGTH))
    assert fit.scene().to_dict()["gravity"] == pytest.approx(G / 2, rel=2e-4)


def test_the_uncertainty_is_neither_too_small_nor_too_large(fitted):
    scores = []
    for seed in range(16):
        columns = {"t": TIMES[:300], "angle (rad)": noisy(ANGLE[:300], 0.05, seed)}
        found = fitted(columns, "simple", start=0).to_dict()
        scores.append((found["periods"][0] - PERIOD) / found["period_uncertainties"][0])
    assert 0.5 < np.sqrt(np.mean(np.square(scores))) < 1.5


def test_the_forecast_is_by_a_fit_that_did_not_see_the_end(fitted):
    start = math.degrees(ANGLE[450])
    later = pendulum(TIMES[450:], 1.005 * LENGTH, start, rate=RATE[450], viscous=0.1)
    steady, changed = (
        fitted(angles(values), start=0, end=15).to_dict()
        for values in (ANGLE, np.concatenate([ANGLE[:450], later.place]))
    )
    assert steady["forecasts"][-1]["error"] == pytest.approx(steady["residual"], rel=0.3)
    surprise = np.degrees(later.place - ANGLE[450:]).std()
    assert changed["forecasts"][-1]["error"] == pytest.approx(surprise, rel=0.1)


RANDOM = np.random.default_rng(1)
MISFITS = {
    "noise": RANDOM.normal(size=len(TIMES)),
    "a random walk": RANDOM.normal(0, 0.03, len(TIMES)).cumsum(),
    "a square wave": 0.3 * np.sign(np.sin(4 * TIMES)),
    "two tones": 0.3 * (np.sin(4 * TIMES) + 0.8 * np.sin(6.3 * TIMES)),
    "a rising tone": 0.2 * np.sin(3 * TIMES + 0.15 * TIMES**2),
    "a growing swing": 0.05 * np.exp(0.15 * TIMES) * np.sin(4 * TIMES),
    "one swing": 0.3 * np.sin(0.5 * TIMES),
}


@pytest.mark.parametrize("motion", MISFITS)
def test_other_motions_get_no_numbers(fitted, motion):
    fit = fitted(angles(MISFITS[motion]))
    assert (fit.fits, fit.periods, fit.to_dict()["constants"]) == (False, [], {})
    assert "this does not fit" in str(fit)
    with pytest.raises(SceneError, match="does not fit"):
        fit.scene()


def test_a_wide_swing_is_not_a_spring(fitted):
    assert not fitted(angles(pendulum(TIMES, LENGTH, 160, viscous=0.1).place), "spring").fits


def test_two_different_motions_are_named_and_one_can_be_chosen(fitted):
    other = pendulum(TIMES, 1.1, 30).place
    columns = {"t": TIMES, "left (rad)": noisy(ANGLE), "right (rad)": noisy(other)}
    with pytest.raises(SceneError, match=r'"left \(rad\)".*"right \(rad\)".*--signal'):
        fitted(columns)
    assert fitted(columns, signal=3).periods == [pytest.approx(small_period(1.1), rel=1e-3)]


def test_a_height_is_never_taken_for_the_swing(fitted):
    columns = {"t": TIMES, "y (m)": noisy(-np.cos(pendulum(TIMES, LENGTH, 10).place))}
    with pytest.raises(SceneError, match="comes twice in each swing; name both x and y"):
        fitted(columns, "simple")
    assert "the pendulum's period is twice as long" in str(fitted(columns))


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"angle": 0 * ANGLE}, {}, "does not fit: the values never change"),
        ({"angle": ANGLE}, {"start": 20}, "its times run from 0 to 14.975 s"),
        ({"angle": ANGLE}, {"run": 2}, "no run 2; leave out --run"),
        ({"angle": ANGLE}, {"model": "double"}, "no double pendulum moves as"),
        ({"angle": ANGLE, "x (m)": X}, {"signal": [2, 3]}, "cannot be fitted together"),
        ({"angle": ANGLE}, {"start": "soon"}, "start: found"),
        ({"angle": ANGLE}, {"length": 0}, "--length must be from"),
        ({"angle": ANGLE}, {"constants": "k"}, "needs the --scene"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(fitted, columns, options, message):
    with pytest.raises(SceneError, match=message):
        fitted({"t": TIMES, **columns}, **options)
