from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.options import Format, FormatOption, GameArgument, WorkspaceOption
from cli.output import Rows, counted, note, say, show
from cli.session import auditing

if TYPE_CHECKING:
    from catalog.sources.imports import Outcome
    from catalog.store.versions import Version


def import_(
    game: GameArgument,
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="SOURCE",
            help="A sheet, folder, archive, git repository, bundle or URL. "
            "Default: the community's repository, over the network.",
        ),
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the tag, else the source's name.")
    ] = None,
    series: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The list that this belongs to. Default: the source's name."
        ),
    ] = None,
    rev: Annotated[
        str | None, typer.Option("--rev", metavar="REV", help="A git tag, branch or commit.")
    ] = None,
    history: Annotated[
        Literal["tags", "monthly", "commits"] | None,
        typer.Option(help="Import every tag, each month's last commit, or every commit."),
    ] = None,
    folder: Annotated[
        str, typer.Option(metavar="DIR", help="Read only this folder of the repository.")
    ] = "",
    corrections: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML file that mends the source's typos.")
    ] = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Validate a catalogue and store it as a version.

    \b
    audit import epic my-list.xlsx --label draft-2
    audit import epic --history tags
    audit import wh40k https://github.com/BSData/wh40k-10e --history monthly
    """
    from catalog.sources.imports import Request, import_versions

    request = Request(source, label, series, rev, history, folder, corrections)
    with auditing(game, workspace) as auditor:
        outcomes = import_versions(auditor.shelf, request)
        for failed in (outcome for outcome in outcomes if outcome.error):
            note(f"{failed.label} was not imported: {failed.error}")
        versions = [outcome.version for outcome in outcomes if outcome.version]
        _show_outcomes(outcomes, format)
        if versions:
            _show_faults(versions[-1], format)
            say(f"The default version is now {auditor.version().name}.", format)
    if not versions:
        raise typer.Exit(2)


def _show_outcomes(outcomes: list[Outcome], format: Format) -> None:
    rows = []
    for outcome in outcomes:
        result = "failed" if outcome.error else "added" if outcome.added else "unchanged"
        row: dict[str, object] = {"version": outcome.label, "result": result}
        if version := outcome.version:
            manifest = version.manifest
            row |= {"series": version.series, "date": version.date.date(), "units": manifest.units}
            row |= {"faults": manifest.faults, "snapshot": version.snapshot}
        rows.append(row | {"error": outcome.error})
    columns = ["version", "series", "date", "units", "faults", "result"]
    data = format in (Format.json, Format.csv)
    show(Rows.of(rows, [*columns, "snapshot", "error"] if data else columns), format)


def _show_faults(version: Version, format: Format) -> None:
    if not version.manifest.faults:
        return
    faults = version.table("faults")
    general = faults.filter(faults["unit_id"].is_null())
    for fields in general.select("file", "field", "text", "problem").head(20).iter_rows():
        say(": ".join(filter(None, fields)), format)
    listing = f"audit sql \"from {version.game}.faults where version = '{version.name}'\""
    say(f"{counted(faults.height, 'data fault')}. To list them:", format)
    say(f"  {listing}", format)
