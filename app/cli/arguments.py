"""The command line's grammar. It imports nothing heavy, so `--help` answers at once."""

import argparse
import glob
import math
import os
import re
from datetime import date
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import assets
from app.cli.paper import LARGEST_POSTER, LEAST_DPI, MILLIMETRES, MOST_DPI, USUAL_DPI, Paper
from app.version import PROGRAM, __version__
from sim.analysis.fit import MODELS
from sim.analysis.sweep import MEASURES

if TYPE_CHECKING:
    from scenes.overrides import Override

_SMALLEST_SIDE, _LARGEST_SIDE = 120, 8192
_MOST_VALUES = 100_000


class Variation(NamedTuple):
    """What --vary asks for."""

    key: str
    values: list[float]
    source: str
    """How the user wrote it, for messages."""


def parse(arguments: list[str]) -> argparse.Namespace:
    """Playing has no command word, so anything that is not a command is a scene to play."""
    commands = {
        "list": _list_parser,
        "check": _check_parser,
        "simulate": _simulate_parser,
        "record": _record_parser,
        "map": _map_parser,
        "sweep": _sweep_parser,
        "fit": _fit_parser,
        "kiosk": _kiosk_parser,
        "translate": _translate_parser,
        "usage": _usage_parser,
        "autostart": _autostart_parser,
    }
    if arguments and arguments[0] in commands:
        options = commands[arguments[0]]().parse_args(arguments[1:])
        options.command = arguments[0]
    else:
        options = _play_parser().parse_intermixed_args(arguments)
        options.command = "play"
    if "scenes" in options:
        options.scenes = [match for name in options.scenes for match in _matches(name)]
    return options


def _play_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        PROGRAM,
        description="A pendulum playground. Grab a weight and throw it; press H for the keys.",
        epilog="other commands, each with its own --help:\n"
        "  list      the bundled scenes\n"
        "  check     every fault in some files\n"
        "  simulate  the motion as numbers\n"
        "  record    a video or a poster\n"
        "  map       what becomes of each start\n"
        "  sweep     a measurement for each value of a key\n"
        "  fit       the model that moves as a real pendulum's recording does\n"
        "  kiosk     a locked exhibit that runs by itself\n"
        "  translate a file in which to translate an exhibit\n"
        "  usage     how much an exhibit has been used\n"
        "  autostart start an exhibit at every login",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "scenes",
        nargs="*",
        metavar="SCENE",
        help="a bundled scene, a scene file, a folder of them, or a recording to fit",
    )
    _add_overrides(parser)
    add("--size", type=picture_size, metavar="WxH", help="the window's size, such as 1280x720")
    add("--fullscreen", action="store_true", help="fill the screen")
    add("--fps", type=_playing_rate, metavar="N", help="frames a second; default: the display's")
    add("--paused", action="store_true", help="start paused, ready to pose")
    add("--theme", choices=assets.names("themes"), default="dark", help="default: dark")
    _add_language(parser)
    add("--trace", type=_path, metavar="FILE.csv", help="write the motion, a row per frame")
    add("--quit-after", type=_seconds, metavar="SECONDS", help="counted from the first frame")
    add("--stats", action="store_true", help="print frame timings as JSON on exit")
    add("--version", action="version", version=f"{PROGRAM} {__version__}")
    return parser


