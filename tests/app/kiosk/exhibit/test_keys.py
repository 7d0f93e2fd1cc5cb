import pytest

from app.cli.main import main
from app.kiosk.exhibit import OTHER_KEYS, PARAMETERS, TOUR, load_exhibit
from scenes.format.document import SceneError, read_document
from tests.helpers import ROOT

ROD = '[[pendulum]]\nmodel = "rod"\n'


def test_without_a_file_there_is_a_tour():
    assert [scene.name for scene in load_exhibit(None).scenes] == list(TOUR)


def test_files_are_found_beside_the_exhibit_and_a_broken_one_is_left_out(scene_file, tmp_path):
    (tmp_path / "more").mkdir()
    for name, text in (("own.toml", ROD), ("more/a.toml", ROD), ("more/b.toml", "mass = 1 kg")):
        scene_file(text, name)
    path = scene_file('Scenes = ["Double", "own.toml", "more"]\nidle_seconds = "90"', "show.toml")
    exhibit = load_exhibit(path)
    assert [scene.name for scene in exhibit.scenes] == ["double", "own", "a"]
    assert exhibit.number("idle_seconds") == 90
    assert "b.toml: line 1" in exhibit.problems[0]
    assert main(["check", str(path)]) == 2


def test_check_reports_every_fault_of_an_exhibit(scene_file, capsys):
    path = scene_file(
        'scenes = ["dobule"]\nscene_seconds = 45 s\nidle_second = 3\nlanguages = ["en", "it"]\n'
        'staff_keys = ["contrl"]\nsound = "loud"\n[buttons]\nnext = "a"\nreset = "A"\n'
    )
    assert main(["check", str(path)]) == 2
    lines = capsys.readouterr().err.splitlines()
    mends = [
        '"double"?',
        "unit after",
        '"idle_seconds"?',
        '"fr"',
        '"ctrl"?',
        "true or",
        "means next",
    ]
    for line, number, fix in zip(lines, "1234569", mends, strict=True):
        assert f"{path}: line {number}: " in line
        assert fix in line


@pytest.mark.parametrize("key", [*OTHER_KEYS, *(parameter.key for parameter in PARAMETERS)])
@pytest.mark.parametrize("value", ["[]", "nan", '"?"', "[[1]]", "{ a = 1 }"])
def test_a_wrong_value_is_refused_by_its_key(key, value, scene_file):
    path = scene_file(f"{key} = {value}")
    assert read_document(path).is_exhibit or key == "format"
    scene_file(f"{key} = {value}" + '\nscenes = "simple"' * (key != "scenes"))  # quicker to load
    if (key, value) not in (("instruments", "[]"), ("name", '"?"')):
        with pytest.raises(SceneError, match=f"line 1: {key}"):
            load_exhibit(path)


def test_a_frozen_version_1_exhibit():
    exhibit = load_exhibit(ROOT / "tests/scenes/version-1/exhibit.toml")
    assert [scene.name for scene in exhibit.scenes] == ["double", "notepad"]
    assert [exhibit.number(p.key) for p in PARAMETERS[:11]] == [30, 90, 5, 0, 2, 4, 1, 0.5, 1, 0, 1]
    assert (exhibit.languages, exhibit.theme.name) == (("fr", "en"), "light")
    assert (exhibit.staff_keys, exhibit.commands["n"]) == ({"alt", "button 8"}, "next")
    assert exhibit.rules.instruments == ("energy", "plot")
