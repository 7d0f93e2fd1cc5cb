"""The lab's panel: its tabs, the page that is open, and the buttons at its foot."""

import functools
from collections.abc import Callable, Iterable, Iterator

from app.input.actions import Action
from app.lab.arrangement import Arrangement
from app.lab.context import LabContext
from app.lab.dock.menus import choice
from app.lab.dock.tiling import TIMELINE
from render.ui.pane import Content, columns_in
from render.ui.widgets import Button, Note, Row, Style, Tab
from scenes.format.instruments import DISPLAYS


def panel_height(sliders: int, style: Style, width: int) -> int:
    """For its tabs and its foot, and so many sliders with a row of buttons or two."""
    rows = -(-(sliders + 2) // columns_in(width, style))
    return round((6.6 + 3.35 * rows) * style.size)


class Panel:
    def __init__(
        self,
        context: LabContext,
        arrangement: Arrangement,
        act: Callable[[str], None],
        may_save: bool,
    ) -> None:
        self._context, self._arrangement = context, arrangement
        self._act, self._may_save = act, may_save

    def content(self, page: Iterable[Row], record: list[Button], has_keyboard: bool) -> Content:
        context, arrangement, words = self._context, self._arrangement, self._context.words
        if not arrangement.pages:
            return Content(list(page), has_columns=True)
        tabs = [
            Tab(
                words(f"tab.{name}"),
                functools.partial(arrangement.open, name),
                name == arrangement.page,
                key=f"tab.{name}",
            )
            for name in arrangement.pages
        ]
        close = Button(words("card.close"), arrangement.close_panel, icon="close", key="close")
        body: list[Row] = []
        if (count := len(context.live.scene.entries)) > 1:
            labels = {str(index): context.label_of(index) for index in range(count)}
            chosen = str(context.index)
            named = words("lab.named", name=words("trials.pendulum"), value=labels[chosen])
            label = named if context.live.scene.entries[context.index].label else ""
            body = [[choice(labels, chosen, lambda n: context.choose(int(n)), "pendulum", label)]]
        body += [*page, [Note(words("lab.keys"))] * has_keyboard]
        return Content(body, [[*tabs, close]], [[*record, *self._playback()]], has_columns=True)

    def displays(self) -> Iterator[Row]:
        """The page that opens and closes them."""
        arrangement = self._arrangement
        buttons = [
            Button(
                self._context.words(f"card.{name}"),
                functools.partial(arrangement.toggle, name),
                name in arrangement.opened,
                key=f"card.{name}",
            )
            for name in (*DISPLAYS, TIMELINE)
            if name in arrangement.offered
        ]
        yield from (buttons[first : first + 2] for first in range(0, len(buttons), 2))

    def _playback(self) -> Iterator[Button]:
        playback = self._context.playback
        yield self._button(Action.RESTART, "reset")
        if playback.paused:
            yield self._button(Action.STEP, "step")
        else:
            yield self._button(Action.SLOW_MOTION, "slow", playback.speed < 1)
        yield self._button(Action.PAUSE, "play" if playback.paused else "pause", playback.paused)
        if self._may_save:
            yield self._button(Action.SAVE_AS, "save")

    def _button(self, action: Action, icon: str, lit: bool = False) -> Button:
        label = self._context.words(f"action.{action}")
        return Button(label, functools.partial(self._act, action), lit, icon, key=action)
