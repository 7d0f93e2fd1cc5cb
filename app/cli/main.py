"""Runs a command, and turns failures that the user can fix into a message and a status."""

import argparse
import contextlib
import os
import signal
import sys
from pathlib import Path

from app.cli.arguments import parse
from app.system.errors import UserError
from app.system.stopping import Stopped, stoppable
from app.system.terminal import flush_streams, has_lost_reader, open_streams, say
from assets.catalogue import Catalogue

BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    has_output = sys.stdout is not None
    open_streams()
    try:
        arguments = sys.argv[1:] if arguments is None else arguments
        options = parse(arguments)
        options.arguments = arguments
        may_print = options.command in ("list", "simulate", "sweep", "fit", "usage")
        only_prints = may_print and not vars(options).get("output")
        if only_prints and not has_output:
            say("standard output is closed; send it to a file or a pipe")
            return BAD_INPUT
        return _status_of(options)
    finally:
        flush_streams()


def _status_of(options: argparse.Namespace) -> int:
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    try:
        # An exhibit's supervisor and window each have their own answer to signals.
        with contextlib.nullcontext() if options.command == "kiosk" else stoppable():
            _run(options)
            sys.stdout.flush()
    except UserError as error:
        say(str(error))
        return BAD_INPUT
    except Stopped as stop:
        is_quit = options.command == "play" and stop.number == signal.SIGTERM
        return 0 if is_quit else 128 + stop.number
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if has_lost_reader(error):
            return 0  # the reader has had enough
        from app.system.write_errors import cannot_write

        name = error.filename
        say(f"{name}: {error.strerror}" if name else str(cannot_write("standard output", error)))
        return BAD_INPUT
    return 0


def _run(options: argparse.Namespace) -> None:
    if options.command == "kiosk":
        _kiosk(options)
        return
    from scenes.format.document import SceneError

    try:
        _COMMANDS[options.command](options)
    except SceneError as error:
        raise UserError(str(error)) from None


def _words(options: argparse.Namespace) -> Catalogue:
    from app.system.languages import choose_language

    language, messages = choose_language(options.lang)
    for message in messages:
        say(message)
    return Catalogue(language)


def _kiosk(options: argparse.Namespace) -> None:
    """The supervisor stays small: only the window's process loads the physics."""
    from app.kiosk.supervision.supervisor import ORDERS, supervise

    if ORDERS in os.environ:
        from app.kiosk.run import run_window

        run_window(options)
    else:
        supervise(options.arguments, options.log)


def _play(options: argparse.Namespace) -> None:
    from app.shell.compilers import Compilers

    with contextlib.closing(Compilers()) as compilers:
        from app.cli.play import play
        from app.session.playlist import Playlist

        recording = _recording_among(options.scenes)
        names = [name for name in options.scenes if name != recording]
        playlist = Playlist.from_names(names, options.overrides)
        for problem in playlist.problems:
            say(problem)
        play(playlist, _words(options), options, compilers, Path(recording) if recording else None)


def _recording_among(names: list[str]) -> str | None:
    from app.recordings.files import is_recording

    found = [name for name in names if is_recording(Path(name)) and not Path(name).is_dir()]
    if found[1:]:
        raise UserError(
            f"the window shows one recording at a time; choose among {', '.join(found)}"
        )
    if found and not Path(found[0]).exists():
        raise UserError(f"{found[0]}: there is no such file")
    return found[0] if found else None


def _list(options: argparse.Namespace) -> None:
    from scenes.library import bundled

    scenes, words = bundled(), _words(options)
    width = max(len(scene.name) for scene in scenes)
    for scene in scenes:
        print(f"{scene.name:{width}}  {words.pick(scene.title)}: {words.pick(scene.caption)}")


def _simulate(options: argparse.Namespace) -> None:
    from app.cli.simulate import simulate
    from scenes.library import find
    from sim.runtime.sampling import Schedule

    simulate(
        find(options.scene, options.overrides),
        Schedule(options.seconds, options.every),
        options.output,
    )


def _map(options: argparse.Namespace) -> None:
    from app.cli.map import export_map
    from scenes.library import find

    seconds = float(options.seconds) if options.seconds else None
    export_map(find(options.scene, options.overrides), options.size, seconds, options.output)


def _sweep(options: argparse.Namespace) -> None:
    from app.cli.sweep import scene_to_sweep, sweep

    scene = scene_to_sweep(options.scene, options.overrides, options.vary)
    settle, seconds = float(options.settle), float(options.seconds)
    sweep(scene, options.vary, options.measure, settle, seconds, options.output)


def _fit(options: argparse.Namespace) -> None:
    from app.cli.fit import fit

    fit(options)


def _translate(options: argparse.Namespace) -> None:
    from app.cli.translate import translate

    translate(options.exhibit, options.lang)


def _usage(options: argparse.Namespace) -> None:
    from app.cli.usage import usage

    usage(options)


def _autostart(options: argparse.Namespace) -> None:
    from app.cli.autostart import autostart

    autostart(options)


def _check(options: argparse.Namespace) -> None:
    from app.cli.check import check

    check(options.scenes)


def _record(options: argparse.Namespace) -> None:
    from app.cli.record import record
    from app.cli.record_request import request_of

    record(*request_of(options), options.output)


_COMMANDS = {
    "play": _play,
    "list": _list,
    "check": _check,
    "simulate": _simulate,
    "record": _record,
    "map": _map,
    "sweep": _sweep,
    "fit": _fit,
    "translate": _translate,
    "usage": _usage,
    "autostart": _autostart,
}
