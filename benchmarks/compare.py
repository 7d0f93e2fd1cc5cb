"""The table and the plot of docs/performance.md, with every peer measured in the same run.

    pip install --only-binary :all: -e ".[bench]"
    python -m benchmarks.compare [--plot FILE.png]

It takes about five minutes. With no display, the windows are drawn but not shown.
"""

import argparse
import itertools
import multiprocessing
import os
import time
from unittest import mock

import numpy as np

from benchmarks import frames, peers
from benchmarks.peers import Result

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

from app.maps.job import MapJob
from scenes import library
from sim.analysis.chaos_map import ChaosMap, Patch
from sim.core.equations import SCRATCH_PER_MASS
from sim.integrate import stride
from sim.integrate.crowd import stride as crowd_stride
from sim.models.chain import Chain
from sim.native.jit import kernel
from sim.native.pointers import call, pointer_to
from sim.native.team import WORKERS
from sim.runtime.simulation import Simulation

DOUBLE = Chain(angle=[120, 120])
(CROWD,) = library.find("butterfly").models
PEER_MEMBERS = 4096
"""Peers take a sample of the crowd, which fits their cache and flatters their worst error."""


def ours(model, seconds: int, looks: int = 10, give_up: float = np.inf) -> Result:
    """The energy error is looked at `looks` times, off the clock."""
    Simulation([model]).advance(1)
    simulation, spent, worst = Simulation([model]), 0.0, 0.0
    for _ in range(looks):
        began = time.perf_counter()
        simulation.advance(300 * seconds // looks)
        spent += time.perf_counter() - began
        worst = max(worst, simulation.pendulums[0].energy_error().max())
        if spent > give_up:
            return Result(0, np.nan)
    return Result(model.copies * seconds / spent, worst)


def on_one_core(model) -> Result:
    with mock.patch.object(crowd_stride, "WORKERS", 1):
        return ours(model, 10)


def level_chain(links: int) -> Chain:
    return Chain(links=links, length=2 / links, angle=90)


def show(work: str, own: str, peer: str = "", ratio: float | None = None) -> None:
    print(f"| {work} | {own} | {peer} | {f'{rounded(ratio)}×' if ratio else ''} |", flush=True)


def versus(work: str, own: Result, name: str, peer: Result) -> None:
    show(work, described(own), f"{name}: {described(peer)}", own.speed / peer.speed)


def rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.10g}"


def described(result: Result) -> str:
    return f"{rounded(result.speed)}×, error {result.error:.0e}"


def compare_window() -> None:
    frames.compile_all()
    stats, memory = frames.played("butterfly", 30)
    speed = stats["sim_seconds"] / stats["wall_seconds"]
    show(
        "`butterfly` at 1920×1080",
        f"{stats['fewest_members']:,} members at {speed:.2f}×, "
        f"{stats['work_ms_median']:.1f} ms a frame, {memory:.0f} MB",
        f"pygame's own drawing of 1,000: {frames.plain_pygame_milliseconds('butterfly'):.0f} ms",
    )


def compare_crowds(curves: dict[str, list[Result]]) -> None:
    sample = np.linspace(0, CROWD.copies - 1, PEER_MEMBERS).astype(int)
    starts = np.ascontiguousarray(CROWD.copies_of(CROWD.start(), sample).T)
    both = best_of_three(ours, CROWD, 10)
    versus(
        "Crowd, 10 s, all cores",
        both,
        "NumPy RK4 at 1/240 s",
        best_of_three(peers.numpy_rk4, starts, 10),
    )
    with multiprocessing.get_context("spawn").Pool(WORKERS) as pool:
        parts = pool.starmap(peers.numpy_rk4, [(starts, 10)] * WORKERS, chunksize=1)
    shared = Result(sum(part.speed for part in parts), parts[0].error)
    versus("The same", both, "NumPy, a process on each core", shared)

    curves["NumPy RK4"] = [peers.numpy_rk4(starts, 10, 1 / rate) for rate in (120, 240, 480)]
    tolerances, widths = (1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10), (4, 8, 16, 32)
    tried = {
        setting: best_of_three(peers.heyoka_batch, starts, 10, *setting)
        for setting in itertools.product(tolerances, widths)
    }
    curves["heyoka batch"] = [
        max((tried[tolerance, width] for width in widths), key=speed_of) for tolerance in tolerances
    ]
    setting = max(
        (each for each in tried if tried[each].error <= 1e-5), key=lambda each: tried[each].speed
    )
    # In turns, since the computer's own speed changes.
    turns = [(on_one_core(CROWD), peers.heyoka_batch(starts, 10, *setting)) for _ in range(9)]
    single, best = (max(own, key=speed_of) for own in zip(*turns, strict=True))
    versus("Crowd, 10 s, one core", single, "heyoka batch, its fastest within 1e-5", best)
    curves["Pendularium"] = [single]
    for tolerance in (1e-5, 3e-6):
        with mock.patch.object(crowd_stride, "TOLERANCE", tolerance):
            curves["Pendularium"].append(on_one_core(CROWD.changed(copies=20_000, nudge=5e-6)))
    flung = CROWD.changed(angular_velocity=[900, -1500])
    show("Crowd flung at 900 and −1,500°/s, all cores", described(ours(flung, 10)))


def best_of_three(measure, *arguments) -> Result:
    return max((measure(*arguments) for _ in range(3)), key=speed_of)


