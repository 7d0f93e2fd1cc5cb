import numpy as np
import pytest

from sim.analysis.chaos_map import ChaosMap, Patch
from sim.analysis.flip import flip_times, may_flip
from sim.models.chain import Chain
from tests import oracles

DOUBLE = Chain(links=2)


def finished(chaos_map):
    for batch in chaos_map.batches():
        chaos_map.compute(batch)
    return chaos_map


def true_flip(lengths, masses, g, angles, seconds):
    events = [lambda t, y, i=i: abs(y[i]) - np.pi for i in range(2)]
    for event in events:
        event.terminal = True
    slope = oracles.chain_slope(lengths, masses, g)
    result = oracles.solve(slope, [*angles, 0, 0], seconds, events=events, max_step=0.02)
    return result.t[-1] if result.status == 1 else np.inf


@pytest.mark.parametrize(
    ("lengths", "masses", "g"), [([1, 1], [1, 1], 9.81), ([0.5, 1.2], [0.4, 2], 6.0)]
)
def test_pixels_are_the_true_flip_times_at_their_centres(lengths, masses, g):
    model = Chain(length=lengths, mass=masses, gravity=g)
    times = finished(ChaosMap(model, (7, 4), 2.5, Patch())).times
    first, second = (
        np.radians(-180 + (np.arange(7) + 0.5) * 360 / 7),
        np.radians([135, 45, -45, -135]),
    )
    expected = [[true_flip(lengths, masses, g, (a, b), 2.5) for a in first] for b in second]
    assert 4 < np.isfinite(expected).sum() < 28
    assert times == pytest.approx(np.array(expected), abs=1e-4)


def test_the_energy_bound_is_the_known_one():
    starts = np.random.default_rng(0).uniform(-np.pi, np.pi, (1000, 2))
    assert np.array_equal(
        may_flip(DOUBLE, starts), 2 * np.cos(starts[:, 0]) + np.cos(starts[:, 1]) <= 1
    )
    assert not may_flip(DOUBLE.changed(gravity=0), starts).any()


def test_a_result_depends_on_its_own_start_alone():
    starts = np.random.default_rng(0).uniform(-np.pi, np.pi, (200, 2))
    times = flip_times(DOUBLE, starts, 10, 1e-7)
    assert np.array_equal(flip_times(DOUBLE, starts[::-3], 10, 1e-7), times[::-3])
    assert np.array_equal(flip_times(DOUBLE, -starts, 10, 1e-7), times)


def test_the_first_pieces_already_cover_the_picture():
    chaos_map = ChaosMap(DOUBLE, (127, 95), 3, Patch((1.0, 1.0), 2.0))
    for batch in chaos_map.batches():
        if batch.spacing == 16:
            chaos_map.compute(batch)
    assert not np.isnan(chaos_map.times).any()
    assert np.count_nonzero(chaos_map.grains == 0) == 8 * 6


def test_the_deepest_zoom_shows_the_true_slope_and_not_noise():
    """The map is smooth here, so neighbours 1e-10 rad apart must differ by equal steps."""
    patch = Patch().showing((2.2, 2.6), 0.5, 0.5, 0)
    assert patch.span == pytest.approx(2 * np.pi * 1e-9)
    steps = np.diff(finished(ChaosMap(DOUBLE, (64, 1), 10, patch)).times[0])
    ends = [true_flip([1, 1], [1, 1], 9.81, (2.2 + d, 2.6), 10) for d in (-1e-6, 1e-6)]
    assert steps == pytest.approx((ends[1] - ends[0]) / 2e-6 * patch.span / 64, rel=0.05)


def test_a_pan_keeps_what_is_known_and_a_zoom_works_it_out_afresh():
    old = finished(ChaosMap(DOUBLE, (32, 32), 3, Patch((2.0, 2.0), 1.0)))
    for patch, kept in ((Patch((2.25, 2.0), 1.0), 24 * 32), (Patch((2.0, 2.0), 0.5), 0)):
        new = ChaosMap(DOUBLE, (32, 32), 3, patch)
        new.inherit(old)
        assert np.count_nonzero(new.grains == 0) == kept
        assert not np.isnan(new.times[:, :24]).any()
        assert finished(new).times == pytest.approx(
            finished(ChaosMap(DOUBLE, (32, 32), 3, patch)).times
        )


def test_cancelled_work_paints_no_flips():
    chaos_map = ChaosMap(DOUBLE, (32, 32), 10, Patch())
    chaos_map.cancel()
    assert not np.isfinite(finished(chaos_map).times).any()
