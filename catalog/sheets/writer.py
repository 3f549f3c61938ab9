"""Tables as CSV files or a workbook, in which text stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from catalog.files import suffix
from catalog.sheets.cells import guarded
from catalog.sheets.grid import SUFFIXES
from catalog.store.atomic import write_file, write_folder
from schemas.errors import AuditError

if TYPE_CHECKING:
    import polars as pl
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerows([_csv_cell(cell) for cell in row] for row in (columns, *rows))
    return stream.getvalue()


def _csv_cell(cell: object) -> object:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, list):
        cell = "; ".join(map(str, cell))
    return guarded(cell) if isinstance(cell, str) else cell


def new_workbook(stream: io.BytesIO) -> Workbook:
    from xlsxwriter import Workbook

    plain = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    return Workbook(stream, plain)


def add_sheet(book: Workbook, name: str, frame: pl.DataFrame) -> Worksheet:
    """A sheet with a frozen header, filters and columns wide enough to read."""
    sheet = book.add_worksheet(name)
    sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True, "bottom": 1}))
    # In a cell formatted as text, a spreadsheet leaves `+2`, `4+` and `1-2` as they are typed.
    as_text = book.add_format({"num_format": "@"})
    for index, column in enumerate(frame):
        cells = column.to_list()
        text = any(isinstance(cell, str) for cell in cells)
        longest = max((len(str(cell)) for cell in cells[:500] if cell is not None), default=0)
        width = min(max(longest, len(column.name) + 2) + 2, 50)
        sheet.set_column(index, index, width, as_text if text else None)
        write = sheet.write_string if text else sheet.write
        for row, cell in enumerate(cells, 1):
            if cell is not None:
                write(row, index, cell)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, frame.height, frame.width - 1)
    return sheet


def write_sheets(path: Path, sheets: Mapping[str, pl.DataFrame], *, force: bool = False) -> None:
    """A workbook if the path ends in .xlsx, and otherwise a folder of CSV files."""
    if suffix(path.name) in set(SUFFIXES) - {".xlsx"}:
        raise AuditError(f"{path}: an export is several tables; give a folder or an .xlsx file")
    taken = any(path.iterdir()) if path.is_dir() else path.exists()
    if taken and not force:
        raise AuditError(f"{path}: exists, and may hold your edits; choose another, or add --force")
    if suffix(path.name) == ".xlsx":
        with new_workbook(stream := io.BytesIO()) as book:
            for name, frame in sheets.items():
                add_sheet(book, name, frame)
        write_file(path, stream.getvalue())
        return
    # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
    files = {
        f"{name}.csv": csv_text(frame.columns, frame.iter_rows()).encode("utf-8-sig")
        for name, frame in sheets.items()
    }
    if not path.exists():
        write_folder(path, files)
        return
    for name, content in files.items():
        write_file(path / name, content)
