"""Cells as people type them. A parser returns a value, or raises ValueError saying what is wrong.

The message continues a sentence that starts with the cell: `"2.9" is not a whole number`.
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from schemas.names import slug

_PLAIN = re.compile(r"[+-]?(\d{1,15}([.,]\d{0,25})?|[.,]\d{1,25})(E[+-]\d\d)?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(([, '])\d{3})(\2\d{3}){0,3}(\.\d{1,25})?", re.ASCII)
_MAYBE_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}", re.ASCII)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_YES = {"yes", "y", "true", "x", "1", "\u2713", "\u2714"}
_NO = {"no", "n", "false", "0", "-"}


def number(text: str) -> Fraction:
    """`1.5`, `1,5`, `+2` or `1,000`, exactly."""
    if grouped := _GROUPED.fullmatch(text):
        return Fraction(text.replace(grouped[2], ""))
    if _PLAIN.fullmatch(text):
        return Fraction(text.replace(",", "."))
    raise ValueError("is not a number")


def whole(text: str) -> int:
    if _MAYBE_GROUPED.fullmatch(text):
        raise ValueError("could be thousands or a decimal; write it without a separator")
    value = number(text)
    if value.denominator != 1:
        raise ValueError("is not a whole number")
    return int(value)


def points(text: str) -> int:
    """A cost, with or without `pts` after it."""
    return whole(re.sub(r"(?i) ?(pts?\.?|points?)$", "", text))


def flag(text: str) -> bool:
    if text.lower() not in _YES | _NO:
        raise ValueError("is neither yes nor no")
    return text.lower() in _YES


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    """A parser for a fixed list of words, in any letter case or spacing."""
    known = {slug(choice).replace("-", ""): choice for choice in choices}

    def parse(text: str) -> str:
        if (key := slug(text).replace("-", "")) not in known:
            raise ValueError(f"is not one of {', '.join(choices)}")
        return known[key]

    return parse


def guarded(text: str) -> str:
    """Text for a CSV file, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
