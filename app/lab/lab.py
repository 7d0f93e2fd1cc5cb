"""The lab for one scene: its instruments, and the panes that they are shown in."""

import functools
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

import pygame

from app.lab.arrangement import SHOW, Arrangement
from app.lab.cards.card import Card
from app.lab.cards.chaos import Chaos
from app.lab.cards.energy import EnergyBars
from app.lab.cards.lagrangian import Lagrangian
from app.lab.cards.measure import Measure
from app.lab.cards.modes import Modes
from app.lab.cards.parameters import Parameters
from app.lab.cards.timeline import Timeline
from app.lab.context import LabContext
from app.lab.dock.dock import Dock
from app.lab.dock.tiling import PANEL, SCENE, TIMELINE, Size, tiled
from app.lab.notebook.book import Notebook
from app.lab.notebook.card import NotebookCard
from app.lab.notebook.recorder import Recorder
from app.lab.overlays import Overlays
from app.lab.panel import Panel, panel_height
from app.lab.plots.axes import axis_for
from app.lab.plots.card import PlotCard
from app.lab.plots.sweep import SweepCard
from app.lab.settings import Settings
from app.lab.timing import PeriodTimer
from app.system.tables import Table
from render.plot import Plot
from render.ui.hud import Reading
from render.ui.pane import Content, height_of, padding
from render.ui.widgets import Button, Row, Style, Widget, type_size
from scenes.format.instruments import INSTRUMENTS, OVERLAYS, PLOT_CARDS, Kind
from scenes.format.lab import suited
from scenes.scene import PlotChoice, Scene
from sim.arrays import Point

_PUBLIC_BOLDNESS = 1.6
"""An exhibit is seen from across a room."""


@dataclass(frozen=True)
class LabSetup:
    opened: Collection[str] = ()
    """Instruments to open, besides the scene's own."""
    offered: Collection[str] = ()
    """Those that have controls. Any other can only be watched."""
    act: Callable[[str], None] = lambda action: None
    notebook: Notebook = field(default_factory=Notebook)
    export: Callable[[Table], None] | None = None
    """None where nothing may be saved."""


