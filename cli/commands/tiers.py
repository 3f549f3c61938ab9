"""`audit tiers`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.figures import figure, paragraph, plain, rounded, section, span
from cli.options import (
    FactionOption,
    Format,
    FormatOption,
    FormulaOption,
    GameArgument,
    VersionOption,
    WorkspaceOption,
)
from cli.output import counted, note, show, show_json
from cli.session import auditing, headline

if TYPE_CHECKING:
    from audits.tiers import Agreement


def tiers(
    game: GameArgument,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A sheet with a unit column, and tier letters for each reviewer."
        ),
    ],
    version: VersionOption = None,
    formula: FormulaOption = None,
    faction: FactionOption = None,
    score: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="Your own value for each unit. Default: a lone column called score or rank.",
        ),
    ] = None,
    lower_is_better: Annotated[
        bool | None,
        typer.Option(
            "--lower-is-better/--higher-is-better",
            help="Which way the score runs. Default: lower, if its heading has the word rank.",
        ),
    ] = None,
    with_f: Annotated[bool, typer.Option("--with-f", help="Count F grades too.")] = False,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Compare findings, or a score of your own, with reviewers' tier letters.

    \b
    audit tiers wh40k tyranids.csv --score my_rank
    """
    from audits.tiers import agreement, with_findings
    from catalog.sheets.tier_lists import read_tier_lists

    with auditing(game, workspace) as auditor:
        lists = read_tier_lists(file, score)
        units, left_out = lists.units, []
        if version or auditor.shelf.versions:
            chosen = auditor.version(version)
            used = auditor.formula(formula, chosen)
            units = with_findings(lists, auditor.audit(chosen, used).findings, faction)
            left_out = units.drop_nulls("reason").select("unit", "reason").to_dicts()
            headline(chosen, used, format, "Tiers")
        else:
            note(
                f"Only the sheet's own columns are scored until you `audit import {auditor.name}`."
            )
        found = agreement(lists, units, lower_is_better=lower_is_better, with_f=with_f)
        for row in left_out:
            note(f"No finding for {row['unit']}: {row['reason']}.")
        if format == Format.json:
            sheet = {"units": units.height, "lists": lists.grades.columns, "left_out": left_out}
            show_json(plain(sheet | vars(found)))
        elif format == Format.csv:
            show(rounded(found.orders), format)
        else:
            _print(found, lists.grades.width, format)


def _print(found: Agreement, lists: int, format: Format) -> None:
    first = found.orders.drop_nulls("agreement").row(0, named=True)
    text = (
        f'Against {counted(lists, "tier list")}, "{first["order"]}" puts {first["agreement"]:.1%}'
        " of the pairs in different tiers in order. Chance is 50%, and a tie counts as wrong."
    )
    if found.ceiling_consensus is not None:
        text += (
            f" The reviewers reach {found.ceiling_consensus:.1%} against the others' consensus,"
            f" and {figure(found.ceiling_one_to_one, '.1%')} one to one."
        )
    paragraph(text, format)
    orders = (
        {
            "order": row["order"],
            "units": row["units"],
            "in order": figure(row["agreement"], ".1%"),
            "Spearman": figure(row["spearman"], "z.2f"),
            "gain": figure(row["gain"], "+z.1%"),
            "SE": figure(row["gain_se"], ".1%"),
            "90% range": span(row["gain_low"], row["gain_high"], "+z.1%").replace("% ", " "),
        }
        for row in found.orders.to_dicts()
    )
    section(
        f'Each order, and its gain over "{found.baseline}"' if found.baseline else "Each order",
        orders,
        format,
    )
    by_list = (
        {"order": order} | {name: figure(share, ".1%") for _, name, share in rows.iter_rows()}
        for (order,), rows in found.by_list.group_by("order", maintain_order=True)
    )
    section("By list", by_list if lists > 1 else (), format)
    weights = found.weights.drop_nulls().iter_rows()
    scan = {f"{weight:g}": figure(share, ".1%") for weight, share in weights}
    section("The blend, by weight on the audit (in sample)", [scan] if scan else [], format)
