"""What every instrument in the lab provides."""

from collections.abc import Iterator

from app.lab.context import LabContext, Source
from app.system.tables import Table
from render.plot import Plot
from render.ui.widgets import Note, Row, Style, Widget


class Card:
    works_hidden = False
    """Whether it counts as open while the whole lab is put away."""
    has_columns = False
    """Whether its rows may flow into columns, if they are too many for one."""

    def __init__(self, name: str, context: LabContext) -> None:
        self.name, self.context, self.words = name, context, context.words

    @property
    def is_working(self) -> bool:
        """In the background, on something that it will show."""
        return False

    @property
    def title(self) -> str:
        return self.words(f"card.{self.name}")

    def heading(self) -> list[Widget]:
        """What stands at the head of its pane."""
        return [Note(self.title, "text")]

    def fit(self, style: Style, width: int) -> None:
        """Called before `heading` and `rows`, with the width that they will have."""

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def sources(self) -> list[Source]:
        """What must be recorded while it is open."""
        return []

    def update(self, elapsed: float, is_open: bool) -> None:
        """Called every frame, open or not."""

    def close(self) -> None:
        """Stop any background work."""

    def plot(self) -> Plot | None:
        """As it is shown."""
        return None

    def table(self) -> Table | None:
        """The numbers behind what it shows."""
        plot = self.plot()
        return _table_of(self.title, plot, self.words("lab.curve")) if plot else None


def _table_of(name: str, plot: Plot, curve_heading: str) -> Table:
    """A row for each point. Where curves have names, a last column says whose point it is."""
    curves, rows = [curve for curve in plot.curves if curve.is_data], []
    is_named = len({curve.label for curve in curves}) > 1
    for curve in curves:
        points = curve.points.copy()
        for column, axis in enumerate((plot.x, plot.y)):
            points[:, column] = (
                10 ** points[:, column] if axis.is_logarithmic else points[:, column]
            )
        rows += [[*point, *[curve.label] * is_named] for point in points.tolist()]
    return name, [plot.x.label, plot.y.label, *[curve_heading] * is_named], rows
