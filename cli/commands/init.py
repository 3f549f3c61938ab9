from pathlib import Path
from typing import Annotated

import typer

from cli.options import WorkspaceOption
from cli.output import note


def init(
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="Default: the current folder.")
    ] = None,
    copy: Annotated[
        list[str] | None,
        typer.Option(metavar="GAME[/LABEL]", help="Add a copy of a built-in catalogue to edit."),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Make a workspace that git and DVC track, to share with others.

    \b
    audit init our-list --copy epic/gold
    """
    from audits.scaffold import init_workspace

    folder = folder or workspace or Path()
    copies = init_workspace(folder, copy or [])
    note(f"{folder.resolve()} is a workspace. Commands run inside it keep their versions there.")
    for path in copies:
        note(f"Edit catalogues/{path.name}, then run `dvc repro` and `audit diff`.")
