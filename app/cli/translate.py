"""`pendularium translate`: a file in an exhibit's folder, with a blank for each missing text."""

from pathlib import Path

import tomlkit
from tomlkit.items import Item

from app.kiosk.exhibit import exhibit_of
from app.kiosk.exhibit.coverage import Gap, gaps_in
from app.kiosk.exhibit.folder import Folder, main_file
from app.kiosk.exhibit.translations import TRANSLATIONS, code_of, files_in, source_of
from app.system.errors import UserError
from app.system.files import replacing
from app.system.write_errors import cannot_write
from assets.catalogue import forms_of, plural_forms
from scenes.format.document import one_line, read_document
from scenes.format.vocabulary import FORMAT

_MOST_READ = ("language.", "kiosk.")
_HEADING = (
    "Write each translation between its quotes. The original is shown for any that is left empty.\n"
    "Keep each {name} as it is: the program fills it in."
)


def translate(path: Path, language: str) -> None:
    """Whatever the file already holds is kept."""
    if not (code := code_of(language.strip())):
        raise UserError(f'--lang: found "{language[:40]}"; use a language\'s code, such as it')
    settings = read_document(main_file(path))
    settings.values.pop("languages", None)  # it may already list the one that is to be added
    exhibit, folder = exhibit_of(settings), settings.path.parent
    files = (file for file, name in files_in(Folder(folder)).items() if code_of(name) == code)
    file = next(files, folder / TRANSLATIONS / f"{code}.toml")
    if not (gaps := gaps_in(exhibit, code)):
        print(f"{code}: nothing is missing")
        return
    heading = "".join(f"# {line}\n" for line in _HEADING.splitlines()) + f"format = {FORMAT}\n"
    document = tomlkit.parse(source_of(file) if file.exists() else heading)
    for gap in sorted(gaps, key=lambda gap: not (gap.scene or gap.key.startswith(_MOST_READ))):
        table, _, name = gap.key.partition(".")
        if not isinstance(entries := document.setdefault(table, tomlkit.table()), dict):
            raise UserError(f"{file}: {table}: this must be a heading; write [{table}]")
        if name not in entries:
            entries[name] = _blank(gap, code)
    try:
        file.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise cannot_write(file, error) from None
    with replacing(file) as draft:
        draft.write_text(document.as_string(), "utf-8")
    print(f"{file}: {len(gaps)} to fill in")


def _blank(gap: Gap, code: str) -> Item:
    """With the English beside it, unless that is its key."""
    blank: Item = tomlkit.string("")
    if isinstance(gap.original, dict):
        blank = forms = tomlkit.inline_table()
        forms.update(dict.fromkeys(plural_forms(code), ""))
    english = gap.scene if gap.key.startswith("scenes.") else " | ".join(forms_of(gap.original))
    return blank.comment(_EXPLAINED.get(gap.key) or one_line(english))


_EXPLAINED = {
    "language.name": "the language's own name for itself",
    "language.decimal": "its decimal mark",
    "language.thousands": "its mark between thousands",
}
