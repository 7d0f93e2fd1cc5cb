import io
import warnings
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pygame
import pytest

from render.paper.plots import picture_of
from render.plot import Axis, Curve, Look, Plot
from render.text import fonts
from render.theme import Theme, linear

RED = np.array([0.8, 0, 0])
TIME, ANGLE = Axis("Time", "s", 0, 1), Axis("Angle", "°", -180, 180, 360)


def pixels(plot, **options):
    image = pygame.image.load(io.BytesIO(picture_of(plot, "png", **options)))
    return pygame.surfarray.array3d(image).astype(int)


def test_a_line_breaks_where_an_angle_wraps():
    def red_rows(y):
        points = np.array([[0, 150], [0.5, 179], [0.51, -179], [1, -150.0]])
        image = pixels(Plot(TIME, y, [Curve(points, RED)]))
        return (image[..., 0] - image[..., 1] > 100).any(axis=0).sum()

    assert 0 < red_rows(ANGLE) < red_rows(Axis("Angle", "°", -180, 180)) / 4


def test_white_dots_show_on_white_whatever_the_users_own_settings():
    dot = Curve(np.array([[0.5, 20.0]]), linear(Theme.load("dark").text), Look.DOTS)
    with matplotlib.rc_context({"axes.facecolor": "black", "savefig.facecolor": "black"}):
        bare, dotted = pixels(Plot(TIME, ANGLE, [])), pixels(Plot(TIME, ANGLE, [dot]))
        assert matplotlib.rcParams["axes.facecolor"] == "black"
    assert np.median(bare) == 255
    assert dotted[(bare != dotted).any(axis=-1)].max(axis=-1).min() < 90


@pytest.mark.parametrize("label", [r"$\nope{$ <&> --> é", "_first", "振り子の周期"])
def test_a_users_text_is_written_as_it_is(label):
    if fonts.uncovered(label):
        pytest.skip("no Japanese font")
    points = np.array([[0, -2], [np.inf, np.inf], [np.inf, np.nan], [1, 0.5]])
    curves = [Curve(points, RED, look, label, marks_end=True) for look in Look]
    plot = Plot(TIME, Axis("Gap", "m", -3, 1, is_logarithmic=True), curves, ("Peak\x00: 2 Hz",))
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # such as a missing glyph
        data = picture_of(plot, "svg", "Title", lambda number: number.replace(".", ","))
    builder = ElementTree.TreeBuilder(insert_comments=True)
    root = ElementTree.fromstring(data, ElementTree.XMLParser(target=builder))
    written = [comment.text.strip() for comment in root.iter(ElementTree.Comment)]
    assert {"Title", "Time (s)", "Gap (m)", "10⁻²", "0,2", "Peak: 2 Hz"} <= set(written)
    assert sum(each.startswith(label[:6]) for each in written) == 1
