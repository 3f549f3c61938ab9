from typing import Annotated

import typer

from cli.options import Format, FormatOption, WorkspaceOption
from cli.output import Rows, note, say, show
from cli.session import open_game


def versions(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help="Default: all.")] = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List the versions in the workspace.

    \b
    audit versions
    audit versions epic --format json
    """
    from audits.holdings import version_rows
    from audits.registry import GAMES

    auditors = [open_game(name, workspace) for name in ([game] if game else GAMES)]
    rows = [row for auditor in auditors for row in version_rows(auditor)]
    if format in (Format.json, Format.csv):
        show(Rows.of(rows), format)
    elif rows:
        for row in rows:
            row |= {"id": row["snapshot"][:8], "default": "yes" if row["is_default"] else None}
        show(Rows.of(rows, ["game", "version", "series", "date", "units", "id", "default"]), format)
    if not rows:
        say(f"No version has been imported yet; run `audit import {game}`.", format)
    if unread := [row for row in rows if row["problem"]]:
        names = ", ".join(f"{row['game']} {row['version']}" for row in unread)
        note(f"These cannot be read: {names}.\nFor the first, {unread[0]['problem']}.")
    note(f"Workspace: {auditors[0].workspace.root}")
