"""Keeping users' names as text, in a terminal and in a spreadsheet."""

import unicodedata

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def printable(text: str) -> str:
    """A file name may hold line breaks or terminal escapes; show them rather than obey them."""
    if text.isprintable():  # as nearly every cell of a long table is
        return text
    return "".join(char if _is_shown(char) else ascii(char)[1:-1] for char in text)


def spreadsheet_text(value: object) -> object:
    """Keep a spreadsheet from running a name as a formula."""
    if not isinstance(value, str):
        return value
    return ("'" if value.startswith(_FORMULA_STARTS) else "") + printable(value)


def _is_shown(char: str) -> bool:
    return char.isprintable() or unicodedata.category(char) == "Zs"  # as a no-break space is
