"""Findings and cost terms, laid out for reading."""

import polars as pl

from audits.causes import apportioned
from audits.findings import FLAGGED, Audit, tally
from cli.options import Format
from cli.output import PARTIAL, cell_text, counted, say, show


def summary(findings: pl.DataFrame) -> str:
    counts = [f"{count:,} {verdict}" for verdict, count in tally(findings).items() if count]
    return f"{counted(findings.height, 'unit')}: {', '.join(counts)}."


def show_findings(findings: pl.DataFrame, format: Format, limit: int | None = None) -> None:
    """The columns that fit a terminal. A partial cost is marked with a star."""
    star = pl.when("partial").then(pl.lit("*")).otherwise(pl.lit(""))
    table = findings.select(
        "unit",
        *(["faction"] if findings["faction"].n_unique() > 1 else []),
        "published",
        computed=_written(findings["computed"].round(0, "half_away_from_zero"), "{:,.0f}") + star,
        expected="expected",
        delta=_written(findings["delta"], "{:+,}").replace("+0", "0"),
        verdict=pl.col("verdict").replace({"underpriced": "under", "overpriced": "over"}),
    )
    show(table, format, limit=limit)
    if findings.head(limit or findings.height)["partial"].any():
        say(PARTIAL, format)


def show_extremes(flagged: pl.DataFrame, format: Format) -> None:
    """Each faction's most under- and overpriced unit."""
    named = pl.format("{} {}%", "unit", _written(flagged["delta_pct"], "{:+.0f}"))
    worst = flagged.with_columns(named=named).sort(
        pl.col("delta_pct").abs(), descending=True, nulls_last=True
    )
    extremes = worst.group_by("faction").agg(
        pl.col("named").filter(verdict=verdict).first().alias(f"most {verdict}")
        for verdict in FLAGGED
    )
    show(extremes.sort("faction"), format)


def show_terms(audit: Audit, unit_id: str, format: Format) -> None:
    """One unit's terms, their total, and what that makes of its price."""
    finding = audit.findings.filter(unit_id=unit_id).row(0, named=True)
    if finding["computed"] is None:
        say(f"Unpriced: {finding['reason']}", format)
        return
    costs = [f"computed {cell_text(finding['computed'])}", f"expected {finding['expected']:,}"]
    if finding["published"] is not None:
        costs.insert(0, f"published {finding['published']:,}")
    if finding["fair_low"] != finding["fair_high"]:
        costs.append(f"fair from {finding['fair_low']:,.0f} to {finding['fair_high']:,.0f}")
    say(f"{finding['verdict'].capitalize()}: {', '.join(costs)}.", format)
    if finding["partial"]:
        say(f"Partial: {finding['reason']}", format)
    say("", format)
    terms = audit.terms.filter(unit_id=unit_id).select("term", "input", "points")
    points = pl.Series([*apportioned(terms["points"]), round(finding["computed"], 2)])
    table = pl.concat([terms, pl.DataFrame({"term": ["Total"]})], how="diagonal")
    style = "{:,.2f}" if (points % 1 != 0).any() else "{:,.0f}"
    show(table.with_columns(points=_written(points, style)), format)


def _written(numbers: pl.Series, template: str) -> pl.Series:
    return pl.Series([None if n is None else template.format(n) for n in numbers], dtype=pl.String)
