"""Statistics as people and programs read them."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import asdict, is_dataclass
from typing import TYPE_CHECKING, Any

from cli.options import Format
from cli.output import Rows, say, show

if TYPE_CHECKING:
    import polars as pl

DIGITS = 6


def figure(value: float | None, style: str) -> str:
    """A number in a format such as `.1%`, or nothing."""
    return "" if value is None else format(value, style)


def span(low: float | None, high: float | None, style: str) -> str:
    return "" if low is None else f"{figure(low, style)} to {figure(high, style)}"


def rounded(frame: pl.DataFrame) -> pl.DataFrame:
    """Without the last digits, which differ from one processor to another."""
    import polars as pl

    return frame.with_columns(pl.col(pl.Float64).round(DIGITS) + 0.0)


def plain(value: Any) -> Any:
    """A result of frames and dataclasses as rounded values for JSON."""
    if hasattr(value, "to_dicts"):
        return rounded(value).to_dicts()
    if is_dataclass(value) and not isinstance(value, type):
        return plain(asdict(value))
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return round(float(value), DIGITS) + 0.0 if isinstance(value, float) else value


def paragraph(text: str, format: Format) -> None:
    say(textwrap.fill(text, 80) if format == Format.table else text, format)


def section(title: str, rows: Iterable[Mapping[str, object]], format: Format) -> None:
    """A titled table without its empty columns, or nothing if it has no rows."""
    if listed := list(rows):
        say("", format)
        say(title, format, heading=True)
        filled = [key for key in listed[0] if any(row[key] not in ("", None) for row in listed)]
        show(Rows.of(listed, filled), format)