def _command(name: str, description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(f"{PROGRAM} {name}", description=description, allow_abbrev=False)


def _list_parser() -> argparse.ArgumentParser:
    parser = _command("list", "Print the bundled scenes, one a line.")
    _add_language(parser)
    return parser


def _simulate_parser() -> argparse.ArgumentParser:
    parser = _command("simulate", "Write a scene's motion as a table, with no window.")
    add = parser.add_argument
    add("scene", type=_one_match, metavar="SCENE", help="a bundled scene or a file")
    add("--seconds", type=_seconds, required=True, metavar="T", help="how long to run")
    _add_overrides(parser)
    add("--every", type=_interval, default="0.01", metavar="DT", help="between rows; default: 0.01")
    add(
        "-o",
        "--output",
        type=_path,
        metavar="FILE",
        help=".csv, or .npz for all copies; default: stdout",
    )
    return parser


def _check_parser() -> argparse.ArgumentParser:
    parser = _command("check", "Report every fault in some files, each with its line and its fix.")
    parser.add_argument(
        "scenes", nargs="+", metavar="SCENE", help="a scene, an exhibit or a folder"
    )
    return parser


def _record_parser() -> argparse.ArgumentParser:
    parser = _command(
        "record", "Make a video or a poster of a scene or an exhibit's tour, with no window."
    )
    add = parser.add_argument
    add("scene", type=_one_match, metavar="SCENE", help="a bundled scene, a file, or an exhibit")
    add("--seconds", type=_seconds, metavar="T", help="how long to run; for a tour, all of it")
    add("--exhibit", type=_one_file, metavar="EXHIBIT", help="use its look, words, name and logo")
    _add_overrides(parser)
    add(
        "--fps", type=_frame_rate, metavar="N", help="frames a second; default: 60, or 25 for a GIF"
    )
    add(
        "--size",
        type=_film_size,
        metavar="WxH",
        help="or a poster's paper, as A0 or A3-landscape; default: 1920x1080, or 640x360 for a GIF",
    )
    add("--dpi", type=_dpi, metavar="N", help=f"a poster's dots to an inch; default: {USUAL_DPI}")
    add("--loop", action="store_true", help="dissolve the end into the start, to play endlessly")
    add("--from", type=_seconds, default="0", dest="start", metavar="T", help="skip this first")
    add("--theme", choices=assets.names("themes"), help="default: the exhibit's, or dark")
    _add_language(parser)
    add("--long-exposure", action="store_true", help="keep the whole trail")
    add("--no-text", action="store_true", help="leave out the words and the panels")
    add("-o", "--output", type=_path, required=True, metavar="FILE", help=".mp4, .gif or .png")
    return parser


def _map_parser() -> argparse.ArgumentParser:
    parser = _command("map", "Map each start: a double pendulum's first flip, or a magnet's basin.")
    add = parser.add_argument
    add(
        "scene",
        type=_one_match,
        metavar="SCENE",
        help="a scene whose first pendulum is a double, magnetic or custom one",
    )
    _add_overrides(parser)
    add("--size", type=_map_size, default="1024x1024", metavar="WxH", help="default: 1024x1024")
    add(
        "--seconds",
        type=_interval,
        metavar="T",
        help="how long to wait; default: 10, or 40 for magnets",
    )
    add("-o", "--output", type=_path, required=True, metavar="FILE", help="a .png or .npy file")
    return parser


def _sweep_parser() -> argparse.ArgumentParser:
    parser = _command("sweep", "Measure a pendulum for each of many values of one key.")
    add = parser.add_argument
    add("scene", type=_one_match, metavar="SCENE", help="a bundled scene or a file")
    add(
        "--vary",
        type=_variation,
        required=True,
        metavar="KEY=FROM:TO:COUNT",
        help="evenly spaced values of a key as for --set, such as angle=1:179:90",
    )
    add(
        "--measure",
        choices=MEASURES,
        required=True,
        help="the period in s, half the range of the angle, or the Poincaré section",
    )
    add("--settle", type=_seconds, default="0", metavar="T", help="run this first; default: 0")
    add("--seconds", type=_interval, required=True, metavar="T", help="how long to measure")
    _add_overrides(parser)
    add("-o", "--output", type=_path, metavar="FILE", help=".csv, .png or .svg; default: stdout")
    return parser


def _fit_parser() -> argparse.ArgumentParser:
    parser = _command("fit", "Fit a model to a recording. What you leave out is worked out.")
    add = parser.add_argument
    add("file", type=_one_file, metavar="FILE", help="a text table or a spreadsheet")
    add("--model", choices=MODELS, help="a pendulum, a double pendulum or a mass on a spring")
    add("--time", metavar="COLUMN", help="a heading, or a number from 1")
    add(
        "--signal", action="append", default=[], dest="signals", metavar="COLUMN", help="repeatable"
    )
    add("--from", type=float, dest="start", metavar="T", help="in the file's own seconds")
    add("--to", type=float, dest="end", metavar="T")
    add(
        "--run",
        type=int,
        metavar="N",
        help="in a file with several; default: the first that swings",
    )
    add("--unit", metavar="UNIT", help="of the signal, such as deg, rad/s, cm or m/s2")
    add("--rate", type=float, metavar="HZ", help="counts of the time column, or rows, in a second")
    add("--length", type=float, metavar="METRES", help="a simple pendulum's, to find g")
    add(
        "--scene",
        type=_one_match,
        metavar="SCENE",
        help="a custom scene to fit, in place of --model",
    )
    add(
        "--constant",
        action="append",
        default=[],
        dest="constants",
        metavar="NAME",
        help="one of that scene's to fit; repeatable",
    )
    _add_overrides(parser)
    add("--json", action="store_true", help="print one JSON object in place of the report")
    add("-o", "--output", type=_path, metavar="SCENE.toml", help="save the twin as a scene")
    return parser


def _kiosk_parser() -> argparse.ArgumentParser:
    parser = _command("kiosk", "Run a locked exhibit. Hold Ctrl+Shift+Q for 3 s to leave it.")
    _add_exhibit(parser)
    return parser


def _autostart_parser() -> argparse.ArgumentParser:
    parser = _command("autostart", "Start an exhibit whenever this user logs in.")
    _add_exhibit(parser)
    parser.add_argument("--remove", action="store_true", help="no longer start it")
    return parser


def _translate_parser() -> argparse.ArgumentParser:
    parser = _command("translate", "Add a blank to an exhibit's folder for each missing text.")
    add = parser.add_argument
    add("exhibit", type=_one_file, metavar="EXHIBIT", help="an exhibit's folder or file")
    add("--lang", required=True, metavar="CODE", help="any language's code, such as it or pt_BR")
    return parser


def _usage_parser() -> argparse.ArgumentParser:
    parser = _command("usage", "Report how much an exhibit has been used.")
    add = parser.add_argument
    add(
        "exhibit",
        nargs="?",
        type=_one_file,
        metavar="EXHIBIT",
        help="an exhibit's folder or file, for its name, logo and titles",
    )
    add("--log", type=_path, metavar="FILE", help="the one that kiosk was given")
    add("--from", type=_date, dest="start", metavar="DATE", help="the first day, as 2027-01-31")
    add("--to", type=_date, dest="end", metavar="DATE", help="the last day")
    add(
        "-o",
        "--output",
        type=_path,
        metavar="FILE",
        help=".csv, or .png or .svg for a chart; default: a summary on stdout",
    )
    return parser


def _add_exhibit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "exhibit",
        nargs="?",
        type=_one_file,
        metavar="EXHIBIT",
        help="an exhibit's folder or file; default: a tour of the best",
    )
    add("--log", type=_path, metavar="FILE", help="default: exhibit.log in the user's log folder")
    add("--size", type=picture_size, metavar="WxH", help="a window, in place of the full screen")
    _add_language(parser)


