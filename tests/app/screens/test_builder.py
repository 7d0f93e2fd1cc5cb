import itertools
import math
from dataclasses import replace

import numpy as np
import pygame
import pytest

from app.drafts.draft import MOST_PENDULUMS, Draft, LinkId
from app.drafts.editor import Editor
from app.drafts.pendulum import DraftPendulum, is_editable
from app.drafts.starters import STARTERS
from app.drafts.undo import UndoStack
from app.input.actions import Action
from app.live.scene import LiveScene
from render.theme import Theme
from scenes import library
from scenes.format.schema import build_scene
from scenes.saving import file_of
from sim.core.skeleton import Bodies
from sim.runtime.simulation import Simulation
from tests import gamepads as pad
from tests.helpers import Teacher, path_of


class Child(Teacher):
    """Builds with one finger."""

    def __init__(self, scene="build", size=(1280, 720), **options):
        super().__init__(scene, size=size, **options)
        self.look()

    @property
    def layout(self):
        return self.player.screens["build"].layout

    @property
    def models(self):
        return self.player.screens["build"].editor.draft.scene.models

    def knob(self, name):
        knobs = [*self.layout.handles, *self.layout.toolbar.buttons]
        return next(knob.centre for knob in knobs if knob.name == name)

    def point(self, number, pendulum=0):
        return self.layout.points[pendulum][number]

    def swipe(self, start, *ends):
        self.press(tuple(start))
        for end in ends:
            self.move(tuple(end))
            self.wait(1 / 60)
            self.look()
        self.lift()
        self.wait(1.5)
        self.look()

    def touch(self, name, by=None):
        self.swipe(self.knob(name), *([np.add(self.knob(name), by)] if by else []))


def assert_same(found, built):
    def numbers(link):
        return [link.length, link.mass, link.stiffness, link.strain, link.centre, link.inertia]

    assert (found.pivot, found.cart) == (built.pivot, built.cart)
    assert found.points == pytest.approx(built.points, abs=1e-6)
    for one, other in zip(found.links, built.links, strict=True):
        assert one.kind == other.kind
        assert numbers(one) == pytest.approx(numbers(other))


def draft_of(scene):
    return Draft.of(scene, [model.start() for model in scene.models])


def test_bars_and_a_cart_are_built_with_a_finger_saved_and_reopened(scene_file):
    child, names = Child(), []
    for knob in ("to_bar", "bud", "to_rod", "to_cart", "to_mount", "to_spring", "to_cart"):
        child.touch(knob)
        names.append(child.models[0].name)
    assert names == ["compound"] * 3 + ["custom", "compound", "custom", "custom"]
    child.touch("cart_weight", by=(0, -40))
    draft = child.layout.draft
    (built,) = draft.pendulums
    assert ([link.kind for link in built.links], built.cart > 3) == (["bar", "spring"], True)
    (reopened,) = draft_of(library.load(scene_file(file_of(draft.scene).decode()))).pendulums
    assert_same(reopened, built)

    child.touch("play")
    assert child.pendulum.states[0, 0] != 0
    moment = library.load(scene_file(file_of(child.session.view.moment()).decode()))
    assert draft_of(moment).points[-1] == pytest.approx(child.motion()[:2])
    child.key(pygame.K_w)
    child.touch("undo")
    assert child.layout.draft.pendulums[0].cart == 2


def test_bars_on_an_immovable_cart_move_as_a_compound_pendulum():
    draft = draft_of(library.find("two-bars")).grown(0, (2, 1)).switched(LinkId(0, 2), "rod")
    (fixed,), (riding,) = draft.scene.models, draft.remounted(0).scene.models
    tips = [
        model.motion(path_of(model, 1.5, 0.5)[1])[:, -1]
        for model in (fixed, riding.changed(constants={"M": 1e10}))
    ]
    assert tips[0] == pytest.approx(tips[1], abs=1e-6)
    for model in (fixed, riding):  # and they look the same
        (bars,) = model.skeleton.all(Bodies)
        assert bars.centres == pytest.approx([0.5, 0.375])
        assert np.count_nonzero(model.skeleton.bob_masses) == 1


def test_a_cart_recoils_freely_and_a_thrown_one_stays_on_its_rail():
    (model,) = draft_of(library.find("build")).remounted(0).scene.models
    places = model.motion(path_of(model, 5, 0.05)[1])[:, [1, -1], 0]
    assert np.ptp(places[:, 0]) == pytest.approx(np.sin(np.radians(65)), abs=1e-3)
    assert np.ptp(places.mean(axis=1)) < 1e-9
    simulation = Simulation([model.changed(rates={"x": 5})])
    simulation.advance(3000)
    assert abs(simulation.pendulums[0].states[0, 0]) < 1.2
    assert simulation.pendulums[0].energy_error().max() < 1e-6


