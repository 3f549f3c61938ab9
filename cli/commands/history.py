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
from cli.output import say, show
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
    import polars as pl

    from audits.history import unit_history

    with auditing(game, workspace) as auditor:
        chosen = auditor.version(version)
        used = auditor.formula(formula, chosen)
        rows = unit_history(auditor, chosen, used, unit, faction)
        subject = f"{rows['unit'][-1]} ({rows['faction'][-1]})"
        say(f"{subject}: {auditor.name} {chosen.series}, formula {used.name}", format, heading=True)
        if format in (Format.table, Format.markdown):
            verdict = pl.coalesce("verdict", "status")
            rows = rows.select("version", "published", "computed", verdict, "changes")
        show(rows, format)
