"""A catalogue's prices against the official list."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from audits.game import DISAGREEMENTS, Reconciliation
from catalog.catalogue import Catalogue
from catalog.files import Files
from catalog.wh40k.datasheet import Price, size_name
from catalog.wh40k.official import Army, Cost, Unit, read_official
from catalog.wh40k.source import ARMIES
from schemas.names import name_key, slug

log = logging.getLogger("audit")

_FIRST_EDITION = 11
_ORDER = ("differs", "catalogue only", "official only", "no price")


class Sheet(NamedTuple):
    unit_id: str
    faction: str
    unit: str
    published: int | None
    legends: bool


type _Prices = dict[str, Price]
type _Item = tuple[str, int | None, int | None]
"""What is priced, its price in the catalogue, and its official price."""


def reconcile(catalogue: Catalogue, files: Files) -> Reconciliation:
    armies = read_official(files)
    if (catalogue["units"]["edition"] < _FIRST_EDITION).any():
        log.warning("The official list is of 11th edition, and this catalogue is older.")
    sheets = [Sheet(*row) for row in catalogue["units"].select(Sheet._fields).rows()]
    prices: dict[str, _Prices] = defaultdict(dict)
    for unit_id, item, *price in (
        catalogue["prices"].select("unit_id", "item", *Price._fields).rows()
    ):
        prices[unit_id][item] = Price(*price)
    pairs, strangers = _paired(sheets, armies, prices)
    rows: list[tuple[object, ...]] = []
    for sheet, unit in pairs.items():
        if sheet.published is None:
            rows.append((*sheet[:3], *_smallest(unit), "no price"))
            continue
        wrong = [item for item in _items(prices[sheet.unit_id], unit) if item[1] != item[2]]
        rows += [(*sheet[:3], *item, _status(item)) for item in wrong]
    rows += [(None, army, unit.name, *_smallest(unit), "official only") for army, unit in strangers]
    covered = {_faction(army.name) for army in armies} | {slug(sheet.faction) for sheet in pairs}
    for sheet in sheets:
        if sheet not in pairs and (slug(sheet.faction) in covered or _is_whole(files)):
            rows.append((*sheet[:3], "unit", sheet.published, None, "catalogue only"))
    frame = pl.DataFrame(rows, DISAGREEMENTS, orient="row")
    order = pl.col("status").cast(pl.Enum(_ORDER))
    version = ", ".join(sorted({str(army.version) for army in armies}))
    priced = pl.col("unit_id").is_in([it.unit_id for it in pairs if it.published is not None])
    compared = catalogue["units"].filter(priced).select("unit_id", "faction")
    return Reconciliation(
        version, compared, frame.sort(order, "faction", "unit", maintain_order=True)
    )


def _is_whole(files: Files) -> bool:
    """Whether this is the full list, and not some armies' files taken from it."""
    return any(name.rpartition("/")[2] == "meta.yaml" for name in files)


def _faction(name: str) -> str:
    return slug(ARMIES.get(name, name))


def _key(name: str) -> str:
    """A name without its tag, its spacing or its plurals."""
    return "".join(word.removesuffix("s") for word in name_key(name).split("-"))


def _paired(
    sheets: Sequence[Sheet], armies: Sequence[Army], prices: dict[str, _Prices]
) -> tuple[dict[Sheet, Unit], list[tuple[str, Unit]]]:
    """Each datasheet's entry in the list, and the entries that have no datasheet.

    The list repeats a unit in every army that borrows it, sometimes at another price. A catalogue
    has the home army's price, so that entry is the one to compare.
    """
    named: dict[str, list[Sheet]] = defaultdict(list)
    for sheet in sheets:
        named[_key(sheet.unit)].append(sheet)
    listed = [(army, unit) for army in armies for unit in army.units]
    listed.sort(key=lambda each: bool(each[1].group_title))
    known = {_key(unit.name) for _, unit in listed}
    pairs: dict[Sheet, Unit] = {}
    left = []
    for army, unit in listed:
        homes = {_faction(army.name), _faction(unit.group_title or army.name)}
        own = [sheet for sheet in named[_key(unit.name)] if slug(sheet.faction) in homes]
        if not own and not named[_key(unit.name)]:
            # The catalogue may split an entry: Khorne Soul Grinder, Nurgle Soul Grinder.
            ending = f"-{name_key(unit.name)}"
            kinds = (it for it in sheets if name_key(it.unit).endswith(ending))
            own = [it for it in kinds if slug(it.faction) in homes and _key(it.unit) not in known]
        for sheet in [it for it in own if it.legends == unit.legends] or own:
            if sheet not in pairs or pairs[sheet].legends != sheet.legends == unit.legends:
                pairs[sheet] = unit
        if not own:
            left.append((army, unit))
    at_home = {(_faction(army.name), _key(unit.name)) for army, unit in listed}
    strangers = []
    for army, unit in left:
        # The Chaos Titan Legions' Chaos Warhound Titan is the Warhound Titan.
        bare = unit.name.removeprefix(army.name.partition(" ")[0])
        alike = named[_key(unit.name)] or named[_key(bare)]
        free = [sheet for sheet in alike if sheet not in pairs]
        same = (
            all(ours == its for _, ours, its in _items(prices[it.unit_id], unit)) for it in alike
        )
        if len(free) == 1:
            pairs[free[0]] = unit
        elif (_faction(unit.group_title or "-"), _key(unit.name)) not in at_home and not any(same):
            strangers.append((ARMIES.get(army.name, army.name), unit))
    return pairs, strangers


