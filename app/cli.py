"""Runs a command, and turns failures that the user can mend into a message and a status."""

import argparse
import io
import os
import signal
import sys

from app.arguments import PROGRAM, parse
from app.errors import UserError
from app.kernel_cache import use_kernel_cache
from assets.catalogue import Catalogue

BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack "°"
    arguments = sys.argv[1:] if arguments is None else arguments
    options = parse(arguments)
    options.arguments = arguments
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    use_kernel_cache()
    if options.command != "play":  # a window turns the signal into an event
        signal.signal(signal.SIGTERM, _terminate)
    try:
        _run(options)
        sys.stdout.flush()
    except UserError as error:
        _complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _abandon_output()  # the reader has had enough
    except OSError as error:
        _abandon_output()
        print(
            f"{PROGRAM}: {error.filename or 'standard output'}: {error.strerror}", file=sys.stderr
        )
        return BAD_INPUT
    return 0


def _complain(message: str) -> None:
    print(*(f"{PROGRAM}: {line}" for line in message.splitlines()), sep="\n", file=sys.stderr)


def _abandon_output() -> None:
    """Without this, Python's last flush would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _terminate(number: int, frame: object) -> None:
    """Leave by an exception, so that unfinished files are removed."""
    sys.exit(128 + number)


def _run(options: argparse.Namespace) -> None:
    if options.command == "kiosk":
        _kiosk(options)
        return
    from scenes.document import SceneError

    try:
        _COMMANDS[options.command](options)
    except SceneError as error:
        raise UserError(str(error)) from None


def _words(options: argparse.Namespace) -> Catalogue:
    from app.languages import choose_language

    language, messages = choose_language(options.lang)
    for message in messages:
        _complain(message)
    return Catalogue(language)


def _kiosk(options: argparse.Namespace) -> None:
    """The supervisor stays small: only the window's process loads the physics."""
    from app.kiosk.supervisor import ORDERS, supervise

    if ORDERS in os.environ:
        from app.kiosk.run import run_window

        run_window(options)
    else:
        supervise(options.arguments, options.log)


def _play(options: argparse.Namespace) -> None:
    from app.play import play
    from app.playlist import Playlist

    playlist = Playlist.from_names(options.scenes)
    for problem in playlist.problems:
        _complain(problem)
    play(playlist, _words(options), options)


def _list(options: argparse.Namespace) -> None:
    from scenes.library import bundled

    scenes, words = bundled(), _words(options)
    width = max(len(scene.name) for scene in scenes)
    for scene in scenes:
        print(f"{scene.name:{width}}  {words.pick(scene.title)}: {words.pick(scene.caption)}")


def _simulate(options: argparse.Namespace) -> None:
    from app.simulate import simulate
    from scenes.library import find
    from sim.sampling import Schedule

    simulate(find(options.scene), Schedule(options.seconds, options.every), options.output)


def _map(options: argparse.Namespace) -> None:
    from app.map_export import export_map
    from scenes.library import find

    seconds = float(options.seconds) if options.seconds else None
    export_map(find(options.scene), options.size, seconds, options.output)


def _check(options: argparse.Namespace) -> None:
    from app.check import check

    check(options.scenes)


def _record(options: argparse.Namespace) -> None:
    from app.record import Take, record
    from scenes.library import find

    take = Take(
        options.seconds,
        options.fps,
        options.size,
        options.long_exposure,
        not options.no_text,
        options.theme,
        options.start,
    )
    record(find(options.scene), take, _words(options), options.output)


_COMMANDS = {
    "play": _play,
    "list": _list,
    "check": _check,
    "simulate": _simulate,
    "record": _record,
    "map": _map,
}