def _add_language(parser: argparse.ArgumentParser) -> None:
    codes = ", ".join(assets.names("text"))
    parser.add_argument("--lang", metavar="CODE", help=f"{codes}; default: the system's")


def _add_overrides(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=_override,
        dest="overrides",
        metavar="KEY=VALUE",
        help="change a value, such as gravity=1.6, drive.frequency=2 or p2.mass=3; repeatable",
    )


def _override(text: str) -> "Override":
    from scenes.format.document import SceneError
    from scenes.overrides import Override

    try:
        return Override.parse(text)
    except SceneError as error:
        raise argparse.ArgumentTypeError(str(error).removeprefix("--set ")) from None


def _variation(text: str) -> Variation:
    """The values are spaced exactly, so that 0.1:0.5:5 has 0.3 among them."""
    key, _, numbers = (part.strip() for part in text.partition("="))
    shown = text if len(text) <= 80 else f"{text[:77]}..."
    try:
        first, last, count = map(float, numbers.split(":"))
    except ValueError:
        first = last = count = math.nan
    if not (key and math.isfinite(first) and math.isfinite(last)):
        raise argparse.ArgumentTypeError(
            f'found "{shown}"; use KEY=FROM:TO:COUNT, such as angle=1:179:90'
        )
    if not 1 <= count <= _MOST_VALUES or count % 1:
        raise argparse.ArgumentTypeError(
            f'found "{shown}"; COUNT must be a whole number from 1 to {_MOST_VALUES:,}'
        )
    start, end, gaps = Decimal(repr(first)), Decimal(repr(last)), max(int(count) - 1, 1)
    values = [float((start * (gaps - i) + end * i) / gaps) for i in range(int(count))]
    return Variation(key, values, f"--vary {shown}")


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise argparse.ArgumentTypeError(
            f'found "{text}"; use YEAR-MONTH-DAY, such as 2027-01-31'
        ) from None