def test_formulas_that_someone_has_changed_are_left_alone():
    (model,) = draft_of(library.find("two-bars")).remounted(0).scene.models
    assert is_editable(model.changed(constants={"L1": 2}, damping=0.1))
    for change in ({"potential": "x^2"}, {"forces": {"x": "-x'"}}, {"constants": {"M": 0}}):
        assert not is_editable(model.changed(**change))


def test_a_mixed_pendulum_is_built_and_played_without_a_keyboard():
    child = Child()
    target = child.layout.camera.to_metres(np.add(child.knob("bud"), (40, 150)))
    child.touch("bud", by=(40, 150))
    child.swipe((child.point(1) + child.point(2)) / 2)
    child.touch("weight", by=(0, -60))
    (soft,) = child.models
    child.touch("stiffness", by=(0, -60))
    child.touch("add")
    child.touch("play")
    assert not child.player.screens["build"]
    built, second = child.session.live.scene.models
    assert (built.name, second.name) == ("mixed", "chain")
    assert built.motion(built.start())[2, :2] == pytest.approx(target, abs=0.01)
    assert built.masses.gravitational[1] > 2 * built.masses.gravitational[0]
    assert 0 < built.linkage.compliances[1] < 0.5 * soft.linkage.compliances[1]
    assert child.simulation.time > 1

    child.swipe(child.player.screens["scene"].buttons.places[Action.BUILD].center)
    assert child.models == [built, second]
    child.touch("undo")
    assert child.models == [built]
    child.key(pygame.K_r)
    assert [model.links for model in child.models] == [1]


def test_keys_undo_and_redo_and_a_new_edit_ends_the_redo():
    child, control = Child(), pygame.KMOD_LCTRL
    child.touch("bud")
    child.touch("bud")
    steps = [
        (pygame.K_z, 0, 3),
        (pygame.K_z, control, 2),
        (pygame.K_z, control, 1),
        (pygame.K_z, control, 1),
        (pygame.K_y, control, 2),
        (pygame.K_z, control | pygame.KMOD_LSHIFT, 3),
        (pygame.K_z, control, 2),
        (pygame.K_DELETE, 0, 1),
        (pygame.K_y, control, 1),
        (pygame.K_DELETE, 0, 1),
    ]
    for key, mod, links in steps:
        child.key(key, mod=mod)
        assert child.models[0].links == links


def test_drags_stop_short_of_zero_and_stay_on_screen():
    child = Child()
    child.touch("weight", by=(0, 5000))
    child.swipe(child.point(1), child.point(0))
    linkage = child.models[0].linkage
    assert (linkage.lengths[0], linkage.masses.gravitational[0]) == pytest.approx((0.2, 0.1))
    child.swipe(child.point(1), (-9000, 9000))
    child.swipe(child.point(0), (9000, 9000))
    assert child.models[0].pivot.all()
    assert all(child.layout.toolbar.rest.collidepoint(child.point(i)) for i in (0, 1))


def test_a_mass_dropped_in_the_bin_goes_and_an_interrupted_drag_is_undone():
    child = Child()
    child.touch("bud", by=(0, 90))
    before = child.models
    child.press(tuple(child.point(1)))
    child.move((300, 600))
    child.wait(0.1)
    assert child.models != before
    child.send(pygame.WINDOWFOCUSLOST)
    assert child.models == before
    child.swipe(child.point(1), child.knob("bin"))
    assert child.models[0].linkage.lengths.tolist() == [before[0].linkage.lengths[1]]


def test_a_new_spring_sags_a_quarter_and_bears_what_is_hung_on_it():
    def sag():
        linkage = child.models[0].linkage
        return linkage.hanging_lengths(9.81)[0] / linkage.lengths[0] - 1

    child = Child()
    child.touch("to_spring")
    assert (child.models[0].name, sag()) == ("spring", pytest.approx(0.25, rel=0.05))
    child.touch("weight", by=(0, -5000))
    assert sag() == pytest.approx(2 / 3, rel=0.05)


