"""Printing: data to standard output in the format asked for, and all else to standard error."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import typer

from cli.options import Format
from cli.tables import Paint, table_lines

ROWS = 40
PARTIAL = "* Partial: something has no price in this formula, and is left out."
_COLOURS = {"underpriced": "cyan", "overpriced": "yellow", "under": "cyan", "over": "yellow"}


class Tabular(Protocol):
    """A polars frame is one."""

    @property
    def columns(self) -> list[str]: ...
    def rows(self) -> Sequence[Sequence[Any]]: ...


@dataclass(frozen=True)
class Rows:
    """Tabular data for commands that would rather not load polars."""

    columns: list[str]
    records: Sequence[Mapping[str, object]]

    @classmethod
    def of(cls, records: Sequence[Mapping[str, object]], columns: Sequence[str] = ()) -> Rows:
        return cls(list(columns or (records[0] if records else ())), records)

    def rows(self) -> list[list[object]]:
        return [[record.get(column) for column in self.columns] for record in self.records]


def write(text: str) -> None:
    """To standard output. If the reader has gone, the command still finishes its work."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def note(text: str) -> None:
    """A remark that is not data."""
    print(text, file=sys.stderr, flush=True)


def say(text: str, format: Format = Format.table, *, heading: bool = False) -> None:
    """A line of prose: part of a table or Markdown page, and a note beside JSON or CSV."""
    if format == Format.table:
        paint, width = _painter(), _width()
        for line in text.split("\n"):
            indent = " " * (len(line) - len(line.lstrip()))
            parts = textwrap.wrap(
                line, width, subsequent_indent=indent + "  " * bool(indent), break_on_hyphens=False
            )
            write("".join(f"{paint(part, heading)}\n" for part in parts or [""]))
    elif format == Format.markdown:
        if text:
            write(f"{'### ' if heading else ''}{markdown_text(text)}\n\n")
    elif text:
        note(text)


def show(
    data: Tabular, format: Format, *, limit: int | None = None, more: str = "add --all"
) -> None:
    """Print rows. Only a table is cut at `limit`, with a line that says how to see the rest."""
    columns, rows = data.columns, data.rows()
    if format == Format.json:
        show_json([dict(zip(_distinct(columns), row, strict=True)) for row in rows])
    elif format == Format.csv:
        from catalog.sheets.writer import csv_text

        write(csv_text(columns, rows))
    elif format == Format.markdown:
        write(_markdown(columns, rows))
    elif rows:
        texts = [[cell_text(cell) for cell in row] for row in rows[:limit]]
        lines = table_lines(columns, texts, _numeric(columns, texts), _width(), _painter())
        write("".join(f"{line}\n" for line in lines))
        if limit is not None and len(rows) > limit:
            say(f"... and {len(rows) - limit:,} more; {more}.")


def show_json(value: object) -> None:
    import msgspec

    encoder = msgspec.json.Encoder(enc_hook=str, decimal_format="number")
    write(msgspec.json.format(encoder.encode(value)).decode() + "\n")


def cell_text(value: object) -> str:
    """A value as people read it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if 0 < abs(value) < 1:
            return f"{value:.3g}"
        return f"{value + 0.0:,.2f}".rstrip("0").removesuffix(".")
    if isinstance(value, int):
        return f"{value:,}"
    return "; ".join(map(cell_text, value)) if isinstance(value, list) else str(value)


def cost_text(value: object, partial: bool | None) -> str:
    return cell_text(value) + ("*" if partial else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def markdown_text(text: str) -> str:
    """Text that stays text: no markup, links, mentions or broken table cells."""
    text = text.replace("->", "\u2192")
    text = re.sub(r"[\\`*\[\]<>|~$&]|(?<!\w)_|_(?!\w)", r"\\\g<0>", text)
    return re.sub(r"(?<!\w)@\w[\w/-]*", r"`\g<0>`", text).replace("\n", " ")


def _distinct(columns: Sequence[str]) -> list[str]:
    """A JSON object has each key once, and a query may not."""
    earlier = (columns[:index].count(name) for index, name in enumerate(columns))
    return [f"{name}_{n}" if n else name for name, n in zip(columns, earlier, strict=True)]


def _numeric(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> list[bool]:
    """Which columns hold only numbers, and so line up on the right."""
    return [
        any(texts) and all(re.fullmatch(r"([+-]?[\d,.]+[%*]?)?", text) for text in texts)
        for _, *texts in zip(columns, *rows[:200], strict=True)
    ]


def _markdown(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    texts = [[cell_text(cell) for cell in row] for row in rows]
    rule = ("--:" if right else "---" for right in _numeric(columns, texts))
    body = (line(map(markdown_text, row)) for row in texts)
    return line(map(markdown_text, columns)) + line(rule) + "".join(body) + "\n"


def _width() -> int:
    """Piped lines are not wrapped, so that grep sees a whole row."""
    return shutil.get_terminal_size((100_000, 24)).columns


def _painter() -> Paint:
    """Colours that differ in more than red and green, for a terminal that wants them."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return lambda text, _: text
    return lambda text, heading: (
        typer.style(text, _COLOURS.get(text), bold=heading or None)
        if text and (heading or text in _COLOURS)
        else text
    )