def _smallest(unit: Unit) -> _Item:
    return (
        "unit",
        None,
        min((it.points for it in unit.pricing[0].costs if not it.addon), default=None),
    )


def _status(item: _Item) -> str:
    return (
        "official only" if item[1] is None else "catalogue only" if item[2] is None else "differs"
    )


def _items(prices: _Prices, unit: Unit) -> Iterator[_Item]:
    tiers = sorted(unit.pricing, key=lambda tier: tier.from_copy)
    copies = {tier.from_copy for tier in tiers} | {it.from_copy or 1 for it in prices.values()}
    for copy in sorted(copies):
        tier = next((it for it in reversed(tiers) if it.from_copy <= copy), tiers[0])
        yield from _sizes(_of_copy(prices, copy), tier.costs, copy)
    official = {it.item: it.points for it in unit.wargear}
    official |= {it.desc: it.points for it in tiers[0].costs if it.addon}
    # A model that the list prices within its line-ups has been compared with the sizes.
    in_sizes = _key(" ".join(it.desc for it in tiers[0].costs if not it.addon))
    ours = {name: it.points for name, it in prices.items() if not it.from_copy}
    yield from _wargear(
        {name: it for name, it in ours.items() if _key(name) not in in_sizes}, official
    )


def _of_copy(prices: _Prices, copy: int) -> list[tuple[range, int]]:
    """The sizes and prices that apply to one copy. The cheapest line-up of a size is first."""
    bands = {}
    for item, price in sorted(prices.items(), key=lambda each: each[1].from_copy or 0):
        if price.from_copy and price.from_copy <= copy:
            sizes = range(price.min_models or 0, (price.max_models or 0) + 1)
            bands[re.sub(r", \w+\+ unit", "", item)] = (sizes, price.points)
    return sorted(bands.values(), key=lambda band: band[1])


def _sizes(bands: list[tuple[range, int]], costs: list[Cost], copy: int) -> Iterator[_Item]:
    listed = sorted((it for it in costs if not it.addon), key=lambda cost: cost.models)
    for cost in listed:
        ours = [points for sizes, points in bands if cost.models in sizes]
        item = size_name(cost.models, cost.models, copy) + (f" ({cost.desc})" if cost.desc else "")
        matching = cost.desc and cost.points in ours
        yield item, cost.points if matching else next(iter(ours), None), cost.points
    if not listed or any(cost.desc or cost.addon for cost in costs):
        return
    # A size between two listed ones pays for the larger.
    for sizes, points in bands:
        for size in dict.fromkeys((sizes[0], sizes[-1]) if sizes else ()):
            if all(cost.models != size for cost in listed):
                larger = next((cost for cost in listed if cost.models > size), None)
                if not larger or size < listed[0].models:
                    if copy == 1:
                        yield size_name(size, size), points, None
                elif larger.models not in sizes:
                    yield size_name(size, size, copy), points, larger.points


def _wargear(ours: dict[str, int], official: dict[str, int]) -> Iterator[_Item]:
    # A catalogue may put the price on the model that carries it: `Terminator w/ Storm Shield`.
    named = {
        item: [name for name in ours if _key(name) == _key(item)]
        or [name for name in ours if _key(item) in _key(name) or _key(name) in _key(item)]
        for item in official
    }
    spare = [name for name in ours if all(name not in names for names in named.values())]
    for item, points in official.items():
        if not named[item] and (same := [name for name in spare if ours[name] == points]):
            spare.remove(same[0])
        elif not named[item]:
            yield item, None, points
        yield from ((item, price, points) for price in {ours[name] for name in named[item]})
    yield from ((name, ours[name], None) for name in spare)
