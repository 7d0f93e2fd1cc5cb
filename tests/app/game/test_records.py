import json
from dataclasses import replace

import pytest

from app.game.records import Records, key_of
from app.game.wins import wins_of
from scenes import library

LEVEL = library.find("stars").challenges[0]


def offered(path, *ranks, key="a", day=lambda: "", most=1):
    records = Records(path, day)
    news = [records.offer(key, {"rank": rank}, most) for rank in ranks]
    records.close()
    return records, news


def test_only_a_better_result_replaces_the_best_and_it_outlasts_the_program(tmp_path):
    assert offered(tmp_path / "s.json", 2, 1, 2, 3)[1] == [True, False, False, True]
    assert Records(tmp_path / "s.json")["a"] == [{"rank": 3}]
    assert [path.name for path in tmp_path.iterdir()] == ["s.json"]


def test_a_file_of_format_1_is_read(tmp_path):
    """The key, too, must stay the same, or a best would be lost."""
    (tmp_path / "one.toml").write_text(
        '[[pendulum]]\nmodel = "chain"\n[[challenge]]\nkind = "stars"\nstars = [[1, 0]]\n'
    )
    (tmp_path / "s.json").write_text(
        '{"format": 1, "day": "", "best": {"stars 470709d703ffdb1a": [{"rank": -0.5, "score": 0.5,'
        ' "stars": 3, "hand": [[0.0, 0, -1], [1.0, 1, 0], [1.017]]}]}}'
    )
    level = library.load(tmp_path / "one.toml").challenges[0]
    (win,) = wins_of(Records(tmp_path / "s.json"), level)
    assert (win.score, win.stars, len(win.hand)) == (0.5, 3, 3)


def test_two_windows_keep_each_others_results(tmp_path):
    other = Records(tmp_path / "s.json")
    assert other["a"] == []
    offered(tmp_path / "s.json", 1)
    other.offer("b", {"rank": 2})
    other.close()
    assert set(json.loads((tmp_path / "s.json").read_text())["best"]) == {"a", "b"}


def test_midnight_empties_the_days_records(tmp_path):
    days = ["monday"]
    records, _ = offered(tmp_path / "s.json", 5, 4, 6, day=lambda: days[-1], most=2)
    assert [each["rank"] for each in records["a"]] == [6, 5]
    days.append("tuesday")
    assert records["a"] == []


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"format": 1, "day": "", "best": {"a": [{"rank": "x"}]}}', "\0" * 9]
)
def test_a_damaged_file_is_kept_beside_the_new_one(tmp_path, text):
    (tmp_path / "s.json").write_text(text)
    assert offered(tmp_path / "s.json", 1)[0].failure() is None
    assert Records(tmp_path / "s.json")["a"] == [{"rank": 1}]
    assert [path.read_text() for path in tmp_path.glob("s damaged*")] == [text]


def test_a_later_versions_file_is_left_alone(tmp_path):
    (tmp_path / "s.json").write_text('{"format": 2}')
    records, news = offered(tmp_path / "s.json", 1)
    assert news == [True]
    assert "newer Pendularium" in str(records.failure())
    assert (tmp_path / "s.json").read_text() == '{"format": 2}'


def test_a_folder_that_cannot_be_made_is_reported(tmp_path):
    (tmp_path / "file").touch()
    assert "s.json" in str(offered(tmp_path / "file" / "s.json", 1)[0].failure())


def test_a_best_follows_the_rules_and_not_the_words():
    assert key_of(replace(LEVEL, given={**LEVEL.given, "caption": "New"})) == key_of(LEVEL)
    assert key_of(replace(LEVEL, given={**LEVEL.given, "size": 0.5})) != key_of(LEVEL)
    lighter = replace(LEVEL.entry, model=LEVEL.entry.model.changed(gravity=1))
    assert key_of(replace(LEVEL, entry=lighter)) != key_of(LEVEL)
