"""The words in which a game defines its tables, and the two tables that every game has.

Every row belongs to one unit, and a table's key starts with `unit_id`. That is what lets
game-blind code compare a unit between versions: the rest of the key names the row, and each
other column is a fact about it.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict, Unpack

import pandera.polars as pa
import polars as pl

type Table = pa.DataFrameSchema
type Column = pa.Column
type Role = Literal["stat", "price", "note"]

MAX_POINTS = 100_000
MAX_TEXT = 30_000  # A spreadsheet cell holds 32,767 characters.


class Traits(TypedDict, total=False):
    """What any column may say of itself."""

    nullable: bool
    title: str
    """What players call it, in errors and diffs. The default is the column's name."""
    show: str
    """How players write its value, as a format string: `{}+`, `{}cm`."""
    role: Role
    """A `stat` (the default) describes the unit, a `price` is points, a `note` is neither."""


def _column(
    dtype: type[pl.DataType], description: str, checks: list[pa.Check], traits: Traits
) -> Column:
    return pa.Column(
        dtype,
        checks,
        nullable=traits.get("nullable", False),
        title=traits.get("title"),
        description=description,
        metadata={"show": traits.get("show", "{}"), "role": traits.get("role", "stat")},
    )


def whole(description: str, low: int, high: int, **traits: Unpack[Traits]) -> Column:
    return _column(pl.Int64, description, [pa.Check.in_range(low, high)], traits)


def number(description: str, low: float, high: float, **traits: Unpack[Traits]) -> Column:
    return _column(pl.Float64, description, [pa.Check.in_range(low, high)], traits)


def flag(description: str, **traits: Unpack[Traits]) -> Column:
    return _column(pl.Boolean, description, [], traits)


def text(description: str, **traits: Unpack[Traits]) -> Column:
    return _column(pl.String, description, [], traits)


def choice(description: str, choices: Sequence[str], **traits: Unpack[Traits]) -> Column:
    return _column(pl.String, description, [pa.Check.isin(list(choices))], traits)


def table(
    name: str,
    description: str,
    columns: Mapping[str, Column],
    *,
    key: Sequence[str],
    parent: str | None = "units",
) -> Table:
    """A table whose rows are unique by `unit_id` and `key`, and each hold a key of `parent`."""
    return pa.DataFrameSchema(
        {"unit_id": text("The unit's id in its source", title="id"), **columns},
        name=name,
        description=description,
        metadata={"key": ["unit_id", *key], "parent": parent},
    )


def units_table(description: str, columns: Mapping[str, Column]) -> Table:
    """A game's `units` table: the columns that all games share, then its own."""
    shared = {
        "faction": text("The army that the unit belongs to", role="note"),
        "unit": text("The unit's name", title="name", role="note"),
        "published": whole(
            "The published cost; null if there is none",
            0,
            MAX_POINTS,
            nullable=True,
            title="points",
            role="price",
        ),
        "unpriced": text("Why no formula can price the unit; null if one can", nullable=True),
    }
    return table("units", description, {**shared, **columns}, key=[], parent=None)


FAULTS = pa.DataFrameSchema(
    {
        "unit_id": text("The unit affected; null for a fault of the whole source", nullable=True),
        "file": text("The source file", nullable=True),
        "field": text("What is at fault, such as `Devastator: range`", nullable=True),
        "text": text("What the source says there", nullable=True),
        "problem": text("What is wrong with it"),
        "correction": text("What was read in its place; null if it stands", nullable=True),
    },
    name="faults",
    description="Mistakes and gaps in the source data",
    metadata={"key": [], "parent": None},
)


def key_of(table: Table) -> list[str]:
    return list((table.metadata or {})["key"])


def parent_of(table: Table) -> str | None:
    parent: str | None = (table.metadata or {})["parent"]
    return parent


def dtypes_of(table: Table) -> pl.Schema:
    return pl.Schema({name: column.dtype.type for name, column in table.columns.items()})


def title_of(table: Table, column: str) -> str:
    return str(table.columns[column].title or column.replace("_", " "))


def bounds_of(column: Column) -> tuple[float, float] | None:
    """The least and greatest value of a numeric column."""
    limits = [check.statistics for check in column.checks if check.name == "in_range"]
    return (limits[0]["min_value"], limits[0]["max_value"]) if limits else None


def choices_of(column: Column) -> list[str]:
    """The values that a column is limited to, if it is."""
    lists = [check.statistics for check in column.checks if check.name == "isin"]
    return list(lists[0]["allowed_values"]) if lists else []
