"""DuckDB's tables and views, derived from the pandera schemas."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from schemas.findings import COST_TERMS, FINDINGS, UNITS, VERSIONS
from schemas.tables import FAULTS, Table, bounds_of, choices_of, dtypes_of

_TYPES = {
    pl.Int64: "BIGINT",
    pl.Float64: "DOUBLE",
    pl.Boolean: "BOOLEAN",
    pl.String: "VARCHAR",
    pl.Date: "DATE",
}
_BOOKKEEPING = """
CREATE SCHEMA store;
CREATE TABLE store.state (game VARCHAR, code VARCHAR, stamp VARCHAR, snapshots VARCHAR[]);
CREATE TABLE store.runs (game VARCHAR, snapshot VARCHAR, formula VARCHAR, run VARCHAR);
CREATE TABLE store.selected (game VARCHAR, version VARCHAR, formula VARCHAR);
CREATE TABLE store.threads (game VARCHAR, version VARCHAR, unit_id VARCHAR, thread BIGINT);
CREATE TABLE store.accepted (game VARCHAR, run VARCHAR, unit_id VARCHAR, reason VARCHAR);
"""


def shared_ddl() -> str:
    """All that is the same for every game."""
    statements = [
        _BOOKKEEPING,
        _create("versions", VERSIONS),
        _create("store.findings", FINDINGS, "run"),
        _create("store.cost_terms", COST_TERMS, "run"),
        (Path(__file__).parent / "views.sql").read_text("utf-8"),
        *_comments("TABLE", "versions", VERSIONS),
        *_comments("VIEW", "findings", FINDINGS),
        *_comments("VIEW", "cost_terms", COST_TERMS),
    ]
    return ";".join(statements)


def game_ddl(game: str, tables: Sequence[Table]) -> str:
    """Rows are kept by snapshot. Views give them the labels, which move, of their versions."""
    statements = [f"CREATE SCHEMA {game}"]
    for table in (*tables, FAULTS):
        stored, view = f"store.{game}_{table.name}", f'{game}."{table.name}"'
        statements += [
            _create(stored, table, "snapshot"),
            f"CREATE VIEW {view} AS SELECT v.version, t.* EXCLUDE (snapshot) FROM {stored} t "
            f"JOIN main.versions v ON v.game = {literal(game)} AND v.snapshot = t.snapshot",
            *_comments("VIEW", view, table),
        ]
    return ";".join(statements)


def union_ddl(games: Sequence[str]) -> str:
    """`units` and `faults`, over all the games."""
    statements = []
    for table in (UNITS, FAULTS):
        columns = ", ".join(f'"{name}"' for name in table.columns)
        selects = " UNION ALL ".join(
            f"SELECT {literal(game)} AS game, version, {columns} FROM {game}.{table.name}"
            for game in games
        )
        statements.append(f"CREATE OR REPLACE VIEW main.{table.name} AS {selects}")
        statements += _comments("VIEW", f"main.{table.name}", table)
    return ";".join(statements)


def literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def _create(name: str, table: Table, owner: str | None = None) -> str:
    # No keys: they are checked at import, and their indexes would be most of the file.
    columns = [f"{owner} VARCHAR NOT NULL"] if owner else []
    for title, dtype in dtypes_of(table).items():
        column = table.columns[title]
        sql = f'"{title}" {_TYPES[type(dtype)]}' + ("" if column.nullable else " NOT NULL")
        if bounds := bounds_of(column):
            sql += f' CHECK ("{title}" BETWEEN {bounds[0]} AND {bounds[1]})'
        if choices := choices_of(column):
            sql += f' CHECK ("{title}" IN ({", ".join(map(literal, choices))}))'
        columns.append(sql)
    return f"CREATE TABLE {name} ({', '.join(columns)})"


def _comments(kind: str, name: str, table: Table) -> Iterator[str]:
    yield f"COMMENT ON {kind} {name} IS {literal(table.description)}"
    for title, column in table.columns.items():
        yield f'COMMENT ON COLUMN {name}."{title}" IS {literal(column.description)}'
