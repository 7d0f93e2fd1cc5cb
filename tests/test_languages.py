import plistlib
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import assets
from app.shell.keys import KEYS
from app.system.errors import UserError
from app.system.languages import choose_language, usable_languages
from assets.catalogue import Catalogue, entries_of, forms_of, languages, placeholders
from render import text
from render.text import fonts
from scenes import library
from tests.helpers import ROOT

ENGLISH = entries_of("en")
TRANSLATIONS = [code for code in languages() if code != "en"]


def forget_fonts():
    fonts._file_of.clear()
    for module in (fonts, text):
        for each in vars(module).values():
            getattr(each, "cache_clear", bool)()


@pytest.fixture
def bare_system(tmp_path, monkeypatch):
    """A computer with no fonts but those put in the folder returned."""
    monkeypatch.setattr(fonts, "system_folders", lambda: [tmp_path])
    forget_fonts()
    yield tmp_path
    forget_fonts()


@pytest.fixture
def japanese_font():
    if withheld := usable_languages(["ja"])[1]:
        pytest.skip(withheld[0])
    return fonts.files_for("振")["振"]


@pytest.fixture
def add_language(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets/text", tmp_path / "text")
    monkeypatch.setattr(assets, "_FOLDER", tmp_path)
    return lambda code, content: (tmp_path / f"text/{code}.toml").write_text(content, "utf-8")


@pytest.fixture
def no_locale(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)


def ink(words, size=40):
    surface = pygame.Surface((600, 80))
    text.write(surface, words, size, (255, 255, 255), (0, 0))
    return pygame.surfarray.array_red(surface)


def names_in(entry):
    return {name for form in forms_of(entry) for name in placeholders(form)}


def test_five_languages_ship():
    assert {"English", "Deutsch", "Español", "Français", "日本語"} <= {
        Catalogue(code).name for code in languages()
    }


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_no_string_is_missing_or_surplus_and_placeholders_match(code):
    own = {key: words for key, words in entries_of(code).items() if not key.startswith("scenes.")}
    assert sorted(ENGLISH.keys() - own.keys()) == [], "missing"
    assert sorted(own.keys() - ENGLISH.keys()) == [], "surplus"
    assert [key for key in own if names_in(own[key]) != names_in(ENGLISH[key])] == []
    assert [key for key in own if ENGLISH[key] and not own[key]] == [], "empty"


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_every_bundled_scene_is_translated_and_no_translation_is_stale(code):
    texts = [
        each
        for scene in library.bundled()
        for each in (
            *(scene.title, scene.caption),
            *(entry.label for entry in scene.entries),
            *(level.caption for level in scene.challenges),
        )
    ]
    needed = {each["en"] for each in texts if each and code not in each}
    translated = {english for english, own in assets.read("text", code)["scenes"].items() if own}
    assert sorted(needed - translated) == [], "missing"
    assert sorted(translated - needed) == [], "stale"


def test_every_key_that_the_source_uses_exists():
    sections = "|".join(assets.read("text", "en"))
    files = [*ROOT.glob("app/**/*.py"), *ROOT.glob("render/**/*.py")]
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    used = set(re.findall(rf'"((?:{sections})\.\w+)"', source))
    used |= set(re.findall(r'(?:words|notify)\(\s*"([\w.]+)"', source))
    used |= {f"action.{binding.action}" for binding in KEYS.bindings}
    used |= {f"group.{scene.group['en']}" for scene in library.bundled()}
    used = {key for key in used if f"parameter.{key}" not in ENGLISH}  # as in drive.running
    assert len(used) > 100
    assert sorted(used - ENGLISH.keys()) == []


def test_a_scenes_own_text_outranks_the_catalogue_and_switching_is_in_place():
    words = Catalogue()
    words.switch("fr")
    assert words.pick({"en": "Rope"}) == "Corde"
    assert words.pick({"en": "Rope", "fr": "Ficelle"}) == "Ficelle"
    assert words.pick({"de": "Seil", "en": "My rope"}) == "My rope"
    assert (words.pick({"de": "Seil"}), words.pick({})) == ("Seil", "")
    words.switch("en")
    assert (words.pick({"en": "Rope"}), words("help.title")) == ("Rope", "Controls")


def test_french_numbers_have_a_decimal_comma_but_paths_are_left_alone():
    words = Catalogue("fr")
    assert words("unit.seconds", value="2.50") == "2,50\u00a0s"
    assert words("status.members", shown="512", all="100,000").endswith("100\u202f000")
    assert words("notice.saved", path="1.5.toml").endswith("1.5.toml")
    assert words.decimals(words.decimals("9.81 m/s²")) == "9,81 m/s²"


def test_adding_a_language_is_adding_a_file_however_partial(add_language):
    add_language(
        "pt_BR",
        '[help]\ntitle = "Comandos"\n[status]\nspeed = "{velocidade}"\npaused = "{"\n'
        '[scenes]\nRope = "Corda"\n',
    )
    assert choose_language("pt-br") == ("pt_BR", [])
    words = Catalogue("pt_BR")
    assert (words("help.title"), words.pick({"en": "Rope"})) == ("Comandos", "Corda")
    assert (words("card.close"), words("status.paused")) == ("Close", "Paused")
    assert words("status.speed", speed=2) == "Speed 2×"


def test_a_broken_file_is_withheld(add_language):
    add_language("de", "[help\n")
    code, [message] = choose_language("de")
    assert code == "en"
    assert "de.toml" in message
    assert "line 1" in message


@pytest.mark.parametrize("code", languages())
def test_a_font_covers_every_character(code, japanese_font):
    assert fonts.uncovered(Catalogue(code).characters) == []


def test_a_language_without_a_font_is_withheld_until_one_is_installed(japanese_font, bare_system):
    (bare_system / "damaged.ttf").write_bytes(b"not a font")
    (bare_system / "cut-short.ttf").write_bytes(fonts.bundled().read_bytes()[:3000])
    usable, [message] = usable_languages(["ja", "FR", "en"])
    assert usable == ["fr", "en"]
    assert "Noto Sans CJK JP" in message
    assert choose_language("ja") == ("en", [message])
    shutil.copy(japanese_font, bare_system / f"any-name{japanese_font.suffix}")
    forget_fonts()
    assert choose_language("ja") == ("ja", [])


@pytest.mark.parametrize("character", ["振", "\U0001f600", "\udc80", "\U0010fffd"])
def test_what_no_font_has_is_a_dot_and_never_a_box(character, bare_system):
    assert (ink(f"a{character}b") == ink(f"a{text.STAND_IN}b")).all()


def test_invisible_characters_draw_nothing():
    assert (ink("a\u200d\ufe0f\0b\tc") == ink("ab c")).all()
    assert not ink("\u200b").any()
    assert not ink("").any()


def test_borrowed_characters_are_real_and_share_inters_baseline(japanese_font):
    assert (ink("振") != ink("子")).any()
    assert (ink("か\u3099") == ink("が")).all()
    mixed, split = ink("H王"), text.width_of("H", 40)
    feet = [np.flatnonzero(part.any(axis=0))[-1] for part in (mixed[:split], mixed[split:])]
    assert 0 <= feet[1] - feet[0] <= 4
    assert (mixed[:split] == ink("H")[:split]).all()


@pytest.mark.parametrize("code", ["en", "fr", "ja"])
def test_sentences_wrap_by_the_rules_at_any_width(code, japanese_font):
    sentences = [words for words in entries_of(code).values() if len(words) > 24]
    for number, sentence in enumerate(re.sub("{.*?}", "12", each) for each in sentences):
        width = (170, 230, 320)[number % 3]
        lines = text.balanced(sentence, 16, width, 99)
        assert all(text.width_of(line, 16) <= width for line in lines)
        assert re.sub("[ ·]", "", "".join(lines)) == re.sub("[ ·]", "", sentence)
        for line in lines[1:]:
            assert line[0] not in ":;?!、。？！）ーっゃゅょッ秒\u00a0\u202f", lines
        assert not any(line[-1] in "（「(\u00a0\u202f" for line in lines), lines


@pytest.mark.parametrize(
    ("words", "fitting", "lines"),
    [
        ("Saurez-vous dire lequel ?", "Saurez-vous dire lequel", ("Saurez-vous dire", "lequel ?")),
        ("On le dit « simple »", "On le dit « si", ("On le dit", "« simple »")),
        ("It parted by 12 mm", "It parted by 12 m", ("It parted by", "12 mm")),
        ("It has just 12 modes", "It has just 12 m", ("It has just 12", "modes")),
        ("Go on  ·  H for help", "Go on  ·  H for", ("Go on", "H for help")),
        ("今日は良い天気です。", "今日は良い天気", ("今日は良い", "天気です。")),
        (
            "止まります。どの磁石ですか",
            "止まります。どの磁石で",
            ("止まります。", "どの磁石ですか"),
        ),
        ("アトラクター", "アトラクタ", ("アトラク", "ター")),
    ],
)
def test_where_lines_break(words, fitting, lines, japanese_font):
    assert text.wrap(words, 20, text.width_of(fitting, 20)) == lines


def test_japanese_is_balanced_without_spaces(japanese_font):
    words = "弱いばねを通してゆれがまるごと隣の振り子へ移ります。"
    width = text.width_of(words, 20) - 10
    assert len(text.wrap(words, 20, width)[1]) <= 5
    assert min(map(len, text.balanced(words, 20, width, 2))) >= 10


@pytest.mark.parametrize("asked", ["fr", "FR", "fr_CA", "fr-FR", "fr_BE.UTF-8@euro"])
def test_a_language_may_be_asked_for_in_any_usual_form(asked):
    assert choose_language(asked) == ("fr", [])


@pytest.mark.parametrize("asked", ["klingon", "", "../themes/dark"])
def test_an_unknown_language_is_refused_with_the_choices(asked):
    with pytest.raises(UserError, match=r"en, .*fr, .*ja"):
        choose_language(asked)


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"LANG": "fr_FR.UTF-8"}, "fr"),
        ({"LANG": "fr_FR.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB", "LC_MESSAGES": "fr_CH", "LC_ALL": ""}, "fr"),
        ({"LANG": "en_US", "LANGUAGE": "xx:fr:en"}, "fr"),
        ({"LANG": "xx_XX"}, "en"),
    ],
)
def test_the_locale_is_the_default(settings, code, no_locale, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    assert choose_language(None) == (code, [])


def test_the_desktops_setting_is_read_on_macos_and_windows(no_locale, tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    monkeypatch.setattr("app.system.languages.sys", SimpleNamespace(platform="darwin"))
    assert choose_language(None)[0] == "en"
    (folder := tmp_path / "Library/Preferences").mkdir(parents=True)
    settings = plistlib.dumps({"AppleLanguages": ["xx-XX", "fr-CA"]}, fmt=plistlib.FMT_BINARY)
    (folder / ".GlobalPreferences.plist").write_bytes(settings)
    assert choose_language(None)[0] == "fr"

    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x040C)
    monkeypatch.setattr("app.system.languages.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("ctypes.windll", SimpleNamespace(kernel32=kernel), raising=False)
    assert choose_language(None)[0] == "fr"


def test_choosing_english_loads_no_graphics():
    code = "import sys, app.system.languages; app.system.languages.choose_language(None)\n"
    code += "assert 'pygame' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
