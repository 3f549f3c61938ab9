"""Finding a game's tables in grids, and reading their cells with every problem kept."""

import difflib
import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from catalog.files import Files
from catalog.problems import Place, Problems
from catalog.sheets.grid import HEADER_WITHIN, Grid, read_grids
from catalog.text import tidy
from schemas.names import slug
from schemas.tables import MAX_TEXT

log = logging.getLogger("audit")

_DECIMAL_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Form:
    """One kind of sheet. A `required` column must be in the header; its cells may be empty."""

    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other headings that people use, each with the column that it means."""
    lists: tuple[str, ...] = ()
    """Columns with `;` between their items, for which a line break in the cell does as well."""

    @cached_property
    def _headings(self) -> dict[str, str]:
        own = {column: column for column in self.required + self.optional}
        return {_plain(heading): column for heading, column in {**self.aliases, **own}.items()}

    def column(self, heading: str) -> str | None:
        return self._headings.get(_plain(heading))

    def columns_in(self, row: Sequence[str]) -> set[str]:
        return {column for heading in row if (column := self.column(heading))}


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a sheet. A cell that cannot be read is reported, and comes back as None."""

    place: Place
    cells: Mapping[str, str]
    problems: Problems

    def text(self, column: str) -> str:
        """The cell as typed; empty if the sheet has no such column."""
        return self.cells.get(column, "")

    def get[T](self, column: str, parse: Callable[[str], T]) -> T | None:
        """The cell's value, or None if it is empty."""
        if not (cell := self.cells.get(column)):
            return None
        try:
            return parse(cell)
        except ValueError as error:
            self.reject(column, f'"{cell if len(cell) <= 80 else cell[:77] + "..."}" {error}')
            return None

    def need[T](self, column: str, parse: Callable[[str], T]) -> T | None:
        """The value of a cell that must not be empty."""
        if not self.cells.get(column):
            self.reject(column, "is empty, and needs a value")
        return self.get(column, parse)

    def reject(self, column: str, problem: str) -> None:
        self.problems.add(self.place, column, problem)


type Sheets = Mapping[str, list[Row]]
"""The rows found for each form, by its name. A form with no sheet has no rows."""


def read_sheets(files: Files, forms: Sequence[Form], problems: Problems) -> Sheets:
    """Every row of every sheet that has one of the forms. Other sheets, such as notes, are left."""

    def score(row: list[str]) -> int:
        return max(len(form.columns_in(row)) for form in forms)

    sheets: dict[str, list[Row]] = {form.name: [] for form in forms}
    grids = [grid for name, content in files.items() for grid in read_grids(name, content, score)]
    matches = [(grid, match) for grid in grids if (match := _match(grid, forms))]
    unusable = Problems()
    for grid, (form, header) in matches:
        columns = _columns(grid, form, header, unusable)
        sheets[form.name] += _rows(grid, form, header, columns, problems)
    if not matches:
        wanted = f"no header row was found; it needs the columns {', '.join(forms[0].required)}"
        for place in [grid.place for grid in grids][:5] or files:
            unusable.add(Place(place), "", wanted)
    unusable.raise_any()
    matched = {grid.place for grid, _ in matches}
    for grid in grids:
        if grid.place not in matched and any(map(any, grid.rows)):
            log.warning("%s has none of the game's header rows, so it is left out.", grid.place)
    return sheets


@lru_cache(maxsize=4096)
def _plain(heading: str) -> str:
    return slug(re.sub(r"\([^()]*\)", "", heading)).replace("-", "")


def _match(grid: Grid, forms: Sequence[Form]) -> tuple[Form, int] | None:
    """The form that a grid has, by its header and then its name, and the header's index."""
    best, match = (0, False, False), None
    for index, row in enumerate(grid.rows[:HEADER_WITHIN]):
        for form in forms:
            found = form.columns_in(row)
            present = len(found.intersection(form.required))
            complete = present == len(form.required)
            named = slug(grid.name) == slug(form.name)
            rank = (len(found), complete, named)
            if (present * 2 > len(form.required) or (named and found)) and rank > best:
                best, match = rank, (form, index)
        if best[1]:
            break
    return match


def _columns(grid: Grid, form: Form, header: int, problems: Problems) -> dict[str, int]:
    """Where each of the form's columns is."""
    place = Place(grid.place, header + 1)
    columns: dict[str, int] = {}
    others = {}
    for index, heading in enumerate(grid.rows[header]):
        if not (column := form.column(heading)):
            others[_plain(heading)] = heading
        elif columns.setdefault(column, index) != index:
            first = grid.rows[header][columns[column]]
            problems.add(place, column, f'is given twice, as "{first}" and "{heading}"; keep one')
    for column in form.required + form.optional:
        if column in columns:
            continue
        if typo := difflib.get_close_matches(_plain(column), others, 1, 0.85):
            problems.add(place, column, f'is missing; if "{others[typo[0]]}" is it, rename that')
        elif column in form.required:
            problems.add(place, column, "is missing; add a column with this heading")
    if unread := ", ".join(others[key] for key in others if key and not key.startswith("note")):
        absent = ", ".join(column for column in form.optional if column not in columns)
        log.warning("%s: not read: %s.%s", place.file, unread, absent and f" Known too: {absent}.")
    return columns


def _rows(
    grid: Grid, form: Form, header: int, columns: dict[str, int], problems: Problems
) -> Iterator[Row]:
    headings = grid.rows[header]
    width = max(index for index, heading in enumerate(headings) if heading) + 1
    # People leave optional cells off a row's end, but a row that ends before its cost is ragged.
    needed = max(columns.get(column, 0) for column in (*form.required, "points")) + 1
    for number, cells in enumerate(grid.rows[header + 1 :], header + 2):
        if not any(cells) or cells == headings:
            continue
        place = Place(grid.place, number)
        if grid.separator and (len(cells) < needed or any(cells[width:])):
            mend = f'look for a missing cell, or a "{grid.separator}" in text that is not in quotes'
            problems.add(place, "", f"has {len(cells)} cells, and the header has {width}; {mend}")
            continue
        row = {column: cells[index] for column, index in columns.items() if index < len(cells)}
        for column, cell in row.items():
            if "\n" in cell:
                row[column] = re.sub(";?\n", "; ", cell) if column in form.lists else tidy(cell)
            if len(cell) > MAX_TEXT:
                problems.add(place, column, f"is past the limit of {MAX_TEXT:,} characters")
                row[column] = ""
            elif cell.startswith(("#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!")):
                problems.add(place, column, f"holds the spreadsheet error {cell}; type the value")
                row[column] = ""
            elif grid.separator == ";" and _DECIMAL_OR_THOUSANDS.fullmatch(cell):
                ambiguous = "could be thousands or a decimal; write it without a separator"
                problems.add(place, column, f'"{cell}" {ambiguous}')
        yield Row(place, row, problems)
