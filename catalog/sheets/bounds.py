"""What must be known of a zipped workbook before calamine, which holds it all in memory, reads it.

A few kilobytes can describe a billion cells, or one long text in a million of them.
"""

import re
import zipfile

from schemas.errors import AuditError

MAX_CELLS = 20_000_000
MAX_ROWS = 500_000
MAX_WORKBOOK_BYTES = 500 * 2**20

_SHARED = re.compile(rb"<si[ >/].*?(?=<si[ >/]|\Z)", re.DOTALL)
_SHARED_USE = re.compile(rb'"s"[^<>]*><v>(\d{1,9})<')
_ADDRESS = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')
# Scripts save a formula without its value, and calamine would read that as an empty cell.
_UNCOMPUTED = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>/]*><f(?:[^<>]*/>|[^<>/]*>[^<]*</f>)(?!\s*<v[^<>/]*>[^<])'
)
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb'-repeated="(\d{1,18})"')


def check_workbook(name: str, book: zipfile.ZipFile) -> None:
    """Raise an AuditError if an xlsx or ods file is past a limit, or would be misread."""
    parts = {part.filename: part for part in book.infolist()}
    size = sum(part.file_size for part in parts.values())
    _check_size(name, size)

    def read(part: str) -> bytes:
        return book.open(part).read(parts[part].file_size) if part in parts else b""

    _check_size(name, size + _repeated_in_ods(name, read("content.xml")))
    lengths = [len(text) for text in _SHARED.findall(read("xl/sharedStrings.xml"))]
    for part in parts:
        if number := re.fullmatch(r"xl/worksheets/sheet(\d+)\.xml", part):
            sheet = read(part)
            _check_xlsx_sheet(f"{name}, sheet {number[1]}", sheet)
            uses = map(int, _SHARED_USE.findall(sheet))
            size += sum(lengths[index] for index in uses if index < len(lengths))
            _check_size(name, size)


def check_extent(place: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise AuditError(
            f"{place}: reaches row {rows:,} and column {columns:,}, past the limit of "
            f"{MAX_ROWS:,} rows or {MAX_CELLS:,} cells; look for a stray cell far from the table"
        )


def _check_size(name: str, size: int) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise AuditError(f"{name}: expands past the limit of {MAX_WORKBOOK_BYTES >> 20} MB")


def _check_xlsx_sheet(place: str, sheet: bytes) -> None:
    if sheet.count(b"</c>") > MAX_CELLS:
        raise AuditError(f"{place}: is past the limit of {MAX_CELLS:,} cells")
    rows, letters = 0, set()
    for cell in _ADDRESS.finditer(sheet):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    numbers = (sum((c - 64) * 26**at for at, c in enumerate(each[::-1])) for each in letters)
    check_extent(place, rows, max(numbers, default=0))
    if uncomputed := _UNCOMPUTED.search(sheet):
        raise AuditError(
            f"{place}, cell {uncomputed[1].decode()}: holds a formula that has not been worked "
            "out; open the workbook in a spreadsheet program and save it"
        )


def _repeated_in_ods(name: str, content: bytes) -> int:
    """How many bytes an ods file's cells come to once its repeats are made."""
    size = row = rows = column = widest = 0
    for tag in _ODS_TAG.finditer(content):
        times = int(repeat[1]) if (repeat := _ODS_REPEAT.search(tag[2])) else 1
        if tag[1] == b"table":
            row = widest = 0
        elif tag[1] == b"table-row":
            row, rows, column = row + times, times, 0
        else:
            column += times
            # Spreadsheets pad every sheet with empty cells, which cost nothing.
            if b"value" in tag[2] or not tag[2].endswith(b"/"):
                check_extent(name, row, widest := max(widest, column))
                following = _ODS_TAG.search(content, tag.end())
                size += (
                    rows
                    * times
                    * ((following.start() if following else len(content)) - tag.start())
                )
    return size
