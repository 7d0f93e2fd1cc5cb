"""What the arguments of `record` ask for: a scene or a tour, its look, and its size."""

import argparse
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from app.cli.paper import LARGEST_FRAME, USUAL_DPI, Paper
from app.cli.record import RecordOptions
from app.kiosk.exhibit import Exhibit, is_exhibit, load_exhibit
from app.kiosk.touring.film import length_of
from app.system.errors import UserError
from app.system.languages import choose_language
from app.system.terminal import say
from assets.catalogue import Catalogue
from render.theme import Theme
from scenes import library
from scenes.scene import Scene


def request_of(given: argparse.Namespace) -> tuple[Scene | Exhibit, RecordOptions, Catalogue]:
    size, dpi = _size_of(given)
    if given.loop and given.output.suffix.lower() == ".png":
        raise UserError(f"{given.output}: --loop is for a video; end the name with .mp4 or .gif")
    subject: Scene | Exhibit
    exhibit: Exhibit | None
    if is_exhibit(Path(given.scene)):
        _check_for_tour(given)
        exhibit = subject = _loaded(Path(given.scene))
        seconds = _rest_of_tour(exhibit, given) if given.seconds is None else given.seconds
    else:
        exhibit = _loaded(given.exhibit) if given.exhibit else None
        subject, seconds = _scene_of(given, exhibit), given.seconds
        if seconds is None:
            raise UserError(f"{given.scene}: say how long to run it, as in --seconds 10")
    options = RecordOptions(
        seconds,
        given.fps,
        size,
        given.long_exposure,
        not given.no_text,
        _theme_of(given.theme, exhibit),
        given.start,
        exhibit.brand if exhibit else None,
        given.loop,
        dpi,
    )
    return subject, options, _words_of(given.lang, exhibit)


def _size_of(given: argparse.Namespace) -> tuple[tuple[int, int] | None, int | None]:
    """In pixels, and the dots to an inch if it is a poster."""
    size, dpi = given.size, given.dpi or USUAL_DPI
    if not (given.dpi or isinstance(size, Paper) or (size and max(size) > LARGEST_FRAME)):
        return size, None
    if given.output.suffix.lower() != ".png":
        raise UserError(
            f"{given.output}: only a poster has a --dpi, a paper's --size or a side over "
            f"{LARGEST_FRAME}; end the name with .png, or use a --size such as 1920x1080"
        )
    if not isinstance(size, Paper):
        return size, dpi
    if dpi > size.most_dpi:
        raise UserError(f"--dpi {dpi} is too fine for {size.name}; use at most {size.most_dpi}")
    return size.pixels(dpi), dpi


def _loaded(path: Path) -> Exhibit:
    exhibit = load_exhibit(path)
    for problem in exhibit.problems:
        say(f"skipping a file: {problem}")
    return exhibit


def _check_for_tour(given: argparse.Namespace) -> None:
    for_one_scene = {
        "--exhibit": given.exhibit,
        "--set": given.overrides,
        "--long-exposure": given.long_exposure,
    }
    for option in (option for option, value in for_one_scene.items() if value):
        raise UserError(
            f"{given.scene}: {option} is for one scene, and this is an exhibit; leave it out, "
            f"or use: record SCENE --exhibit {given.scene}"
        )


def _rest_of_tour(exhibit: Exhibit, given: argparse.Namespace) -> Fraction:
    """A loop goes once round, wherever it begins."""
    length, start = length_of(exhibit), Fraction(given.start)
    if given.loop:
        return length
    if start >= length:
        raise UserError(
            f"{given.scene}: its tour ends after {float(length):g} s; use a smaller --from"
        )
    return length - start


def _scene_of(given: argparse.Namespace, exhibit: Exhibit | None) -> Scene:
    """An exhibit's own version comes before the bundled scene of that name."""
    name = given.scene.strip().lower()
    own = [each for each in exhibit.scenes if each.name.lower() == name] if exhibit else []
    if not own:
        return library.find(given.scene, given.overrides)
    if not given.overrides:
        return own[0]
    changed = library.load(own[0].path, given.overrides)
    keys = {override.key.lower().partition(".")[0] for override in given.overrides}
    title, caption = (changed if key in keys else own[0] for key in ("title", "caption"))
    return replace(changed, title=title.title, caption=caption.caption)


def _theme_of(name: str | None, exhibit: Exhibit | None) -> Theme:
    """A theme that is named replaces the exhibit's colours, but not its pictures."""
    if not (name and exhibit):
        return exhibit.theme if exhibit else Theme.load(name or "dark")
    own = exhibit.theme
    return replace(
        Theme.load(name), scale=own.scale, backdrop=own.backdrop, scene_pictures=own.scene_pictures
    )


def _words_of(asked: str | None, exhibit: Exhibit | None) -> Catalogue:
    if exhibit:
        (language, *_), messages = exhibit.adopt(asked)
    else:
        language, messages = choose_language(asked)
    for message in messages:
        say(message)
    return exhibit.words(language) if exhibit else Catalogue(language)
