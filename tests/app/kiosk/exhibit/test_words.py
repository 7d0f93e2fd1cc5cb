import re
from dataclasses import replace

import pytest

from app.cli.main import main
from app.kiosk.exhibit import TOUR as TOUR_SCENES
from app.kiosk.exhibit import load_exhibit
from app.kiosk.wording import explanation
from assets.catalogue import Catalogue

OWN = 'title = "Our rod"\n[[pendulum]]\nmodel = "rod"\n'
TOUR = 'scenes = ["double", "rod.toml"]\nlanguages = ["it", "fr"]\n'


def test_a_file_in_the_folder_adds_a_language_or_rewords_one(museum):
    files = {
        "exhibit.toml": TOUR,
        "rod.toml": OWN,
        "translations/IT.toml.txt": '[kiosk]\r\nnext = "Più in là"\r\nback = ""'.encode("utf-16"),
        "translations/fr.toml": '[kiosk]\nnext = "Après"\n[scenes]\n"Our rod" = "Notre tige"',
    }
    exhibit = load_exhibit(museum(files))
    assert exhibit.adopt() == (["it", "fr"], [])
    words = exhibit.words("it")
    assert (words("kiosk.next"), words("kiosk.back")) == (
        "Più in là",
        Catalogue()("kiosk.back"),
    )
    words.switch("fr")
    assert (words("kiosk.next"), words.pick(exhibit.scenes[1].title)) == ("Après", "Notre tige")
    assert words("kiosk.back") == Catalogue("fr")("kiosk.back")


def test_new_english_outdates_translations_and_another_language_replaces_only_itself(museum):
    settings = (
        'scenes = "double"\n[scene.double]\ncaption = "Ours."\nseconds = 7\n'
        'title.fr = "Le nôtre"\nabout = { fr = "Voilà." }\n'
    )
    exhibit = load_exhibit(museum({"exhibit.toml": settings}))
    [scene], french, japanese = exhibit.scenes, Catalogue("fr"), Catalogue("ja")
    assert (french.pick(scene.caption), french.pick(scene.title)) == ("Ours.", "Le nôtre")
    assert japanese.pick(scene.title) == japanese.pick({"en": "Double pendulum"})
    assert explanation(scene, french) == "Voilà."
    assert explanation(scene, japanese) == japanese("about.double")
    assert exhibit.seconds_for(scene) == 7


def test_the_museums_invitation_is_shown_in_the_languages_that_it_has(public_at):
    public = public_at(
        'scenes = "rope"\nlanguages = ["de", "fr"]\n[scene.rope]\ninvitation.de = "Zieh!"'
    )
    assert public.kiosk.view.label.wording.invitation == "Zieh!"
    public.kiosk.obey("language")
    public.wait(0.1)
    assert public.kiosk.view.label.wording.invitation == Catalogue("fr")("invitation.rope")


def test_a_scene_with_no_caption_has_its_invitation_until_it_is_rebuilt(public_at, scene_file):
    scene_file('[[pendulum]]\nmodel = "chain"\nlinks = 2', "plain.toml")
    public = public_at('scenes = "plain.toml"\n[scene.plain]\ninvitation = "Catch"')
    session = public.kiosk.session
    assert not session.live.scene.caption
    assert public.kiosk.view.label.wording.invitation == "Catch"
    session.edit_draft()
    draft = session.editor.draft
    assert draft.scene.invitation
    assert not replace(draft, pendulums=draft.pendulums * 2, is_edited=True).scene.invitation


def test_own_languages_keep_their_words_beside_an_override_and_blank_ones_wait(museum):
    files = {
        "exhibit.toml": 'scenes = "double"\n[scene.double]\ninvitation = "Catch"',
        "translations/de_AT.toml": '[language]\nname = "Wienerisch"\n[about]\ndouble = "Schau."',
        "translations/it.toml": '[language]\nname = ""',
    }
    exhibit = load_exhibit(museum(files))
    words = exhibit.words("de_AT")
    assert (explanation(exhibit.scenes[0], words), words("kiosk.back")) == ("Schau.", "Zurück")
    assert {"de_AT", "it"} & set(exhibit.adopt()[0]) == {"de_AT"}


