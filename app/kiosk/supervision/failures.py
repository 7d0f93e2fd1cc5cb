"""Which scenes keep failing."""

from collections import Counter
from collections.abc import Iterable, Iterator

MOST_FAILURES = 3


class Failures:
    """By each scene's place in the exhibit. A showing that ends well wipes its slate."""

    def __init__(self, failures: Iterable[int] = ()) -> None:
        self._counts = Counter(failures)

    def __iter__(self) -> Iterator[int]:
        return self._counts.elements()

    def fail(self, scene: int) -> bool:
        """Says whether that puts it out."""
        self._counts[scene] = min(self._counts[scene] + 1, MOST_FAILURES)
        return self.is_out(scene)

    def clear(self, scene: int) -> None:
        del self._counts[scene]

    def is_out(self, scene: int) -> bool:
        return self._counts[scene] >= MOST_FAILURES
