"""CSV, TSV and workbook files as grids of text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from catalog.files import suffix
from catalog.sheets.bounds import MAX_CELLS, MAX_ROWS, check_extent, check_workbook
from catalog.sheets.cells import unguarded
from catalog.text import tidy
from schemas.errors import AuditError

TEXT_SUFFIXES = (".csv", ".tsv", ".tab")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = TEXT_SUFFIXES + WORKBOOK_SUFFIXES
HEADER_WITHIN = 50
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le"]


@dataclass(frozen=True)
class Grid:
    """The cells of one file or one sheet of a workbook."""

    place: str
    name: str
    rows: list[list[str]]
    separator: str = ""


def read_grids(name: str, content: bytes, score: Callable[[list[str]], int]) -> list[Grid]:
    """A file's grids. `score` rates a row as a header, which settles the separator."""
    if suffix(name) in WORKBOOK_SUFFIXES:
        return _workbook(name, content)
    text = _decoded(name, content)
    separators = ",;\t|"
    if hint := re.match(r'"?sep=(.)', text, re.IGNORECASE):
        separators = hint[1] + separators

    lines = text[:500_000].splitlines()[:HEADER_WITHIN]

    def best_header(separator: str) -> int:
        scores = (score(line.split(separator)) for line in lines if separator in line)
        return next((found for found in scores if found > 1), 0)

    separator = max(separators, key=best_header)
    return [Grid(name, PurePosixPath(name).stem, list(_rows(name, text, separator)), separator)]


def _decoded(name: str, content: bytes) -> str:
    from charset_normalizer import from_bytes

    # The order decides, and not the library's guess, which takes rare letters for a wrong encoding.
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    for match in sorted(matches, key=lambda match: _ENCODINGS.index(match.encoding)):
        if "\0" not in str(match):
            return str(match)
    raise AuditError(f"{name}: is not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8 CSV")


def _rows(name: str, text: str, separator: str) -> Iterator[list[str]]:
    # A spreadsheet may save a million empty rows below the table.
    last = len(text.rstrip(f"{separator} \r\n"))
    text = text[:last] + re.split(r"[\r\n]", text[last:], maxsplit=1)[0]
    if text.count(separator) > MAX_CELLS or max(map(text.count, "\r\n")) > MAX_ROWS:
        raise AuditError(f"{name}: is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells")
    # Without `strict`, a quote left open swallows the rows after it; with it, so much as a space
    # after a closing quote is an error.
    padded = rf'(?<![^{re.escape(separator)}\r\n]) *+("(?:[^"]++|"")*+") *'
    stream = io.StringIO(re.sub(padded, r"\1", text) if '" ' in text else text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    read = 0
    try:
        for read, row in enumerate(reader, 1):  # noqa: B007
            yield [unguarded(_text(cell)) for cell in row]
    except csv.Error as error:
        problem = f"cannot be read as CSV ({error}); check its quotation marks"
        raise AuditError(f"{name}, row {read + 1}: {problem}") from None


def _workbook(name: str, content: bytes) -> list[Grid]:
    import python_calamine as calamine

    grids, merges = [], suffix(name) != ".ods"  # Calamine does not read an ods file's merges.
    try:
        if zipfile.is_zipfile(stream := io.BytesIO(content)):
            check_workbook(name, zipfile.ZipFile(stream))
        book = calamine.load_workbook(io.BytesIO(content))
        for title in book.sheet_names:
            sheet = book.get_sheet_by_name(title, load_merged_cells=merges)
            check_extent(f"{name} [{title}]", sheet.total_height + 1, sheet.total_width + 1)
            cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = [
                [
                    _text(cell.value if isinstance(cell, calamine.CellError) else cell)
                    for cell in row
                ]
                for row in cells
            ]
            # A cell that is merged down a column belongs to each of its rows.
            for (top, column), (bottom, _) in sheet.merged_cell_ranges if merges else []:
                for row in rows[top + 1 : bottom + 1] if column <= sheet.total_width else []:
                    row[column] = rows[top][column]
            grids.append(Grid(f"{name} [{title}]", title, rows))
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise AuditError(f"{name}: cannot be read as a workbook ({error})") from None
    return grids


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # What a spreadsheet shows: 0.1 + 0.2 is 0.3, and 2.0 is 2.
    return "\n".join(filter(None, map(tidy, str(cell).splitlines())))
