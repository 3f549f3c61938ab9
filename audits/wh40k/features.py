"""A catalogue as a design for the regression. No unit's features depend on any other unit."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl

from audits.formula import Formula
from audits.game import REMARKS
from audits.regression.design import Design
from audits.wh40k import columns
from audits.wh40k.capabilities import Fighter, Measures, capabilities, check_limits
from audits.wh40k.datasheet import Datasheet, datasheets, obstacle
from audits.wh40k.dials import without_feel_no_pain, without_keywords
from audits.wh40k.effects import boons
from audits.wh40k.engine import Array
from audits.wh40k.lifts import lifts
from audits.wh40k.loadout import NoLoadoutError
from audits.wh40k.parameters import Parameters
from audits.wh40k.perks import keywords_matching, perks, unread
from audits.wh40k.statline import statline
from audits.wh40k.tactics import tactics
from audits.wh40k.volleys import turns
from catalog.catalogue import Catalogue
from schemas.errors import AuditError

_CRUCIBLE = "a Crucible datasheet is built from paid parts, which its points leave out"


def design(catalogue: Catalogue, formula: Formula) -> Design:
    parameters = formula.read(Parameters)
    units, fighters, remarks = _muster(catalogue, parameters)
    measures = statline(catalogue, units, [fighter.sheet for fighter in fighters])
    measures |= capabilities(fighters, parameters)
    if abilities := parameters.abilities:
        found = boons(catalogue, units["unit_id"].to_list(), abilities)
        measures |= lifts(fighters, found, abilities, parameters)
    measures |= perks(catalogue, units, parameters.definitions)
    if parameters.measures - measures.keys():
        measures |= tactics(fighters, parameters.stand_in_targets)
    left_out = unread(catalogue, parameters).join(units, "unit_id", "semi", maintain_order="left")
    return Design(
        units.select("unit_id", "faction", "published", "models"),
        columns.features(parameters),
        columns.values(parameters, measures),
        pl.concat([remarks, left_out]),
        columns.inputs(parameters, measures),
        partial(_counterfactuals, catalogue, fighters, measures, parameters),
    )


def _muster(
    catalogue: Catalogue, parameters: Parameters
) -> tuple[pl.DataFrame, list[Fighter], pl.DataFrame]:
    """The units that the dice can play, as rows and as fighters, and remarks on any."""
    units = catalogue["units"].filter(pl.col("unpriced").is_null())
    fighters, remarks = {}, []
    listed = zip(units["unit_id"], units["crucible"], datasheets(catalogue, units), strict=True)
    for unit, crucible, sheet in listed:
        if reason := _CRUCIBLE if crucible else obstacle(sheet):
            remarks.append((unit, reason))
            continue
        try:
            try:
                fighters[unit] = _fighter(sheet, parameters, best=True)
            except NoLoadoutError as error:
                fighters[unit] = _fighter(sheet, parameters, best=False)
                remarks.append((unit, f"{error}, so only its default loadout is priced"))
            check_limits(fighters[unit], parameters.stand_in_targets)
        except AuditError as error:
            fighters.pop(unit, None)
            remarks.append((unit, str(error)))
    played = units.filter(pl.col("unit_id").is_in(list(fighters)))
    return played, list(fighters.values()), pl.DataFrame(remarks, REMARKS, orient="row")


def _fighter(sheet: Datasheet, parameters: Parameters, *, best: bool) -> Fighter:
    situation = parameters.situation.in_edition(sheet.edition)
    chosen = turns(sheet, parameters.stand_in_targets, situation, best=best)
    return Fighter(sheet, situation, chosen)


def _counterfactuals(
    catalogue: Catalogue, fighters: Sequence[Fighter], measures: Measures, parameters: Parameters
) -> dict[str, Array]:
    """For each dial, the features less what its perk adds to them on the default loadout."""
    if not parameters.dials:
        return {}

    def played(rows: Sequence[int], change: Callable[[Datasheet], Datasheet]) -> Array:
        changed = [_fighter(change(fighters[row].sheet), parameters, best=False) for row in rows]
        others = {name: column[list(rows)] for name, column in measures.items()}
        return columns.values(parameters, others | capabilities(changed, parameters))

    best, usual = columns.values(parameters, measures), played(range(len(fighters)), lambda s: s)
    found = {}
    for perk in parameters.dials:
        definition = parameters.definitions[perk]
        carriers = np.flatnonzero(measures[definition.measure or perk]).tolist()
        change: Callable[[Datasheet], Datasheet] = without_feel_no_pain
        if definition.weapon:
            change = partial(
                without_keywords, names=keywords_matching(catalogue, definition.weapon)
            )
        found[perk] = best.copy()
        found[perk][carriers] -= usual[carriers] - played(carriers, change)
    return found
