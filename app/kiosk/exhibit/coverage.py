"""Which of the words that visitors will meet have yet to be translated."""

from dataclasses import dataclass

from app.kiosk.exhibit.exhibit import Exhibit
from app.kiosk.exhibit.wording import texts_of
from assets.catalogue import DEFAULT_LANGUAGE, Entry, entries_of, forms_of, original_text
from scenes.originals import original_of

_STAFF_TABLES = {
    *("hint", "help", "action", "gesture", "key", "corner", "group", "notice", "window"),
    *("saving", "twin", "misfit", "chooser", "status", "waiting", "gallery"),
}
_SCENE_TABLES = {"about", "invitation", "goal"}
_ALSO_SEEN = ("invitation.builder", "invitation.drive", "waiting.first", "gallery.title")
_PLOT_TABLES = {"card", "quantity", "lab"}
_LAB_TABLES = {"parameter", "tab", "trials", "lagrangian"}


@dataclass(frozen=True)
class Gap:
    key: str
    """As "table.name"."""
    original: Entry
    scene: str = ""
    """The scene whose text it is."""


def gaps_in(exhibit: Exhibit, language: str) -> list[Gap]:
    """Where another would be shown in place of that language."""
    words, english = exhibit.words(language), entries_of(DEFAULT_LANGUAGE)
    unseen = _STAFF_TABLES | _SCENE_TABLES
    if not exhibit.rules.instruments:
        has_plots = any(scene.plots or scene.sweep for scene in exhibit.scenes)
        unseen |= _LAB_TABLES | (set() if has_plots else _PLOT_TABLES)
    gaps = [Gap(key, entry) for key, entry in english.items() if key.split(".")[0] not in unseen]
    for scene in exhibit.scenes:
        gaps += [
            Gap(f"scenes.{original_text(text)}", original_text(text), scene.name)
            for text in texts_of(scene)
            if text and words.own_text(text) is None
        ]
        original = original_of(scene)
        keys = [f"about.{original}"] * (not scene.about)
        if not scene.invitation:
            keys += [f"invitation.{original}", *(f"goal.{each.kind}" for each in scene.challenges)]
        gaps += [Gap(key, english[key], scene.name) for key in keys if key in english]
    gaps += [Gap(key, english[key]) for key in _ALSO_SEEN]
    wanted = {gap.key: gap for gap in gaps if all(forms_of(gap.original))}
    return [gap for key, gap in wanted.items() if key not in words.translated]
