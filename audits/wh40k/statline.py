"""The measures that can be read straight off a datasheet."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from audits.wh40k.attack import NO_SAVE
from audits.wh40k.capabilities import Measures
from audits.wh40k.datasheet import Datasheet
from catalog.catalogue import Catalogue


def statline(catalogue: Catalogue, units: pl.DataFrame, sheets: Sequence[Datasheet]) -> Measures:
    """A unit's stat line is the one that most of its models have."""
    main = [sheet.models[0] for sheet in sheets]
    leads = dict(catalogue["leads"]["unit_id"].value_counts().iter_rows())
    columns = {
        "total OC": [sum(model.number * model.oc for model in sheet.models) for sheet in sheets],
        "Move": [model.move for model in main],
        "immobile": [not model.move for model in main],
        "Toughness": [model.body.toughness for model in main],
        "armour save": [model.body.save for model in main],
        "invulnerable save": [
            min(model.against(melee=melee).invulnerable for melee in (False, True))
            for model in main
        ],
        "Feel No Pain": [NO_SAVE - model.body.feel_no_pain for model in main],
        "wounds per model": [model.body.wounds for model in main],
        "Leadership": [min(model.leadership for model in sheet.models) for sheet in sheets],
        "OC per model": [model.oc for model in main],
        "datasheets it leads": [leads.get(unit, 0) for unit in units["unit_id"]],
        "transport capacity": units["transport"].fill_null(0),
        "models at minimum": [sum(model.number for model in sheet.models) for sheet in sheets],
        "can grow": units["max_models"] > units["models"],
        "mixed statlines": [len({(m.move, m.body) for m in sheet.models}) > 1 for sheet in sheets],
        "Legends": units["legends"],
    }
    return {name: np.asarray(column, np.float64) for name, column in columns.items()}
