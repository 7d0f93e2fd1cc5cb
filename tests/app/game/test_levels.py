"""Every bundled level can be won, and none wins itself."""

import math

import numpy as np
import pytest

from app.game.finger import following, moving, path_of, rows_of
from app.game.kinds.registry import RULES, round_of
from app.game.trial import left_alone, shown
from scenes import library
from scenes.format.challenges import KINDS

NAMES = ("stars", "pump", "crane", "balance", "which-magnet", "copy-me", "paint")
SCENES = {name: library.find(name) for name in NAMES}
LEVELS = [
    pytest.param(scene, level, id=f"{name}-{number}")
    for name, scene in SCENES.items()
    for number, level in enumerate(scene.challenges, 1)
]
ONE_OF_EACH = list({each.values[1].kind: each for each in reversed(LEVELS)}.values())


def test_every_kind_has_rules_and_a_bundled_level():
    assert set(RULES) == set(KINDS) == {each.values[1].kind for each in LEVELS}
    assert len(SCENES["stars"].challenges) >= 12


@pytest.mark.parametrize(("scene", "level"), LEVELS)
def test_the_demonstration_wins(scene, level):
    assert shown(scene, level, math.inf).stars


@pytest.mark.parametrize(("scene", "level"), LEVELS)
def test_doing_nothing_does_not_win(scene, level):
    """A race is lost once the time for a star has gone. Elsewhere nothing may have been scored."""
    round_ = left_alone(scene, level, level.marks[0] + 1 if KINDS[level.kind].is_race else 8)
    assert round_.stars == 0 or (round_.stars is None and not round_.stars_for(round_.score))


@pytest.mark.parametrize(("scene", "level"), ONE_OF_EACH)
def test_a_written_round_replays_bit_for_bit_however_its_frames_fall(scene, level):
    first, again = shown(scene, level, 8), round_of(scene, level)
    again.driver, chance = following(rows_of(first.fingers)), np.random.default_rng(0)
    while len(again.fingers) < len(first.fingers):
        again.live.work(int(chance.integers(1, 12)))
    while again.pendulum.tick < first.pendulum.tick:
        again.live.work(1)
    assert (again.score, again.stars) == (first.score, first.stars)
    assert np.array_equal(again.pendulum.states, first.pendulum.states)


def test_a_path_survives_being_written_down():
    path = [(0.1, 0.2)] * 4 + [(0.15, 0.2), None, None, (1.0, -1.0), (1.0, -1.0)]
    assert list(path_of(rows_of(path))) == path
    assert len(rows_of(path)) == 6


def released_at(degrees):
    scene = SCENES["stars"]
    round_ = round_of(scene, scene.challenges[0])
    places = [np.array([math.sin(a), -math.cos(a)]) for a in np.radians([0, degrees / 2, degrees])]
    return round_.play_out(moving(*zip((0, 0.4, 0.8, 1.5), [*places, places[-1]], strict=True)))


@pytest.mark.parametrize(("degrees", "wins"), [(60, False), (78, True), (-90, True), (125, False)])
def test_the_first_level_is_the_conservation_of_energy(degrees, wins):
    """Its outer stars are at 77°, and its spikes at 107°."""
    assert bool(released_at(degrees).stars) == wins


def test_stars_that_are_touched_in_the_hand_do_not_count():
    scene = SCENES["stars"]
    level = scene.challenges[0]
    tour = [*level.places("stars"), np.array([0, -1.0]), np.array([0, -1.0])]
    assert round_of(scene, level).play_out(moving(*enumerate(tour))).stars == 0


@pytest.mark.parametrize(("periods", "is_still"), [(1, True), (1.5, False)])
def test_a_move_of_one_whole_period_leaves_the_cranes_load_still(periods, is_still):
    scene = SCENES["crane"]
    round_, seconds = round_of(scene, scene.challenges[0]), periods * math.tau * math.sqrt(2 / 9.81)
    end = np.array([4.0, 0])
    round_.play_out(moving((0, np.zeros(2)), (seconds, end), (9, end)), seconds + 1.2)
    assert bool(round_.stars) == is_still