class Lab:
    def __init__(self, context: LabContext, setup: LabSetup) -> None:
        scene, self.context, self._export = context.live.scene, context, setup.export
        self.arrangement = Arrangement(scene, setup.opened, setup.offered)
        self.overlays = Overlays(
            context, {n for n in OVERLAYS if n in scene.instruments and not context.hides(n)}
        )
        self.settings, self.dock = Settings(context), Dock(context.words, context.theme)
        self._panel = Panel(context, self.arrangement, setup.act, bool(setup.export))
        modes, parameters = Modes(context), Parameters(context, self.settings)
        self._parameters = parameters
        self.measure = Measure(context, self.overlays, PeriodTimer(context, modes.finder))
        recorder = Recorder(context, self.settings, self.measure)
        save = self._export_notebook if setup.export else None
        self.notebook = NotebookCard(context, setup.notebook, recorder, parameters, save)
        choices = (*scene.plots, *map(PlotChoice, ("time", "phase")[len(scene.plots) :]))
        self._plots = [
            PlotCard(name, context, self.settings, choice)
            for name, choice in zip(PLOT_CARDS, choices, strict=True)
        ]
        self.sweep = SweepCard(context, self.settings, "sweep" in self.arrangement.offered)
        cards = [Timeline(context), parameters, self.measure, *self._plots, self.sweep]
        cards += [self.notebook, EnergyBars(context), modes, Chaos(context), Lagrangian(context)]
        self.cards: dict[str, Card] = {card.name: card for card in cards}
        self.fills_window = False
        # An experiment that was left half done is taken up where it was.
        has_room = self.arrangement.panes == [PANEL] and "notebook" in self.arrangement.offered
        if scene.lab.experiment and has_room and setup.notebook.on(self.notebook.page):
            self.arrangement.opened.append("notebook")

    @property
    def is_shown(self) -> bool:
        return self.arrangement.is_shown

    @property
    def has_panel(self) -> bool:
        return PANEL in self.arrangement.panes

    @property
    def is_typing(self) -> bool:
        return self.dock.typing is not None

    @property
    def is_working(self) -> bool:
        return any(card.is_working for card in self.cards.values())

    @property
    def readings(self) -> list[Reading]:
        """The main one, if there is one."""
        name = self.context.live.scene.lab.reading
        is_read = self.is_shown and (name or "measure" in self.arrangement.opened)
        return [self.measure.reading(name or "period")] if is_read else []

    def continue_from(self, old: "Lab") -> None:
        for card, before in zip(self._plots, old._plots, strict=True):
            card.choice = before.choice

    def as_shown(self, scene: Scene) -> Scene:
        """A scene that opens with the lab as it is now."""
        arrangement, names = self.arrangement, [card.name for card in self._shown()]
        kept = [name for name in scene.instruments if INSTRUMENTS[name].kind is Kind.FIXED]
        listed = [name for name in names if name in INSTRUMENTS] + sorted(self.overlays.shown)
        plots = [card for card in self._plots if card.name in names]
        large, size = arrangement.large if arrangement.large and names else ("", None)
        large = PLOT_CARDS[0] if large in PLOT_CARDS and len(plots) == 1 else large
        lab = replace(scene.lab, half=large * (size is Size.HALF), full=large * (size is Size.FULL))
        return suited(
            replace(
                scene,
                instruments=(*kept, *listed),
                plots=tuple(card.choice for card in plots),
                sweep=replace(self.sweep.choice, open="sweep" in names),
                lab=lab,
            )
        )

    def show(self, shown: bool) -> None:
        self.arrangement.show(shown)
        if not shown:
            self.dock.leave()

    def enter(self, whole: pygame.Rect) -> None:
        """Move the keyboard into it."""
        self.show(True)
        self.lay_out(whole)
        self.dock.focus = next(iter(self.dock.controls()), "")

    def covers(self, pixel: Point) -> bool:
        return self.is_shown and bool(self.dock.pane_at(pixel))

    def update(self, elapsed: float) -> None:
        opened = self.arrangement.opened
        for name, card in self.cards.items():
            card.update(elapsed, (self.is_shown or card.works_hidden) and name in opened)
        sources = [source for card in self._shown() for source in card.sources()]
        reading = self.measure.source_of(self.context.live.scene.lab.reading)
        self.context.record_also([*sources, reading])

    def lay_out(self, whole: pygame.Rect) -> pygame.Rect:
        """Returns what is left for the scene."""
        context, arrangement = self.context, self.arrangement
        size = type_size(whole.size, context.theme.scale)
        panes, is_public = arrangement.panes, context.live.is_public
        boldness = _PUBLIC_BOLDNESS if is_public else 1.0
        self.dock.style = Style(context.theme, size, context.words.decimals, boldness)

        areas = tiled(whole, size, panes, arrangement.large, self._height_needed, is_public)
        rest, self.fills_window = areas.pop(SCENE), whole in areas.values()
        names = sorted(areas, key=lambda name: name != PANEL)
        self.dock.lay_out(whole, {n: (areas[n], self._content(n, areas[n])) for n in names})
        return rest

    def plots(self) -> list[Plot]:
        return [plot for card in self._shown() if (plot := card.plot())]

    def tables(self) -> list[Table]:
        """What the open displays show; with none open, every recorded quantity."""
        tables = [table for card in self._shown() if (table := card.table())]
        return tables or [self._everything()]

    def close(self) -> None:
        for card in self.cards.values():
            card.close()

    def _shown(self) -> list[Card]:
        opened = self.arrangement.opened if self.is_shown else ()
        return [card for name, card in self.cards.items() if name in opened]

    def _everything(self) -> Table:
        rows, quantities = self.context.recent_rows(90), self.context.quantities()
        headings = [axis_for(each, rows[:0, 0], self.context.words).label for each in quantities]
        rows = rows[:, [each.column for each in quantities]]
        return self.context.words("lab.recording"), headings, rows

    def _height_needed(self, name: str, width: int) -> int:
        """The panel's depends only on the scene's own sliders, so that it never changes."""
        style = self.dock.style
        if name == PANEL:
            return panel_height(len(self._parameters.first), style, width)
        return height_of(self._content(name, pygame.Rect(0, 0, width, 0)), style, width)

    def _content(self, name: str, area: pygame.Rect) -> Content:
        arrangement, style = self.arrangement, self.dock.style
        if name == PANEL:
            page = arrangement.page
            rows = self._panel.displays() if page == SHOW else self._rows(self.cards[page])
            return self._panel.content(rows, self._record_button(), bool(self.dock.focus))
        card = self.cards[name]
        card.fit(style, area.width - 2 * padding(style))
        if name == TIMELINE:
            return Content([[*row, *self._close_button(name)] for row in self._rows(card)])
        head = [[*card.heading(), *self._size_buttons(name)]] if name in arrangement.offered else []
        return Content(
            self._rows(card), head, has_columns=card.has_columns, prefers_one_column=True
        )

    def _rows(self, card: Card) -> list[Row]:
        is_offered = card.name in self.arrangement.offered
        return [row for row in card.rows() if is_offered or not any(each.key for each in row)]

    def _size_buttons(self, name: str) -> list[Widget]:
        """One button goes from beside the scene to half the window, to all of it, and back."""
        size = {None: Size.HALF, Size.HALF: Size.FULL}.get(self.arrangement.size_of(name))
        icon = "enlarge" if size else "shrink"
        resize = functools.partial(self.arrangement.resize, name, size)
        button = Button(self.context.words(f"lab.{icon}"), resize, icon=icon, key=f"{name}.size")
        return [button, *self._close_button(name)]

    def _close_button(self, name: str) -> list[Widget]:
        close = functools.partial(self.arrangement.close, name)
        return [Button(self.context.words("card.close"), close, icon="close", key=f"{name}.close")]

    def _record_button(self) -> list[Button]:
        recorder = self.notebook.recorder
        label = self.context.words("trials.timing" if recorder.is_waiting else "trials.record")
        press = functools.partial(recorder.when_timed, self._record)
        button = Button(label, press, True, is_primary=not recorder.is_waiting, key="record")
        return [button] * ("notebook" in self.arrangement.offered)

    def _record(self) -> None:
        trial = self.notebook.record()
        self.arrangement.open("notebook")
        self.dock.reveal(f"notebook.delete.{trial.id}")

    def _export_notebook(self) -> None:
        if self._export and (table := self.notebook.table()):
            self._export(table)
