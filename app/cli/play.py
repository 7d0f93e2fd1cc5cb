"""The main loop."""

import argparse
import contextlib
import gc
import time
from pathlib import Path

import pygame

from app.input.steering.pads import start_gamepads
from app.session.playlist import Playlist
from app.session.rules import Rules
from app.shell.compilers import Compilers
from app.shell.events import Events
from app.shell.first_wait import wait_for_scene
from app.shell.memory import MemoryTrimmer
from app.shell.player import Player
from app.shell.stats import Stats
from app.shell.trace import Trace
from app.shell.warmup import Warmup
from app.shell.window import Window, keeps_picture
from app.system.errors import UserError
from app.system.stopping import undisturbed
from assets.catalogue import Catalogue
from render.theme import Theme


def play(
    playlist: Playlist,
    words: Catalogue,
    options: argparse.Namespace,
    compilers: Compilers,
    recording: Path | None = None,
) -> None:
    theme = Theme.load(options.theme)
    with contextlib.ExitStack() as stack:
        rate = float(options.fps) if options.fps else None
        window = Window(words("window.name"), options.size, options.fullscreen, rate=rate)
        stack.callback(window.close)
        trace = None
        if options.trace:
            trace = stack.enter_context(contextlib.closing(Trace(options.trace)))
        warmup = stack.enter_context(contextlib.closing(Warmup(compilers)))
        if not wait_for_scene(warmup, window, theme, words, playlist):
            if options.stats:
                print(Stats().report(0, 0))
            return
        rules = Rules(starts_paused=options.paused)
        player = Player(playlist, theme, words, window.surface.size, rules, warmup=warmup)
        stack.callback(_close, window, player)
        player.fullscreen = window.is_fullscreen
        if recording:
            player.session.open_file(recording)
        start_gamepads()
        gc.freeze()  # the compiler leaves so many objects that a full collection would drop frames
        window.pace.begin_afresh()  # loading has made frames late
        _loop(window, player, trace, options)


def _close(window: Window, player: Player) -> None:
    with undisturbed():
        window.hide()  # a clip may take a moment to finish
        player.close()


def _loop(window: Window, player: Player, trace: Trace | None, options: argparse.Namespace) -> None:
    stats, events, trimmer = Stats(), Events(player), MemoryTrimmer()
    session, trace_failure = player.session, None
    first = last = time.perf_counter()
    elapsed = 0.0
    try:
        while player.running:
            began = time.perf_counter()
            if stats.frames:
                elapsed, last = began - last, began
            for event in (happened := pygame.event.get()):
                events.handle(event, window.density)
            window.show(player.title, player.fullscreen, player.screens.main.is_pointing)
            surface = window.surface
            session.follow_display(window.pace.interval, window.pace.slack)
            player.update(elapsed, surface.get_size())
            with undisturbed():  # or the window could close while other threads draw on it
                player.draw(surface, keeps_picture(happened))
            trimmer.update(session)
            if trace and not trace_failure:
                try:
                    trace.add(session.running.simulation)
                except UserError as error:
                    trace_failure = error
                    session.hud.notify("notice.trace_stopped", reason=error)
            for pendulum in session.live.simulation.pendulums:
                if pendulum.crowd:
                    stats.count_members(len(pendulum.crowd.members))
            stats.add(time.perf_counter() - began)
            window.present()
            if options.quit_after is not None and last - first >= options.quit_after:
                break
    finally:
        if options.stats:
            print(stats.report(last - first, session.playback.seconds_played))
    if trace_failure:
        raise trace_failure
