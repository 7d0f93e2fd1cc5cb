"""What every instrument in the lab's panel provides."""

from collections.abc import Iterator

from app.lab.context import LabContext
from render.ui.widgets import Row
from sim.arrays import Floats


class Card:
    works_hidden = False
    """Whether it counts as open while the whole lab is put away."""

    def __init__(self, name: str, context: LabContext) -> None:
        self.name, self.context, self.words = name, context, context.words

    @property
    def is_working(self) -> bool:
        """In the background, on something that it will show."""
        return False

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def update(self, elapsed: float, is_open: bool) -> None:
        """Called every frame, open or not."""

    def close(self) -> None:
        """Stop any background work."""

    def plotted(self) -> dict[str, Floats]:
        """The columns behind its plot, by their headings."""
        return {}
