"""One spelling for text, so that how a file was typed or saved changes no snapshot."""

import re
import unicodedata

import polars as pl

_PLAIN = {
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d\u201e", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", ""),
}
_TRANSLATION = str.maketrans(_PLAIN)
# Any run of white space and control characters, but a lone plain space, which needs no replacing.
_GAP = r"[\s\x00-\x1f\x7f-\x9f]{2,}|[\x00-\x1f\x7f-\x9f]|[^\S ]"
_GAPS = re.compile(_GAP)


def tidy(text: str) -> str:
    """Plain quotes and hyphens, composed accents and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_TRANSLATION))
    return _GAPS.sub(" ", text).strip()


def tidy_column(column: pl.Expr) -> pl.Expr:
    """`tidy` for whole columns, in which empty text is null."""
    plain = column.str.replace_many(_PLAIN).str.normalize("NFC")
    return plain.str.replace_all(_GAP, " ").str.strip_chars().replace("", None)
