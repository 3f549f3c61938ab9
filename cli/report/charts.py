"""The Vega-Lite specs under `specs/`, filled in. The page and the pictures draw the same ones."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from cli.report.contents import Report
from cli.report.scatter import Axis, fair_band, named_units

if TYPE_CHECKING:
    from audits.regression.price_list import PriceList

type Spec = dict[str, Any]

_SPECS = Path(__file__).with_name("specs")


def spec(name: str, datasets: dict[str, Any] | None = None, **parameters: object) -> Spec:
    """Its colours are the page's CSS variables, and `parameters` are for its expressions."""
    chart, config = (
        json.loads((_SPECS / f"{each}.json").read_bytes()) for each in (name, "config")
    )
    params = [{"name": key, "value": value} for key, value in parameters.items()]
    params += chart.get("params", [])
    return {**chart, "config": config, "params": params, "datasets": datasets or {}}


def scatter_chart(report: Report) -> Spec | None:
    """Published against computed, if any unit has both."""
    units = report.findings.drop_nulls(["published", "computed"])
    if units.is_empty():
        return None
    units = units.with_columns(pl.col(pl.Float64).round(2))
    axis = Axis.covering(units.select("published", "computed").to_numpy().ravel())
    shown = units.select("unit_id", "faction", "unit", "published", "computed", "verdict")
    datasets = {
        "units": shown.reverse().to_dicts(),
        "band": fair_band(units, axis, report.audit.formula.rules.step),
        "names": named_units(units, axis),
    }
    chart = spec("scatter", datasets, faction=None)
    scale = {"type": "symlog", "constant": axis.constant, "domain": axis.cost([0, 1]).tolist()}
    for channel in chart["encoding"].values():
        channel["scale"] = scale | {"nice": False}
        channel["axis"]["values"] = axis.ticks()
    return chart


def prices_chart(found: PriceList) -> Spec:
    """Each feature's price and range. Without `everything`, only those told apart from zero."""
    prices = (
        found.prices.drop_nulls("price")
        .select(
            "feature", "family", "step", "carriers", "price", "low", "high", "significant", "stated"
        )
        .with_columns(pl.col(pl.Float64).round(2) + 0.0)
        .sort("price", "feature", descending=[True, False])
    )
    return spec(
        "prices",
        {"prices": prices.to_dicts()},
        suffix="%" if found.metrics.scale == "log" else "",
        row=22,
        features=prices.height,
        significant=prices["significant"].sum(),
        everything=prices.height <= 30 or not prices["significant"].any(),
    )
