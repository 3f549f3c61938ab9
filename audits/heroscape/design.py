"""A catalogue's cards as the regression engine takes them."""

import numpy as np
import polars as pl

from audits.formula import Formula
from audits.game import REMARKS
from audits.heroscape.cards import cards_of
from audits.heroscape.costing import left_out
from audits.heroscape.features import GROUPS, Measure, Reading
from audits.heroscape.parameters import Yace
from audits.regression.design import Design
from catalog.catalogue import Catalogue
from schemas.errors import AuditError
from schemas.names import unknown


def design(catalogue: Catalogue, formula: Formula) -> Design:
    yace = formula.read(Yace)
    measures = _measures(yace, formula)
    counted = {kind for measure in measures for kind in measure.counts}
    values, remarks = {}, []
    for unit_id, card in cards_of(catalogue).items():
        if yace.eras and card.era not in yace.eras:
            remarks.append((unit_id, f"the formula is only for {' and '.join(yace.eras)} cards"))
            continue
        reading = Reading(card, yace)
        values[unit_id] = [measure.of(reading) for measure in measures]
        unpriced = [name for name, effect in card.powers.items() if effect.kind not in counted]
        if reason := left_out(card, unpriced):
            remarks.append((unit_id, reason))
    units = catalogue["units"].filter(pl.col("unit_id").is_in(list(values)))
    return Design(
        units.select("unit_id", "faction", "published"),
        tuple(measure.feature for measure in measures),
        np.array(list(values.values()), np.float64).reshape(len(values), len(measures)),
        pl.DataFrame(remarks, REMARKS, orient="row"),
    )


def _measures(yace: Yace, formula: Formula) -> list[Measure]:
    """The features of the chosen groups. One that two groups share is taken once."""
    measures: dict[str, Measure] = {}
    for group in yace.features:
        if group not in GROUPS:
            problem = unknown("group of features", group, GROUPS)
            raise AuditError(f"{formula.path or formula.name}: features: {problem}")
        for measure in GROUPS[group](yace):
            measures.setdefault(measure.feature.name, measure)
    return list(measures.values())
