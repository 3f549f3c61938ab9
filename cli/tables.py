"""Rows of text laid out in columns. Rich's tables take longer to draw than most commands run."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

_GAP = "  "
_NARROW = 12  # A column is never squeezed below this.

type Paint = Callable[[str, bool], str]
"""Styles a cell's text, given whether it is a heading."""


def table_lines(
    columns: Sequence[str],
    rows: Sequence[Sequence[str]],
    right: Sequence[bool],
    width: int,
    paint: Paint,
) -> Iterator[str]:
    """The widest columns wrap to fit. If none can, each row is listed down the page."""
    widths = [max(map(cell_len, cells)) for cells in zip(columns, *rows, strict=True)]
    room = width - len(_GAP) * (len(columns) - 1)
    if sum(min(each, _NARROW) for each in widths) > room:
        yield from _listed(columns, rows, width, paint)
        return
    most = min(max(widths), room)
    while sum(min(each, most) for each in widths) > room:
        most -= 1
    widths = [min(each, most) for each in widths]
    for number, row in enumerate([columns, *rows]):
        for line in zip_longest(*map(_wrapped, row, widths, strict=True), fillvalue=""):
            cells = []
            for text, size, to_right in zip(line, widths, right, strict=True):
                padding, painted = " " * (size - cell_len(text)), paint(text, number == 0)
                cells.append(padding + painted if to_right else painted + padding)
            yield _GAP.join(cells).rstrip()


def _listed(
    columns: Sequence[str], rows: Sequence[Sequence[str]], width: int, paint: Paint
) -> Iterator[str]:
    margin = max(map(cell_len, columns)) + len(_GAP)
    for row in rows:
        for name, text in zip(columns, row, strict=True):
            first, *rest = _wrapped(text, max(width - margin, _NARROW))
            yield f"{paint(name, True)}{' ' * (margin - cell_len(name))}{first}".rstrip()
            yield from (" " * margin + line for line in rest)
        yield ""


def _wrapped(text: str, width: int) -> list[str]:
    if cell_len(text) <= width and "\n" not in text:
        return [text]
    return [part for line in text.split("\n") for part in textwrap.wrap(line, width) or [""]]
