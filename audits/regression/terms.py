"""A fit's effects as cost terms that add up to each unit's cost."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl

from audits.game import REMARKS, TERMS, Costing
from audits.regression.band import band_ends
from audits.regression.design import ARMY_LEVEL, BASE, HAS_IT, Design, Feature
from audits.regression.sample import Floats, Mask
from audits.regression.settings import Scale
from schemas.tables import MAX_POINTS

_MOST_POINTS = 100 * MAX_POINTS
_NOTHING = 1e-12


@dataclass(frozen=True)
class Effects:
    """What makes up each unit's cost, on the fit's scale. The first axis is the units."""

    scale: Scale
    base: Floats
    level: Floats
    features: Floats
    unpriced: Mask
    """The features for which the unit's fit has no price."""
    bands: Floats


def costing_of(design: Design, effects: Effects) -> Costing:
    pieces: dict[str, list[int]] = defaultdict(list)
    for column, feature in enumerate(design.features):
        pieces[feature.term or feature.name].append(column)
    member = np.zeros((len(design.features), len(pieces)))
    for term, columns in enumerate(pieces.values()):
        member[columns, term] = 1

    parts = np.column_stack([effects.level, effects.features @ member])
    points, low, high, sane = _in_points(effects, parts)
    shown = np.column_stack([sane, sane[:, None] & (np.abs(parts) > _NOTHING)])
    rows, terms = np.nonzero(shown)
    ids = design.units["unit_id"]
    names = pl.Series([BASE, ARMY_LEVEL, *pieces])
    inputs = _inputs(design, pieces).gather(terms * len(ids) + rows)
    cells = [ids.gather(rows), names.gather(terms), inputs, pl.Series(points[shown])]
    table = pl.DataFrame(cells, TERMS)

    has = design.values != np.array([feature.baseline for feature in design.features])
    rows, terms = np.nonzero((has @ member > 0) & (~effects.unpriced @ member == 0) & sane[:, None])
    left_out = (
        pl.DataFrame([ids.gather(rows), names.gather(terms + 2)], REMARKS)
        .group_by("unit_id", maintain_order=True)
        .agg(reason="the fit has no price for " + pl.col("reason").str.join(", "))
    )
    far = "its stats are too far outside those that the formula was fitted on"
    beyond = design.units.filter(~sane).select("unit_id", reason=pl.lit(far))
    remarks = pl.concat([design.remarks.select(REMARKS.names()).cast(REMARKS), left_out, beyond])
    bands = pl.DataFrame({"unit_id": ids, "low": low, "high": high}).filter(sane)
    return Costing(table, remarks, bands)


def _in_points(effects: Effects, parts: Floats) -> tuple[Floats, Floats, Floats, Mask]:
    """The base and each part in points, the band's ends, and whether the cost is credible."""
    added = parts.sum(axis=1)
    total = effects.base + added
    low, high = band_ends(effects.bands, total)
    if effects.scale == "linear":
        return np.column_stack([effects.base, parts]), low, high, np.abs(total) < _MOST_POINTS
    with np.errstate(over="ignore", invalid="ignore"):
        base = np.exp(effects.base)
        logarithmic_mean = base * np.where(added == 0, 1, np.expm1(added) / added)
        points = np.column_stack([base, parts * logarithmic_mean[:, None]])
        return points, np.exp(low), np.exp(high), np.abs(total) < np.log(_MOST_POINTS)


def _inputs(design: Design, pieces: dict[str, list[int]]) -> pl.Series:
    """Every unit's input for the first term, then for the second, and so on."""
    given = {} if design.inputs is None else design.inputs.to_dict()
    values = pl.DataFrame(design.values, [str(column) for column in range(len(design.features))])

    def text(term: str, columns: list[int]) -> pl.Expr:
        if term in given:
            return pl.lit(given[term]).cast(pl.String).fill_null("")
        each = [_input(pl.col(str(c)), design.features[c], len(columns) > 1) for c in columns]
        return pl.concat_str(each, separator=", ", ignore_nulls=True)

    texts = values.select(
        text(term, columns).alias(str(number))
        for number, (term, columns) in enumerate(pieces.items())
    )
    centred = any(feature.step_size is None for feature in design.features)
    start = "an average unit; the rest are differences from it" if centred else "every unit"
    everyone = pl.repeat(start, values.height, eager=True)
    return pl.concat([everyone, design.units["faction"], *texts], rechunk=True)


def _input(value: pl.Expr, feature: Feature, named: bool) -> pl.Expr:
    number = value.round_sig_figs(4).cast(pl.String).str.strip_suffix(".0")
    flag = (value == 1) & (feature.step == HAS_IT)
    if not named:
        return pl.when(flag).then(pl.lit(HAS_IT)).otherwise(number)
    name = pl.lit(feature.name)
    return pl.when(flag).then(name).when(value != 0).then(name + " " + number)
