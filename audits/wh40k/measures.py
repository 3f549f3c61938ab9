"""The numbers that describe each unit, by the names that formulas know them by."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from audits.wh40k.attack import NO_SAVE
from audits.wh40k.capabilities import hits_to_destroy, wounds_removed
from audits.wh40k.datasheet import Datasheet
from audits.wh40k.engine import Array
from audits.wh40k.parameters import Parameters
from audits.wh40k.volleys import turns
from catalog.catalogue import Catalogue

type Measures = dict[str, Array]


def played(sheets: Sequence[Datasheet], parameters: Parameters, *, best: bool = True) -> Measures:
    """What the dice give."""
    targets = [each.target for each in parameters.targets.values()]
    editions = [parameters.edition or sheet.edition for sheet in sheets]
    rules = {edition: parameters.situation.in_edition(edition) for edition in set(editions)}
    situations = [rules[edition] for edition in editions]
    pairs = list(zip(sheets, situations, strict=True))
    volleys = [turns(sheet, targets, situation, best=best) for sheet, situation in pairs]
    removed = wounds_removed(volleys, targets, situations)
    total = removed.sum(axis=(1, 2))
    found = {"melee share": removed[:, :, 1].sum(axis=1) / np.where(total > 0, total, 1)}
    for at, name in enumerate(parameters.targets):
        found[f"damage into {name}"] = removed[:, at].sum(axis=1)
    for name, attacker in parameters.attackers.items():
        weapon = attacker.weapon
        hits = [hits_to_destroy(sheet, weapon, situation) for sheet, situation in pairs]
        found[f"durability against {name}"] = np.array(hits)
    return found


def printed(catalogue: Catalogue, units: pl.DataFrame, sheets: Sequence[Datasheet]) -> Measures:
    """What can be read off the datasheet. The stat line is that of most of its models."""
    main = [sheet.models[0] for sheet in sheets]
    leads = dict(catalogue["leads"]["unit_id"].value_counts().iter_rows())
    saves = [
        (m.against(melee=False).invulnerable, m.against(melee=True).invulnerable) for m in main
    ]
    columns = {
        "total OC": [sum(model.number * model.oc for model in sheet.models) for sheet in sheets],
        "Move": [model.move for model in main],
        "Toughness": [model.body.toughness for model in main],
        "armour save": [model.body.save for model in main],
        "invulnerable save": list(map(min, saves)),
        "Feel No Pain": [NO_SAVE - model.body.feel_no_pain for model in main],
        "wounds per model": [model.body.wounds for model in main],
        "Leadership": [min(model.leadership for model in sheet.models) for sheet in sheets],
        "OC per model": [model.oc for model in main],
        "datasheets it leads": [leads.get(unit, 0) for unit in units["unit_id"]],
        "transport capacity": units["transport"].fill_null(0),
        "models at minimum": units["models"],
        "can grow": units["max_models"] > units["models"],
        "mixed statlines": [len({(m.move, m.body) for m in sheet.models}) > 1 for sheet in sheets],
        "Legends": units["legends"],
    }
    return {name: np.asarray(column, np.float64) for name, column in columns.items()}
