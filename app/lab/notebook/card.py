"""The notebook's pane: a page of trials, as a table or as a graph."""

import functools
from collections.abc import Callable, Iterator

from app.lab.cards.card import Card
from app.lab.cards.parameters import Parameters
from app.lab.context import LabContext
from app.lab.dock.menus import choice, options
from app.lab.notebook.book import MOST_ON_A_PAGE, Notebook, Page, Trial
from app.lab.notebook.columns import Column, columns_of
from app.lab.notebook.graph import TRANSFORMS, Along, graph_of
from app.lab.notebook.recorder import Recorder
from app.lab.numbers import written
from app.lab.plots.view import PlotView
from app.lab.settings import value_in_words
from app.system.errors import UserError
from app.system.tables import Table
from render.plot import Plot
from render.ui.widgets import Button, Cells, Menu, Note, Picture, Row, Style, Tab, Widget

_COLUMN = 7.4
"""The least width of the table's columns, in units of the type size."""
_ROOMY = 46
"""In the same units: a pane this wide has the graph's menus in its heading."""


class NotebookCard(Card):
    def __init__(
        self,
        context: LabContext,
        book: Notebook,
        recorder: Recorder,
        parameters: Parameters,
        save: Callable[[], None] | None,
    ) -> None:
        super().__init__("notebook", context)
        self._book, self.recorder, self._parameters, self._save = book, recorder, parameters, save
        self.view = PlotView(self._graph, context.words, self.name)
        self.shows_graph = self._is_fitted = False
        self._axes = {"x": ("", "plain"), "y": ("", "plain")}
        self._width = 0.0
        self._read_for: object = None
        self._trials: list[Trial] = []
        self._columns: dict[str, Column] = {}
        self._page: Page | None = None

    @property
    def page(self) -> Page:
        """The scene's latest. A scene that has none, and is no experiment, shows the last seen."""
        if not self._page:
            own, scene = self._own_page(), self.context.live.scene
            stays = not (scene.lab.experiment or self._book.on(own))
            last = self._book.page or next((t.page for t in reversed(self._book.trials)), own)
            self._page = last if stays else own
        return self._page

    def record(self) -> Trial:
        """On the page that is open, if that is this scene's and has room."""
        hidden = self.recorder.hidden
        is_alike = all(trial.hidden == hidden for trial in self._book.on(self.page))
        if self.page.scene != self.context.live.scene.name or not is_alike:
            self._turn_to(self._own_page())
        if len(self._book.on(self.page)) >= MOST_ON_A_PAGE:
            self._new_page()
        self._turn_to(self.page)
        self._change(self._book.add, trial := self.recorder.trial(self.page))
        return trial

    def update(self, elapsed: float, is_open: bool) -> None:
        self.recorder.update()

    def fit(self, style: Style, width: int) -> None:
        self._width = width / style.size

    def heading(self) -> list[Widget]:
        words = self.words
        tabs = [
            Tab(
                words(f"trials.{name}"),
                functools.partial(self._show, g),
                self.shows_graph == g,
                key=f"notebook.{name}",
            )
            for name, g in (("table", False), ("graph", True))
        ]
        extra: list[Widget] = []
        if self.shows_graph and self._read():
            extra = [*self._graph_controls()] * (self._width >= _ROOMY) + [*self.view.fit_button()]
        elif self._book.removed:
            extra = [Button(words("trials.undo"), self._undo, icon="undo", key="notebook.undo")]
        more = Menu(words("lab.options"), icon="more", rows=self._options, key="notebook.options")
        return [*tabs, *extra, more]

    def rows(self) -> Iterator[Row]:
        if self.page != Page(self.context.live.scene.name, 1):
            yield [Note(self._name_of(self.page))]
        if not self._read():
            yield [Note(self.words("trials.empty"))]
            if self._book.is_unreadable:
                yield [Note(self.words("trials.unreadable"), "accent")]
        elif self.shows_graph:
            yield self._graph_controls() * (self._width < _ROOMY)
            yield [Picture(self.view)]
        else:
            yield from self._table_rows()

    def plot(self) -> Plot | None:
        return self.view.plot if self.shows_graph and self._read() else None

    def table(self) -> Table | None:
        if not self._read():
            return None
        titles: list[float | str] = [trial.title for trial in self._trials]
        number, *others = self._columns.values()
        columns = [number, Column("scene", self.words("trials.scene"), "", titles), *others]
        rows = zip(*(column.values for column in columns), strict=True)
        return self.title, [column.heading for column in columns], list(rows)

    def _read(self) -> bool:
        """Says whether the page has any trials."""
        now = (self.page, self.words.language, self.context.theme, self._book.trials)
        if now != self._read_for:
            self._read_for, self._trials = now, self._book.on(self.page)
            self._columns = columns_of(self._trials, self.words)
            self.view.refresh()
        return bool(self._trials)

    def _table_rows(self) -> Iterator[Row]:
        words, columns = self.words, self._tabulated()
        yield [Cells([column.heading for column in columns], "quiet_text"), _Blank(share=0)]
        for number, trial in enumerate(self._trials):
            cells = [_cell(column, number, self) for column in columns]
            remove, key = functools.partial(self._remove, [trial]), f"notebook.delete.{trial.id}"
            yield [Cells(cells), Button(words("trials.delete"), remove, icon="bin", key=key)]

    def _tabulated(self) -> list[Column]:
        """As many as fit: what was varied, the main readings, and then the scene's own sliders."""
        columns = self._columns
        varied = [key for key, column in columns.items() if column.is_setting and column.varies]
        sliders = [f"setting.{slider.name}" for slider in self._parameters.first]
        sliders = [key for key in sliders if key in columns]
        readings = [key for key in columns if key.startswith("reading.") and key != "reading.time"]
        wanted = [*(varied or sliders)[:1], *readings[:1], *varied, *readings[1:2], *sliders[:2]]
        wanted = list(dict.fromkeys([*wanted, *readings, *sliders, "trial"]))
        shown = wanted[: max(int((self._width - 2.8) / _COLUMN), 2)]
        return [column for key, column in columns.items() if key in shown]

    def _along(self, axis: str) -> Along:
        """Unless it has been chosen: the first reading, against the first setting that varies."""
        key, transform = self._axes[axis]
        numeric = self._numeric()
        usual = (
            (c for c in numeric if c.is_setting and c.varies)
            if axis == "x"
            else (c for c in numeric if c.key.startswith("reading."))
        )
        return Along(self._columns.get(key) or next(usual, numeric[0]), transform)

    def _numeric(self) -> list[Column]:
        columns = self._columns.values()
        return [c for c in columns if not any(isinstance(value, str) for value in c.values)]

    def _graph(self) -> Plot:
        is_simple, theme = all(trial.is_simple for trial in self._trials), self.context.theme
        x, y = map(self._along, "xy")
        return graph_of(x, y, self._columns, self._is_fitted, is_simple, theme, self.words)

    def _graph_controls(self) -> list[Widget]:
        fit = Button(
            self.words("trials.fit"), self._toggle_fit, self._is_fitted, key="notebook.line"
        )
        return [self._axis_menu("y"), self._axis_menu("x"), fit]

    def _axis_menu(self, axis: str) -> Menu:
        along, key = self._along(axis), f"notebook.{axis}"

        def choose(column: str = along.column.key, transform: str = along.transform) -> None:
            self._axes[axis] = (column, transform)
            self.view.refresh()

        def above() -> Iterator[Row]:
            labels = {name: each.form.format(axis) for name, each in TRANSFORMS.items()}
            yield options(labels, along.transform, lambda name: choose(transform=name), key, True)

        # Settings that never changed would only lengthen the list.
        listed = (c for c in self._numeric() if c.varies or not c.is_setting)
        label = f"{'↑' if axis == 'y' else '→'} {along.name}"
        return choice({c.key: c.name for c in listed}, along.column.key, choose, key, label, above)

    def _options(self) -> Iterator[Row]:
        words, book = self.words, self._book
        if self._save and self._trials:
            yield [Button(words("trials.save"), self._save, closes=True, key="notebook.save")]
        if self.shows_graph:
            yield self.view.zoom_row()
        clear = functools.partial(self._remove, self._trials)
        yield [
            Button(words("trials.new_page"), self._new_page, closes=True, key="notebook.new"),
            Button(words("trials.clear"), clear, closes=True, key="notebook.clear"),
        ]
        pages = list(dict.fromkeys([self.page, *(trial.page for trial in reversed(book.trials))]))
        for number, page in enumerate(pages if len(pages) > 1 else ()):
            turn, key = functools.partial(self._turn_to, page), f"notebook.page{number}"
            yield [Button(self._name_of(page), turn, page == self.page, closes=True, key=key)]

    def _name_of(self, page: Page) -> str:
        scene = self.context.live.scene
        titles = (trial.title for trial in self._book.trials if trial.page == page)
        title = (
            self.words.pick(scene.title) if page.scene == scene.name else next(titles, page.scene)
        )
        return self.words("trials.page", title=title[:60], number=page.number)

    def _own_page(self) -> Page:
        """Its latest; or a new one, if the values that it hides have changed since."""
        name = self.context.live.scene.name
        own = (trial for trial in self._book.trials if trial.page.scene == name)
        last = max(own, key=lambda trial: trial.page.number, default=None)
        return Page(name, last.page.number + (last.hidden != self.recorder.hidden) if last else 1)

    def _new_page(self) -> None:
        own = self._own_page()
        self._turn_to(own._replace(number=own.number + bool(self._book.on(own))))

    def _turn_to(self, page: Page) -> None:
        self._page = self._book.page = page

    def _show(self, graph: bool) -> None:
        self.shows_graph = graph

    def _toggle_fit(self) -> None:
        self._is_fitted = not self._is_fitted
        self.view.refresh()

    def _remove(self, trials: list[Trial]) -> None:
        if trials:
            self._book.removed.append(trials)
            self._change(self._book.remove, *trials)

    def _undo(self) -> None:
        trials = self._book.removed.pop()
        self._turn_to(trials[0].page)
        self._change(self._book.add, *trials)

    def _change(self, change: Callable[..., None], *trials: Trial) -> None:
        try:
            change(*trials)
        except UserError as error:
            self.context.notify("notice.not_saved", reason=error)


class _Blank(Widget):
    """Keeps the headings clear of the column of delete buttons."""

    def least_width(self, style: Style) -> float:
        return style.finger

    def height(self, style: Style, width: int) -> float:
        return 0


def _cell(column: Column, number: int, card: Card) -> str:
    value = column.values[number]
    if isinstance(value, str) or not column.key.startswith("reading."):
        return value_in_words(value, "", card.words).replace("…", "–")
    return card.words.decimals(written(value, "", 5)).replace("…", "–")
