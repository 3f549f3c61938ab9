"""Costs from a fit: held out under `[fit]`, or from the saved prices of `[model]`."""

import math
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import tomli_w

from audits.formula import Formula
from audits.game import REMARKS, TERMS, Costing
from audits.regression.design import Design
from audits.regression.sample import Floats, TooFewUnitsError, described, sample_of
from audits.regression.settings import Model, Settings
from audits.regression.terms import Effects, costing_of
from audits.regression.validation import Validation, one_thread
from catalog.store.atomic import write_file
from schemas.errors import AuditError
from schemas.names import slug, unknown


@one_thread()
def fitted_costing(design: Design, formula: Formula) -> Costing:
    """Every unit's terms and fair range, under a formula with a `[fit]` or `[model]` section."""
    design = described(design)
    if design.units.is_empty():
        return Costing(pl.DataFrame(schema=TERMS), design.remarks)
    if formula.rules.model is not None:
        return costing_of(design, _saved(design, formula))
    try:
        return costing_of(design, _held_out(design, formula.read(Settings, "fit")))
    except TooFewUnitsError as error:
        reasons = design.units.select("unit_id", reason=pl.lit(str(error)))
        others = design.remarks.join(reasons, "unit_id", how="anti").select(REMARKS.names())
        return Costing(pl.DataFrame(schema=TERMS), pl.concat([others.cast(REMARKS), reasons]))


@one_thread()
def trained(design: Design, formula: Formula, version: str = "") -> Formula:
    """The formula with a `[model]` section, fitted on every unit of the named version."""
    design = described(design)
    settings = formula.read(Settings, "fit")
    sample = sample_of(design, settings)
    fit = Validation(sample, settings).whole
    baselines = _baselines(design)
    base = fit.intercept + float(baselines @ fit.coefficients)
    names = [feature.name for feature in design.features]
    model: dict[str, Any] = {
        "fitted_on": f"{sample.priced.sum()} units{version and f' of {version}'}",
        "scale": settings.scale,
        "base": _rounded(math.exp(base) if settings.scale == "log" else base),
        **{name: _rounded(value) for name, value in fit.band._asdict().items()},
        "prices": {names[at]: _rounded(fit.coefficients[at]) for at in np.flatnonzero(fit.seen)},
        "baselines": {names[at]: _rounded(baselines[at]) for at in np.flatnonzero(baselines)},
        "levels": dict(zip(sample.armies[1:], map(_rounded, fit.levels[1:]), strict=True)),
    }
    filled = {key: value for key, value in model.items() if value != {} or key == "prices"}
    return replace(formula, parameters={**formula.parameters, "model": filled})


def save_formula(formula: Formula, path: Path) -> None:
    """Write a formula as a TOML file that needs no other."""
    if path.suffix != ".toml":
        raise AuditError(f"{path}: a formula's file name ends in .toml")
    write_file(path, tomli_w.dumps(formula.parameters).encode())


def _rounded(value: float) -> Decimal:
    return Decimal(repr(float(f"{round(value, 12):.6g}") + 0.0))


def _baselines(design: Design) -> Floats:
    means = design.values.mean(axis=0)
    pairs = zip(design.features, means, strict=True)
    return np.array([mean if each.step_size is None else each.baseline for each, mean in pairs])


def _held_out(design: Design, settings: Settings) -> Effects:
    sample = sample_of(design, settings)
    fits = Validation(sample, settings).fits
    baselines = _baselines(design)
    coefficients = np.array([fit.coefficients for fit in fits])
    return Effects(
        settings.scale,
        base=(np.array([fit.intercept for fit in fits]) + coefficients @ baselines)[sample.fold],
        level=np.array([fit.levels for fit in fits])[sample.fold, sample.army],
        features=(sample.x - baselines) * coefficients[sample.fold],
        unpriced=~np.array([fit.seen for fit in fits])[sample.fold],
        bands=np.array([fit.band for fit in fits])[sample.fold],
    )


def _saved(design: Design, formula: Formula) -> Effects:
    model = formula.read(Model, "model")
    where = f"{formula.path or formula.name}: [model]"
    names = [feature.name for feature in design.features]
    if strange := sorted({*model.prices, *model.baselines}.difference(names)):
        raise AuditError(f"{where} {unknown('feature', strange[0], names)}")
    if model.scale == "log" and model.base <= 0:
        raise AuditError(f"{where} base must be above 0 on the log scale")
    prices = np.array([model.prices.get(name, 0.0) for name in names])
    baselines = np.array([model.baselines.get(name, 0.0) for name in names])
    levels = {slug(army): level for army, level in model.levels.items()}
    units = design.units.height
    return Effects(
        model.scale,
        base=np.full(units, math.log(model.base) if model.scale == "log" else model.base),
        level=np.array([levels.get(slug(faction), 0.0) for faction in design.units["faction"]]),
        features=(design.values - baselines) * prices,
        unpriced=np.tile([name not in model.prices for name in names], (units, 1)),
        bands=np.tile([model.low, model.high, model.growth], (units, 1)),
    )
