import shutil
import time

import pytest

from app.kiosk.exhibit import Source, source
from scenes.format.document import SceneError

ROD = 'title = "{}"\n[[pendulum]]\nmodel = "rod"\n'
GOOD = {
    "exhibit.toml": 'name = "Good"\nlogo = "logo.png"\nscenes = ["scenes"]\nlanguages = "it"\n',
    "logo.png": (255, 0, 0),
    "scenes/a.toml": ROD.format("A"),
    "translations/it.toml": '[kiosk]\nnext = "Avanti"',
}
BREAKAGES = {
    "exhibit.toml": "name = Broken",
    "logo.png": b"",
    "scenes/a.toml": "mass = 1 kg",
    "scenes/new.toml": "mass = 1 kg",
    "translations/it.toml": "[kiosk",
    "fonts/new.ttf": b"",
}


def summary(exhibit):
    logo = exhibit.brand.logo.fitted(9, 9).get_at((4, 3))[:3]
    titles = [scene.title["en"] for scene in exhibit.scenes]
    return exhibit.brand.name["en"], logo, titles, exhibit.words("it")("kiosk.next")


def shown(path, warn=print):
    running = Source(path, warn)
    running.confirm(running.exhibit).join()
    return running


AS_GOOD = ("Good", (255, 0, 0), ["A"], "Avanti")


def test_an_exhibit_that_has_never_worked_is_refused(museum):
    with pytest.raises(SceneError, match="line 1: name"):
        Source(museum({"exhibit.toml": "name = Broken"}), print)


@pytest.mark.parametrize("name", BREAKAGES)
def test_a_broken_edit_is_told_once_and_changes_nothing_even_after_a_restart(museum, name):
    heard = []
    running = shown(folder := museum(GOOD), heard.append)
    museum({name: BREAKAGES[name]})
    assert (running.refresh(), running.refresh()) == (False, False)
    restarted = Source(folder / "exhibit.toml", heard.append)
    assert summary(running.exhibit) == summary(restarted.exhibit) == AS_GOOD
    assert ["last good version" in line and name.split("/")[-1] in line for line in heard] == [
        True
    ] * 2

    (folder / name).unlink()
    museum(GOOD | {"scenes/b.toml": ROD.format("B")})
    assert restarted.refresh()
    assert summary(restarted.exhibit)[2] == ["A", "B"]


def test_the_latest_good_version_outlives_its_folder_and_only_one_is_kept(museum, tmp_path):
    running = shown(folder := museum(GOOD))
    museum({"logo.png": (0, 0, 255), "scenes/a.toml": ROD.format("Again")})
    assert running.refresh()
    running.confirm(running.exhibit).join()
    shutil.rmtree(folder)
    restarted = Source(folder, print)
    assert summary(restarted.exhibit) == ("Good", (0, 0, 255), ["Again"], "Avanti")
    assert len(list((tmp_path / "data").rglob("logo.png"))) == 1
    museum(GOOD)
    assert restarted.refresh()
    assert summary(restarted.exhibit) == AS_GOOD


def test_neither_an_empty_file_nor_a_version_that_was_never_drawn_replaces_the_copy(museum):
    running = shown(folder := museum(GOOD))
    museum({"logo.png": (0, 0, 255)})
    assert running.refresh()
    museum({"exhibit.toml": ""})
    assert summary(Source(folder, print).exhibit) == AS_GOOD


def test_the_copy_has_files_from_outside_the_folder_and_bundled_names_stay_bundled(museum):
    settings = 'scenes = ["../far.toml", "stars"]'
    shown(folder := museum({"exhibit.toml": settings, "../far.toml": ROD, "Stars/a.txt": ""}))
    (folder / "../far.toml").unlink()
    assert [scene.name for scene in Source(folder, print).exhibit.scenes] == ["far", "stars"]


def test_an_edit_loads_no_second_copy_of_a_picture(museum):
    running = Source(museum(GOOD), print)
    logo = running.exhibit.brand.logo
    museum({"scenes/a.toml": ROD.format("Again")})
    assert running.refresh()
    assert running.exhibit.brand.logo is logo


def test_polling_finds_an_edit_and_says_so_once(museum, monkeypatch):
    monkeypatch.setattr(source, "_POLL_SECONDS", 0)
    running, until = Source(museum(GOOD), print), time.monotonic() + 60
    museum({"translations/it.toml": '[kiosk]\nnext = "Via"'})
    while not running.poll() and time.monotonic() < until:
        time.sleep(0.005)
    assert (summary(running.exhibit)[3], running.refresh()) == ("Via", False)


def test_with_nowhere_to_keep_a_copy_the_exhibit_still_runs(museum, tmp_path):
    (tmp_path / "data").touch()
    heard = []
    running = shown(museum(GOOD), heard.append)
    assert (running.refresh(), summary(running.exhibit)) == (False, AS_GOOD)
    assert "no copy to fall back on" in heard[0]
