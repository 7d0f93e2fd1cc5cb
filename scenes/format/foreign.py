"""Recognises a file that is no scene or exhibit at all, so that one message can say so."""

import re

from scenes.format.statements import statements

_HEAD = 16_384
_OPEN_A_SCENE = "not a scene; open a .toml file, or name a bundled scene"
_WHAT_A_SCENE_IS = 'a scene is TOML, with a [[pendulum]] and a line such as model = "chain"'
_SIGNATURES = (
    (rb"\{\\rtf", "a word processor's file; save it as plain text"),
    (rb"(?s)PK\x03\x04.*(xl/|spreadsheet)", f"a spreadsheet, {_OPEN_A_SCENE}"),
    (rb"(?s)PK\x03\x04.*(word/|opendocument)", "a word processor's file; save it as plain text"),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0",
     "an archive, a spreadsheet or a word processor's file, not a scene; a scene is plain text"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|(?s:RIFF....WEBP)", f"a picture, {_OPEN_A_SCENE}"),
    (rb"(?s)....ftyp", f"a video or a photograph, {_OPEN_A_SCENE}"),
    (rb"%PDF", f"a PDF document, {_OPEN_A_SCENE}"),
)  # fmt: skip
_OURS = re.compile(
    r"""(?i)\s*\[+\s*["']?(pendul|buttons|palette|scene\.)|\s*["']?(pendulum|model|title|caption|gravity|scenes?"""
    r"""|instruments|languages|theme|builder|buttons|display|staff_keys|sound|logo|accent|backdrop)"""
    r"""\b[\w."' ]*="""
    r"""|\s*\w+_(seconds|text|contrast|motion)\s*="""
)
_SHAPED_AS_TOML = re.compile(r"""\[+[\w."' -]+\]+$|[\w."' -]+=""")
_OTHER_HEADING = re.compile(
    r"(?i)\[++\W*+(?!pendul|plot|view|tour|lab|sweep|title|caption|about|group|buttons|scene\.)\w"
)
_FEW = 5
"""So few statements can each have a message of their own."""


def foreign_kind(data: bytes, encoding: str) -> str | None:
    """What the file is and what to do, unless it could be one of ours with mistakes in it."""
    head = data[:_HEAD]
    for signature, kind in _SIGNATURES:
        if re.match(signature, head):
            return kind
    text = re.sub(r"\r+\n?", "\n", head.decode(encoding, errors="replace"))
    found = list(statements(text))
    lines = [statement.bare for statement in found]
    strays = [line for line in lines if not _SHAPED_AS_TOML.match(line)]
    headings = {line for line in lines if _OTHER_HEADING.match(line)}
    is_alien = len(strays) > max(4 * _FEW, len(lines) / 2) or (
        len(headings) > _FEW and "pendulum]" not in text.lower()
    )
    if not lines or (any(_OURS.match(each.text) for each in found) and not is_alien):
        return None
    if len(re.findall(r"[\x00-\x08\x0e-\x1f\ufffd]", text)) > len(text) / 10 and b"\0" in head:
        return f"binary data, {_OPEN_A_SCENE}"
    if re.match(r"\s*(\{|\[\s*[\[{\d-].*,|\[\s*\n)", text):
        return f"JSON, not a scene; {_WHAT_A_SCENE_IS}"
    if text.lstrip().startswith("<"):
        return f"a web page or other XML, {_OPEN_A_SCENE}"
    rows = [
        line for line in strays if re.search(r"\S[,;]\S|[\d\"][,;] [-\d\"]|\S\t|\d +-?\d", line)
    ]
    if len(rows) > len(lines) / 2:
        return f"a table of data such as CSV, {_OPEN_A_SCENE}"
    if len(lines) > _FEW and (strays or headings):
        return f"not a scene; {_WHAT_A_SCENE_IS}"
    return None
