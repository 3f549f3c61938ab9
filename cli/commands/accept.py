from typing import Annotated

import typer

from cli.options import (
    FactionOption,
    FormulaOption,
    GameArgument,
    UnitArgument,
    VersionOption,
    WorkspaceOption,
)
from cli.output import note
from cli.session import auditing


def accept(
    game: GameArgument,
    unit: UnitArgument,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why the price may stand.")],
    version: VersionOption = None,
    formula: FormulaOption = None,
    faction: FactionOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Record a known discrepancy, so that `audit run --check` lets it pass.

    \b
    audit accept epic "Wind Rider Host" --reason "Cheap on purpose"
    """
    from audits.accepted import accept
    from audits.matching import find_unit

    with auditing(game, workspace) as auditor:
        chosen = auditor.version(version)
        audit = auditor.audit(chosen, auditor.formula(formula, chosen))
        found = find_unit(unit, audit.findings, faction)
        path = accept(auditor, audit, found.unit_id, reason)
        until = "its price or stats change" if audit.formula.fitted else "either cost changes"
        note(f"Accepted {found.unit} in {chosen.name} under {audit.formula.name}, until {until}.")
        note(f"To withdraw it, delete {path}")
