import math
import threading

import numba
import numpy as np
import pytest
from scipy.integrate import DOP853

from sim.arrays import aligned_zeros
from sim.integrate import tableau
from sim.native.lanes import Lanes, lanes_reader
from sim.native.team import SpareJob, claim, together
from sim.native.trig import sincos

as_lanes = lanes_reader(Lanes(numba.float64, 8))


def test_sine_and_cosine_match_the_library():
    @numba.njit
    def both(angles, out):
        for i in range(len(angles)):
            out[0, i], out[1, i] = sincos(angles[i])

    angles = np.linspace(-2 * np.pi, 2 * np.pi, 200_001)
    out = np.empty((2, len(angles)))
    both(angles, out)
    assert np.abs(out - [np.sin(angles), np.cos(angles)]).max() < 2e-15


def test_rough_sines_are_as_good_as_promised():
    as_rough = lanes_reader(Lanes(numba.float64, 8, rough=True))

    @numba.njit
    def both(values):
        for i in range(len(values)):
            lanes = as_rough(values[i])
            lanes[1], lanes[2] = sincos(lanes[0])

    values = aligned_zeros((1000, 3, 8), np.float64)
    angles = values[:, 0] = np.linspace(-7, 7, 8000).reshape(-1, 8)
    both(values)
    assert np.abs(values[:, 1:] - np.stack([np.sin(angles), np.cos(angles)], 1)).max() < 5e-8


def test_lanes_compute_what_numpy_does():
    @numba.njit
    def mix(values):
        lanes = as_lanes(values)
        a, b = lanes[0], lanes[1]
        lanes[2] = min(a, b) - 2 * max(-a, 0.5) + math.sqrt(abs(b)) / (a * a + 1) + sincos(a)[1]

    values = aligned_zeros((3, 8), np.float64)
    a, b = values[:2] = np.random.default_rng(0).normal(0, 3, (2, 8))
    mix(values)
    expected = np.minimum(a, b) - 2 * np.maximum(-a, 0.5) + abs(b) ** 0.5 / (a * a + 1) + np.cos(a)
    assert values[2] == pytest.approx(expected)


def test_workers_claim_every_piece_once():
    @numba.njit(nogil=True)
    def tally(counter, counts):
        while True:
            piece = claim(counter)
            if piece >= len(counts):
                return
            counts[piece] += 1

    counter, counts = np.zeros(1, np.int64), np.zeros(1_000_000, np.int64)
    together(lambda worker: tally(counter, counts), workers=4)
    assert (counts == 1).all()


def test_the_tableau_is_dop853():
    expected = np.vstack([DOP853.A, DOP853.B, DOP853.E5[:12], DOP853.E3[:12]])
    assert np.array_equal(tableau.WEIGHTS, expected)
    assert np.array_equal(tableau.NODES, DOP853.C)


def test_an_error_in_a_spare_job_is_not_lost():
    has_begun = threading.Event()

    def job(worker, turn):
        has_begun.set()
        raise MemoryError

    spare = SpareJob(job, 2)
    assert has_begun.wait(60)
    with pytest.raises(MemoryError):
        spare.stop()
