"""`audit backtest`."""

from typing import TYPE_CHECKING, Annotated

import typer

from cli.figures import figure, paragraph, plain, rounded, section, span
from cli.options import Format, FormatOption, FormulaOption, GameArgument, WorkspaceOption
from cli.output import counted, say, show, show_json
from cli.session import auditing

if TYPE_CHECKING:
    from audits.backtest import Backtest


def backtest(
    game: GameArgument,
    version: Annotated[
        str | None,
        typer.Option(
            "--version",
            metavar="VERSION",
            help="Any version of the series to test. Default: the newest last imported.",
        ),
    ] = None,
    formula: FormulaOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Test whether each version's findings foretold the next one's price changes.

    \b
    audit backtest heroscape --formula hedonic
    """
    from audits.backtest import COVERAGE, backtest_series

    with auditing(game, workspace) as auditor:
        chosen = auditor.version(version)
        used = auditor.formula(formula, chosen)
        found = backtest_series(auditor, chosen, used)
        first, last = found.versions[0].name, found.versions[-1].name
        title = f"Backtest: {auditor.name} {first} to {last}, formula {used.name}"
        say(title, format, heading=True)
        if format == Format.json:
            summary = {
                "game": auditor.name,
                "formula": used.name,
                "versions": len(found.versions),
                "changes": found.changes.height,
                "units": found.changes["thread"].n_unique(),
                "rises": found.steps["rises"].sum(),
                **found.pooled.select("auc", "auc_low", "auc_high").row(0, named=True),
                "coverage": COVERAGE,
                "auc_within_steps": found.auc_within_steps,
                "restatted": found.restatted,
                "uncosted": found.uncosted,
            }
            show_json(plain(summary | {"baselines": found.pooled[1:], "steps": found.steps}))
        elif format == Format.csv:
            show(rounded(found.steps), format)
        else:
            _print(found, format, COVERAGE)


def _print(found: Backtest, format: Format, coverage: float) -> None:
    audit = found.pooled.row(0, named=True)
    changes = f"{counted(found.changes.height, 'price change')} to units whose stats stood still"
    text = f"There is no AUC: it needs a rise and a fall, among {changes}."
    if audit["auc"] is not None:
        text = (
            f"Over {changes}, the earlier audit foretold the direction with an AUC of"
            f" {audit['auc']:.3f} ({coverage:.0%} interval"
            f" {span(audit['auc_low'], audit['auc_high'], '.3f')}). Chance is 0.5."
        )
    if found.restatted or found.uncosted:
        text += (
            f" Left out: {found.restatted:,} where stats moved too, and {found.uncosted:,} that the"
            " formula could not price."
        )
    paragraph(text, format)
    forecasts = (
        {
            "forecast": row["forecast"],
            "AUC": figure(row["auc"], ".3f"),
            "interval": span(row["auc_low"], row["auc_high"], ".3f"),
            "audit's lead": figure(row["lead"], "+z.3f"),
            "its interval": span(row["lead_low"], row["lead_high"], "+z.3f"),
        }
        for row in found.pooled.drop_nulls("auc").to_dicts()
    )
    section("Pooled", forecasts, format)
    steps = (
        {
            **{name: row[name] for name in ("before", "after", "changes", "rises")},
            "AUC": figure(row["auc"], ".2f"),
            "interval": span(row["auc_low"], row["auc_high"], ".2f"),
            "cheap": figure(row["auc_cheap"], ".2f"),
            "reversal": figure(row["auc_reversal"], ".2f"),
        }
        for row in found.steps.to_dicts()
    )
    section("By step", steps, format)
