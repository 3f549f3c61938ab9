from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.options import (
    AllOption,
    FactionOption,
    Format,
    FormatOption,
    GameArgument,
    WorkspaceOption,
)
from cli.output import PARTIAL, ROWS, Rows, cost_text, counted, say, show
from cli.session import auditing

if TYPE_CHECKING:
    import polars as pl

    from audits.diff import Diff

_HEADINGS = {
    "new": "Newly flagged",
    "flipped": "Flipped to the other side",
    "resolved": "Resolved",
    "changed": "Changed",
    "added": "Added",
    "removed": "Removed",
    "persisting": "Still flagged",
}
_CHANGES_SHOWN = 8


def diff(
    game: GameArgument,
    before: Annotated[
        str | None,
        typer.Argument(metavar="A", help="VERSION or VERSION@FORMULA. Default: the one before B."),
    ] = None,
    after: Annotated[
        str | None, typer.Argument(metavar="B", help="The same. Default: the default version.")
    ] = None,
    formula: Annotated[
        str | None,
        typer.Option(
            "--formula", metavar="FORMULA", help="For a side that names none. Default: B's."
        ),
    ] = None,
    faction: FactionOption = None,
    status: Annotated[
        list[str] | None,
        typer.Option("--status", metavar="STATUS", help=f"Only these: {', '.join(_HEADINGS)}."),
    ] = None,
    all: AllOption = False,
    exit_code: Annotated[
        bool, typer.Option("--exit-code", help="Exit 1 if anything changed.")
    ] = False,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Compare two audits: what was mended, what broke, and why.

    \b
    audit diff epic sm2 gold
    audit diff epic sm2@gw sm2@amended
    audit diff heroscape printed official --format markdown
    """
    from audits.diff import diff, filtered, sides, something_changed

    with auditing(game, workspace) as auditor:
        found = diff(auditor, *sides(auditor, before, after, formula))
        rows = filtered(found, faction, status or [])
        names = (f"{side.version.name}@{side.formula.name}" for side in (found.before, found.after))
        say(f"{auditor.name}: {' -> '.join(names)}", format, heading=True)
        if format in (Format.json, Format.csv):
            show(rows, format)
        elif rows.is_empty() and (faction or status):
            say(f"None of the diff's {found.rows.height:,} rows passes the filter.", format)
        else:
            _show_diff(found, rows, format, all or bool(status))
    if exit_code and rows.filter(something_changed()).height:
        raise typer.Exit(1)


def _show_diff(found: Diff, rows: pl.DataFrame, format: Format, everything: bool) -> None:
    from audits.diff import newsworthy, status_counts

    counts = ", ".join(f"{count:,} {status}" for status, count in status_counts(rows).items())
    say(f"{counts}." if counts else "No unit changed, and none is flagged.", format)
    listed = rows if everything else rows.filter(newsworthy())
    if unlisted := rows.height - listed.height:
        say(f"{unlisted:,} of those had no change of their own; add --all to list them.", format)
    if found.renamed:
        say(f"{counted(found.renamed, 'unit')} followed through a new name or id.", format)
    limit = None if everything or format == Format.markdown else ROWS // 2
    for (status,), group in listed.group_by("status", maintain_order=True):
        say("", format)
        say(f"{_HEADINGS[status]} ({group.height:,})", format, heading=True)
        if format == Format.markdown:
            show(Rows.of([_cells(row) for row in group.iter_rows(named=True)]), format)
            continue
        lines = [_lines(row, everything) for row in group.head(limit or group.height).to_dicts()]
        say("\n".join(lines))
        if limit and group.height > limit:
            say(f"... and {group.height - limit:,} more; add --status {status}.")
    if listed["partial_before"].any() or listed["partial_after"].any():
        say("", format)
        say(PARTIAL, format)


def _cells(row: dict[str, Any]) -> dict[str, object]:
    def moved(name: str) -> str:
        sides = [
            cost_text(row[f"{name}_{side}"], name == "computed" and row[f"partial_{side}"])
            for side in ("before", "after")
        ]
        if row["status"] in ("added", "removed") or sides[0] == sides[1]:
            return sides[0] or sides[1] or "none"
        return " -> ".join(side or "none" for side in sides)

    numbers = {name: moved(name) for name in ("published", "computed", "verdict")}
    return {"unit": row["unit"], "faction": row["faction"], **numbers, "changes": row["changes"]}


def _lines(row: dict[str, Any], everything: bool) -> str:
    cells, changes = _cells(row), row["changes"]
    if not everything and len(changes) > _CHANGES_SHOWN + 1:
        parts = row["parts"]
        # Prices come first in a row, and are kept with the changes that moved the cost most.
        ranked = sorted(range(1, len(parts)), key=lambda index: -abs(parts[index]))
        rest = ranked[_CHANGES_SHOWN - 1 :]
        moved = round(sum(parts[index] for index in rest), 2)
        changes = [change for index, change in enumerate(changes) if index not in rest]
        changes.append(f"{len(rest)} more{f' ({moved:+g})' if moved else ''}; add --all")
    return "\n".join(
        [
            f"{row['unit']} ({row['faction']})",
            f"  {cells['verdict']}: published {cells['published']}, computed {cells['computed']}",
            *(f"    {change}" for change in changes),
        ]
    )
