import textwrap
from itertools import groupby
from typing import Annotated

import typer

from cli.options import AllOption, Format, FormatOption, WorkspaceOption
from cli.output import note, say, show

_ROWS = 200


def sql(
    query: Annotated[
        str | None, typer.Argument(metavar="QUERY", help="Leave out to list tables and columns.")
    ] = None,
    all: AllOption = False,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Ask a question in read-only SQL.

    \b
    audit sql
    audit sql "select unit, published, expected from mispriced order by abs(delta) desc"
    """
    from audits import database
    from catalog.store.workspace import Workspace

    answer = database.query(Workspace.find(workspace), query)
    if query or all or format != Format.table:
        show(answer, format, limit=None if all else _ROWS)
        if not answer.rows():
            note("No row matches the query.")
        return
    for table, columns in groupby(answer.rows(), key=lambda row: row[0]):
        say(table, heading=True)
        say(textwrap.indent(textwrap.fill(", ".join(row[1] for row in columns), 76), "  "))
    say("Add --all for each column's type and meaning.")