def test_a_museum_that_writes_in_german_is_asked_for_the_english(museum, capsys):
    settings = 'scenes = ["double", "rod.toml"]\nlanguages = ["de", "en"]\n'
    settings += '{}[scene.double]\ntitle = "Mond"'
    folder = museum(
        {"exhibit.toml": settings.format(""), "rod.toml": OWN.replace("Our rod", "Stab")}
    )
    assert main(["check", str(folder)]) == 0
    museum({"exhibit.toml": settings.format(capsys.readouterr().err.rpartition("add ")[2])})
    assert main(["check", str(folder)]) == main(["translate", str(folder), "--lang", "en"]) == 0
    [hint] = capsys.readouterr().err.splitlines()
    assert "en lacks 2 translations (in double, rod)" in hint
    file = folder / "translations/en.toml"
    file.write_text(file.read_text().replace('Mond = ""', 'Mond = "Moon"'))
    exhibit = load_exhibit(folder)
    titles = [exhibit.words(code).pick(exhibit.scenes[0].title) for code in ("de", "en")]
    assert titles == ["Mond", "Moon"]


def test_a_listed_language_can_be_begun_and_slips_are_named(museum, capsys):
    settings = 'scenes = "double"\nlanguages = "pl"\n[scene.double]\ntitle.ge = "Mond"'
    assert main(["translate", str(folder := museum({"exhibit.toml": settings})), "--lang=pl"]) == 0
    assert main(["check", str(folder)]) == 0
    assert 'line 3: scene.double: hint: the text for "ge"' in capsys.readouterr().err
    assert (
        main(["check", str(museum({"exhibit.toml": settings.replace("[scene.", "[scenes.")}))]) == 2
    )
    assert "line 3: scenes: write [scene.double]" in capsys.readouterr().err


def test_every_scene_of_the_tour_may_have_a_table(museum):
    tables = "".join(f"[scene.{name}]\nseconds = 9\n" for name in TOUR_SCENES)
    exhibit = load_exhibit(museum({"exhibit.toml": tables}))
    assert {exhibit.seconds_for(scene) for scene in exhibit.scenes} == {9}


def test_filling_in_the_blanks_leaves_nothing_missing_and_keeps_earlier_work(museum, capsys):
    mine = '# by Anna\n[kiosk]\nnext = "Avanti"\n'
    folder = museum({"exhibit.toml": TOUR, "rod.toml": OWN, "translations/it.toml": mine})
    assert main(["check", str(folder)]) == 0
    italian, french = capsys.readouterr().err.splitlines()
    assert re.search(
        r"line 2: languages: hint: it lacks \d+ translations \(in double, rod", italian
    )
    assert "fr lacks 1 translation (in rod)" in french
    for code in ("it", "FR"):
        assert main(["translate", str(folder), "--lang", code]) == 0
    for file in (folder / "translations").iterdir():
        file.write_text(file.read_text("utf-8").replace('= ""', '= "x"'), "utf-8")
    assert (folder / "translations/it.toml").read_text("utf-8").startswith(mine)
    assert main(["check", str(folder)]) == 0
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        ("[kiosk]\nnext = “Avanti”", 2, "line 2: next: not valid TOML: found curly quotes"),
        ('[kiosk]\nnext = "Più"'.encode("cp1252"), 2, "line 2: not UTF-8"),
        ("format = 2", 2, "format: found 2; use 1"),
        (
            "[kiosk]\nnext = 'a'\nnext = 'b'",
            2,
            "not valid TOML: Cannot overwrite a value (at line 3",
        ),
        (
            '[status]\nspeed = "{velocità}"',
            0,
            "status.speed: hint: this entry is not used; keep {speed}",
        ),
        ('[status]\nspeed = "{speed.real}"', 0, "status.speed: hint"),
        ('[kiosk]\nnxet = "Avanti"', 0, "kiosk.nxet: hint"),
    ],
)
def test_check_explains_a_faulty_translation(museum, capsys, content, status, message):
    folder = museum({"exhibit.toml": TOUR, "rod.toml": OWN, "translations/it.toml": content})
    assert main(["check", str(folder)]) == status
    assert f"it.toml: {message}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("code", "forms"),
    [
        ("en", "other one other other other other"),
        ("fr", "one one other other other one"),
        ("pl", "many one few many few other"),
        ("ja", "other other other other other other"),
    ],
)
def test_a_number_chooses_its_languages_plural(code, forms):
    entry = {form: form for form in ("one", "few", "many", "other")}
    words = Catalogue(code, {code: {"status.speed": entry}})
    speeds = (0, 1, 2, 12, "1,022", "1.0")
    assert [words("status.speed", speed=speed) for speed in speeds] == forms.split()
