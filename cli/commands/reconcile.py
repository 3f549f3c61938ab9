from typing import Annotated

import typer

from cli.options import (
    AllOption,
    FactionOption,
    Format,
    FormatOption,
    GameArgument,
    VersionOption,
    WorkspaceOption,
)
from cli.output import ROWS, counted, say, show
from cli.session import open_game
from schemas.errors import AuditError


def reconcile(
    game: GameArgument,
    prices: Annotated[
        str,
        typer.Argument(
            metavar="PRICES",
            help="The official price list: its repository, or a folder of its files.",
        ),
    ],
    version: VersionOption = None,
    rev: Annotated[
        str | None, typer.Option("--rev", metavar="REV", help="A tag or commit of the price list.")
    ] = None,
    faction: FactionOption = None,
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if a price differs.")] = False,
    all: AllOption = False,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Check a catalogue's prices against the official list.

    \b
    audit reconcile wh40k https://github.com/BSData/wh40k-11e-mfm
    audit reconcile wh40k wh40k-11e-mfm --rev v1.1 --faction "Death Guard" --check
    """
    import polars as pl

    from audits.findings import faction_named
    from catalog.sources.source import Source

    auditor = open_game(game, workspace)
    if not (official := auditor.game.official):
        raise AuditError(f"{auditor.name} has no official price list to reconcile with")
    chosen = auditor.version(version)
    files = Source(prices, auditor.workspace).revisions(official.suffixes, rev)[0].read()
    result = official.reconcile(auditor.catalogue(chosen), files)
    rows, compared = result.disagreements, result.compared
    if faction:
        faction = faction_named(faction, pl.concat([rows.select(compared.columns), compared]))
        rows, compared = rows.filter(faction=faction), compared.filter(faction=faction)
    agreeing = compared.join(rows, on="unit_id", how="anti").height
    say(
        f"{chosen.game} {chosen.name} against official prices {result.version}",
        format,
        heading=True,
    )
    say(f"{agreeing:,} of {counted(compared.height, 'unit')} agree in every price.", format)
    if format in (Format.json, Format.csv):
        show(rows, format)
    elif rows.height:
        counts = rows.group_by("status", maintain_order=True).len().rows()
        say(f"Rows: {', '.join(f'{count:,} {status}' for status, count in counts)}.", format)
        show(rows.drop("unit_id"), format, limit=None if all else ROWS)
    if check and "differs" in rows["status"]:
        raise typer.Exit(1)
