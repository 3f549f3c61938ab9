"""Bringing one game's rows in the database into line with its files."""

import glob
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from catalog.store.parcels import Parcel

if TYPE_CHECKING:
    import duckdb
    import polars as pl

    from schemas.tables import Table


@dataclass(frozen=True)
class StoredRun:
    snapshot: str
    formula: str
    parcel: Parcel


@dataclass(frozen=True)
class Holdings:
    """What the database should hold for one game."""

    game: str
    stamp: str
    """Changes whenever any of the rest does."""
    snapshots: Mapping[str, Parcel]
    runs: Sequence[StoredRun]
    tables: Callable[[], Sequence[Table]]
    listings: Callable[[], Mapping[str, pl.DataFrame]]
    """The game's rows in the small tables that are rewritten whole, by table."""


def load(connection: duckdb.DuckDBPyConnection, holdings: Holdings, code: str) -> None:
    """Add what is new and drop what has gone. What is already there is not read again."""
    game = holdings.game
    held = dict(connection.execute("SELECT game, snapshots FROM store.state").fetchall())
    if game not in held:
        from catalog.store.ddl import game_ddl, union_ddl

        connection.execute(game_ddl(game, holdings.tables()))
        connection.execute(union_ddl(sorted([*held, game])))
    if (snapshots := set(held.get(game, []))) != holdings.snapshots.keys():
        for table in [*(str(table.name) for table in holdings.tables()), "faults"]:
            _replace(
                connection, f"{game}_{table}", "snapshot", table, snapshots, holdings.snapshots
            )
    rows = connection.execute("SELECT run FROM store.runs WHERE game = ?", [game]).fetchall()
    runs = {run.parcel.folder.name: run.parcel for run in holdings.runs}
    for table in ("findings", "cost_terms"):
        _replace(connection, table, "run", table, {run for (run,) in rows}, runs)
    for table, frame in holdings.listings().items():
        connection.execute(f"DELETE FROM {table} WHERE game = ?", [game])
        if frame.height:
            connection.register("listing", _Stream(frame))
            connection.execute(f"INSERT INTO {table} BY NAME FROM listing")
    connection.execute("DELETE FROM store.state WHERE game = ?", [game])
    state = [game, code, holdings.stamp, list(holdings.snapshots)]
    connection.execute("INSERT INTO store.state VALUES (?, ?, ?, ?)", state)


def _replace(
    connection: duckdb.DuckDBPyConnection,
    stored: str,
    owner: str,
    table: str,
    held: set[str],
    wanted: Mapping[str, Parcel],
) -> None:
    if gone := sorted(held - wanted.keys()):
        connection.execute(f"DELETE FROM store.{stored} WHERE {owner} IN ?", [gone])
    if new := [glob.escape(str(wanted[name].file(table))) for name in sorted(wanted.keys() - held)]:
        connection.execute(
            f"INSERT INTO store.{stored} BY NAME "
            f"SELECT parse_filename(parse_dirpath(_path)) AS {owner}, * EXCLUDE (_path) "
            "FROM read_parquet(?, filename = '_path', hive_partitioning = false)",
            [new],
        )


class _Stream:
    """A frame as a bare Arrow stream, which DuckDB reads without pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        import polars as pl

        typed = frame.cast({pl.Null: pl.String})  # DuckDB rejects polars' untyped nulls.
        self.__arrow_c_stream__ = typed.__arrow_c_stream__
