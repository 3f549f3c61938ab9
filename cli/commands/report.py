"""`audit report`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import (
    FactionOption,
    FormulaOption,
    GameArgument,
    VersionOption,
    WithoutOption,
    WorkspaceOption,
)
from cli.output import note
from cli.session import auditing
from schemas.errors import AuditError

if TYPE_CHECKING:
    from audits.auditor import Auditor
    from cli.report.contents import Report

_PICTURES = (".png", ".svg")
_ENDINGS = (".html", ".htm", ".xlsx", *_PICTURES)


class Chart(StrEnum):
    scatter = "scatter"
    prices = "prices"


def report(
    game: GameArgument,
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE", help="Ends in .html (a page), .png or .svg (a chart), or .xlsx."
        ),
    ],
    version: VersionOption = None,
    formula: FormulaOption = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="VERSION",
            help="Compare with this VERSION or VERSION@FORMULA. Default: the one before.",
        ),
    ] = None,
    chart: Annotated[
        Chart | None,
        typer.Option(case_sensitive=False, help="Which chart a picture shows. Default: scatter."),
    ] = None,
    faction: FactionOption = None,
    without: WithoutOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write an audit as one page to share, a picture or a workbook.

    \b
    audit report heroscape --out heroscape.html
    audit report epic --version gold --against sm2 --out epic.xlsx
    audit report heroscape --chart prices --out prices.png
    """
    ending = out.suffix.lower()
    if ending not in _ENDINGS or out.is_dir():
        raise AuditError(f"{out}: --out is a file that ends in .html, .png, .svg or .xlsx")
    if chart and ending not in _PICTURES:
        raise AuditError("--chart chooses a picture; end --out in .png or .svg")
    if against and ending in _PICTURES:
        raise AuditError("a picture shows no changes; leave out --against, or end --out in .html")
    if chart == Chart.prices and (faction or without):
        raise AuditError("a price list is fitted to every unit; leave out --faction and --without")
    sources = [Path(each).expanduser() for each in (version, against) if each]
    if out.exists() and any(each.exists() and each.samefile(out) for each in sources):
        raise AuditError(f"{out}: is the catalogue being read; give --out another name")

    from catalog.store.atomic import write_file
    from cli.report.contents import open_report

    with auditing(game, workspace) as auditor:
        if chart == Chart.prices:
            content, said = _price_list(auditor, version, formula, ending)
        else:
            found = open_report(auditor, version, formula, against, faction, without or [])
            content = _content(found, ending)
            said = f"{found.subject}, formula {found.audit.formula.name}: {found.headline}"
        write_file(out, content)
        note(f"{said}.\nWrote {out}")


def _content(found: Report, ending: str) -> bytes:
    from cli.report.page import page
    from cli.report.pictures import picture, scatter_picture
    from cli.report.workbook import workbook

    if ending in _PICTURES:
        return picture(scatter_picture(found), ending)
    return workbook(found) if ending == ".xlsx" else page(found)


def _price_list(
    auditor: Auditor, version: str | None, formula: str | None, ending: str
) -> tuple[bytes, str]:
    from audits.regression.price_list import formula_to_fit, price_list
    from cli.report.pictures import picture, prices_picture

    chosen = auditor.version(version)
    catalogue, used = auditor.catalogue(chosen), auditor.formula(formula, chosen)
    found = price_list(
        auditor.game, catalogue, used if formula else formula_to_fit(catalogue, used)
    )
    subject = f"{chosen.game.upper()} {chosen.name}"
    said = f"{subject}, formula {found.formula.name}: the price list"
    return picture(prices_picture(subject, found), ending), said
