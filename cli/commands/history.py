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
from cli.output import PARTIAL, Rows, cost_text, say, show
from cli.session import auditing


def history(
    game: GameArgument,
    unit: UnitArgument,
    version: VersionOption = None,
    formula: FormulaOption = None,
    faction: FactionOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Follow one unit through its series, which --version chooses.

    \b
    audit history heroscape "Marro Warriors"
    audit history epic "Wind Rider Host"
    """
    from audits.history import unit_history

    with auditing(game, workspace) as auditor:
        chosen = auditor.version(version)
        used = auditor.formula(formula, chosen)
        rows = unit_history(auditor, chosen, used, unit, faction)
        subject = f"{rows['unit'][-1]} ({rows['faction'][-1]})"
        say(f"{subject}: {auditor.name} {chosen.series}, formula {used.name}", format, heading=True)
        if format in (Format.json, Format.csv):
            show(rows, format)
            return
        records = [
            row
            | {"computed": cost_text(row["computed"], row["partial"])}
            | {"verdict": row["verdict"] or row["status"]}
            | {"changes": ("\n" if format == Format.table else "; ").join(row["changes"])}
            for row in rows.iter_rows(named=True)
        ]
        show(Rows.of(records, ["version", "published", "computed", "verdict", "changes"]), format)
        if rows["partial"].any():
            say(PARTIAL, format)
