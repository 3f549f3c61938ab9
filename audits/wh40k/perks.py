"""Which units have each perk, by the formula's patterns over keywords, rules and ability text."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from audits.wh40k.engine import Array
from audits.wh40k.parameters import Definition, Parameters
from catalog.catalogue import Catalogue
from schemas.errors import AuditError
from schemas.weapon_keywords import ANTI, KNOWN


def perks(
    catalogue: Catalogue, units: pl.DataFrame, definitions: Mapping[str, Definition]
) -> dict[str, Array]:
    """For each perk, 1 for the units that match any of its patterns and 0 for the rest."""
    found = {name: np.zeros(units.height) for name, each in definitions.items() if each.is_perk}
    rows = units.select("unit_id").with_row_index("row")
    for source, facts in _sources(catalogue).items():
        facts = facts.join(rows, "unit_id")
        texts = facts["fact"].unique().sort()
        carriers, at = facts["row"].to_numpy(), (facts["fact"].rank("dense") - 1).to_numpy()
        for name, definition in definitions.items():
            if pattern := getattr(definition, source):
                whole = pattern if source == "text" else _whole(pattern)
                found[name][carriers[matches(texts, whole).to_numpy().astype(bool)[at]]] = 1
    return found


def unread(catalogue: Catalogue, parameters: Parameters) -> pl.DataFrame:
    """REMARKS: the abilities and weapon keywords in which the formula finds nothing to price."""
    definitions = parameters.definitions.values()
    effects = parameters.abilities.effects.values() if parameters.abilities else ()
    patterns = [parameters.idle, *(each.text for each in (*definitions, *effects))]
    abilities = described(catalogue)
    rules = "|".join(each.rule for each in definitions if each.rule)
    abilities = abilities.filter(~matches(abilities["ability"], _whole(rules)))
    for pattern in filter(None, patterns):
        abilities = abilities.filter(~matches(abilities["fact"], pattern))
    keywords = _sources(catalogue)["weapon"].select("unit_id", ability="fact")
    priced = "|".join([*KNOWN, f"{ANTI}.*", *(each.weapon for each in definitions if each.weapon)])
    keywords = keywords.filter(~matches(keywords["ability"], _whole(priced)))
    names = pl.concat([abilities.drop("fact"), keywords]).unique().sort("unit_id", "ability")
    listed = "not priced: " + pl.col("ability").str.join(", ")
    return names.group_by("unit_id", maintain_order=True).agg(reason=listed)


def keywords_matching(catalogue: Catalogue, pattern: str) -> frozenset[str]:
    names = catalogue["weapon_keywords"]["keyword"].unique()
    return frozenset(names.filter(matches(names, _whole(pattern))))


def matches(texts: pl.Series, pattern: str) -> pl.Series:
    try:
        return texts.str.contains(pattern)
    except pl.exceptions.ComputeError:
        raise AuditError(f"the formula's pattern '{pattern}' is not a regular expression") from None


def described(catalogue: Catalogue) -> pl.DataFrame:
    """Each unit's own abilities and default wargear, as `name: text` in lower case."""
    own = catalogue["abilities"].filter("default", pl.col("kind") != "rule")
    text = pl.concat_str("ability", "text", separator=": ", ignore_nulls=True)
    return own.select("unit_id", "ability", fact=text.str.to_lowercase())


def _whole(pattern: str) -> str:
    return f"(?i)^(?:{pattern})$"


def _sources(catalogue: Catalogue) -> dict[str, pl.DataFrame]:
    """What each kind of pattern is matched against."""
    carried = catalogue["weapons"].filter(pl.col("carried") > 0)
    weapons = catalogue["weapon_keywords"].join(carried, ["unit_id", "profile"], "semi")
    return {
        "keyword": catalogue["keywords"].select("unit_id", fact="keyword"),
        "rule": catalogue["abilities"].filter("default").select("unit_id", fact="ability"),
        "weapon": weapons.select("unit_id", fact="keyword"),
        "role": catalogue["leads"].select("unit_id", fact="role"),
        "text": described(catalogue),
    }
