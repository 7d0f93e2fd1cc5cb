"""What is compiled when, and by whom. Kernels stay loaded, so most tests need a new process."""

import contextlib
import importlib
import multiprocessing
import os
import pkgutil
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from unittest import mock

import psutil
import pygame
import pytest

import render
import sim
from app.input.actions import Action
from app.session.playlist import Playlist
from app.shell import compilers as compilers_module
from app.shell.compilers import Compilers
from app.shell.first_wait import wait_for_scene
from app.shell.kernel_sets import SETS, compile_all, sets_for_scene
from app.shell.warmup import Warmup
from app.shell.window import Window
from assets.catalogue import Catalogue
from benchmarks.monkey import Monkey
from render.theme import Theme
from render.ui.splash import Splash
from scenes import library
from sim.native.cache import KernelCache
from sim.native.cache_folder import cache_folder
from tests.helpers import COMMAND, Visitor, pixels_of
from tests.mechanisms import CART

SIZE = (640, 360)


@pytest.fixture(scope="module", autouse=True)
def _full_cache():
    compile_all()


@pytest.fixture
def cache_without(tmp_path, monkeypatch):
    """Gives new processes a copy of the cache that lacks some kernels."""

    def copy(*patterns):
        folder = tmp_path / "cache" / cache_folder().name
        shutil.copytree(cache_folder(), folder, ignore=shutil.ignore_patterns(*patterns))
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(folder.parent))
        return folder

    return copy


def in_a_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def until(is_done, step=lambda: None):
    deadline = time.monotonic() + 300
    while not is_done():
        assert time.monotonic() < deadline
        step()
        time.sleep(0.01)


def compilers():
    """A child may end while it is being looked at."""
    found = []
    for each in psutil.Process().children():
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [each] * ("kernel_sets" in " ".join(each.cmdline()))
    return found


class Uses:
    """Notes the kernels that are loaded outside `warmup`, and the threads that compile any."""

    def __init__(self, warmup):
        self.unlisted, self.compiling = set(), set()
        load, save = KernelCache.load_overload, KernelCache.save_overload

        def loading(cache, signature, context):
            # The loader may be at work before `_loading` says so, and other threads help it.
            thread = threading.current_thread()
            is_helping = thread is not threading.main_thread() and not warmup._loading.done()
            if not (thread.name.startswith("loader") or is_helping):
                self.unlisted.add(f"{cache._name}{signature}")
            return load(cache, signature, context)

        def saving(*arguments):
            self.compiling.add(threading.current_thread().name)
            save(*arguments)

        KernelCache.load_overload, KernelCache.save_overload = loading, saving


def visitor_with(warmup, *names):
    pygame.display.init()
    until(lambda: warmup.work_on(sets_for_scene(library.find(names[0]))))
    return Visitor(*names, size=SIZE, warmup=warmup)


def kernels_in_no_set():
    compile_all()
    return {
        value.__name__
        for package in (render, sim)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        for value in vars(importlib.import_module(module.name)).values()
        if isinstance(getattr(value, "_cache", None), KernelCache) and not value.signatures
    }


def test_every_kernel_that_the_window_can_use_is_in_a_set():
    """Only `record` has long exposures."""
    assert in_a_new_process(kernels_in_no_set) == {"_expose", "_gather", "_develop"}


def monkey_with_kernels_loaded_on_demand(scene, folder):
    """The cache is full, but a set is loaded only when the player asks for it."""
    with mock.patch.object(Warmup, "_load"):
        warmup = Warmup(Compilers())
        warmup._loading.result()
    warmup._loadable.update(SETS)
    uses, player = Uses(warmup), visitor_with(warmup, scene).player
    monkey = Monkey(1, False, folder, player)
    for action in (None, Action.LAB, Action.BUILD, Action.GALLERY):
        if action:
            player.screens.close(Action.BUILD)
            player.act(action)
            until(lambda: not player.screens["waiting"], lambda: player.update(0, SIZE))
        monkey.play(150, keys=action == Action.GALLERY)
    player.close()
    return uses.unlisted


def one_scene_for_each_need():
    return sorted({frozenset(sets_for_scene(s)): s.name for s in library.bundled()[::-1]}.values())


@pytest.mark.parametrize("scene", one_scene_for_each_need())
def test_only_the_loader_ever_loads_or_compiles_a_kernel(scene, tmp_path):
    assert in_a_new_process(monkey_with_kernels_loaded_on_demand, scene, tmp_path) == set()


def test_a_map_of_formulas_and_its_lab_wait_for_their_kernels_too(scene_file, tmp_path):
    scene = scene_file('instruments = ["map", "lagrangian", "modes", "chaos", "forces"]' + CART)
    assert in_a_new_process(monkey_with_kernels_loaded_on_demand, str(scene), tmp_path) == set()


def start_and_play():
    with mock.patch.object(compilers_module, "ChildProcess") as spawn:
        visitor = visitor_with(Warmup(Compilers()), "double")
        for action in (Action.LAB, Action.BUILD, Action.GALLERY):
            visitor.player.act(action)
            visitor.wait(0.1)
            assert not visitor.player.screens["waiting"]
        visitor.player.close()
    return spawn.call_count


def test_with_a_full_cache_nothing_waits_and_no_child_is_started():
    assert in_a_new_process(start_and_play) == 0


