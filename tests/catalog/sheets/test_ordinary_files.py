"""Each game's starter sheet, as people and their spreadsheets really save it."""

import csv
import io
import re
from pathlib import Path

import pytest
import xlsxwriter

from audits.registry import GAMES, load_game

SHEETS = Path(__file__).parents[3] / "docs" / "sheets"


def text(rows, delimiter=",", end="\n"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator=end).writerows(rows)
    return stream.getvalue()


def each(rows, change):
    return [rows[0], *([change(cell) for cell in row] for row in rows[1:])]


def decimal_commas(cell):
    return re.sub(r"(?<=\d)\.(?=\d)", ",", cell)


def typographic(cell):
    return re.sub(r"-(?=\d)", "\u2212", cell).replace("'", "\u2019").replace('"', "\u201d")


def workbook(rows):
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return stream.getvalue()


SAVED = {
    "semicolons.csv": lambda rows: text(each(rows, decimal_commas), ";").encode(),
    "tabs.tsv": lambda rows: text(rows, "\t").encode(),
    "bom.csv": lambda rows: text(rows).encode("utf-8-sig"),
    "utf-16.txt": lambda rows: text(rows, "\t", "\r\n").encode("utf-16"),
    "windows.csv": lambda rows: text(rows, end="\r\n").encode("cp1252"),
    "old-mac.csv": lambda rows: text(rows, end="\r").encode(),
    "sep-line.csv": lambda rows: f"sep=;\n{text(rows, ';')}".encode(),
    "title.csv": lambda rows: text([["Our list", *[""] * 5], [], *rows]).encode(),
    "empty-rows.csv": lambda rows: text([r for row in rows for r in (row, [], [""] * 9)]).encode(),
    "extra-column.csv": lambda rows: text([["Painted by", *row] for row in rows]).encode(),
    "reordered.csv": lambda rows: text([row[::-1] for row in rows]).encode(),
    "shouting.csv": lambda rows: text([[h.upper() for h in rows[0]], *rows[1:]]).encode(),
    "spaces.csv": lambda rows: text([[f" {cell}\xa0" for cell in row] for row in rows]).encode(),
    "typographic.csv": lambda rows: text(each(rows, typographic)).encode(),
    "thousands.csv": lambda rows: text(each(rows, lambda c: c.replace("1000", "1,000"))).encode(),
    "line-breaks.xlsx": lambda rows: workbook(each(rows, lambda cell: cell.replace("; ", "\n"))),
    "book.xlsx": workbook,
}


@pytest.mark.parametrize("game", ["epic", "wh40k"])
def test_other_files_beside_a_sheet_do_not_change_how_it_is_read(game):
    importer, sheet = load_game(game).importer, {"a.csv": (SHEETS / f"{game}.csv").read_bytes()}
    beside = {"package.json": b'{"name": "list"}', "ours.toml": b"step = 5"}
    assert importer.read(sheet | beside).snapshot == importer.read(sheet).snapshot


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("game", GAMES)
def test_a_sheet_is_the_same_catalogue_however_it_was_saved(game, name):
    header, *rows = csv.reader((SHEETS / f"{game}.csv").read_text("utf-8-sig").splitlines())
    unit = next(header.index(heading) for heading in ("card", "unit", "name") if heading in header)
    first, points = rows[0][unit], header.index("points")
    for row in (row for row in rows if row[unit] == first):
        row[unit], row[points] = "L\u00e9gion d'\u00c9tain", row[points] and "1000"
    importer = load_game(game).importer
    clean = importer.read({"clean.csv": text([header, *rows]).encode()})
    assert 1000 in clean["units"]["published"]
    assert importer.read({name: SAVED[name]([header, *rows])}).snapshot == clean.snapshot
