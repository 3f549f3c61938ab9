"""Rows on their way to becoming a catalogue, and the validation that gets them there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandera.errors
import polars as pl

from catalog.catalogue import Catalogue
from catalog.problems import Place, Problems
from catalog.text import tidy_column
from schemas import tables as schema
from schemas.tables import Table


class Draft:
    """What an importer fills: rows for each table, each with the place that it came from."""

    def __init__(self, formula: str, problems: Problems | None = None) -> None:
        self.formula = formula
        self.problems = problems or Problems()
        self._rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._places: dict[str, list[Place]] = defaultdict(list)

    def add(self, table: str, place: Place, /, **values: Any) -> None:
        """Add a row. A column left out is null."""
        self._rows[table].append(values)
        self._places[table].append(place)

    def validated(self, game: str, tables: Sequence[Table]) -> Catalogue:
        """The catalogue, or an AuditError that lists every problem."""
        by_name = {str(table.name): table for table in (*tables, schema.FAULTS)}
        frames = {name: _frame(table, self._rows[name]) for name, table in by_name.items()}
        unread = self.problems.places()
        for name, table in by_name.items():
            places = self._places[name]
            found = [
                *_bad_values(table, frames[name]),
                *_too_long(frames[name]),
                *_repeats(table, frames[name], places),
            ]
            if parent := schema.parent_of(table):
                found += _orphans(frames[name], by_name[parent], frames[parent])
            for index, column, problem in found:
                # A cell that could not be read is null here, and has been reported already.
                if not (problem == _EMPTY and places[index] in unread):
                    self.problems.add(places[index], schema.title_of(table, column), problem)
        self.problems.raise_any()
        frames["faults"] = frames["faults"].unique()
        for name, frame in frames.items():
            frames[name] = frame.sort(schema.key_of(by_name[name]) or frame.columns)
        return Catalogue(game, self.formula, frames)


type _Found = Iterator[tuple[int, str, str]]
_EMPTY = "is empty, and needs a value"


def _frame(table: Table, rows: list[dict[str, Any]]) -> pl.DataFrame:
    dtypes = schema.dtypes_of(table)
    if stray := set().union(*rows) - set(dtypes):
        raise TypeError(f"{table.name} has no column {stray}")
    frame = pl.DataFrame({name: [row.get(name) for row in rows] for name in dtypes}, dtypes)
    return frame.with_columns(tidy_column(pl.col(pl.String)))


def _bad_values(table: Table, frame: pl.DataFrame) -> _Found:
    if frame.is_empty():
        return
    try:
        table.validate(frame, lazy=True)
    except pandera.errors.SchemaErrors as errors:
        for name, index in errors.failure_cases.select("column", "index").iter_rows():
            value, column = frame[index, name], table.columns[name]
            if value is None:
                yield index, name, _EMPTY
            elif bounds := schema.bounds_of(column):
                yield index, name, f"{value:g} is not between {bounds[0]:g} and {bounds[1]:g}"
            else:
                yield index, name, f'"{value}" is not one of {", ".join(schema.choices_of(column))}'


def _too_long(frame: pl.DataFrame) -> _Found:
    for column in frame.select(pl.col(pl.String).str.len_chars() > schema.MAX_TEXT):
        for index in column.arg_true():
            yield index, column.name, f"is past the limit of {schema.MAX_TEXT:,} characters"


def _repeats(table: Table, frame: pl.DataFrame, places: list[Place]) -> _Found:
    key = schema.key_of(table)
    if not key or not frame.select(key).is_duplicated().any():
        return
    first: dict[tuple[Any, ...], int] = {}
    for index, *values in _keyed(frame, key).iter_rows():
        if (earlier := first.setdefault(tuple(values), index)) != index:
            problem = f"is already in {places[earlier]}; remove one, or tell them apart"
            yield index, key[-1], f'"{_named(values)}" {problem}'


def _orphans(frame: pl.DataFrame, parent: Table, parents: pl.DataFrame) -> _Found:
    key = schema.key_of(parent)
    for index, *values in _keyed(frame, key).join(parents, on=key, how="anti").iter_rows():
        yield index, key[-1], f'"{_named(values)}" is not in {parent.name}'


def _keyed(frame: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    return frame.select(key).with_row_index().drop_nulls()


def _named(values: Iterable[Any]) -> str:
    return ", ".join(map(str, values))
