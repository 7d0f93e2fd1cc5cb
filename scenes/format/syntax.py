"""Names the cause when a statement is not TOML, or is TOML that would be misread."""

import re

from scenes.format.statements import Statement

DEEPEST = 8
_NUMBER = r"[-+]?\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?"
_COUNTS = ("copies", "links", "points")

_VALUE = r"[=\[,]\s*"
_BACKSLASH = "a backslash in double quotes; use single quotes, or / in a path"

# The first that matches is named. Each sees the statement with nothing between its quotes.
_CAUSES = (
    (r"^```", "a code fence; remove this line"),
    (r"[“”„‟‘’«»]", 'curly quotes; use straight ones, as in "chain"'),
    (r"^//|\s//|//\s|/\*", "a comment after // or /*; begin it with #"),
    (r"^;", "a comment after a semicolon; begin it with #"),
    (r"^\[[^=]*\]\s*\w.*=", "a key on a heading's line; give it a line of its own"),
    (r"^\[[^=]*$", "a heading that is not closed properly; use [[pendulum]] or [view]"),
    (r"^[^=\[]*:|[{,]\s*(\w+|\"\")\s*:", "a colon after the key; use key = value"),
    (r"^[^=]*$", 'a line with no "="; use key = value, or begin a comment with #'),
    (r"^=", "a value with no key; use key = value"),
    (r"(^|[{,]\s*)[^\W\d]\w* +\w[\w ]*=", "a space in the key; join its words with _"),
    (r"^[^=]*[^-\sA-Za-z0-9_.\"=]", "a key with an accent or a symbol; use the manual's keys"),
    (r"=\s*=", "== after the key; use one ="),
    (r"^[^=]*=\s*$", 'no value; give one. A colour needs quotes, as in "#ff8800"'),
    (r"\"\"[^\W\d][^=]*(\"\"|['\"])|\"\"\"\"",
     "a quote inside the text; put the other kind of quote around the text"),
    (r"(?<!\")\"(?!\")|'", "a quote that is not closed; end the text with the same quote"),
    (r"(?s)=\s*\{(?!.*\})", "a { that is not closed; end the table with }, on one line"),
    (r"=\s*\{(?:[^\[\]\n]|\[[^\]]*\])*+\n", "a { } table over several lines; keep it on one line"),
    (r",\s*\}|^[^\[]*,$|[\]}]\s*,$", "a trailing comma; remove the comma after the last value"),
    (r"[\[{,=]\s*,", "a comma with no value before it; remove it, or add the value"),
    (r"=\s*\{[^=]*\}", "curly brackets around a list; write [1, 2]"),
    (rf"{_VALUE}-?\(?{_NUMBER}\s*([*/^×+]|-\s)\s*[\w(*]|\b(pi|PI|sqrt|radians)\b|π",
     "arithmetic; give the number itself"),
    (r"=\s*\(", "round brackets; write a list as [1, 2]"),
    (r"=\s*\d+(\.\d{3}){2}", "points between thousands; write 1000000"),
    (r"\d\.\d*\.\d", "a number with two points; separate a list's items with commas"),
    (r"=\s*[-+]?\d+,\d|\d,\d+\s*;",
     "a decimal comma or a thousands separator; write 1.5 and 1000, and a list as [1, 5]"),
    (r"=\s*\d{1,3}( \d{3})+\s*$", "spaces inside a number; write 100000"),
    (r";", "a semicolon; separate a list's items with commas, and begin a comment with #"),
    (r"\{.*[\w\]\"]\s+\w+\s*=", "keys with no comma between them; write { a = 1, b = 2 }"),
    (r"=\s*\[\s*\w+\s*=", "keys in square brackets; write { a = 1, b = 2 }"),
    (r"^[^{]*=[^{]*[\s,][^\W\d]\w*\s*=", "two keys on one line; give each a line of its own"),
    (rf"{_VALUE}(?>{_NUMBER})\s*(?:[^\W\d_]|[°%])",
     "a unit after a number; give the bare number, in metres, kilograms, seconds or degrees"),
    (rf"{_VALUE}[-+]?(\.\d|0\d|\d+\.(?!\d))", "a cut or padded number; write 0.5, 5.0 and 7"),
    (rf"{_VALUE}[-+]\s+\d", "a space after a sign; write -30"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "a capital letter; write true or false"),
    (rf"{_VALUE}(?!(true|false|inf|nan)\b)[^\W\d][\w.-]*+(?!\s*=)",
     'text without quotes; write it as in "chain"'),
    (rf"=\s*({_NUMBER}|\"\")\s*,\s*([-+\d]|\"\"(?!\s*=))",
     "a list without brackets; write [1, 2]"),
    (r"[\d\"\]]\s+[-\d\"\[]", "values with no comma between them; write [1, 2]"),
)  # fmt: skip


def cause_of(statement: Statement, parser_says: str) -> str:
    bare, complaint = statement.bare[:2000], parser_says.split(" (at ")[0]
    ends_in_backslash = '\\"' in statement.text and re.search(r'(?<!")"(?!")', bare)
    if ends_in_backslash or re.match("Unescaped|Invalid hex|Escaped char", complaint):
        return f"found {_BACKSLASH}"
    if re.match("Duplicate|Cannot (overwrite|mutate)", complaint):
        return "found a key that is given twice; keep one"
    if complaint.startswith(("Illegal character", "Found invalid")) and "\\n" not in complaint:
        return f"found the invisible character {complaint.split()[-1]}; type the line again"
    for pattern, cause in _CAUSES:
        if re.search(pattern, bare):
            return f"found {cause}"
    for opening, closing in ("[]", "{}"):
        if (unclosed := statement.bare.count(opening) - statement.bare.count(closing)) > 0:
            return f"found a bracket that is not closed; end with {closing}"
        if unclosed:
            return f"found a bracket {closing} that closes nothing; remove it, or add {opening}"
    return f"{complaint.lower()}; each line should look like key = value"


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
