r"""In double quotes TOML reads \t as a tab, which mangles "\theta" and "mine\new.toml"."""

import re

from scenes.format.statements import STRING

_STRING_OR_COMMENT = re.compile(rf"{STRING}|#[^\n]*", re.DOTALL)
_CODE_POINT = r"u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}"
_NEVER_MEANT = (
    r"[bfr][a-z]|(?:theta|tau|times|tanh?|text(?:bf|it|rm)?|tfrac|tilde|nabla|neq)(?![^\W\d_])"
)
r"""Nobody means a backspace, a form feed or a lone return. A line break, as in "a\nb", is usual."""
_DOUBTFUL = r"t[a-z]|n(?:u|e|ot)(?![^\W\d_])"
_FIX = "put the text in single quotes"


def as_meant(source: str, has_paths: bool) -> tuple[str, str | None]:
    """A statement with the backslashes doubled that cannot be escapes, and a hint about them."""
    if "\\" not in source:
        return source, None
    hints = []

    def fixed(token: re.Match[str]) -> str:
        text = token[0]
        if not text.startswith('"'):
            return text
        if has_paths:
            if _escapes(text, rf'(?!["\n]|{_CODE_POINT}).'):
                return re.sub(rf'\\\\|\\(?!["\n]|{_CODE_POINT})', lambda one: 2 * one[0], text)
        elif found := _escapes(text, _NEVER_MEANT):
            hints.append(f"the backslash of {found[0]} is shown as it is typed; to be sure, {_FIX}")
            pattern = rf"(\\\\)|\\(?={_NEVER_MEANT}|{_DOUBTFUL})"
            return re.sub(pattern, lambda _: "\\\\", text)
        elif found := _escapes(text, _DOUBTFUL):
            hints.append(
                f"in double quotes {found[0][:2]} is a space, so {found[0]} loses its backslash "
                f"and a letter; to keep them, {_FIX}"
            )
        return text

    return _STRING_OR_COMMENT.sub(fixed, source), next(iter(hints), None)


def _escapes(text: str, pattern: str) -> list[str]:
    """The words that begin with a backslash, which is not itself escaped, and then `pattern`."""
    return [word for word in re.findall(rf"\\\\|(\\(?={pattern}).[a-z]*)", text) if word]
