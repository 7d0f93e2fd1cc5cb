"""Fits of real recordings beside plain SciPy, and the coverage of the uncertainties.

python -m benchmarks.fits FOLDER        each recording in it, with no flags
python -m benchmarks.fits --coverage    simulated recordings, whose truth is known
python -m benchmarks.fits --rows        long files, beside NumPy's `loadtxt`

The times are the processor's, and include reading the file. The peer is `least_squares` over
`solve_ivp`, with viscous friction alone. It is handed the samples, the model and the answer that
Pendularium found, with the frequency 0.1% out, so it does only the last step of the work. It
is stopped after ten steps.
"""

import argparse
import math
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from scipy.signal import lfilter

import pendularium
from app.fitting.request import Request
from app.fitting.twin import twin_of
from app.recordings.files import is_recording
from app.recordings.reading import read
from app.system.errors import UserError
from sim.analysis.fit.result import forecast_errors
from tests import recordings

EXPECTED = {
    "cassy_pohl_decimal_comma": [1.924],
    "kaheman_double_100hz": [1.1003, 0.4968],
    "kaheman_single_100hz": [0.7851],
    "pasco_capstone_10_runs": [1.41],
    "phyphox_accel_kit": [1.5955],
    "phyphox_gyro": [1.29],
    "spreadsheet_clock_times": [1.398],
    "tracker_tabs_title": [2.0086],
}
"""Periods in s, from zero crossings or published parameters, for the files in the manual."""


def peer_seconds(fit):
    windows, is_spring = fit.trial.windows, fit.hypothesis.name == "spring"
    order = {"rate": 1, "acceleration": 2}.get(fit.hypothesis.reading, 0)

    def residuals(x):
        def pull(place):
            return x[0] ** 2 * (place if is_spring else np.sin(place))

        feature = recordings.oscillator(windows.times, pull, *x[1:])[order]
        terms = np.column_stack([feature, np.ones(len(feature))])
        return (terms @ np.linalg.lstsq(terms, windows.values)[0] - windows.values)[:, 0]

    began = time.process_time()
    omega = 1.001 * math.tau / fit.periods[0].value
    least_squares(residuals, [omega, *fit.trial.starts[0], 0.01], ftol=1e-4, max_nfev=10)
    return time.process_time() - began


def forecasts(recording):
    """From a fit of the first 10 s, in 24 windows of the next 30, each after a lead of 0.5 s."""
    zero = recording.runs[0].times[0]
    fit = twin_of(recording, Request(start=zero, end=zero + 10)).fit
    starts = zero + np.linspace(10.5, 38, 24)
    for seconds in (0.5, 1, 2):
        errors = forecast_errors(fit.trial, fit.signal, starts, 0.5, seconds)
        print(f"    forecast over {seconds} s: median {math.degrees(np.median(errors)):.2f}°")


def real(folder):
    twin_of(read(recordings.EXAMPLE), Request(end=5))  # compiles
    for path in sorted(filter(is_recording, folder.iterdir())):
        began = time.process_time()
        try:
            twin = twin_of(read(path), Request())
        except UserError as error:
            print(error)
            continue
        fit, seconds = twin.fit, time.process_time() - began
        periods = [each.value for each in fit.periods]
        pairs = zip(periods, EXPECTED.get(path.stem, []), strict=False)
        offs = [f"{period / expected - 1:+.2%}" for period, expected in pairs]
        found = fit.failure or " ".join(f"{each:.4f}" for each in periods)
        is_single = periods and not fit.hypothesis.may_be_chaotic
        peer = f", SciPy {peer_seconds(fit):.1f} s" if is_single else ""
        print(f"{path.name}: {fit.hypothesis.name} {found} {' '.join(offs)}; {seconds:.1f} s{peer}")
        if fit.hypothesis.name == "double" and fit.signal.duration >= 40:
            forecasts(twin.recording)


def simulated(kind, random):
    """Columns, the true periods, and the true kind of friction."""
    times, length = np.arange(1000) / 50, random.uniform(0.3, 1.2)
    noise = random.normal(size=(2, len(times)))
    if kind == "double":
        bars = recordings.bars(length, 0.8 * length, (4e-3 * length**2, 1e-3 * length**2))
        a, b = np.degrees(bars.angles(times[:500], random.uniform(60, 150, 2))) + noise[:, :500] / 5
        return {"t": times[:500], "a (deg)": a, "b (deg)": b}, bars.periods, "viscous"
    friction = random.choice(["viscous", "air", "dry"])
    degrees, period = random.uniform(10, 70), recordings.small_period(length)
    speed = math.radians(degrees) * math.tau / period
    strength = {"viscous": 0.08, "air": 0.15 / speed, "dry": 0.04 * speed}[friction]
    swing = recordings.pendulum(times, length, degrees, **{friction: strength})
    if kind == "gyroscope":
        column = {"Gyroscope y (rad/s)": swing.rate + 0.02 + 0.02 * speed * noise[0]}
    else:
        memory = 0.95 * (kind == "angle with slow noise")
        noise = lfilter([math.sqrt(1 - memory**2)], [1, -memory], noise[0])
        column = {"angle (deg)": np.degrees(swing.place) + 0.02 * degrees * noise}
    return {"t": times, **column}, [period], friction


def coverage(count):
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("angle", "angle with slow noise", "gyroscope", "double"):
            scores, named, refused = [], [], 0
            for seed in range(count // 4 if kind == "double" else count):
                columns, periods, friction = simulated(kind, np.random.default_rng(seed))
                try:
                    found = pendularium.fit(recordings.write(Path(folder, "a"), columns)).to_dict()
                except pendularium.SceneError:
                    found = {"periods": []}
                if len(found["periods"]) != len(periods):
                    refused += 1
                    continue
                errors = np.abs(np.subtract(found["periods"], periods))
                scores.extend(errors / found["period_uncertainties"])
                named.append(found["friction"]["kinds"] == [friction])
            within = ", ".join(f"{np.mean(np.less(scores, n)):.0%} in {n}σ" for n in (1, 2, 3))
            print(f"{kind}: {within}; right friction {np.mean(named):.0%}; {refused} not fitted")


def long_files():
    twin_of(read(recordings.EXAMPLE), Request(end=5))  # compiles
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100_000, 1_000_000):
            times = np.linspace(0, 400, rows)
            swing = recordings.pendulum(times, 0.6, 40, viscous=0.005)
            angle = swing.place + np.random.default_rng(0).normal(0, 0.005, rows)
            columns = {"t": times, "angle (rad)": angle, "rate (rad/s)": swing.rate}
            path = recordings.write(Path(folder, "long.csv"), columns)
            marks = [time.process_time()]
            np.loadtxt(path, delimiter=",", skiprows=1)
            marks.append(time.process_time())
            recording = read(path)
            marks.append(time.process_time())
            twin_of(recording, Request())
            peer, reading, fitting = np.diff([*marks, time.process_time()])
            tracemalloc.start()
            twin_of(read(path), Request())
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(f"{rows:,} rows: read {reading:.1f} s (NumPy {peer:.2f} s)", end=", ")
            print(f"fitted {fitting:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--coverage", type=int, nargs="?", const=200, metavar="COUNT")
    parser.add_argument("--rows", action="store_true")
    options = parser.parse_args()
    if options.folder:
        real(options.folder)
    if options.coverage:
        coverage(options.coverage)
    if options.rows:
        long_files()
