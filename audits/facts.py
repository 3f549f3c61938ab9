"""What a catalogue says of each unit, compared between two versions, whatever the game."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from catalog.catalogue import Catalogue
from catalog.store.fingerprints import checksum

if TYPE_CHECKING:
    from schemas.tables import Table


@dataclass(frozen=True)
class Field:
    name: str
    title: str
    show: str
    role: str

    def written(self, value: Any) -> str:
        if value is None:
            return "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return self.show.format(
            int(value) if isinstance(value, float) and value % 1 == 0 else value
        )


@dataclass(frozen=True)
class Layout:
    """As much of a table's schema as a comparison needs."""

    name: str
    key: list[str]
    parent: str | None
    fields: list[Field]

    @property
    def role(self) -> str:
        """What the coming or going of a whole row counts as."""
        return "price" if any(field.role == "price" for field in self.fields) else "stat"


def layouts(tables: Sequence[Table]) -> list[Layout]:
    from schemas.tables import key_of, parent_of, title_of

    return [
        Layout(
            str(table.name),
            key_of(table),
            parent_of(table),
            [
                Field(name, title_of(table, name), column.metadata["show"], column.metadata["role"])
                for name, column in table.columns.items()
                if name not in key_of(table) and column.metadata["role"] != "note"
            ],
        )
        for table in tables
    ]


@dataclass(frozen=True)
class Fact:
    """One thing that differs. With no `title`, a whole row was added or removed."""

    table: str
    key: tuple[str, ...]
    title: str
    change: str
    role: str

    @property
    def subject(self) -> str:
        return " ".join(self.key)

    @property
    def name(self) -> str:
        return f"{self.subject} {self.title}".strip()

    @property
    def place(self) -> str:
        """Where a row came or went: `Land Raider weapons`."""
        return " ".join([*self.key[:-1], self.table.replace("_", " ")])

    def __str__(self) -> str:
        return f"{self.name if self.title else f'{self.place}: {self.key[-1]}'} {self.change}"


def changed_facts(
    tables: Sequence[Layout], before: Catalogue, after: Catalogue, pairs: Mapping[str, str]
) -> dict[str, list[Fact]]:
    """For the units in `pairs` (id before to id after) that differ, by their id after."""
    ids = pl.DataFrame(
        [list(pairs), list(pairs.values())], {"unit_id": str, "_now": str}, orient="col"
    )
    facts: dict[str, list[Fact]] = defaultdict(list)
    whole_rows: dict[str, set[tuple[Any, ...]]] = defaultdict(set)
    key_lengths = {table.name: len(table.key) for table in tables}
    for table, rows in zip(
        tables, pl.collect_all(_differing(each, before, after, ids) for each in tables), strict=True
    ):
        for row in rows.iter_rows(named=True):
            key = tuple(row[name] for name in table.key)
            if not (row["_held"] and row["_held_before"]):
                whole_rows[table.name].add(key)
                # A new model's weapons are not news of their own.
                if table.parent and key[: key_lengths[table.parent]] in whole_rows[table.parent]:
                    continue
            facts[key[0]] += _facts(table, tuple(map(str, key[1:])), row)
    return dict(facts)


def _differing(
    table: Layout, before: Catalogue, after: Catalogue, ids: pl.DataFrame
) -> pl.LazyFrame:
    names = [field.name for field in table.fields]
    old = before[table.name].lazy().join(ids.lazy(), "unit_id").with_columns(unit_id="_now")
    new = after[table.name].lazy().join(ids.lazy(), left_on="unit_id", right_on="_now", how="semi")
    old, new = (side.select(*table.key, *names, _held=True) for side in (old, new))
    joined = new.join(old, table.key, "full", suffix="_before", coalesce=True, nulls_equal=True)
    differs = (pl.col(name).ne_missing(pl.col(f"{name}_before")) for name in [*names, "_held"])
    return joined.filter(pl.any_horizontal(differs)).sort(table.key)


def _facts(table: Layout, key: tuple[str, ...], row: dict[str, Any]) -> Iterator[Fact]:
    if not (row["_held"] and row["_held_before"]):
        yield Fact(table.name, key, "", "added" if row["_held"] else "removed", table.role)
        return
    for field in table.fields:
        if (old := row[f"{field.name}_before"]) != (new := row[field.name]):
            change = f"{field.written(old)} -> {field.written(new)}"
            yield Fact(table.name, key, field.title, change, field.role)


def stats_digest(tables: Sequence[Layout], catalogue: Catalogue, unit_id: str) -> str:
    """A hash of one unit's stats, whatever its id, name and prices."""
    stats = [
        catalogue[table.name]
        .filter(unit_id=unit_id)
        .select(*table.key[1:], *(field.name for field in table.fields if field.role == "stat"))
        .rows()
        for table in tables
        if table.role == "stat" or not table.parent
    ]
    return checksum(json.dumps(stats).encode())[:16]
