import pytest

from app.cli.check import check
from scenes import library
from scenes.format.document import SceneError, document_of
from scenes.saving import file_of

CHAIN = '[[pendulum]]\nmodel = "chain"\nlength = 2\n\n[[challenge]]\n'
STARS = CHAIN + 'kind = "stars"\nstars = [[-1, -1.73]]\n'


def test_a_level_replaces_only_the_keys_that_it_sets(scene_file):
    text = STARS + "set = { Mass = 3, gravity = 1.6 }\n" + STARS[STARS.index("[[challenge") :]
    first, second = (level.entry.model for level in library.load(scene_file(text)).challenges)
    assert (first.span, first.gravity, first.masses.total) == (2, 1.6, 3)
    assert (second.span, second.gravity, second.masses.total) == (2, 9.81, 1)


def test_a_level_sets_constants_by_their_own_case(scene_file):
    text = '[[pendulum]]\nmodel = "custom"\nconstants = { M = 1, m = 2 }\ncoordinates = { a = 0 }\n'
    text += 'lagrangian = "M*a\'^2 + m*cos(a)"\n[challenge]\nkind = "paint"\nset.constants.M = 5\n'
    values = library.load(scene_file(text)).challenges[0].entry.model.values
    assert (values["constants.M"], values["constants.m"]) == (5, 2)


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        ("stars = [[1, 0]]", 5, "challenge 1, kind: missing"),
        ('kind = "star"', 6, 'did you mean "stars"'),
        ('kind = "stars"', 5, "challenge 1, stars: missing"),
        ('kind = "pump"\nspikes = [[1, 0]]', 7, "spikes: unknown key"),
        ('kind = "pump"\nmarks = [1, 2, 3]', 7, "the longest, first"),
        ('kind = "pump"\nmarks = 5', 7, "three numbers"),
        ('kind = "pump"\ntravel = [[1, 1], [2, 2]]', 7, "make it hold [0, 0]"),
        (
            'kind = "pump"\nset = { lenght = 1 }',
            7,
            'set.lenght: unknown key; did you mean "length"',
        ),
        ('kind = "pump"\nset = { links = 2 }', 6, "with one link"),
        ('kind = "paint"\nset = { copies = 2 }', 6, "one copy"),
        ('kind = "which-magnet"', 6, 'model = "magnetic"'),
        ('kind = "paint"\nhand = [[1, 0, 0], [0, 1, 1]]', 7, "in order of time"),
        ('kind = "paint"\nframe = [[0, 0], [0, 1]]', 7, "no area"),
        ('kind = "crane"\npad = [1, -2]\nwalls = [[1, 2], [3, 4]]', 8, "a list of up to 12 boxes"),
        ('kind = "crane"\npad = [9, -2]', 7, "cannot be reached"),
        ('kind = "balance"\nmarks = [10, 20, 40]', 7, "seconds = 40"),
    ],
)
def test_a_fault_names_its_line_its_key_and_the_fix(scene_file, lines, line, words):
    with pytest.raises(SceneError) as error:
        library.load(scene_file(CHAIN + lines))
    assert f"line {line}: " in str(error.value)
    assert words in str(error.value)


@pytest.mark.parametrize("name", ["stars", "crane", "balance", "paint"])
def test_a_saved_challenge_opens_the_same(name):
    scene = library.find(name)
    again = library.scene_of(document_of(scene.path, file_of(scene)))
    for level, other in zip(scene.challenges, again.challenges, strict=True):
        assert (level.values, level.caption) == (other.values, other.caption)
        assert level.entry.model.values == other.entry.model.values


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (STARS, ""),
        (STARS.replace("-1, -1.73", "0, 2"), "the demonstration does not win"),
        (STARS.replace("-1, -1.73", "0, -2"), "doing nothing wins"),
    ],
)
def test_check_plays_each_level(scene_file, capsys, text, hint):
    check([str(scene_file(text))])
    said = capsys.readouterr().err
    assert hint in said if hint else not said
