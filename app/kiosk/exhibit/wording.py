"""Gives scenes the museum's own words, in the language that it writes in."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from assets.catalogue import DEFAULT_LANGUAGE, Catalogue, OwnWords, languages
from scenes import library
from scenes.format.schema import translations_in
from scenes.originals import original_of, originals
from scenes.scene import Scene, Translations
from sim.core.parameter import Fault

TEXTS = ("title", "caption", "about", "invitation")


def texts_of(scene: Scene) -> Iterator[Translations]:
    yield from (scene.title, scene.caption, scene.about, scene.invitation)
    yield from (entry.label for entry in scene.entries)
    yield from (level.caption for level in scene.challenges)


@functools.cache
def _our_english() -> set[str | None]:
    return {text.get(DEFAULT_LANGUAGE) for scene in originals() for text in texts_of(scene)}


@dataclass(frozen=True)
class OwnTexts:
    translations: OwnWords
    written_in: str

    def read(self, key: str, given: object, faults: list[Fault]) -> Translations:
        text = translations_in(key, given, faults)
        return (
            {self.written_in: text[DEFAULT_LANGUAGE]} if text and isinstance(given, str) else text
        )

    def labelled(self, scene: Scene) -> Scene:
        """A scene file's plain text is read as English. What it copied from ours really is."""
        if self.written_in == DEFAULT_LANGUAGE or scene.path.parent == library.BUNDLED:
            return scene

        def label(text: Translations) -> Translations:
            is_own = [*text] == [DEFAULT_LANGUAGE] and text[DEFAULT_LANGUAGE] not in _our_english()
            return {self.written_in: text[DEFAULT_LANGUAGE]} if is_own else text

        texts: dict[str, Any] = {key: label(getattr(scene, key)) for key in TEXTS}
        entries = tuple(replace(each, label=label(each.label)) for each in scene.entries)
        levels = tuple(replace(each, caption=label(each.caption)) for each in scene.challenges)
        return replace(scene, **texts, entries=entries, challenges=levels)

    def reworded(self, scene: Scene, texts: Mapping[str, Translations]) -> Scene:
        """A new original outdates the old translations. Another language replaces only itself."""
        if not texts:
            return scene
        new: dict[str, Any] = {key: getattr(scene, key) for key in TEXTS}
        new["about"] = scene.about or self._usual_about(scene)
        for key, own in texts.items():
            new[key] = (
                own if own.keys() & {DEFAULT_LANGUAGE, self.written_in} else {**new[key], **own}
            )
        return replace(scene, **new)

    def _usual_about(self, scene: Scene) -> Translations:
        """With other words, it might no longer be recognised as the scene that this explains."""
        key, own = f"about.{original_of(scene)}", self.translations
        catalogues = (Catalogue(code, own) for code in languages(own))
        return {each.language.lower(): each(key) for each in catalogues if key in each.translated}
