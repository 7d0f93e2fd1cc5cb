"""The lab for one scene: which instruments are open, and its toolbar."""

import functools
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

import pygame

from app.lab.cards.card import Card
from app.lab.cards.chaos import Chaos
from app.lab.cards.energy import EnergyBars
from app.lab.cards.lagrangian import Lagrangian
from app.lab.cards.measure import Measure
from app.lab.cards.modes import Modes
from app.lab.cards.parameters import Parameters
from app.lab.cards.plots import PlotCard, everything
from app.lab.cards.timeline import Timeline
from app.lab.context import LabContext
from app.lab.dock import Dock
from app.lab.overlays import Overlays
from render.ui.widgets import Button, Choice, Note, Row
from scenes.format.instruments import INSTRUMENTS, OVERLAYS, PLOT_CARDS
from scenes.scene import PlotChoice
from sim.arrays import Floats, Point

_PLOTS = dict(
    zip(PLOT_CARDS, (PlotChoice(kind, "", "") for kind in ("time", "phase")), strict=True)
)


class Lab:
    def __init__(
        self,
        context: LabContext,
        opened_by_user: Iterable[str],
        saves: Mapping[str, Callable[[], None]],
        offered: Collection[str],
    ) -> None:
        scene, self.context, self._saves = context.live.scene, context, saves
        self.opened_by_user = set(opened_by_user)
        self.overlays = Overlays(context, set(OVERLAYS) & set(scene.instruments))
        modes, choices = Modes(context), _PLOTS | dict(zip(_PLOTS, scene.plots, strict=False))
        self._plots = [PlotCard(name, context, choice) for name, choice in choices.items()]
        self.dock = Dock(context.words, context.theme)
        cards = [
            Timeline(context),
            Parameters(context),
            Measure(context, self.overlays, modes.finder),
            EnergyBars(context),
            modes,
            Chaos(context),
            *self._plots,
            Lagrangian(context, self.dock),
        ]
        self.cards: dict[str, Card] = {card.name: card for card in cards}
        unsuited = {name for name, each in INSTRUMENTS.items() if not each.suits(scene.models)}
        self.offered = [name for name in self.cards if name in offered and name not in unsuited]
        asked_for = {*scene.instruments, *list(_PLOTS)[: len(scene.plots)]}
        self.opened = (self.opened_by_user - unsuited) | (asked_for & set(self.cards))
        self.is_shown = bool(self.opened)

    @property
    def is_typing(self) -> bool:
        return self.dock.typing is not None

    @property
    def is_working(self) -> bool:
        return any(card.is_working for card in self.cards.values())

    @property
    def plot_choices(self) -> list[PlotChoice]:
        return [card.choice for card in self._plots]

    @plot_choices.setter
    def plot_choices(self, choices: list[PlotChoice]) -> None:
        for card, choice in zip(self._plots, choices, strict=True):
            card.choose(choice)

    def on_show(self) -> tuple[list[str], tuple[PlotChoice, ...]]:
        """The instruments and plots that a scene file would name to look like this."""
        cards = [name for name in self.cards if name in self.opened and self.is_shown]
        names = [name for name in cards if name not in _PLOTS] + sorted(self.overlays.shown)
        return names, tuple(card.choice for card in self._plots if card.name in cards)

    def toggle(self, name: str) -> None:
        """Open or close one instrument. If the lab is hidden, show it with that one open."""
        opening = not (self.is_shown and name in self.opened)
        for names in (self.opened, self.opened_by_user):
            (names.add if opening else names.discard)(name)
        self.is_shown = True

    def toggle_by_key(self, name: str) -> None:
        """The key that closes the last instrument puts the lab away."""
        self.toggle(name)
        self.show(bool(self.opened))

    def show(self, shown: bool) -> None:
        self.is_shown = shown
        if not shown:
            self.dock.leave()

    def enter(self, whole: pygame.Rect) -> None:
        """Move the keyboard into it."""
        self.show(True)
        self.lay_out(whole)
        self.dock.enter()

    def covers(self, pixel: Point) -> bool:
        return self.is_shown and self.dock.area.collidepoint(pixel)

    def update(self, elapsed: float) -> None:
        for name, card in self.cards.items():
            card.update(elapsed, (self.is_shown or card.works_hidden) and name in self.opened)

    def lay_out(self, whole: pygame.Rect) -> pygame.Rect:
        """Returns what is left for the scene. A card that is not offered has no controls."""
        if not self.is_shown:
            return whole
        # Plots go above the sliders, which would push them out of sight.
        cards = [
            [row for row in self.cards[name].rows() if name in self.offered or not row[0].key]
            for name in sorted(self.cards, key=lambda name: name not in ("timeline", *_PLOTS))
            if name in self.opened
        ]
        self.dock.lay_out(
            whole, self.context.theme, [list(self._toolbar())] * bool(self.offered) + cards
        )
        return self.dock.rest

    def tables(self) -> list[dict[str, Floats]]:
        """What the open plots show; with none open, every recorded quantity."""
        shown = self.opened if self.is_shown else ()
        tables = (card.plotted() for name, card in self.cards.items() if name in shown)
        return [table for table in tables if table] or [everything(self.context)]

    def close(self) -> None:
        for card in self.cards.values():
            card.close()

    def _toolbar(self) -> Iterator[Row]:
        context, words = self.context, self.context.words
        buttons = [
            Button(
                words(f"card.{name}"),
                functools.partial(self.toggle, name),
                name in self.opened,
                key=f"card.{name}",
            )
            for name in self.offered
        ]
        buttons += [
            Button(words(f"card.{name}"), save, key=name) for name, save in self._saves.items()
        ]
        buttons.append(Button(words("card.close"), lambda: self.show(False), key="close"))
        rows = -(-len(buttons) // 4)
        ends = [-(-len(buttons) * row // rows) for row in range(rows + 1)]
        yield from (buttons[first:last] for first, last in itertools.pairwise(ends))
        entries = context.live.scene.entries
        if len(entries) > 1:
            label = words.pick(entries[context.index].label) or words(
                "lab.pendulum", number=context.index + 1
            )
            yield [Choice(label, lambda step: context.choose(context.index + step), key="pendulum")]
        if self._saves and (self.dock.focus or not self.opened):  # an exhibit has no keyboard
            yield [Note(words("lab.keys" if self.dock.focus else "lab.enter"))]
