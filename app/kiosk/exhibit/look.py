"""An exhibit's colours, pictures and fonts."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import assets
from app.kiosk.exhibit.folder import Folder
from app.kiosk.exhibit.keys import COLOR, OTHER_KEYS, PICTURE, faults_of_table
from render.picture import Picture
from render.text.fonts import OwnFont
from render.theme import Backdrop, Rgb, Theme, contrast, mixed, rgb
from scenes.format.schema import css_color
from scenes.format.vocabulary import quoted
from sim.core.parameter import Fault, named, not_allowed, not_named

FONTS = "fonts"
MOST_FONTS = 12
_DARK = assets.read("themes", "dark")
THEME_COLORS = tuple(key for key, value in _DARK.items() if isinstance(value, str))
PALETTE_KEYS = (*THEME_COLORS, *_DARK["palette"])
_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)
_Loaded = TypeVar("_Loaded")


def theme_in(given: Mapping[str, Any], faults: list[Fault]) -> Theme:
    """Greys that are not given follow the `ground` and the `text`, so two colours are enough."""
    colors, themes = _colors_in(given, faults), assets.names("themes")
    ground = colors.get("ground", _BLACK)
    is_light = contrast(ground, _BLACK) > contrast(ground, _WHITE)
    if (name := named(given.get("theme", "light" if is_light else "dark"))) not in themes:
        faults.append(not_named("theme", given["theme"], themes, f"one of {quoted(themes)}"))
    theme = Theme.load(name if name in themes else "dark")
    if colors.keys() & {"ground", "text"}:
        ground, ink = colors.get("ground", theme.ground), colors.get("text", theme.text)
        shares = {"panel": 0.04, "line": 0.18, "mount": 0.24, "quiet_text": 0.72}
        greys = {key: mixed(ground, ink, share) for key, share in shares.items()}
        colors = greys | {"ground_edge": mixed(ground, _BLACK, 0.07 if is_light else 0.5)} | colors
    own: dict[str, Any] = {key: colors[key] for key in THEME_COLORS if key in colors}
    palette = {key: colors.get(key, usual) for key, usual in theme.palette.items()}
    return replace(theme, **own, palette=palette)


def _colors_in(given: Mapping[str, Any], faults: list[Fault]) -> dict[str, Rgb]:
    if not isinstance(table := given.get("palette", {}), dict):
        faults.append(not_allowed("palette", table, OTHER_KEYS["palette"][1]))
        table = {}
    faults.extend(faults_of_table("palette", table, PALETTE_KEYS))
    wanted = {"accent": given["accent"]} if "accent" in given else {}
    wanted |= {f"palette, {key}": table[key] for key in PALETTE_KEYS if key in table}
    colors = {}
    for key, value in wanted.items():
        if code := css_color(value):
            colors[key.removeprefix("palette, ")] = rgb(code)
        else:
            faults.append(not_allowed(key, value, COLOR))
    return colors


class Files:
    """Loads the pictures and fonts that keys name, each file once."""

    def __init__(self, folder: Folder, faults: list[Fault]) -> None:
        self._folder, self._faults = folder, faults
        self._pictures: dict[tuple[Path, bool], Picture] = {}

    def picture(self, key: str, name: object, is_backdrop: bool = False) -> Picture | None:
        def load(path: Path) -> Picture:
            use = (path, is_backdrop)
            self._pictures[use] = self._pictures.get(use) or Picture.load(*use)
            return self._pictures[use]

        return self._loaded(key, name, PICTURE, load)

    def backdrop(self, key: str, name: object, strength: Any) -> Backdrop | None:
        picture = self.picture(key, name, is_backdrop=True)
        return Backdrop(picture, strength) if picture else None

    def fonts(self, name: object, problems: list[str]) -> tuple[OwnFont, ...]:
        """The one that is named, and then the rest of the folder of fonts."""
        main = self._loaded("font", name, OTHER_KEYS["font"][1], lambda p: OwnFont.load(p, True))
        fonts = [main] if main else []
        files = [
            p for p in self._folder.files_in(FONTS) if p.suffix.lower() not in (".txt", ".toml")
        ]
        if len(files) > MOST_FONTS:
            problems.append(f"{files[0].parent}: {len(files)} fonts; keep at most {MOST_FONTS}")
        for path in (path for path in files[:MOST_FONTS] if not main or path != main.path):
            try:
                fonts.append(OwnFont.load(path, is_main=False))
            except ValueError as error:
                problems.append(f"{path}: {error}")
        return tuple(fonts)

    def _loaded(
        self, key: str, name: object, allowed: str, load: Callable[[Path], _Loaded]
    ) -> _Loaded | None:
        if isinstance(name, str) and 0 < len(name.strip()) < 1000:
            try:
                return load(self._folder.file(name.strip()))
            except ValueError as error:
                self._faults.append(Fault(key, f'"{name[:200]}": {error}'))
        elif name is not None:
            self._faults.append(not_allowed(key, name, f"the name in quotes of {allowed}"))
        return None
