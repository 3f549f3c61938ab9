"""A catalogue as the features that a formula defines."""

import math

import numpy as np
import polars as pl

from audits.formula import Formula
from audits.game import REMARKS
from audits.regression.design import HAS_IT, Design, Feature
from audits.wh40k.datasheet import datasheets, obstacle
from audits.wh40k.engine import Array
from audits.wh40k.measures import Measures, played, printed
from audits.wh40k.parameters import Definition, Parameters
from audits.wh40k.perks import perks
from catalog.catalogue import Catalogue
from schemas.errors import AuditError
from schemas.names import unknown

_CRUCIBLE = "a Crucible datasheet is built from paid parts, which its points leave out"


def design(catalogue: Catalogue, formula: Formula) -> Design:
    parameters = formula.read(Parameters)
    units = catalogue["units"].filter(pl.col("unpriced").is_null())
    sheets = datasheets(catalogue, units)
    reasons = [
        _CRUCIBLE if crucible else obstacle(sheet)
        for sheet, crucible in zip(sheets, units["crucible"], strict=True)
    ]
    units = units.with_columns(reason=pl.Series(reasons, dtype=pl.String))
    remarks = units.select(REMARKS.names()).drop_nulls()
    units = units.filter(pl.col("reason").is_null())
    sheets = [sheet for sheet, reason in zip(sheets, reasons, strict=True) if not reason]

    definitions = {
        name: each for family in parameters.features.values() for name, each in family.items()
    }
    measures = printed(catalogue, units, sheets) | played(sheets, parameters)
    measures |= perks(catalogue, units, {k: v for k, v in definitions.items() if v.is_perk})
    return Design(
        units.select("unit_id", "faction", "published", "models"),
        tuple(
            _feature(name, family, each)
            for family, members in parameters.features.items()
            for name, each in members.items()
        ),
        _values(definitions, measures),
        remarks,
    )


def _feature(name: str, family: str, definition: Definition) -> Feature:
    step = definition.step or (HAS_IT if definition.is_perk else "one SD")
    size = definition.step_size or {"one SD": None, "x2": math.log(2)}.get(step, 1.0)
    baseline, penalty = definition.baseline, definition.penalty
    return Feature(name, family, step, size, definition.term, baseline=baseline, penalty=penalty)


def _values(definitions: dict[str, Definition], measures: Measures) -> Array:
    columns: Measures = {}
    for name, each in definitions.items():
        column = _measure(each.measure or name, measures, name)
        if each.log is not None:
            column = np.log1p(column / each.log) if each.log else np.log(column)
        if each.above is not None:
            column = np.maximum(column - each.above, 0)
        if each.times:
            column = column * _measure(each.times, measures | columns, name)
        columns[name] = column
    return np.column_stack(list(columns.values()))


def _measure(name: str, measures: Measures, feature: str) -> Array:
    if name not in measures:
        raise AuditError(f'feature "{feature}": {unknown("measure", name, measures)}')
    return measures[name]
