import json
import os
import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from app.cli.main import main
from app.system import launch, login
from app.system.errors import UserError
from tests.helpers import ROOT

WINDOWS = sys.platform == "win32"
AWKWARD = "Musée d'été 100% & $HOME `id` ;#= 振り子" + ("" if WINDOWS else ' "a" \\n %f')


@pytest.fixture
def entry(tmp_path, monkeypatch):
    path = tmp_path / "at login" / login.entry_path().name
    monkeypatch.setattr(login, "entry_path", lambda: path)
    monkeypatch.chdir(tmp_path)
    Path("show.toml").write_text('scenes = ["double"]')
    return path


def test_it_is_installed_replaced_and_removed(entry, capsys):
    assert main(["autostart"]) == 0
    first = entry.read_bytes()
    assert main(["autostart", "show.toml", "--log", "a.log", "--size=640x360", "--lang=FR"]) == 0
    assert list(entry.parent.iterdir()) == [entry]
    assert entry.read_bytes() != first
    paths = [str(Path.cwd() / "show.toml"), "--log", str(Path.cwd() / "a.log")]
    command = [str(ROOT / "main.py"), "kiosk", *paths, "--size", "640x360", "--lang", "fr"]
    printed = capsys.readouterr().out
    assert str(entry) in printed
    assert login.as_typed(command) in printed
    for said in ("Removed", "No exhibit was"):
        assert main(["autostart", "--remove"]) == 0
        assert capsys.readouterr().out.startswith(said)
        assert not entry.exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["missing.toml"], "missing.toml"),
        (["broken.toml"], "idle_seconds"),
        (["--lang", "xx"], '"xx"'),
        (["--log", "."], "folder"),
        (["--log", "two\nlines"], "rename"),
    ],
)
def test_a_mistake_is_refused_and_the_old_entry_stays(entry, capsys, arguments, complaint):
    Path("broken.toml").write_text("idle_seconds = -1")
    main(["autostart", "show.toml"])
    before = entry.read_bytes()
    assert main(["autostart", *arguments]) == 2
    assert complaint in capsys.readouterr().err
    assert entry.read_bytes() == before


def test_a_bundle_starts_its_launcher_and_refuses_what_an_update_would_delete(
    entry, capsys, monkeypatch
):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(Path.cwd() / "bundle/pendularium.exe"))
    assert main(["autostart", "show.toml"]) == 0
    assert str(Path.cwd() / "bundle/Exhibit.exe") in capsys.readouterr().out
    assert main(["autostart", "--log", "bundle/a.log"]) == 2
    assert "update" in capsys.readouterr().err


def test_a_folder_may_be_started_in_a_language_of_its_own(entry, capsys):
    Path("hall/translations").mkdir(parents=True)
    Path("show.toml").rename("hall/exhibit.toml")
    Path("hall/translations/cy.toml").write_text('[language]\nname = "Cymraeg"')
    assert main(["autostart", "hall", "--lang", "cy"]) == 0
    assert login.as_typed([str(Path.cwd() / "hall"), "--lang", "cy"]) in capsys.readouterr().out


def test_an_installed_copy_is_started_by_its_name(monkeypatch):
    monkeypatch.setattr(launch, "_APP", "pendularium._internal.app")
    assert launch.lasting_kiosk_command([])[1:] == ["-P", "-m", "pendularium", "kiosk"]


@pytest.mark.skipif(not (WINDOWS or shutil.which("gio")), reason="needs a desktop's launcher")
@pytest.mark.parametrize("program", ["a program", AWKWARD])
def test_the_systems_launcher_passes_on_every_character(entry, program):
    python, heard = Path(sys.executable), Path.cwd() / "heard.json"
    if not WINDOWS:
        python = Path.cwd() / program
        python.symlink_to(sys.executable)
    script = Path.cwd() / "listen.py"
    script.write_text("import json, sys; open(sys.argv[1], 'w').write(json.dumps(sys.argv[2:]))")
    words = [AWKWARD, "ends with \\", "long" * 80]
    login.write_entry(entry, [str(python), str(script), str(heard), *words])
    if WINDOWS:
        os.startfile(entry)
    else:
        subprocess.run(["gio", "launch", entry], check=True)
    for _ in range(1200):
        if heard.exists() and heard.read_text():
            break
        time.sleep(0.05)
    assert json.loads(heard.read_text()) == words


def test_a_mac_gets_each_argument_whole(tmp_path):
    login.write_entry(tmp_path / "a.plist", ["/a b", AWKWARD, "<key>"])
    agent = plistlib.loads((tmp_path / "a.plist").read_bytes())
    assert agent["ProgramArguments"] == ["/a b", AWKWARD, "<key>"]
    assert agent["RunAtLoad"]


def test_a_name_that_windows_would_expand_is_refused(tmp_path):
    with pytest.raises(UserError, match="rename"):
        login.write_entry(tmp_path / "a.lnk", ["a.exe", r"C:\%TEMP%\show"])
