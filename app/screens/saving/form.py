"""What the dialog holds: the choice, the kind of file, the name and the on-screen keys."""

from collections.abc import Sequence

from app.screens.saving.choices import Choice
from app.screens.saving.name import Name, shifted


class Form:
    def __init__(self, choices: Sequence[Choice], key_pages: str, typed_before: str = "") -> None:
        """`key_pages` has a bar between pages, and a space between rows."""
        self.choices, self.chosen = choices, choices[0]
        self.name = Name(typed_before or self.chosen.usual_name)
        self.name.is_edited = bool(typed_before)
        self._ending = ""
        self._pages = [page.split() for page in key_pages.split("|")]
        self.shows_keys = self.is_shifted = False

    @property
    def ending(self) -> str:
        return self._ending if self._ending in self.chosen.saves else next(iter(self.chosen.saves))

    @property
    def keys(self) -> list[list[str]]:
        return [[shifted(key) if self.is_shifted else key for key in row] for row in self._pages[0]]

    @property
    def next_keys(self) -> str:
        """A few letters of the next page."""
        letters = filter(str.isalpha, "".join(self._pages[1 % len(self._pages)]))
        return "".join(letters)[:3]

    def choose(self, choice: Choice) -> None:
        self.chosen = choice
        if not self.name.is_edited:
            self.name = Name(choice.usual_name)

    def step_choice(self, step: int) -> None:
        self.choose(self.choices[(self.choices.index(self.chosen) + step) % len(self.choices)])

    def choose_ending(self, ending: str) -> None:
        self._ending = ending

    def step_ending(self) -> None:
        endings = list(self.chosen.saves)
        self._ending = endings[(endings.index(self.ending) + 1) % len(endings)]

    def touch_name(self) -> None:
        """The first touch brings the keys, and later ones choose between replacing and adding."""
        self.name.is_selected ^= self.shows_keys
        self.name.caret, self.shows_keys = len(self.name.text), True

    def hide_keys(self) -> None:
        self.shows_keys = False

    def shift(self) -> None:
        self.is_shifted = not self.is_shifted

    def turn_page(self) -> None:
        self._pages.append(self._pages.pop(0))

    def press_key(self, key: str) -> None:
        """Shift lasts for one capital, but for a whole word of katakana."""
        self.name.type(key)
        self.is_shifted &= not key.isupper()

    def save(self) -> None:
        self.chosen.saves[self.ending](self.name.text.strip() or self.chosen.usual_name)
