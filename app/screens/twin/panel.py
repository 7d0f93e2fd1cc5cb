"""The panel beside the stage: findings over plots over choosers and buttons."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import pygame

from app.input.actions import Action
from app.screens.twin.choosers import Choosers
from app.screens.twin.findings import findings
from app.screens.twin.plots import Plots, PlotsPicture
from app.screens.twin.study import Study
from app.screens.twin.widgets import Gap
from assets.catalogue import Catalogue
from render.ui.pane import Content, height_of
from render.ui.widgets import Button, Row, Style, Widget

_SHARE = 0.56
"""Of the window's longer side."""
_LEAST_WIDTH = 32
"""In units of the type size."""


@dataclass
class Panel:
    """Made afresh for each frame."""

    study: Study
    plots: Plots | None
    words: Catalogue
    act: Callable[[str], None]
    close: Callable[[], None]

    def content(self, is_paused: bool) -> Content:
        study, outcome = self.study, self.study.outcome
        body = [[PlotsPicture(self.plots, key="plots")]] if self.plots else []
        if outcome and outcome.twin and outcome.scene:
            found = findings(outcome.twin, self.words, is_stale=bool(study.job))
            return Content([*found, [Gap()], *body], [[Gap()]], list(self._foot(is_paused)))
        return Content(body, [[Gap()]], list(self._foot_without_twin()))

    def _foot(self, is_paused: bool) -> Iterator[Row]:
        assert self.plots
        choosers, words, plots = Choosers(self.study, self.words), self.words, self.plots
        pause, restart, save = (
            partial(self.act, action) for action in (Action.PAUSE, Action.RESTART, Action.SAVE_AS)
        )
        yield choosers.menus()
        yield [
            Button(
                words("action.pause"), pause, icon="play" if is_paused else "pause", key="do.pause"
            ),
            Button(words("twin.again"), restart, icon="reset", key="do.restart"),
            Button(words("twin.closer"), plots.look_closer, icon="enlarge", key="do.zoom")
            if plots.shows_all
            else Button(words("twin.whole"), plots.show_all, icon="shrink", key="do.zoom"),
            choosers.more(),
            Widget(share=2, is_spare=True),
            Button(words("twin.save"), save, is_primary=True, key="do.save"),
            self._close_button(),
        ]

    def _foot_without_twin(self) -> Iterator[Row]:
        choosers = Choosers(self.study, self.words)
        menus = [*choosers.menus(), choosers.more()] if self.study.outcome else []
        last = menus[-1:] if self.plots else menus
        yield menus[: len(menus) - len(last)]
        yield [*last, Widget(share=4), self._close_button()]

    def _close_button(self) -> Button:
        return Button(self.words("card.close"), self.close, icon="close", key="do.close")


def divided(area: pygame.Rect, style: Style, content: Content) -> tuple[pygame.Rect, pygame.Rect]:
    """The stage, and the panel beside it or under it. With nothing to plot, that is a strip."""
    if content.body and area.width >= area.height:
        width = round(max(_SHARE * area.width, min(_LEAST_WIDTH * style.size, 0.7 * area.width)))
        stage = area.move_to(width=area.width - width)
        return stage, area.move_to(left=stage.right, width=width)
    height = height_of(content, style, area.width)
    if content.body:
        height = max(height, round(_SHARE * area.height))
    stage = area.move_to(height=max(area.height - height, area.height // 4))
    return stage, area.move_to(top=stage.bottom, height=area.bottom - stage.bottom)
