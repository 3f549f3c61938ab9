"""Keeping rules text out of a report, where a reason or a fault quotes its source."""

import re

import polars as pl

_CELL_LENGTH = 80
_CELL_WORDS = 7
# A quotation may hold inch marks, so it ends at the last mark before the next one opens.
_QUOTED = re.compile(r'(?<!\S)"((?:(?!\s"\S).)*)"', re.DOTALL)


def is_a_cell(text: str) -> bool:
    """A stat line is short and mostly numbers. Anything wordier could be a rule."""
    return len(text) <= _CELL_LENGTH and len(re.findall(r"[^\W\d_]{3,}", text)) <= _CELL_WORDS


def unquoted(text: str) -> str:
    """With an ellipsis in place of each quotation that is more than a cell."""
    return _QUOTED.sub(lambda found: found[0] if is_a_cell(found[1]) else '"…"', text)


def cells_only(texts: pl.Series) -> pl.Series:
    return pl.Series(texts.name, [t if t and is_a_cell(t) else None for t in texts], pl.String)


def without_quotations(texts: pl.Series) -> pl.Series:
    return pl.Series(texts.name, [text and unquoted(text) for text in texts], pl.String)
