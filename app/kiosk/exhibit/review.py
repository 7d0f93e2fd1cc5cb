"""What `check` says of an exhibit that works, but that visitors could not read or see."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pygame

from app.kiosk.exhibit.coverage import gaps_in
from app.kiosk.exhibit.exhibit import Exhibit
from app.kiosk.exhibit.folder import Folder
from app.kiosk.exhibit.translations import code_of, files_in
from app.kiosk.exhibit.wording import texts_of
from assets.catalogue import DEFAULT_LANGUAGE, entries_of, fault_of, forms_of
from assets.catalogue import languages as all_languages
from render.picture import Picture
from render.text import fonts
from render.theme import Backdrop, Rgb, Theme, contrast, mixed, rgb
from scenes.format.document import one_line
from scenes.format.vocabulary import quoted
from sim.arrays import Floats
from sim.core.parameter import Fault

_FOR_WORDS, _FOR_SHAPES = 4.5, 3.0
"""The least contrast, from WCAG 2."""
_WORDS = ("text", "quiet_text")
_SHAPES = ("accent", "rod", "spring", "tension", "compression")
_MOST_NAMED = 4


def dim_colors(exhibit: Exhibit) -> Iterator[Fault]:
    theme = exhibit.plain_theme
    usual = Theme.load(theme.name)
    inks = {key: getattr(theme, key) for key in (*_WORDS, *_SHAPES)} | dict(theme.palette)
    for key, ink in inks.items():
        least = _FOR_WORDS if key in _WORDS else _FOR_SHAPES
        if ink == (usual.palette.get(key) or getattr(usual, key)):  # as good as it was will do
            least = min(least, round(0.8 * float(contrast(ink, usual.ground)), 1))
        if fix := _dimness(ink, theme, least):
            yield Fault(key if key == "accent" else f"palette, {key}", fix)
    for scene in exhibit.scenes:
        for code in {entry.color for entry in scene.entries if entry.color}:
            if code.startswith("#") and (fix := _dimness(rgb(code), theme, _FOR_SHAPES)):
                yield Fault("scenes", f"in {scene.name}, the color {fix}")
    pictures = [("logo", exhibit.brand.logo)] + [
        (f"scene.{name.lower()}, weights", weight)
        for name, own in theme.scene_pictures.items()
        for weight in own.weights
    ]
    for key, picture in dict.fromkeys(pictures):
        if picture and np.mean(contrast(_colors_of(picture), theme.ground) >= 2) < 0.25:
            fix = "most of this picture is too dim to see on the ground; use one made for"
            yield Fault(key, f"{fix} {_code(theme.ground)}, or change the ground")
    backdrops = {
        own.backdrop: f"scene.{name.lower()}, backdrop"
        for name, own in theme.scene_pictures.items()
    }
    for backdrop, key in (backdrops | {theme.backdrop: "backdrop"}).items():
        if backdrop and (most := _strongest(backdrop, theme)) < backdrop.strength:
            yield Fault(key, f"words are too dim to read on it; use backdrop_strength = {most:g}")


def missing_translations(exhibit: Exhibit, languages: Sequence[str]) -> Iterator[Fault]:
    for code in languages:
        if gaps := gaps_in(exhibit, code):
            scenes = list(dict.fromkeys(gap.scene for gap in gaps if gap.scene))
            own = [gap.key for gap in gaps if not gap.scene]
            places = [f"in {_some(scenes)}"] * bool(scenes) + [_some(own)] * bool(own)
            fix = f"`pendularium translate` with --lang {code} lists them in a file to fill in"
            if scenes and code == languages[0] != exhibit.written_in:
                fix += f'; or, if your own text is in {code}, add written_in = "{code}"'
            count = f"{len(gaps)} translation{'s' * (len(gaps) > 1)}"
            yield Fault("languages", f"{code} lacks {count} ({'; '.join(places)}); {fix}")
    known = {code.lower() for code in all_languages(exhibit.translations)}
    for key, text in [("name", exhibit.brand.name)] + [
        (f"scene.{scene.name.lower()}", text)
        for scene in exhibit.scenes
        for text in texts_of(scene)
    ]:
        for code in (code for code in text if code.replace("-", "_") not in known):
            yield Fault(
                key, f'the text for "{code}" is in no language here; use {quoted(sorted(known))}'
            )


def missing_characters(exhibit: Exhibit, languages: Sequence[str]) -> Iterator[Fault]:
    """Of the name and the scenes. A language that cannot be drawn is a fault, and no mere hint."""
    texts = [exhibit.brand.name, *(text for scene in exhibit.scenes for text in texts_of(scene))]
    shown = "".join(words.pick(text) for words in map(exhibit.words, languages) for text in texts)
    if missing := fonts.uncovered(shown):
        yield Fault("font", f"no font has {_some(missing)}; put one that does in the folder fonts")


def unusable_entries(exhibit: Exhibit, folder: Path) -> Iterator[str]:
    english = entries_of(DEFAULT_LANGUAGE)
    for path, name in files_in(Folder(folder)).items():
        for key, entry in exhibit.translations.get(code_of(name) or "", {}).items():
            if any(forms_of(entry)) and (fix := fault_of(key, entry, english)):
                yield one_line(f"{path}: {key[:80]}: hint: this entry is not used; {fix}")


def _dimness(ink: Rgb, theme: Theme, least: float) -> str | None:
    """With the nearest lighter or darker colour that will do."""

    def worst(color: Rgb) -> float:
        return float(min(contrast(color, theme.ground), contrast(color, theme.panel)))

    if worst(ink) >= least:
        return None
    far = max((0, 0, 0), (255, 255, 255), key=worst)
    tries = (mixed(ink, far, step / 50) for step in range(51))
    better = next((f"try {_code(each)}" for each in tries if worst(each) >= least), None)
    return (
        f"{_code(ink)} is too dim to see on {_code(theme.ground)}: its contrast is "
        f"{int(10 * worst(ink)) / 10}, and needs {least:g}; {better or 'change the ground'}"
    )


def _strongest(backdrop: Backdrop, theme: Theme) -> float:
    """At which large words can be read on nine tenths of it."""
    colors, ground = _colors_of(backdrop.picture), np.array(theme.ground)

    def is_legible(strength: float) -> bool:
        ratios = contrast(ground + strength * (colors - ground), theme.quiet_text)
        return bool(np.quantile(ratios, 0.1) >= _FOR_SHAPES)

    strengths = (backdrop.strength, *(step / 20 for step in range(20, 0, -1)))
    return next(filter(is_legible, strengths), backdrop.strength)


def _colors_of(picture: Picture) -> Floats:
    """A sample, from where it is most opaque."""
    image = picture.fitted(96, 96)
    alpha = pygame.surfarray.array_alpha(image)
    colors: Floats = pygame.surfarray.array3d(image)[alpha >= alpha.max() / 2].astype(np.float64)
    return colors


def _code(color: Rgb) -> str:
    return f'"#{bytes(color).hex()}"'


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    return ", ".join(names[:_MOST_NAMED]) + more
