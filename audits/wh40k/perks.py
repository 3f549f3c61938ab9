"""Which units have each perk, by the formula's patterns over keywords, rules and ability text."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from audits.wh40k.engine import Array
from audits.wh40k.parameters import Definition
from catalog.catalogue import Catalogue
from schemas.errors import AuditError


def perks(
    catalogue: Catalogue, units: pl.DataFrame, definitions: Mapping[str, Definition]
) -> dict[str, Array]:
    """For each perk, 1 for the units that match any of its patterns and 0 for the rest."""
    found = {name: np.zeros(units.height) for name in definitions}
    rows = units.select("unit_id").with_row_index("row")
    for source, facts in _sources(catalogue).items():
        facts = facts.join(rows, "unit_id")
        texts = facts["fact"].unique()
        places = facts["fact"].replace_strict(texts, range(len(texts)), return_dtype=pl.Int64)
        lower, carriers, at = texts.str.to_lowercase(), facts["row"].to_numpy(), places.to_numpy()
        for name, definition in definitions.items():
            if pattern := getattr(definition, source):
                whole = pattern if source == "text" else f"(?i)^(?:{pattern})$"
                try:
                    found[name][carriers[lower.str.contains(whole).to_numpy()[at]]] = 1
                except pl.exceptions.ComputeError:
                    raise AuditError(f"{name}: {source} is not a regular expression") from None
    return found


def _sources(catalogue: Catalogue) -> dict[str, pl.DataFrame]:
    """What each kind of pattern is matched against. Wargear counts if it is taken by default."""
    abilities = catalogue["abilities"].filter("default")
    carried = catalogue["weapons"].filter(pl.col("carried") > 0)
    weapons = catalogue["weapon_keywords"].join(carried, ["unit_id", "profile"], "semi")
    described = pl.concat_str("ability", "text", separator=": ", ignore_nulls=True)
    return {
        "keyword": catalogue["keywords"].select("unit_id", fact="keyword"),
        "rule": abilities.select("unit_id", fact="ability"),
        "weapon": weapons.select("unit_id", fact="keyword"),
        "role": catalogue["leads"].select("unit_id", fact="role"),
        "text": abilities.filter(pl.col("kind") != "rule").select("unit_id", fact=described),
    }
