"""The habits of a serial log: labelled values and a cut last line."""

import re
from collections import Counter

from app.recordings.units import unit_named

_VALUE = re.compile(
    r"(\d+:\d\d:\d\d(?:\.\d+)?"
    r"|(?:(?<=[=:])|(?<=[=:] ))-?\d+,\d+(?![.,]?\d)"
    r"|(?<![\w.^])[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
    r"|\b(?:nan|inf|ovf)\b)"
)
_LABELLED = re.compile(
    r"""(?:[^\W\d]\d*|[)\]"'])[=:]#|^(?:#->)?(?:[^\W\d]+#[,;]?){2}|^[(\[<]#[^)]|^(?:#,)+#;$"""
)
"""For lines without their spaces, and with # for each value."""
EMPTY_LINE = re.compile(r"^[\d:.]+ -> *$", re.MULTILINE)
"""As the serial monitor shows one, with the time at which it arrived."""
_AXES = re.compile(r"([^\t]* )X\tY\tZ( \([^\t]*)?", re.IGNORECASE)
"""Three axes that share a name and a unit, as in Rotation X: 1, Y: 2, Z: 3 rad/s."""
_LABEL = re.compile(r"[^\W\d][^=:]*")


def _pattern(line: str) -> str:
    return "".join(_VALUE.sub("#", line[:1000]).split())


def _row_on_one_line(lines: list[str]) -> list[str]:
    """Where labelled values take turns, each on a line of its own. Lines keep their numbers."""
    middle = lines[len(lines) // 3 :][:60]
    counts = Counter(filter(_LABELLED.search, map(_pattern, middle)))
    turns = [pattern for pattern, count in counts.items() if count > len(middle) / 12]
    labels = {match[0] for pattern in turns if (match := _LABEL.search(pattern))}
    if len(labels) < 2:
        return lines
    joined, first, start = lines.copy(), "", 0
    for place, line in enumerate(lines):
        match = _LABEL.search("".join(line.split()))
        if match and match[0] in labels:
            first = first or match[0]
            if match[0] == first:
                start = place
            elif place - start <= 2 * len(labels):
                joined[start], joined[place] = f"{joined[start]} {line.split(' -> ')[-1]}", ""
    return joined


def sample_of(lines: list[str]) -> list[str]:
    filled = [line for line in lines if line.strip(" \t,;")]
    # An odd step, so that lines that alternate are both seen.
    return filled[:: len(filled) // 100 | 1]


def without_labels(lines: list[str], sample: list[str]) -> list[str] | None:
    """Lines such as `t=120 angle=3.4` as a table with tabs, under an added line of headings."""
    if (joined := _row_on_one_line(lines)) is not lines:
        lines, sample = joined, sample_of(joined)
    patterns = list(map(_pattern, sample))
    counts = Counter(pattern for pattern in patterns if "#" in pattern)
    usual, count = counts.most_common(1)[0] if counts else ("", 0)
    if not _LABELLED.search(usual) or 2 * count <= counts.total():
        return None
    pieces = _VALUE.split(sample[patterns.index(usual)][:1000])
    between = pieces[::2]
    headings: list[str] = []
    for piece in between:
        # What follows a value is its unit, unless that is the next label.
        first = re.match(r"\s*([^\s,;|=:]+)(?![^\s,;|]|\s*[=:])", piece)
        if headings and first and unit_named(first[1]):
            headings[-1] += f" ({first[1]})"
            piece = piece[first.end() :]
        headings.append(" ".join(piece.strip(" \t,;|=:-<>{\"'").split()).lstrip("([]) "))
    if ":" in pieces[1]:
        headings[0] = headings[0] or "clock"
    gaps = (r"\s*".join(["", *map(re.escape, piece.split()), ""]) for piece in between)
    row = re.compile(_VALUE.pattern.join(gaps))
    # Any other line stays as one word, so that it is counted among those left out.
    return [
        _AXES.sub(r"\1X\2\t\1Y\2\t\1Z\2", "\t".join(headings[:-1])),
        *(
            "\t".join(match.groups()) if (match := row.fullmatch(line)) else line.strip() and "text"
            for line in lines
        ),
    ]


def ends_cut(lines: list[str]) -> bool:
    """Whether the last line has no line end, and its last number has lost digits."""
    tails = [re.search(r"\d*$", line[-40:]) for line in lines[-20:]]
    *before, last = (len(tail[0]) if tail else 0 for tail in tails)
    before = [digits for digits in before if digits]
    return bool(lines[-1]) and len(before) > 5 and last < min(before) == max(before)
