"""Users' SQL."""

from dataclasses import dataclass
from typing import Any

import duckdb

from schemas.errors import AuditError

# A PIVOT is a MULTI. This only makes a better message: it is the connection that refuses writes.
_READS = ("SELECT", "EXPLAIN", "MULTI")
LIST_COLUMNS = """
SELECT if(schema_name = 'main', '', schema_name || '.') || table_name AS "table",
    column_name AS "column", data_type AS type, comment AS description
FROM duckdb_columns()
WHERE NOT internal AND schema_name <> 'store'
ORDER BY schema_name <> 'main', schema_name, table_name, column_index
"""


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    records: list[tuple[Any, ...]]

    def rows(self) -> list[tuple[Any, ...]]:
        return self.records


class DamagedDatabaseError(AuditError):
    """A query reached a part of the file that is corrupt."""


def ask(connection: duckdb.DuckDBPyConnection, query: str) -> Answer:
    try:
        statements = connection.extract_statements(query)
        if len(statements) != 1:
            raise AuditError(f"give one SQL statement at a time; this has {len(statements)}")
        if statements[0].type.name not in _READS:
            raise AuditError("`audit sql` only reads; to change a catalogue, edit and import it")
        connection.execute(query)
        return Answer([column[0] for column in connection.description], connection.fetchall())
    except (duckdb.IOException, duckdb.SerializationException, duckdb.FatalException) as error:
        raise DamagedDatabaseError(str(error)) from None
    except duckdb.Error as error:
        raise AuditError(
            f"{error}\nRun `audit sql` alone to list the tables and columns."
        ) from None
