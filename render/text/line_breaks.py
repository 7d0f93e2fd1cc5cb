"""Where a line of text may end."""

import enum
import functools
import itertools
import re

import budoux

_NEVER_FIRST = frozenset(
    ":;?!»%)]},.…’”、。，．・：；？！）］｝〉》」』】〕〜～ー々ゝゞヽヾ％°×"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ\u3099\u309a"
)
_NEVER_LAST = frozenset("«([{‘“（［｛〈《「『【〔")
_NO_BREAK = frozenset("\u00a0\u202f\u2060")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef]")
"""Scripts that are written without spaces."""
_KANA = re.compile("[\u3040-\u30ff]")
_NUMBER_AND_UNIT = re.compile(r"\d ?((?:[kmµn]?(?:Hz|[msgJN])|rad)(?![^\W\u3000-\u9fff])|[秒倍個])")


class Break(enum.IntEnum):
    """The value is how much it jars."""

    SENTENCE = 0
    """After a Japanese sentence, or between the items of a hint."""
    CLAUSE = 1
    WORD = 2
    """At a space, or between Japanese phrases."""
    CHARACTER = 10
    FORCED = 50
    """Where no line should end."""


@functools.lru_cache(maxsize=200)
def breaks(text: str) -> dict[int, Break]:
    """The indices at which a new line may start, and the kind of break before each."""
    phrases = None
    if _KANA.search(text):
        phrases = set(itertools.accumulate(map(len, _japanese().parse(text))))

    def kind(index: int) -> Break:
        if text[:index].rstrip(" ").endswith(("·", "。", "？", "！")):
            return Break.SENTENCE
        if text[index - 1] == "、":
            return Break.CLAUSE
        is_word = phrases is None or index in phrases or text[index - 1] == " "
        return Break.WORD if is_word else Break.CHARACTER

    return {index: kind(index) for index in _allowed(text)}


def _allowed(text: str) -> list[int]:
    """At spaces and between Japanese characters, but never so as to strand punctuation (the
    kinsoku rules, and the French ones), or to part a number from its unit."""
    units = {match.start(1) for match in _NUMBER_AND_UNIT.finditer(text)}
    found, last = [], ""
    for index, character in enumerate(text):
        if character == " ":
            continue
        has_gap = index and (text[index - 1] == " " or _UNSPACED.search(last + character))
        is_held = last in _NEVER_LAST or character in _NEVER_FIRST or _NO_BREAK & {last, character}
        if last and has_gap and not is_held and index not in units:
            found.append(index)
        last = character
    return found


@functools.cache
def _japanese() -> budoux.Parser:
    return budoux.load_default_japanese_parser()
