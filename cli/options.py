"""Arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from audits.registry import GAMES


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"


GameArgument = Annotated[
    str,
    typer.Argument(metavar="GAME", help=", ".join(GAMES), autocompletion=lambda: list(GAMES)),
]
UnitArgument = Annotated[str, typer.Argument(metavar="UNIT", help="A unit's name or id.")]
VersionOption = Annotated[
    str | None,
    typer.Option(
        "--version",
        metavar="VERSION",
        help="A label, label~1, an id prefix or a path. Default: the newest last imported.",
    ),
]
FormulaOption = Annotated[
    str | None,
    typer.Option(
        "--formula", metavar="FORMULA", help="A formula's name or file. Default: the version's own."
    ),
]
FactionOption = Annotated[
    str | None, typer.Option("--faction", metavar="NAME", help="Only this faction.")
]
WithoutOption = Annotated[
    list[str] | None,
    typer.Option(
        "--without", metavar="FLAG", help="Leave out units with this flag, as in legends."
    ),
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the data.")
]
AllOption = Annotated[bool, typer.Option("--all", help="Show every row of the table.")]
WorkspaceOption = Annotated[
    Path | None,
    typer.Option("--workspace", metavar="DIR", help="The folder that holds your versions."),
]
