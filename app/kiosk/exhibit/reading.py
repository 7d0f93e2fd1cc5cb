"""From an exhibit's files to an Exhibit."""

from dataclasses import replace
from pathlib import Path

from app.kiosk.exhibit.controls import buttons_in, commands_in
from app.kiosk.exhibit.exhibit import Exhibit
from app.kiosk.exhibit.folder import Folder, main_file
from app.kiosk.exhibit.keys import KEYS, LARGE_TYPE, PARAMETERS, STAFF_KEYS, TOUR
from app.kiosk.exhibit.look import Files, theme_in
from app.kiosk.exhibit.tour import changes_in, scenes_in
from app.kiosk.exhibit.translations import translations_of
from app.kiosk.exhibit.wording import OwnTexts
from app.session.rules import Rules
from app.system.errors import UserError
from app.system.languages import language_code
from assets.catalogue import DEFAULT_LANGUAGE, OwnWords, languages
from render.theme import Theme
from render.ui.kiosk.brand import Brand
from scenes import library
from scenes.format.document import Document, SceneError, read_document
from scenes.format.instruments import CARDS
from scenes.format.schema import check_format, names_in, translations_in
from scenes.format.vocabulary import FORMAT, quoted
from sim.core.parameter import Fault, FaultsError, named, not_allowed, read_all, unknown_keys


def load_exhibit(path: Path | None) -> Exhibit:
    """From its folder or its file, or else the usual tour. Raises SceneError."""
    return exhibit_of(
        read_document(main_file(path)) if path else Document(library.BUNDLED / "tour")
    )


def exhibit_of(document: Document, folder: Folder | None = None) -> Exhibit:
    given, folder = document.values, folder or Folder(document.path.parent)
    try:
        check_format(given.get("format", FORMAT))
    except FaultsError as error:
        document.raise_for(error.faults)
    if "pendulum" in given:
        fix = f'this is a scene; an exhibit file lists it, as in scenes = ["{document.path.name}"]'
        document.raise_for([Fault("pendulum", fix)])
    faults = unknown_keys(given, KEYS)
    values, files = read_all(PARAMETERS, given, faults), Files(folder, faults)
    instruments = names_in("instruments", given.get("instruments", []), CARDS, faults)
    rules = Rules(True, instruments, bool(values["builder"]), bool(values["reduced_motion"]))

    tour = [name for name in TOUR if rules.builder or name != "build"]
    scenes, problems = scenes_in(given.get("scenes", tour), folder, faults)
    if not rules.builder and any("builder" in scene.instruments for scene in scenes):
        faults.append(Fault("builder", "a scene here is for building; remove it, or use true"))
    strength = values["backdrop_strength"]
    backdrop = files.backdrop("backdrop", given.get("backdrop"), strength)
    translations = translations_of(folder, problems)
    written_in = given.get("written_in", DEFAULT_LANGUAGE)
    if not isinstance(written_in, str):
        faults.append(not_allowed("written_in", written_in, 'a code in quotes, such as "de"'))
        written_in = DEFAULT_LANGUAGE
    [written_in] = _languages("written_in", written_in, translations, faults) or [DEFAULT_LANGUAGE]
    own_texts = OwnTexts(translations, written_in.lower())
    changes = changes_in(given, scenes, files, backdrop, strength, own_texts, faults)
    document.hints += changes.unused
    plain = replace(theme_in(given, faults), backdrop=backdrop, scene_pictures=changes.pictures)
    theme = Theme.load("contrast") if values["high_contrast"] else plain

    staff_keys = buttons_in("staff_keys", given.get("staff_keys", list(STAFF_KEYS)), faults)
    for key in ("staff_keys", "languages"):
        if given.get(key) == []:
            faults.append(Fault(key, "found an empty list; name at least one, or remove the line"))
    commands, presses = commands_in(given.get("buttons", {}), staff_keys, faults)
    if staff_keys and set(staff_keys) <= {*commands, *presses}:
        faults.append(
            Fault("staff_keys", "visitors have all these buttons; add one that they lack")
        )

    longer = {} if "scene_seconds" in given else {"wave": 62 / rules.speed}
    exhibit = Exhibit(
        scenes=changes.scenes,
        problems=problems,
        languages=_languages("languages", given.get("languages", []), translations, faults),
        written_in=written_in,
        rules=replace(rules, hand="hand" in commands.values()),
        theme=replace(theme, scale=LARGE_TYPE if values["large_text"] else 1.0),
        plain_theme=plain,
        brand=Brand(
            translations_in("name", given.get("name", {}), faults),
            files.picture("logo", given.get("logo")),
        ),
        fonts=files.fonts(given.get("font"), problems),
        translations=translations,
        staff_keys=frozenset(staff_keys),
        commands=commands,
        presses=presses,
        values=values,
        own_seconds=longer | changes.seconds,
    )
    try:
        document.raise_for(faults)
    except SceneError as error:
        raise SceneError("\n".join([str(error), *problems])) from None
    if not scenes:
        raise SceneError("\n".join(problems))
    return exhibit


def _languages(key: str, given: object, own: OwnWords, faults: list[Fault]) -> tuple[str, ...]:
    codes = []
    for each in given[:50] if isinstance(given, list) else [given]:
        try:
            codes.append(language_code(named(each), own))
        except UserError:
            allowed = f"any of {quoted(languages(own))}, or add one with `pendularium translate`"
            faults.append(not_allowed(key, each, allowed))
    return tuple(dict.fromkeys(codes))
