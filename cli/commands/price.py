from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Format, FormatOption, FormulaOption, GameArgument, WorkspaceOption
from cli.output import cell_text, note, say, show, show_json
from cli.session import headline, open_game

if TYPE_CHECKING:
    from audits.findings import Audit

type _Similar = dict[str, list[dict[str, object]]]


def price(
    game: GameArgument,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A sheet, workbook or folder.")],
    formula: FormulaOption = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each cost's terms and the most similar units.")
    ] = False,
    version: Annotated[
        str | None,
        typer.Option(
            "--version", metavar="VERSION", help="The catalogue to compare with, or to fit to."
        ),
    ] = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Price the units in your own sheet. Nothing is stored.

    \b
    audit price epic my-army.csv
    audit price heroscape customs.xlsx --explain
    """
    from audits.pricing import price_sheet, similar_units
    from cli.findings import show_findings, summary

    auditor = open_game(game, workspace)
    audit = price_sheet(auditor, file, formula, version)
    similar: _Similar = {}
    if explain and (version or auditor.shelf.versions):
        found = similar_units(auditor, audit.version, auditor.version(version), audit.formula)
        similar = found.rows_by_key("unit_id", named=True)
    elif explain:
        note(f"Similar units need a catalogue to compare with: run `audit import {auditor.name}`.")
    headline(audit.version, audit.formula, format)
    if fitted_on := (audit.formula.rules.model or {}).get("fitted_on"):
        say(f"Fitted on {fitted_on}.", format)
    if format in (Format.json, Format.csv):
        _show_data(audit, similar if explain else None, format)
        return
    say(summary(audit.findings), format)
    say("", format)
    show_findings(audit.findings, format)
    if explain:
        _show_explained(audit, similar, format)
    else:
        for unit, reason in audit.findings.select("unit", "reason").drop_nulls().iter_rows():
            say(f"{unit}: {reason}", format)


def _show_explained(audit: Audit, similar: _Similar, format: Format) -> None:
    from cli.findings import show_terms

    for unit_id, unit in audit.findings.select("unit_id", "unit").iter_rows():
        say("", format)
        say(unit, format, heading=True)
        show_terms(audit, unit_id, format)
        if unit_id in similar:
            say(f"Most like: {', '.join(map(_named, similar[unit_id]))}.", format)


def _show_data(audit: Audit, similar: _Similar | None, format: Format) -> None:
    import polars as pl

    findings = audit.labelled(audit.findings)
    if similar is None:
        show(findings, format)
        return
    terms = audit.terms.drop("position").rows_by_key("unit_id", named=True)
    rows = [
        {**row, "terms": terms.get(row["unit_id"], []), "similar": similar.get(row["unit_id"], [])}
        for row in findings.iter_rows(named=True)
    ]
    if format == Format.json:
        show_json(rows)
        return
    for row in rows:
        row["terms"] = "; ".join(f"{t['term']} {cell_text(t['points'])}" for t in row["terms"])
        row["similar"] = "; ".join(map(_named, row["similar"]))
    show(pl.DataFrame(rows, infer_schema_length=None), format)


def _named(unit: dict[str, object]) -> str:
    return f"{unit['unit']} ({cell_text(unit['published']) or 'no price'})"
