"""Names the cause when a statement is not TOML, or is TOML that would be misread."""

import re

from scenes.statements import Statement

DEEPEST = 8
_NUMBER = r"[-+]?\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?"
_COUNTS = ("copies", "links", "points")

_CAUSES = (
    (r"^```", "a code fence; remove this line"),
    (r"[“”„‟‘’«»]", 'curly quotes; use straight ones, as in "chain"'),
    (r"^\w+ +\w[\w ]*=", "a space in the key; join its words with _"),
    (r"(?s)=\s*\{(?!.*\})|=\s*\{[^\[]*\n", "a { } table over several lines; keep it on one line"),
    (r"=\s*\(", "round brackets; write a list as [1, 2]"),
    (r"//", "a comment after //; begin it with #"),
    (r"=\s*\d+(\.\d{3}){2}", "points between thousands; write 1000000"),
    (r"^[^=\[]*:", "a colon after the key; use key = value"),
    (r"^\[[^=]*$", "a heading that is not closed properly; use [[pendulum]] or [view]"),
    (r"^[^=]*$", 'a line with no "="; use key = value, or begin a comment with #'),
    (r"=\s*$", 'no value; a colour needs quotes, as in "#ff8800"'),
    (r"(?<!\")\"(?!\")|'", "a quote that is not closed; end the text with the same quote"),
    (r"=\s*[-+]?\d+,\d|\d,\d+\s*;|=\s*\{.*=\s*\d+,\d",
     "a decimal comma or a thousands separator; write 1.5 and 1000, and a list as [1, 5]"),
    (r"=\s*\d{1,3}( \d{3})+\s*$", "spaces inside a number; write 100000"),
    (r";", "a semicolon; separate a list's items with commas, and begin a comment with #"),
    (rf"[=\[,]\s*{_NUMBER}\s*[*/^]\s*[\w(]|\bpi\b", "arithmetic; give the number itself"),
    (rf"[=\[,]\s*(?>{_NUMBER})\s*(?:[^\W\d_]|[°%])",
     "a unit after a number; give the bare number, in metres, kilograms, seconds or degrees"),
    (r"[=\[,]\s*[-+]?(\.\d|0\d|\d+\.(?!\d))", "a cut or padded number; write 0.5, 5.0 and 7"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "a capital letter; write true or false"),
    (r"=\s*(\[\s*)?[^\W\d]|,\s*[^\W\d]\w*\s*[,\]]", 'text without quotes; write it as in "chain"'),
    (rf"=\s*{_NUMBER}\s*,", "a list without brackets; write [1, 2]"),
    (r"\d\s+[-\d]", "numbers with no comma between them; write [1, 2]"),
)  # fmt: skip


def cause_of(statement: Statement, parser_says: str) -> str:
    bare = statement.bare[:2000]
    for pattern, cause in _CAUSES:
        if re.search(pattern, bare):
            return f"found {cause}"
    if statement.bare.count("[") != statement.bare.count("]"):
        return "found a bracket that is not closed; end a list with ]"
    if "\\" in statement.text:
        return "found a backslash in double quotes; use single quotes, or / in a path"
    return f"{parser_says.split(' (at ')[0].lower()}; each line should look like key = value"


def objection_to(statement: Statement) -> str | None:
    """What is wrong with a statement even if it is TOML."""
    bare = statement.bare
    if max(statement.depth, bare.split("=")[0].count(".")) > DEEPEST:
        return f"nested too deeply; use at most {DEEPEST} levels"
    is_flat_list = statement.depth == 1 and "{" not in bare
    # In a table of numbers with a row to a line, only the commas within lines tell.
    spaced = r"\d *, +[-\d]|\d +,[-\d]|[\[\n] *-?\d+,\d+,\s*\n\s*-?\d+(,\d+)?\s*[,\]]"
    has_pair = re.search(r"(?<![\d.])\d+,\d+(?![\d.])", bare)
    if is_flat_list and has_pair and re.search(spaced, bare):
        return (
            "found what may be decimal commas; write [1.5, 2.5], or put a space after every comma"
        )
    if statement.key in _COUNTS and re.search(r"=\s*[1-9]\d{0,2}\.\d{3}$", bare):
        return "found a point that may separate thousands; write the whole number, as in 1000"
    return None
