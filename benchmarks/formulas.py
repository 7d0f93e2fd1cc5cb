"""Mechanisms written as formulas, beside the built-in chain and beside SymPy with SciPy.

pip install --only-binary :all: -e ".[bench]"
python -m benchmarks.formulas
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")

import numpy as np
import pygame
import sympy
from scipy.integrate import solve_ivp

from app.session.playlist import Playlist
from app.shell.kernel_sets import compile_all
from app.shell.player import Player
from assets.catalogue import Catalogue
from render.raster.canvas import new_surface
from render.theme import Theme
from scenes import library
from sim.models.chain import Chain
from sim.runtime.simulation import Simulation

SIZE = (1920, 1080)


def chain_file(links: int, spelling: str = "") -> str:
    """Another `spelling` makes other formulas, so that nothing compiled can be used again."""
    angles = [f"a{i}{spelling}" for i in range(links)]
    lines = ['[[pendulum]]\nmodel = "custom"\nconstants = { l = 1, m = 1 }']
    lines += [f"coordinates.{angle} = '120°'" for angle in angles]
    for i in range(1, links + 1):
        x, y = (" + ".join(f"l*{f}({angle})" for angle in angles[:i]) for f in ("sin", "cos"))
        lines.append(f'[[pendulum.point]]\nat = ["{x}", "-({y})"]\nmass = "m"')
    return "\n".join(lines)


def saving_to_motion(path: Path, links: int) -> tuple[float, float]:
    """At 60 frames a second: the wait for the first moving picture, and the longest frame."""
    path.write_text(chain_file(1), "utf-8")
    player = Player(Playlist([library.load(path)]), Theme.load("dark"), Catalogue(), SIZE)
    surface, waits, pauses = new_surface(SIZE), [], []

    def frame() -> float:
        began = time.perf_counter()
        player.update(1 / 60, SIZE)
        player.draw(surface)
        work = time.perf_counter() - began
        time.sleep(max(1 / 60 - work, 0))
        return work

    for attempt in range(5):
        for _ in range(10 + attempt):
            frame()
        old, saved, frames = player.session.live, time.perf_counter(), []
        path.write_text(chain_file(links, f"_{attempt}"), "utf-8")
        while player.session.live is old or not player.session.live.simulation.tick:
            frames.append(frame())
        waits.append(time.perf_counter() - saved)
        pauses.append(max(frames))
    player.close()
    return statistics.median(waits), statistics.median(pauses)


def with_sympy(links: int):
    """The seconds to derive and `lambdify` the same chain, and its derivative for SciPy."""
    sympy.core.cache.clear_cache()
    began = time.perf_counter()
    q, u = (sympy.Matrix(sympy.symbols(f"{letter}:{links}")) for letter in "qu")
    lagrangian = x = y = 0
    for angle in q:
        x, y = x + sympy.sin(angle), y - sympy.cos(angle)
        velocity = sympy.Matrix([x, y]).jacobian(q) * u
        lagrangian += velocity.dot(velocity) / 2 - 9.81 * y
    whole = sympy.Matrix([lagrangian])
    momenta = whole.jacobian(u).T
    sides = (momenta.jacobian(u), whole.jacobian(q).T - momenta.jacobian(q) * u)
    evaluate = sympy.lambdify([*q, *u], [side.tolist() for side in sides], "math", cse=True)

    def slope(_, state):
        return np.append(state[links:], np.linalg.solve(*evaluate(*state.tolist())))

    return time.perf_counter() - began, slope


def speeds(models, seconds: int) -> list[float]:
    """They take turns, and each figure is the best of seven."""
    best = [0.0] * len(models)
    for _ in range(7):
        for index, model in enumerate(models):
            simulation = Simulation([model])
            began = time.perf_counter()
            simulation.advance(300 * seconds)
            best[index] = max(best[index], model.copies * seconds / (time.perf_counter() - began))
    return best


def main() -> None:
    pygame.display.init()
    compile_all()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain.toml")
        print("| Coordinates | From saving to motion | Longest frame | SymPy's derivation |")
        print("| --- | --- | --- | --- |")
        for links in (2, 6, 12, 20, 32):
            wait, pause = saving_to_motion(path, links)
            peer = f"{with_sympy(links)[0]:.2f} s" if links <= 12 else ""
            print(f"| {links} | {wait:.2f} s | {pause:.2f} s | {peer} |", flush=True)
        path.write_text(chain_file(2), "utf-8")
        pair = [*library.load(path).models, Chain(angle=[120, 120])]

    print("\n| Double pendulum | As formulas | Built in | Ratio of times | SymPy with SciPy |")
    print("| --- | --- | --- | --- | --- |")
    slope, began = with_sympy(2)[1], time.perf_counter()
    solve_ivp(slope, (0, 100), np.radians([120, 120, 0, 0]), "DOP853", rtol=1e-13, atol=1e-13)
    peer = f"{100 / (time.perf_counter() - began):.0f}×"
    crowds = [model.changed(copies=100_000, nudge=1e-7) for model in pair]
    for name, (own, built_in), other in (
        ("Alone, for 100 s", speeds(pair, 100), peer),
        ("100,000 copies, for 5 s", speeds(crowds, 5), ""),
    ):
        print(f"| {name} | {own:,.0f}× | {built_in:,.0f}× | {built_in / own:.2f} | {other} |")


if __name__ == "__main__":
    main()
