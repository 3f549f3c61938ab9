from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import (
    AllOption,
    FactionOption,
    Format,
    FormatOption,
    FormulaOption,
    GameArgument,
    VersionOption,
    WithoutOption,
    WorkspaceOption,
)
from cli.output import ROWS, counted, note, say, show
from cli.session import auditing, headline

if TYPE_CHECKING:
    import polars as pl

    from audits.auditor import Auditor
    from audits.findings import Audit

_MANY_FACTIONS = 8


def run(
    game: GameArgument,
    version: VersionOption = None,
    formula: FormulaOption = None,
    faction: FactionOption = None,
    without: WithoutOption = None,
    all: AllOption = False,
    all_versions: Annotated[
        bool, typer.Option("--all-versions", help="Audit every version that is not yet audited.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 1 on any discrepancy that is not accepted.")
    ] = False,
    results: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write findings, metrics and a plot for DVC."),
    ] = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Audit a catalogue, and list its mispriced units, worst first.

    \b
    audit run epic
    audit run heroscape --version printed --formula hedonic
    audit run epic --version my-list.xlsx --check
    """
    import polars as pl

    from audits.accepted import with_accepted
    from audits.findings import faction_named, narrowed, worst_first
    from audits.holdings import select

    def findings_of(audit: Audit) -> pl.DataFrame:
        findings = narrowed(with_accepted(auditor, audit), audit.version, faction, without or [])
        return audit.labelled(worst_first(findings))

    with auditing(game, workspace) as auditor:
        chosen = auditor.kept_version(version)
        audit = auditor.audit(chosen, auditor.formula(formula, chosen))
        faction = faction and faction_named(faction, audit.findings)
        audits = auditor.audit_all(formula) if all_versions else [audit]
        rows = [findings_of(each) for each in audits]
        select(auditor, chosen if version else None, audit.formula if formula else None)
        if results:
            from audits.results import write_results

            write_results(narrowed(audit.findings, chosen, faction, without or []), results)
        if format in (Format.json, Format.csv):
            for each in audits:
                headline(each.version, each.formula, format)
            show(pl.concat(rows), format)
        elif all_versions:
            _show_versions(rows, format)
        else:
            _show_audit(audit, rows[0], format, all)
        failed = check and sum(
            _fails_check(auditor, *each) for each in zip(audits, rows, strict=True)
        )
    if failed:
        raise typer.Exit(1)


def _show_audit(audit: Audit, findings: pl.DataFrame, format: Format, everything: bool) -> None:
    from audits.findings import FLAGGED, tally, unaccepted
    from cli.findings import show_extremes, show_findings, summary

    headline(audit.version, audit.formula, format)
    say(summary(findings), format)
    if accepted := findings["accepted"].count():
        say(f"{accepted:,} accepted{'' if everything else ', and not listed'}.", format)
    if audit.formula.fitted:
        counts = tally(findings)
        if judged := sum(counts[verdict] for verdict in ("fair", *FLAGGED)):
            say(f"{counts['fair'] / judged:.1%} of prices are in their held-out range.", format)
        say(
            "A residual is a question, not a verdict: it holds all that the fit cannot see.", format
        )
    flagged = unaccepted(findings)
    if everything or flagged.height:
        say("", format)
        many = flagged["faction"].n_unique() >= _MANY_FACTIONS
        if extremes := audit.formula.fitted and many and not everything:
            show_extremes(flagged, format)
            say("", format)
        show_findings(
            findings if everything else flagged,
            format,
            None if everything else ROWS // (2 if extremes else 1),
        )
    elif findings.height and findings["computed"].is_null().all():
        say(f"The commonest reason: {findings['reason'].mode().sort()[0]}", format)
    else:
        say("Nothing is flagged; add --all to see every unit.", format)
    if not everything and findings["computed"].has_nulls():
        say(f"`audit explain {audit.version.game} UNIT` says why a unit is unpriced.", format)


def _show_versions(rows: list[pl.DataFrame], format: Format) -> None:
    import polars as pl

    from audits.findings import tally

    counts = [
        {"version": each["version"][0], "formula": each["formula"][0], **tally(each)}
        for each in rows
        if each.height
    ]
    show(pl.DataFrame(counts), format)


def _fails_check(auditor: Auditor, audit: Audit, findings: pl.DataFrame) -> bool:
    from audits.accepted import review
    from audits.findings import unaccepted

    if findings.height and findings["computed"].is_null().all():
        note(f"{audit.version.name} fails the check: the formula could price none of its units.")
        return True
    flagged = unaccepted(findings)
    lapsed = review(auditor, audit.version, audit.formula.name, audit.findings).lapsed
    for unit_id, unit in flagged.select("unit_id", "unit").iter_rows():
        if unit_id in lapsed:
            note(f"The acceptance of {unit} has lapsed, as it changed since: {lapsed[unit_id]}")
    if flagged.height:
        mend = f"`audit accept {auditor.name} UNIT --reason TEXT`"
        units = counted(flagged.height, "unit")
        note(f"{audit.version.name} fails the check with {units} flagged. Reprice, or {mend}.")
    else:
        note(f"{audit.version.name} passes the check: no discrepancy is left unaccepted.")
    return bool(flagged.height)
