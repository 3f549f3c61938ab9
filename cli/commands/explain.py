from cli.options import (
    FactionOption,
    Format,
    FormatOption,
    FormulaOption,
    GameArgument,
    UnitArgument,
    VersionOption,
    WorkspaceOption,
)
from cli.output import note, show
from cli.session import auditing, headline


def explain(
    game: GameArgument,
    unit: UnitArgument,
    version: VersionOption = None,
    formula: FormulaOption = None,
    faction: FactionOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Show a unit's cost, term by term.

    \b
    audit explain epic "Wind Rider Host"
    audit explain heroscape Braxas --formula hedonic
    """
    from audits.matching import find_unit
    from cli.findings import show_terms

    with auditing(game, workspace) as auditor:
        chosen = auditor.version(version)
        found = find_unit(unit, auditor.catalogue(chosen)["units"], faction)
        audit = auditor.audit(chosen, auditor.formula(formula, chosen))
        headline(chosen, audit.formula, format, f"{found.unit} ({found.faction})")
        if format in (Format.table, Format.markdown):
            show_terms(audit, found.unit_id, format)
            return
        show(audit.labelled(audit.terms.filter(unit_id=found.unit_id)), format)
        if reason := audit.findings.filter(unit_id=found.unit_id)["reason"].item():
            note(reason)