def test_any_chain_is_edited_from_its_present_pose_and_keeps_its_other_keys(scene_file):
    child = Child(
        scene_file(
            '[[pendulum]]\nmodel = "chain"\nlinks = 2\nangle = 80\ndamping = 0.1\nfriction = 0.01\n'
            'copies = 3\nnudge = 1\n[[pendulum]]\nmodel = "rod"\npivot = [3, 0]'
        )
    )
    child.wait(0.7)
    tip, rod = child.motion()[:2], child.session.live.scene.models[1]
    child.key(pygame.K_w)
    child.wait(1.5)
    for name in ("to_spring", "to_rod"):
        child.touch(name)
    child.key(pygame.K_SPACE)
    chain, other = child.session.live.scene.models
    assert child.motion() == pytest.approx([*tip, 0, 0])
    assert (chain.damping, chain.copies, chain.number("friction"), other) == (0.1, 3, 0.01, rod)


def test_changes_made_in_the_lab_come_back_to_the_builder():
    child = Child()
    child.key(pygame.K_p)
    child.type("gravity", "3")
    child.key(pygame.K_ESCAPE)
    child.key(pygame.K_w)
    assert child.models[0].gravity == 3
    child.touch("undo")
    assert child.models[0].gravity == 9.81


def test_a_scene_with_nothing_to_edit_says_so(scene_file):
    child = Child(scene_file('[[pendulum]]\nmodel = "rod"'))
    child.move((5, 5))
    child.key(pygame.K_w)
    child.look()
    assert not child.player.screens["build"]
    assert Action.BUILD not in child.player.screens["scene"].buttons.places
    assert "rods, bars and springs" in child.session.hud.notice


@pytest.mark.parametrize("size", [(800, 600), (600, 1000)])
def test_every_handle_of_a_full_chain_is_apart_and_within_reach(size):
    child = Child(size=size)
    for _ in range(11):
        child.touch("to_spring")
        child.touch("bud")
    assert child.models[0].links == 12
    for link in range(12):
        child.player.screens["build"].editor.select(LinkId(0, link))
        knobs = [*child.layout.handles, *child.layout.toolbar.buttons]
        for a, b in itertools.combinations(knobs, 2):
            assert math.dist(a.centre, b.centre) >= a.radius + b.radius
        for knob in knobs:
            assert pygame.Rect((0, 0), size).collidepoint(knob.centre)
            assert child.player.screens["build"].knob_at(knob.centre) == knob
            assert knob.name != "bud"


@pytest.mark.parametrize(
    "name", ["build", "rope", "double-spring", "chaos-map", "twins", "kapitza", "order-to-chaos"]
)
def test_any_edits_give_a_valid_scene_and_can_all_be_undone(name):
    scene, random = library.find(name), np.random.default_rng(1)
    first = Draft.of(scene, [model.start() for model in scene.models])
    history = UndoStack(first)
    for _ in range(120):
        draft = history.present
        pendulum = int(random.choice(draft.editable))
        at = LinkId(pendulum, int(random.integers(len(draft.pendulums[pendulum].links))))
        hinge = draft.pendulums[pendulum].points[at.link]
        place = tuple(hinge + random.choice([0, 1, 1e9]) * random.normal(size=2))
        amount = float(random.choice([0, -1, 1e30, random.lognormal(1, 2)]))
        edits = [
            (draft.grown, pendulum, place),
            (draft.moved, at, place),
            (draft.weighed, at, amount),
            (draft.stiffened, at, amount),
            (draft.switched, at),
            (draft.switched, at, "bar"),
            (draft.remounted, pendulum),
            (draft.with_cart_weighed, at, amount),
            (draft.without, at),
            (draft.hung_from, pendulum, place),
            (draft.with_another_pendulum,),
            (draft.colored, pendulum, random.choice(["pink", "blue"]).item()),
            (draft.shaped, pendulum, list(STARTERS.values())[random.integers(len(STARTERS))]),
        ]
        edit, *arguments = edits[random.integers(len(edits))]
        history = history.then(edit(*arguments))
        built = history.present.scene
        tables = [{"model": model.name, **model.given} for model in built.models]
        document = {
            "instruments": list(built.instruments),
            "plot": [vars(plot) for plot in built.plots],
            "pendulum": [{k: v for k, v in table.items() if k != "gravity"} for table in tables],
        }
        assert len(build_scene(built.path, document).entries) <= MOST_PENDULUMS
        for pendulum, model in zip(history.present.pendulums, built.models, strict=True):
            assert min(link.length for link in pendulum.links) >= 0.01 * pendulum.usual_length
            drawn = model.equations.motion(model.start())[:, :2] + model.pivot
            gaps = np.linalg.norm(drawn[:, None] - pendulum.points, axis=-1)
            assert gaps.min(axis=0).max() < 1e-6
            assert_same(DraftPendulum.of(pendulum.entry, model.start()), pendulum)
    assert len(history.past) > 60
    live = LiveScene(built)
    live.simulation.advance(30)
    assert all(np.isfinite(pendulum.states).all() for pendulum in live.simulation.pendulums)
    while history.past:
        history = history.undone()
    assert history.present is first