def test_a_load_that_meets_a_wall_is_lost():
    scene = SCENES["crane"]
    round_ = round_of(scene, scene.challenges[1])
    round_.play_out(moving((0, np.zeros(2)), (2.84, np.array([5.0, 0]))))
    assert (round_.stars, round_.events[-1].name) == (0, "crash")
    assert round_.tip[0] == pytest.approx(2.2 - 0.9 * 0.25, abs=0.06)


@pytest.mark.parametrize(("name", "number"), [("pump", 0), ("balance", 1), ("balance", 2)])
def test_the_energy_that_a_player_puts_in_is_accounted_for(name, number):
    round_ = shown(SCENES[name], SCENES[name].challenges[number], 6)
    assert abs(round_.pendulum.drive_work[0]) > 0.1
    assert round_.pendulum.energy_error().max() < 1e-7


def test_the_pivot_keeps_to_its_box_and_its_speed():
    scene = SCENES["pump"]
    round_, wild = round_of(scene, scene.challenges[0]), np.random.default_rng(1)
    round_.driver, shifts = (lambda: tuple(wild.choice([-50.0, 50.0], 2))), []
    for _ in range(200):
        round_.live.work(5)
        shifts.append(round_.pendulum.shift())
    assert (np.abs(shifts).max(axis=0)[:2] < (0.26, 0.31)).all()
    assert 0.5 < np.hypot(*np.array(shifts)[:, 2:].T).max() < 2.2


def test_the_pole_shortens_while_it_is_up():
    scene = SCENES["balance"]
    round_ = shown(scene, scene.challenges[0], 5.5)
    assert round_.pendulum.model.span == pytest.approx(8 * 0.95**4)


def test_the_autopilot_rides_out_a_shove_and_brings_both_links_back_upright():
    scene = SCENES["balance"]
    round_ = round_of(scene, scene.challenges[2])
    aside = round_.tip + np.array([2, 0])
    round_.play_out(moving((0, aside), (0.8, aside)), 1)
    assert abs(round_.tip[0] - round_.pendulum.shift()[0]) > 0.05
    round_.play_out(round_.driver, 9)
    assert round_.stars is None
    assert round_.tip == pytest.approx([0, 3], abs=0.01)


def test_the_wrong_magnet_loses_from_the_same_start():
    scene = SCENES["which-magnet"]
    rows = [list(row) for row in scene.challenges[0].values["hand"]]
    rows[0][1:] = rows[1][1:] = 0.17, -0.1
    round_ = round_of(scene, scene.challenges[0]).play_out(following(rows))
    assert (round_.guess, round_.stars) == (2, 0)


def test_ten_times_the_care_keeps_two_throws_together_for_longer():
    scene = SCENES["copy-me"]

    def seconds_together(error):
        stops = []
        for start, angle in ((0, 2.6), (4, 2.6 + error)):
            places = [2 * np.array([math.sin(a), -math.cos(a)]) for a in (0, 1.3, angle, angle)]
            stops += [*zip(start + np.array([0, 0.4, 0.8, 1.5]), places, strict=True)]
            stops.append((start + 1.6, None))
        return round_of(scene, scene.challenges[2]).play_out(moving(*stops)).score

    assert 0 < seconds_together(0.05) < seconds_together(0.005) < seconds_together(0.00005)


def test_the_painted_figure_has_the_ratio_that_its_caption_claims():
    scene = SCENES["paint"]
    line = shown(scene, scene.challenges[2])._line
    across, up = (np.count_nonzero(np.diff(np.sign(axis))) for axis in line.T)
    assert up / across == pytest.approx(1.5, abs=0.03)


def test_the_autopilot_pumps_up_a_pendulum_from_rest(scene_file):
    scene = library.load(scene_file('[[pendulum]]\nmodel = "chain"\n[[challenge]]\nkind = "pump"'))
    assert shown(scene, scene.challenges[0]).stars
