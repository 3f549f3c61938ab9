"""The plain JSON inside the page. Only what is named here can get into it."""

from typing import TYPE_CHECKING, Any

import polars as pl

from audits.causes import apportioned
from audits.formula import Formula
from audits.regression.settings import Settings
from cli.report.charts import prices_chart, scatter_chart, spec
from cli.report.contents import Changes, Report

if TYPE_CHECKING:
    from audits.regression.price_list import PriceList

_THROUGH_TIME = ("index", "published", "computed", "fair_low", "fair_high", "verdict")


def page_data(report: Report) -> dict[str, Any]:
    found = report.price_list
    return {
        "about": report.about,
        "rules": _rules(report.audit.formula),
        "versions": [version.name for version in report.versions],
        "factions": report.factions.to_dicts(),
        "units": _units(report),
        "changes": _changes(report.changes) if report.changes else None,
        "fit": _fit(found, report.audit.findings) if found else None,
        "faults": _faults(report.faults),
        "charts": {
            "scatter": scatter_chart(report),
            "prices": prices_chart(found) if found else None,
            "history": spec("history"),
        },
    }


def _rounded(frame: pl.DataFrame, digits: int = 2) -> pl.DataFrame:
    return frame.with_columns(pl.col(pl.Float64).round(digits) + 0.0)


def _rules(formula: Formula) -> dict[str, Any]:
    """What makes a price fair."""
    rules = formula.rules
    fitted = rules.fit is not None or rules.model is not None
    coverage = formula.read(Settings, "fit").coverage if fitted else None
    return {
        "step": rules.step,
        "tolerance": rules.tolerance,
        "fitted": fitted,
        "coverage": coverage,
    }


def _units(report: Report) -> list[dict[str, Any]]:
    """Each finding, with its `terms` and its `history` as a list for each column."""
    terms = report.terms.group_by("unit_id").agg(terms=pl.struct("term", "input", "points"))
    history = _rounded(report.history, 1).group_by("unit_id").agg(_THROUGH_TIME)
    history = history.select("unit_id", history=pl.struct(_THROUGH_TIME))
    units = (
        _rounded(report.findings)
        .join(terms, "unit_id", "left", maintain_order="left")
        .join(history, "unit_id", "left", maintain_order="left")
        .to_dicts()
    )
    for unit in units:
        unit["terms"] = own = unit["terms"] or []
        for term, points in zip(own, apportioned([each["points"] for each in own]), strict=True):
            term["points"] = points
    return units


def _changes(changes: Changes) -> dict[str, Any]:
    before = changes.before
    rows = _rounded(changes.rows).to_dicts()
    return {"version": before.version.name, "formula": before.formula.name, "rows": rows}


def _fit(found: PriceList, findings: pl.DataFrame) -> dict[str, Any]:
    wanted = (
        *("units", "features", "scale", "held_out_by", "armies_pooled", "r2_held_out"),
        *("median_error_points", "coverage_stated", "coverage_held_out"),
    )
    metrics = pl.DataFrame([{name: getattr(found.metrics, name) for name in wanted}])
    error = (pl.col("published") - pl.col("computed")).abs()
    errors = findings.group_by("faction").agg(median_error=error.median())
    armies = found.armies.select("faction", "units", "level", "r2")
    armies = armies.join(errors, "faction", "left", maintain_order="left")
    return _rounded(metrics, 3).row(0, named=True) | {"armies": _rounded(armies, 3).to_dicts()}


def _faults(faults: pl.DataFrame) -> list[dict[str, Any]]:
    """Each once, with the `units` that share it."""
    same = pl.exclude("unit_id", "faction", "unit")
    units = pl.col("unit_id").drop_nulls().unique(maintain_order=True)
    return faults.group_by(same, maintain_order=True).agg(units=units).to_dicts()