def test_a_colour_lasts_into_play_the_saved_file_and_undo(scene_file):
    child = Child(size=(640, 400))
    for name in ("add", "color.green", "color.pink", "play"):
        child.touch(name)
    saved = library.load(scene_file(file_of(child.session.view.moment()).decode()))
    assert [entry.color for entry in saved.entries] == ["gold", "pink"]
    child.key(pygame.K_w)
    for action, color in ((Action.UNDO, "blue"), (Action.REDO, "pink")):
        child.player.act(action)
        assert child.layout.draft.scene.entries[1].color == color


def test_a_tap_gives_a_starter_shape_and_one_undo_brings_the_build_back():
    child, found = Child(size=(640, 400)), []
    child.touch("to_spring")
    child.touch("bud")
    built = child.models
    for name in STARTERS:
        child.touch(f"shape.{name}")
        found.append((child.models[0].name, len(child.layout.draft.pendulums[0].links)))
    assert found == [
        ("chain", 1), ("chain", 2), ("chain", 5), ("spring", 1), ("compound", 2), ("custom", 1),
    ]  # fmt: skip
    child.touch("undo")
    assert child.models == built


def test_a_starter_that_was_edited_or_undone_to_is_kept_by_the_next():
    editor = Editor(first := draft_of(library.find("build")))
    editor.shape(STARTERS["double"])
    editor.color("pink")
    editor.undo()
    double = editor.draft
    editor.shape(STARTERS["bars"])
    assert editor.undo_stack.past == (first, double)


def test_buttons_the_wheel_and_a_pinch_zoom_and_the_build_cannot_be_lost():
    def zoom():
        child.wait(1.5)
        return child.layout.camera.scale / fitted.scale

    def pinch(spread):
        for kind, gap in ((pygame.FINGERDOWN, 60), (pygame.FINGERMOTION, spread)):
            for finger in (-1, 1):
                child.finger(kind, 2 + finger, (200 + finger * gap, 385))
            child.wait(1 / 60)
        for finger in (-1, 1):
            child.finger(pygame.FINGERUP, 2 + finger, (200 + finger * spread, 385))

    child = Child(size=(640, 400))
    fitted, models = child.layout.camera, child.models
    child.swipe((20, 385), (300, 300))
    assert child.layout.camera == fitted  # a miss does not move it
    child.touch("zoom_in")
    assert zoom() == pytest.approx(1.5, rel=0.01)
    child.send(pygame.MOUSEWHEEL, x=0, y=-1, precise_x=0.0, precise_y=-1.0, flipped=False)
    assert zoom() == pytest.approx(1.5 / 1.18, rel=0.01)
    child.touch("fit")
    pinch(120)
    assert zoom() == pytest.approx(2, rel=0.01)
    child.swipe((20, 385), (9000, -9000))
    assert any(child.layout.toolbar.rest.collidepoint(child.point(i)) for i in (0, 1))
    assert child.models == models
    child.touch("fit")
    child.touch("zoom_out")
    child.touch("bud")
    assert zoom() == pytest.approx(1 / 1.5, rel=0.01)  # an edit keeps the zoom


@pytest.mark.parametrize(
    ("size", "side"),
    [((800, 420), 480), ((1920, 480), 1080), ((1080, 800), 1080), ((1080, 1700), 1080)],
)
def test_buttons_suit_fingers_when_the_theme_changes_under_an_open_builder(size, side):
    child = Child(size=size)
    child.session.theme = replace(Theme.load("contrast"), scale=side / min(size))
    child.wait(1)
    toolbar = child.layout.toolbar
    cells = {button.name: button.cell for button in toolbar.buttons}
    assert all(toolbar.panel.contains(cell) for cell in cells.values())
    assert min(min(cell.size) for cell in cells.values()) >= side / 17
    play = cells.pop("play")
    assert play.width >= 2 * max(cell.width for cell in cells.values())
    assert play.top - cells["bin"].bottom >= cells["bin"].height
    assert math.dist(child.point(0), child.point(1)) > 0.35 * min(toolbar.rest.size)


def test_the_steered_hand_works_the_toolbar():
    child = Child(size=(640, 400))
    for name in ("shape.double", "color.violet", "play"):
        pad.steer_to(child, child.knob(name))
        pad.tap(child, pad.A)
    (entry,) = child.session.live.scene.entries
    assert (entry.model.links, entry.color) == (2, "violet")
