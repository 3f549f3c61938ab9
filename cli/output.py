"""Printing: data to standard output in the format asked for, and all else to standard error."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from cli.options import Format

if TYPE_CHECKING:
    from rich.console import RenderableType

ROWS = 40
PARTIAL = "* Partial: something has no price in this formula, and is left out."
_NARROW = 12  # A column is never squeezed below this.
_STYLES = {"underpriced": "cyan", "overpriced": "yellow", "under": "cyan", "over": "yellow"}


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
        _render(text, "bold" if heading else None)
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
        _render(_table(columns, rows[:limit]))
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


def _numeric(index: int, rows: Sequence[Sequence[Any]]) -> bool:
    texts = [text for row in rows[:200] if (text := cell_text(row[index]))]
    return bool(texts) and all(re.fullmatch(r"[+-]?[\d,.]+[%*]?", text) for text in texts)


def _markdown(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    rule = ("--:" if _numeric(index, rows) else "---" for index in range(len(columns)))
    body = (line(markdown_text(cell_text(cell)) for cell in row) for row in rows)
    return line(map(markdown_text, columns)) + line(rule) + "".join(body) + "\n"


def _table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> RenderableType:
    from rich.table import Table
    from rich.text import Text

    texts = [[cell_text(cell) for cell in row] for row in rows]
    widths = [max(map(len, cells)) for cells in zip(columns, *texts, strict=True)]
    table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="bold underline")
    if sum(min(width, _NARROW) + 2 for width in widths) - 2 > _width():
        # Too many columns to stand side by side, so each row is listed down the page.
        table.show_header = False
        table.add_column(no_wrap=True, style="bold")
        table.add_column(overflow="fold")
        for row in texts:
            for pair in zip(columns, row, strict=True):
                table.add_row(*map(Text, pair))
            table.add_row()
        return table
    for index, (name, width) in enumerate(zip(columns, widths, strict=True)):
        justify: Literal["left", "right"] = "right" if _numeric(index, rows) else "left"
        table.add_column(Text(name), justify=justify, no_wrap=width <= _NARROW, overflow="fold")
    for row in texts:
        table.add_row(*(Text(text, _STYLES.get(text, "")) for text in row))
    return table


def _width() -> int:
    """Piped lines are not wrapped, so that grep sees a whole row."""
    return shutil.get_terminal_size((100_000, 24)).columns


def _render(renderable: RenderableType, style: str | None = None) -> None:
    from rich.console import Console

    console = Console(width=_width(), markup=False, highlight=False, emoji=False)
    with console.capture() as captured:
        console.print(renderable, style=style)
    write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))