def ask_for_what_is_missing():
    warmup = Warmup(Compilers())
    uses, visitor = Uses(warmup), visitor_with(warmup, "double", "spring", "triple", "beats")
    screens, session = visitor.player.screens, visitor.session
    visitor.wait(0.1)
    [background] = compilers()
    assert background.nice() == getattr(psutil, "IDLE_PRIORITY_CLASS", 19)
    background.suspend()  # so that only what is asked for gets done

    visitor.key(pygame.K_RIGHT)
    tick = visitor.simulation.tick
    visitor.key(pygame.K_SPACE)
    visitor.wait(0.05)
    assert screens["waiting"].request.title == library.find("spring").title["en"]
    assert (visitor.simulation.tick, session.playback.paused) == (tick, False)
    visitor.key(pygame.K_ESCAPE)
    visitor.wait(0.05)
    assert (screens["waiting"], session.playlist.index) == (None, 0)
    assert compilers() == [background]

    visitor.key(pygame.K_RIGHT)
    visitor.key(pygame.K_RIGHT)
    assert (screens["waiting"], session.live.scene.name) == (None, "triple")
    visitor.key(pygame.K_RIGHT)
    visitor.size = (300, 500)
    until(lambda: not screens["waiting"], visitor.look)
    assert session.live.scene.name == "beats"

    visitor.key(pygame.K_1, "1", pygame.KSCAN_1)
    visitor.key(pygame.K_l)
    assert screens["waiting"].request.title == "Lab"
    until(lambda: session.view.lab.is_shown, visitor.look)

    visitor.player.act(Action.GALLERY)
    visitor.wait(0.1)
    assert (screens["waiting"], bool(screens[Action.GALLERY])) == (None, True)
    spring = library.find("spring")
    assert not session.is_ready(spring)

    background.resume()
    until(lambda: not background.is_running(), lambda: visitor.wait(1 / 60))
    until(lambda: session.is_ready(spring), lambda: visitor.wait(1 / 60))
    return uses.compiling


def test_what_is_not_ready_waits_and_is_compiled_first_and_the_rest_follows(cache_without):
    folder = cache_without("*.spring.*", "*.coupled.*", "*._evaluate-*")
    assert in_a_new_process(ask_for_what_is_missing) == set()
    assert list(folder.glob("*.spring.*"))
    assert in_a_new_process(start_and_play) == 0, "something was left to compile"


def load_a_clip(executable):
    sys.executable, warmup = executable, Warmup(Compilers())
    uses = Uses(warmup)
    until(lambda: warmup.work_on({"clip"}))
    return uses.compiling


@pytest.mark.parametrize("trouble", ["no folder", "no child", "the child fails"])
def test_a_thread_compiles_what_a_child_cannot(trouble, cache_without, monkeypatch, tmp_path):
    cache_without("*.to_yuv-*")
    executable = str(tmp_path / "missing")
    if trouble == "no folder":
        (tmp_path / "file").touch()
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file/below"))
        executable = sys.executable
    elif trouble == "the child fails":
        executable = shutil.which("false") or shutil.which("where")
    assert in_a_new_process(load_a_clip, executable) == {"loader_0"}


def test_the_first_wait_draws_changes_scene_and_quits():
    window, playlist = Window("", SIZE, False), Playlist.from_names(["double", "spring"])
    theme, asked = Theme.load("dark"), []
    presses = {20: pygame.K_RIGHT, 25: pygame.K_q}

    def work_on(names):
        asked.append(names)
        if key := presses.get(len(asked)):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, mod=0, scancode=0, unicode=""))

    pygame.event.clear()
    stuck = mock.Mock(work_on=work_on, progress=lambda names: 0.5)
    assert not wait_for_scene(stuck, window, theme, Catalogue(), playlist)
    assert asked[0] == {"drawing", "marks", "chain"}
    assert asked[-1] == {"drawing", "marks", "spring"}
    assert (pixels_of(window.surface) == theme.palette["gold"]).all(axis=-1).any()


def test_the_bar_keeps_moving_while_one_set_takes_long():
    splash, surface, theme = Splash(), pygame.Surface(SIZE), Theme.load("dark")
    lengths = []
    for _ in range(4):
        splash.update(10, 0.5)
        splash.draw(surface, theme, "")
        bar = pixels_of(surface.subsurface(0, SIZE[1] // 2, SIZE[0], SIZE[1] // 2))
        lengths.append((bar == theme.accent).all(axis=-1).sum())
    assert lengths == sorted(set(lengths))
    assert (bar == theme.line).all(axis=-1).any()


def test_the_compilers_end_when_the_window_is_killed(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen([*COMMAND, "double"], env=environment) as program:
        until(lambda: list(tmp_path.glob("*/*.nbc")))
        window = psutil.Process(program.pid)
        until(lambda: len(window.children(recursive=True)) >= 2)  # the first has a head start
        family = window.children(recursive=True)
        # On Windows, the interpreter is the child of a launcher.
        [*(each for each in family if "double" in each.cmdline()), program][0].kill()
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in family))
    assert not list(tmp_path.glob("*/*._draw_bands-*.nbc")), "a compiler carried on"


def test_simulate_compiles_only_its_own_physics(tmp_path):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [*COMMAND, "simulate", "three-masses", "--seconds", "0.1"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    names = {path.name.rsplit("-", 1)[0].split(".", 2)[2] for path in tmp_path.glob("*/*")}
    assert {"rod.accelerate", "dop853.attempt", "stride._advance"} <= names
    assert not any(name.startswith(("chain", "crowd", "bands")) for name in names)