def _path(text: str) -> Path:
    """Windows' shells leave ~ to the program, and so does any shell after --output=."""
    return Path(text if os.path.lexists(text) else os.path.expanduser(text))  # noqa: PTH111


def _matches(name: str) -> list[str]:
    """Windows' shells leave * and ? to the program too. A name that matches nothing is kept."""
    name = str(_path(name)) if name.startswith("~") else name
    if os.path.lexists(name) or not re.search(r"[*?]", name):
        return [name]
    return sorted(glob.glob(name.replace("[", "[[]"))) or [name]  # noqa: PTH207


def _one_match(name: str) -> str:
    first, *others = _matches(name)
    if others:
        raise argparse.ArgumentTypeError(
            f'"{name}" matches {len(others) + 1} files; name one, such as {first}'
        )
    return first


def _one_file(name: str) -> Path:
    return Path(_one_match(name))


def _map_size(text: str) -> tuple[int, int]:
    return picture_size(text, smallest=1)


def _film_size(text: str) -> tuple[int, int] | Paper:
    try:
        return Paper.named(text) or picture_size(text, smallest=16, largest=LARGEST_POSTER)
    except argparse.ArgumentTypeError as error:
        papers = f"or one of {', '.join(MILLIMETRES)}, perhaps as in A0-landscape"
        raise argparse.ArgumentTypeError(f"{error}, {papers}") from None


def _dpi(text: str) -> int:
    if re.fullmatch(r"[0-9]{1,4}", text) and LEAST_DPI <= int(text) <= MOST_DPI:
        return int(text)
    raise argparse.ArgumentTypeError(
        f'found "{text}"; use a whole number from {LEAST_DPI} to {MOST_DPI}, such as 150'
    )


def _frame_rate(text: str, least: int = 1, most: int = 240) -> Fraction:
    if re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,18})?", text) and least <= Fraction(text) <= most:
        return Fraction(text).limit_denominator(1001)
    raise argparse.ArgumentTypeError(f'found "{text}"; use frames a second from {least} to {most}')


def _playing_rate(text: str) -> Fraction:
    """Any slower, and a frame would be taken for a stall."""
    return _frame_rate(text, 15, 500)


def picture_size(
    text: str, smallest: int = _SMALLEST_SIDE, largest: int = _LARGEST_SIDE
) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,5})[xX×]([0-9]{1,5})", text.strip())
    if not match or not all(smallest <= int(n) <= largest for n in match.groups()):
        raise argparse.ArgumentTypeError(
            f'found "{text}"; use WIDTHxHEIGHT such as 1280x720, each from {smallest} to {largest}'
        )
    return int(match[1]), int(match[2])


def _seconds(text: str, least: str = "0") -> Fraction:
    """Read exactly, so that thirty rows of 0.01 s end at 0.3."""
    try:
        number = Decimal(text)
        if Decimal(least) <= number <= 10**9:
            return Fraction(round(number, 18))
    except InvalidOperation:
        pass
    raise argparse.ArgumentTypeError(
        f'found "{text}"; use seconds from {least} to 1e9, such as 2.5'
    )


def _interval(text: str) -> Fraction:
    return _seconds(text, least="1e-9")
