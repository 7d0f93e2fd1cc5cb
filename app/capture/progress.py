"""The terminal's progress bar for a picture or a film, whose steps mean nothing to the user."""

from typing import NoReturn

from tqdm import tqdm


def progress_bar(total: float, is_quiet: bool = False) -> "tqdm[NoReturn]":
    """It shows only in a terminal, and is wiped when it ends."""
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    return tqdm(total=total, bar_format=layout, leave=False, disable=is_quiet or None)
