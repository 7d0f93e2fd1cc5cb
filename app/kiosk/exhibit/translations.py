"""An exhibit's own translations: a file for each language, laid over any that is bundled."""

import re
import tomllib
from pathlib import Path

from app.kiosk.exhibit.folder import Folder
from assets.catalogue import Entry, entries_in, languages
from scenes.format.document import SceneError, bytes_in, one_line, text_in
from scenes.format.schema import check_format
from scenes.format.statements import statements
from scenes.format.syntax import cause_of, objection_to
from scenes.format.vocabulary import FORMAT
from sim.core.parameter import FaultsError

TRANSLATIONS = "translations"
MOST_LANGUAGES, LARGEST_FILE = 40, 1_000_000


def code_of(name: str) -> str | None:
    """The usual spelling of a language's code, such as pt_BR for "PT-br"."""
    if not re.fullmatch(r"(?i)[a-z]{2,3}([-_][a-z0-9]{2,8}){0,2}", name, re.ASCII):
        return None
    language, *rest = re.split("[-_]", name)
    return "_".join([language.lower(), *(p.title() if len(p) == 4 else p.upper() for p in rest)])


def files_in(folder: Folder) -> dict[Path, str]:
    """Each with its name, less the ending."""
    names = {path: path.name.lower().removesuffix(".txt") for path in folder.files_in(TRANSLATIONS)}
    return {
        path: name.removesuffix(".toml") for path, name in names.items() if name.endswith(".toml")
    }


def translations_of(folder: Folder, problems: list[str]) -> dict[str, dict[str, Entry]]:
    """A broken file counts as an empty one, so that its language may still be listed."""
    found: dict[str, dict[str, Entry]] = {}
    for path, name in files_in(folder).items():
        if not (code := code_of(name)):
            problems.append(f"{path}: name it after its language's code, such as it.toml")
        elif code in found:
            problems.append(f"{path}: a second file for {code}; keep one")
        elif len({*found, *languages()}) >= MOST_LANGUAGES:
            problems.append(f"{path}: too many languages; use at most {MOST_LANGUAGES}")
        else:
            found[code] = {}
            try:
                found[code] = entries_in(tomllib.loads(source_of(path)))
            except SceneError as error:
                problems.append(str(error))
    return found


def source_of(path: Path) -> str:
    """The file's text, which is sound TOML. Raises SceneError."""
    if len(data := bytes_in(path)) > LARGEST_FILE:
        raise SceneError(f"{path}: too large; keep it under {LARGEST_FILE:,} bytes")
    parts, refusal = list(statements(text := text_in(path, data))), ""
    for part in parts:
        try:
            if not (problem := objection_to(part)):
                tomllib.loads(part.text)
        except ValueError as error:
            problem = f"not valid TOML: {cause_of(part, str(error))}"
        if problem:
            raise SceneError(one_line(f"{path}: line {part.line}: {part.key_as_typed}: {problem}"))
    for source in (text, "".join(part.text for part in parts)):  # the second has plain spaces
        try:
            check_format(tomllib.loads(f"{source}\n").get("format", FORMAT))
            return source
        except FaultsError as error:
            raise SceneError(f"{path}: {error.faults[0].told(None)}") from None
        except ValueError as error:
            refusal = refusal or f"{path}: not valid TOML: {error}; give each key once"
    raise SceneError(one_line(refusal))
