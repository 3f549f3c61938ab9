"""From measures to the features that a formula defines, and to the words that explain them."""

import math
from collections import defaultdict

import numpy as np
import polars as pl

from audits.regression.design import HAS_IT, Feature
from audits.wh40k.capabilities import Measures
from audits.wh40k.engine import Array
from audits.wh40k.parameters import Definition, Parameters
from schemas.errors import AuditError
from schemas.names import unknown

_ONE_SD = "one SD"
_STEP_SIZES = {_ONE_SD: None, "x2": math.log(2)}


def features(parameters: Parameters) -> tuple[Feature, ...]:
    def feature(name: str, family: str, each: Definition) -> Feature:
        step = each.step or (HAS_IT if each.is_perk else _ONE_SD)
        size = each.step_size or _STEP_SIZES.get(step, 1.0)
        penalty = each.penalty or parameters.penalties.get(family, 1.0)
        term = parameters.term_of(name)
        return Feature(name, family, step, size, term, baseline=each.baseline, penalty=penalty)

    return tuple(
        feature(name, family, each)
        for family, members in parameters.features.items()
        for name, each in members.items()
    )


def values(parameters: Parameters, measures: Measures) -> Array:
    columns = []
    for name, each in parameters.definitions.items():
        column = _measure(each.measure or name, measures, name)
        if each.above is not None:
            column = np.maximum(column, each.above)
        if each.log is not None:
            start = each.log + (each.above or 0) or 1
            with np.errstate(divide="ignore", invalid="ignore"):
                column = np.log((column + each.log) / start)
        elif each.above is not None:
            column = column - each.above
        columns.append(column * _measure(each.times, measures, name) if each.times else column)
    return np.column_stack(columns)


def inputs(parameters: Parameters, measures: Measures) -> pl.DataFrame:
    """For each term, what the unit has: its perks by name, and its numbers as `show` words them."""
    pieces = defaultdict(list)
    for name, each in parameters.definitions.items():
        term, value = parameters.term_of(name), pl.lit(measures[each.measure or name])
        if each.show:
            percent = "{}%" in each.show
            number = (100 * value).round() if percent else value.round(1)
            before, found, after = each.show.partition("{}")
            figure = (number + 0.0).cast(pl.String).str.strip_suffix(".0") if found else pl.lit("")
            text = pl.concat_str(pl.lit(before), figure, pl.lit(after))
            pieces[term].append(
                pl.when(value != each.hide).then(text) if each.hide is not None else text
            )
        elif each.show is None and (each.is_perk or each.step == HAS_IT):
            pieces[term].append(pl.when(value != 0).then(pl.lit(HAS_IT if term == name else name)))
    return pl.select(
        pl.concat_str(each, separator=", ", ignore_nulls=True).alias(term)
        for term, each in pieces.items()
    )


def _measure(name: str, measures: Measures, feature: str) -> Array:
    if name not in measures:
        raise AuditError(f'feature "{feature}": {unknown("measure", name, measures)}')
    return measures[name]
