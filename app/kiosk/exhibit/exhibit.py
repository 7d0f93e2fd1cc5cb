"""An exhibit, as read from its folder."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.session.rules import Rules
from app.system.languages import choose_language, usable_languages
from assets.catalogue import DEFAULT_LANGUAGE, Catalogue, OwnWords, languages
from render import text
from render.text.fonts import OwnFont
from render.theme import Theme
from render.ui.kiosk.brand import Brand
from scenes.scene import Scene
from sim.core.parameter import Value


@dataclass(frozen=True)
class Exhibit:
    scenes: list[Scene]
    problems: list[str]
    """What is wrong with the scenes, translations and fonts that were left out."""
    languages: tuple[str, ...]
    written_in: str
    """The language of the museum's plain texts."""
    rules: Rules
    theme: Theme
    plain_theme: Theme
    """As `theme`, but without `large_text` or `high_contrast`."""
    brand: Brand
    fonts: tuple[OwnFont, ...]
    translations: OwnWords
    staff_keys: frozenset[str]
    commands: Mapping[str, str]
    """By the name of the button."""
    presses: frozenset[str]
    """The buttons that press with the steered hand while it is up, whatever else they do."""
    values: Mapping[str, Value]
    own_seconds: Mapping[str, float]
    """For scenes that are not shown for the usual time."""

    def seconds_for(self, scene: Scene) -> float:
        return self.own_seconds.get(scene.name, self.number("scene_seconds"))

    def number(self, key: str) -> float:
        value = self.values[key]
        assert isinstance(value, int | float)
        return value

    def words(self, language: str) -> Catalogue:
        """With the exhibit's own translations, whichever language it is switched to."""
        return Catalogue(language, self.translations)

    def adopt(self, asked: str | None = None) -> tuple[list[str], list[str]]:
        """Makes this process write in the exhibit's fonts. Call it on the thread that draws.

        Returns the languages that can then be offered, beginning with the one that a reset returns
        to, and why any are withheld. Raises UserError if there is no language `asked`.
        """
        text.use_fonts(self.fonts)
        own = self.translations
        first, messages = choose_language(asked, own) if asked or not self.languages else ("", [])
        begun = {code: entries for code, entries in own.items() if entries.get("language.name")}
        codes = dict.fromkeys(filter(None, [first, *(self.languages or languages(begun))]))
        usable, withheld = usable_languages(codes, own)
        return usable or [DEFAULT_LANGUAGE], list(dict.fromkeys([*messages, *withheld]))