def speed_of(result: Result) -> float:
    return result.speed


@kernel
def evaluate(address, count, constants, gravity, state, out, scratch, repeats):
    for _ in range(repeats):
        given = (count, pointer_to(constants), pointer_to(gravity), pointer_to(state), 0)
        call(address, (*given, pointer_to(scratch), pointer_to(out), pointer_to(scratch)))


def evaluation_seconds(links: int) -> float:
    equations, repeats = level_chain(links).equations, 10_000_000 // links
    state = np.random.default_rng(0).normal(size=2 * links)
    gravity, out = np.array([0, -9.81]), np.zeros(links + 2)
    arguments = (equations.addresses[0], links, equations.constants, gravity, state, out)
    evaluate(*arguments, np.zeros(SCRATCH_PER_MASS * links), 1)
    began = time.perf_counter()
    evaluate(*arguments, np.zeros(SCRATCH_PER_MASS * links), repeats)
    return (time.perf_counter() - began) / repeats


def compare_chains() -> None:
    own = ours(level_chain(100), 10, looks=100)
    versus("100 links from level, 10 s", own, "MuJoCo RK4 at 0.1 ms", peers.mujoco_chain(100, 10))
    for links in (10, 100, 1000):
        mine, theirs = evaluation_seconds(links), peers.mujoco_evaluation_seconds(links)
        cost = f"{mine * 1e6:.3g} µs, {mine / links * 1e9:.0f} ns a link"
        show(
            f"One evaluation, {links:,} links",
            cost,
            f"MuJoCo: {theirs * 1e6:,.0f} µs",
            theirs / mine,
        )
    links = 200
    while ours(level_chain(links + 50), 10, give_up=10).speed >= 1:
        links += 50
    show("Longest 2 m chain in real time, to 50 links", f"{links} links")


def compare_single(curves: dict[str, list[Result]]) -> None:
    start, own = DOUBLE.start(), ours(DOUBLE, 3600, looks=360)
    for name, peer in (
        ("SciPy DOP853 at 1e-13", peers.scipy_dop853(start, 3600, 1e-13)),
        ("heyoka at 1e-13", peers.heyoka_single(start, 3600, 1e-13)),
        ("heyoka at 2e-16", peers.heyoka_single(start, 3600, 2e-16)),
    ):
        versus("One double pendulum, 1 h", own, name, peer)
    tolerances = (1e-7, 1e-9, 1e-11, 1e-13)
    curves["SciPy DOP853"] = [peers.scipy_dop853(start, 100, each) for each in tolerances]
    curves["heyoka"] = [peers.heyoka_single(start, 100, each) for each in (*tolerances, 2e-16)]
    curves["Pendularium"] = [ours(DOUBLE, 100)]
    with mock.patch.object(stride, "tolerance", return_value=1e-15):
        curves["Pendularium"].append(ours(DOUBLE, 100))


def compare_map() -> None:
    MapJob(ChaosMap(DOUBLE, (8, 8), 10, Patch())).wait(60)
    began, job = time.perf_counter(), MapJob(ChaosMap(DOUBLE, (1024, 1024), 10, Patch()))
    while np.isnan(job.map.times[::16, ::16]).any():
        time.sleep(0.001)
    show("Map, first whole picture", f"{time.perf_counter() - began:.3f} s")
    job.cancel()
    job.wait(60)
    began = time.perf_counter()
    MapJob(ChaosMap(DOUBLE, (1024, 1024), 10, Patch()), WORKERS).wait(600)
    seconds = time.perf_counter() - began
    starts = np.vstack([np.random.default_rng(0).uniform(-3, 3, (2, 4096)), np.zeros((2, 4096))])
    plain = 1024**2 * 10 / peers.numpy_rk4(starts, 10).speed
    peer = f"NumPy RK4 with no early exit, scaled from 4,096 starts: {plain:.0f} s"
    show("Map, 1024×1024 over 10 s", f"{seconds:.1f} s", peer, plain / seconds)
    stats, _ = frames.played("chaos-map", 2)
    rate = (stats["frames"] - 1) / stats["wall_seconds"]
    show("The window meanwhile", f"{rate:.0f} frames/s, {stats['work_ms_p99']:.1f} ms at p99")


def plot(path: str, panels: dict[str, dict[str, list[Result]]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure((10, 4), layout="constrained")
    for axes, (title, curves) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for (name, results), marker in zip(curves.items(), "s^o", strict=True):
            costs, errors = [1e6 / r.speed for r in results], [r.error for r in results]
            axes.loglog(costs, errors, marker=marker, label=name)
        default = curves["Pendularium"][0]
        axes.plot(1e6 / default.speed, default.error, "ko", ms=12, mfc="none", label="Its default")
        axes.set(title=title, xlabel="µs for each pendulum-second", ylabel="Worst energy error")
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", metavar="FILE.png")
    options = parser.parse_args()
    single, crowd = {}, {}
    print("| Work | Pendularium | Peer | Pendularium's speed over the peer's |")
    print("| --- | --- | --- | --- |")
    compare_window()
    compare_crowds(crowd)
    compare_chains()
    compare_single(single)
    compare_map()
    if options.plot:
        plot(options.plot, {"One double pendulum, 100 s": single, "A crowd, 10 s, one core": crowd})


if __name__ == "__main__":
    main()
