from pathlib import Path
from typing import Annotated

import typer

from cli.options import GameArgument, VersionOption, WorkspaceOption
from cli.output import counted, note
from cli.session import open_game


def export(
    game: GameArgument,
    to: Annotated[
        Path, typer.Option(metavar="PATH", help="An .xlsx workbook, or a folder for CSV files.")
    ],
    version: VersionOption = None,
    force: Annotated[bool, typer.Option("--force", help="Write over what is there.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a version as sheets that you can edit and import again.

    \b
    audit export epic --version gold --to gold.xlsx
    audit export heroscape --to my-cards
    """
    from catalog.sheets.writer import write_sheets

    auditor = open_game(game, workspace)
    chosen = auditor.version(version)
    write_sheets(to, auditor.game.importer.sheets(auditor.catalogue(chosen)), force=force)
    units = counted(chosen.manifest.units, "unit")
    note(f"Wrote {auditor.name} {chosen.name} ({units}) to {to}. To see what your edits do:")
    note(f"  audit diff {auditor.name} {chosen.name} {to if to.is_absolute() else f'./{to}'}")
