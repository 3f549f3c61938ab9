"""Heroscape's sheets: cards, a glossary of powers, and a price list."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

from catalog.catalogue import Catalogue
from catalog.draft import Draft
from catalog.heroscape.effects import Effect, parse_effect
from catalog.heroscape.glossary import Glossary, parse_powers, power_key, with_number
from catalog.importer import Importer
from catalog.sheets import cells
from catalog.sheets.forms import Form, Row, Sheets
from schemas.heroscape import ERAS, SIZES, TABLES, TYPES
from schemas.names import nearest, slug

DEFAULT_FACTION = "Custom"
_STATS = ("life", "move", "range", "attack", "defense")
_NAME = {"unit": "name", "card": "name", "card name": "name", "unit name": "name"}
_POINTS = {"cost": "points", "pts": "points", "price": "points", "published": "points"}

CARDS = Form(
    "cards",
    ("name", "type", *_STATS),
    ("figures", "points", "powers", "special_attack", "faction", "size", "height", "era", "id"),
    {
        **_NAME,
        **_POINTS,
        "lives": "life",
        "movement": "move",
        "defence": "defense",
        "figure count": "figures",
        "general": "faction",
        "abilities": "powers",
        "special powers": "powers",
        "special attacks": "special_attack",
        "special": "special_attack",
        "specials": "special_attack",
        "unit id": "id",
    },
    lists=("powers", "special_attack"),
)
POWERS = Form("powers", ("power", "effect"))
PRICES = Form("prices", ("name", "points"), aliases={**_NAME, **_POINTS})


def from_sheets(sheets: Sheets, draft: Draft) -> None:
    glossary = _glossary(sheets[POWERS.name])
    prices = _prices(sheets[PRICES.name], sheets[CARDS.name])
    factions = _factions(sheets[CARDS.name])
    for row in sheets[CARDS.name]:
        if not (name := row.need("name", str)):
            continue
        unit_id = row.text("id") or slug(name)
        draft.add(
            "units",
            row.place,
            unit_id=unit_id,
            unit=name,
            faction=factions[slug(row.text("faction"))] or DEFAULT_FACTION,
            published=prices.get(slug(name), row.get("points", _points)),
            **_stats(row),
        )
        for power, effect in _powers(row, glossary):
            draft.add("powers", row.place, unit_id=unit_id, power=power, **vars(effect))


def _factions(cards: list[Row]) -> dict[str, str]:
    """The commonest spelling of each faction, by its slug."""
    spellings = Counter(sorted(card.text("faction") for card in cards))
    return {slug(faction): faction for faction, _ in reversed(spellings.most_common())}


def _points(text: str) -> int | None:
    return None if text.lower() in ("-", "?", "tbd", "tbc") else cells.points(text)


def _stats(row: Row) -> dict[str, Any]:
    card_type = row.need("type", cells.one_of(TYPES))
    if card_type and card_type.endswith("squad"):
        figures = row.need("figures", cells.whole)
    else:
        figures = row.get("figures", cells.whole) if row.text("figures") else 1
        if card_type and figures not in (1, None):
            row.reject("figures", f"a hero is one figure, not {figures}; make it a squad, or 1")
    return {
        "type": card_type,
        "figures": figures,
        **{stat: row.need(stat, cells.whole) for stat in _STATS},
        "size": row.get("size", cells.one_of(SIZES)),
        "height": row.get("height", cells.whole),
        "era": row.get("era", cells.one_of(ERAS)),
    }


def _powers(row: Row, glossary: Glossary) -> Iterator[tuple[str, Effect]]:
    """A card's powers. One with no name is called after its kind."""
    seen: Counter[str] = Counter()
    for column in ("powers", "special_attack"):
        for given, effect in row.get(column, partial(parse_powers, own=glossary)) or ():
            name = given or effect.kind
            seen[key := power_key(name)] += 1
            if seen[key] == 1:
                yield name, effect
            elif given:
                row.reject(column, f'"{name}" is on the card twice; remove one')
            else:
                yield f"{name} {seen[key]}", effect


def _glossary(rows: list[Row]) -> Glossary:
    glossary: dict[str, tuple[str, str]] = {}
    for row in rows:
        name = row.need("power", str)
        # An N is tried as 2, which suits a roll, a range and an amount alike.
        readable = row.need("effect", lambda text: parse_effect(with_number(text, "2")))
        if name and any(mark in name for mark in ";,:()"):
            row.reject("power", f'"{name}" has one of ; , : ( ), which end a name on a card')
        elif name and power_key(name) in glossary:
            row.reject("power", f'"{name}" is described twice; remove one')
        elif name and readable:
            glossary[power_key(name)] = name, row.text("effect")
    return glossary


def _prices(rows: list[Row], cards: list[Row]) -> dict[str, int | None]:
    named = defaultdict(list)
    for card in cards:
        named[slug(card.text("name"))].append(card)
    prices: dict[str, int | None] = {}
    for row in rows:
        if not (name := row.need("name", str)):
            continue
        found = named.get(slug(name), [])
        if not cards:
            needed = ", ".join(CARDS.required)
            row.problems.add(row.place._replace(row=0), "", f"needs the columns {needed}")
        elif not found:
            close = nearest(name, (card.text("name") for card in cards), 1)
            hint = f"; did you mean {close[0]}?" if close else ""
            row.reject("name", f'"{name}" is not among the cards{hint}')
        elif len(found) > 1:
            row.reject("name", f'"{name}" is the name of {len(found)} cards; tell them apart')
        elif slug(name) in prices or found[0].text("points"):
            row.reject("points", f'"{name}" has its points already; keep them in one place')
        prices[slug(name)] = row.get("points", _points)
    return prices


def to_sheets(catalogue: Catalogue) -> dict[str, pl.DataFrame]:
    """Cards that name their powers, and a glossary. A name with two meanings is spelt out."""
    powers = [
        (row.pop("unit_id"), row.pop("power"), str(Effect(**row)))
        for row in catalogue["powers"].iter_rows(named=True)
    ]
    meanings = {(name, effect) for _, name, effect in powers}
    uses = Counter(power_key(name) for name, _ in meanings)
    glossary = sorted(meaning for meaning in meanings if uses[power_key(meaning[0])] == 1)
    listed = defaultdict(list)
    for unit_id, name, effect in powers:
        listed[unit_id].append(name if uses[power_key(name)] == 1 else f"{name}: {effect}")
    units = catalogue["units"]
    cards = units.select(
        pl.col("unit").alias("name"),
        "faction",
        "type",
        pl.col("published").alias("points"),
        "figures",
        *_STATS,
        pl.Series("powers", ["; ".join(listed[unit_id]) or None for unit_id in units["unit_id"]]),
        "size",
        "height",
        "era",
        pl.col("unit_id").alias("id"),
    )
    described = pl.DataFrame(glossary, dict.fromkeys(POWERS.required, pl.String), orient="row")
    return {CARDS.name: cards, POWERS.name: described}


IMPORTER = Importer("heroscape", TABLES, "yace", (CARDS, POWERS, PRICES), from_sheets, to_sheets)
