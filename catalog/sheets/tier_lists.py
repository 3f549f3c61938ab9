"""A sheet of reviewers' tier letters: a row for each unit, and a column for each list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from catalog.files import read_path
from catalog.problems import Place, Problems
from catalog.sheets import cells
from catalog.sheets.forms import Form, Row
from catalog.sheets.grid import HEADER_WITHIN, SUFFIXES, Grid, read_grids
from schemas.errors import AuditError
from schemas.names import slug, unknown

MAX_UNITS = 2000
MAX_LISTS = 50
LETTERS = {"SS": 6, "S": 5, "A": 4, "B": 3, "C": 2, "D": 1, "E": 0.5, "F": 0}
_SIGNS = {"+": 0.2, "": 0, "-": -0.2}
_GRADE = re.compile(rf"({'|'.join(LETTERS)}) ?([+-]?)(?: ?TIER)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL_COMMA = re.compile(r"[+-]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")
_EXPONENT = re.compile(r"(.+)[eE]([+-]?\d{1,2})")
_UNGRADED = {"", "-", "\u2014", "\u00b7", ".", "?", "n/a", "na"}
_ALIASES = {"name": "unit", "card": "unit", "datasheet": "unit", "army": "faction"}
_FORM = Form(
    "tiers", ("unit",), ("faction", "points"), _ALIASES | {"cost": "points", "pts": "points"}
)
_UNITS = pl.Schema({"unit": str, "faction": str, "points": int, "score": float})


@dataclass(frozen=True)
class TierLists:
    units: pl.DataFrame
    """`unit`, and where the sheet has them `faction`, `points` and `score`, in its order."""
    grades: pl.DataFrame
    """A column for each list, from 5 for S to 0 for F; null for no grade."""
    score: str | None
    """The heading of the user's own score."""


def read_tier_lists(path: Path, score: str | None = None) -> TierLists:
    """Without `score`, a lone heading with the word score or rank in it is taken for it."""
    grid, header = _find_header(path)
    problems = Problems()
    rows = list(_rows(grid, header, problems))
    headings = [each for each in grid.rows[header] if each and not _FORM.column(each)]
    lists = [heading for heading in headings if _holds_grades(heading, rows)]
    if not lists:
        raise AuditError(f"{grid.place}: no column holds tier letters (S, A, B, C, D or F)")
    if len(rows) > MAX_UNITS or len(lists) > MAX_LISTS:
        raise AuditError(
            f"{grid.place}: is past the limit of {MAX_UNITS:,} units or {MAX_LISTS} lists"
        )
    score = _score_heading(score, [heading for heading in headings if heading not in lists], grid)

    units, seen = [], dict[tuple[str, str], Row]()
    scores = _scores(score, rows, grid.separator) if score else [None] * len(rows)
    for row, value in zip(rows, scores, strict=True):
        name, faction = row.need("unit", str), row.text("faction")
        first = seen.setdefault((slug(name or ""), slug(faction)), row)
        if name and first is not row:
            row.reject("unit", f'"{name}" is also in row {first.place.row}; keep one')
        units.append((name, faction or None, row.get("points", cells.points), value))
    grades = {heading: [row.get(heading, _grade) for row in rows] for heading in lists}
    problems.raise_any()
    frame = pl.DataFrame(units, _UNITS, orient="row")
    return TierLists(frame, pl.DataFrame(grades, dict.fromkeys(lists, pl.Float64)), score)


def _find_header(path: Path) -> tuple[Grid, int]:
    def likeness(row: list[str]) -> int:
        return len(row) * ("unit" in _FORM.columns_in(row))

    for name, content in read_path(path, SUFFIXES).items():
        for grid in read_grids(name, content, likeness):
            for index, row in enumerate(grid.rows[:HEADER_WITHIN]):
                if likeness(row) and sum(map(bool, row)) > 1:
                    return grid, index
    raise AuditError(
        f"{path}: no header row was found; it needs unit, and a column of tier letters"
    )


def _rows(grid: Grid, header: int, problems: Problems) -> Iterator[Row]:
    headings = grid.rows[header]
    columns = [_FORM.column(heading) or heading for heading in headings]
    for column in columns:
        if column and columns.count(column) > 1:
            problems.add(Place(grid.place, header + 1), column, "is given twice; rename one")
    for number, row in enumerate(grid.rows[header + 1 :], header + 2):
        place = Place(grid.place, number)
        if any(row[len(columns) :]):
            problems.add(place, "", f"has {len(row)} cells, and the header has {len(columns)}")
        elif any(row) and row != headings:
            yield Row(place, dict(zip(columns, row, strict=False)), problems)


def _holds_grades(heading: str, rows: Sequence[Row]) -> bool:
    filled = [cell for row in rows if (cell := row.text(heading)).lower() not in _UNGRADED]
    return 2 * sum(bool(_GRADE.fullmatch(cell.upper())) for cell in filled) > len(filled)


def _score_heading(wanted: str | None, headings: Sequence[str], grid: Grid) -> str | None:
    if wanted is None:
        likely = [each for each in headings if {"score", "rank"} & set(slug(each).split("-"))]
        return likely[0] if len(likely) == 1 else None
    for heading in headings:
        if slug(heading) == slug(wanted):
            return heading
    raise AuditError(f"{grid.place}: {unknown('column of scores', wanted, headings)}")


def _grade(text: str) -> float | None:
    if text.lower() in _UNGRADED:
        return None
    if not (grade := _GRADE.fullmatch(text.upper())):
        raise ValueError("is not a tier letter; write S or A to F, with + or - if you like")
    return LETTERS[grade[1]] + _SIGNS[grade[2]]


def _scores(heading: str, rows: Sequence[Row], separator: str) -> list[float | None]:
    commas = any(_DECIMAL_COMMA.fullmatch(row.text(heading)) for row in rows)
    doubtful = ".," if commas else "," if separator == ";" else ""

    def parse(text: str) -> float | None:
        if text.lower() in _UNGRADED:
            return None
        if (mark := _THOUSANDS.fullmatch(text)) and mark[1] in doubtful:
            raise ValueError("could be thousands or a decimal; write it without a separator")
        if scaled := _EXPONENT.fullmatch(text):
            return float(cells.number(scaled[1])) * 10.0 ** int(scaled[2])
        return float(cells.number(text.rstrip("% "))) / (100 if text.endswith("%") else 1)

    return [row.get(heading, parse) for row in rows]
