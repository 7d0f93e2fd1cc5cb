"""Lists to choose from."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping

from render.ui.widgets import Button, Menu, Row


def options(
    labels: Mapping[str, str], chosen: str, accept: Callable[[str], object], key: str, closes: bool
) -> Row:
    """A button for each of `labels`, which are listed by name."""
    return [
        Button(
            label,
            functools.partial(accept, name),
            name == chosen,
            closes=closes,
            key=f"{key}.{name}",
        )
        for name, label in labels.items()
    ]


def choice(
    labels: Mapping[str, str],
    chosen: str,
    accept: Callable[[str], object],
    key: str,
    label: str = "",
    above: Callable[[], Iterable[Row]] = tuple,
    is_spare: bool = False,
) -> Menu:
    """It shows the chosen one, unless it has a `label`. `above` gives rows to head the list."""
    names = list(labels)

    def rows() -> Iterator[Row]:
        yield from above()
        buttons = options(labels, chosen, accept, key, closes=True)
        columns = 1 + (len(buttons) > 6)
        yield from (buttons[first : first + columns] for first in range(0, len(buttons), columns))

    def step(by: int) -> None:
        accept(names[(names.index(chosen) + by) % len(names) if chosen in names else 0])

    return Menu(label or labels[chosen], rows=rows, step=step, key=key, is_spare=is_spare)
