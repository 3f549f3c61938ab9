"""Each datasheet once, under its home army, however many catalogues list it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from catalog.battlescribe.entries import GROUP, MISSING, Entry
from catalog.battlescribe.library import Document, Library
from catalog.text import tidy
from catalog.wh40k.source import ARMIES, is_setting
from schemas.names import slug

UNALIGNED = "Unaligned Forces"
_FILLER = {"library", "imperium", "chaos", "xenos", "adeptus", "of", "the", "faction"}


class Listing(NamedTuple):
    entry: Entry
    army: Document
    """The catalogue in whose force it is priced."""
    faction: str


type _Offer = tuple[Entry, Document, Document]
"""An entry, an army that can take it, and the catalogue that lists it for that army."""


def listings(library: Library) -> list[Listing]:
    offers: dict[tuple[str, str], list[_Offer]] = defaultdict(list)
    for army in library.catalogues:
        for lister in army.imported:
            for entry in _roots(lister.entries):
                file = "" if entry.kind == MISSING else entry.file
                offers[entry.id, file].append((entry, army, lister))
    files = {document.file: document for document in (*library.catalogues, library.system)}
    found = [_home(each, files) for each in offers.values()]
    # What the game system itself lists without a price is for campaigns and missions.
    for entry in _roots(library.system.entries):
        if (entry.id, entry.file) not in offers and entry.cost(library.points):
            found.append(Listing(entry, library.system, UNALIGNED))
    return found


@lru_cache(maxsize=256)
def faction_of(catalogue: str) -> str:
    """`Blood Angels` for `Imperium - Adeptus Astartes - Blood Angels`."""
    parts = [re.sub(r"(?i)\blibrary\b", "", part).strip() for part in tidy(catalogue).split(" - ")]
    name = next(filter(None, reversed(parts)), UNALIGNED)
    return ARMIES.get(name, name)


def _roots(entries: list[Entry]) -> Iterator[Entry]:
    return (entry for entry in entries if entry.kind != GROUP and not is_setting(entry.name))


def _home(offers: list[_Offer], files: dict[str, Document]) -> Listing:
    first = offers[0][0]
    if first.kind == MISSING:
        origin = next((name for _, _, lister in offers for name in lister.absent), "")
        shared = "library" in origin.lower() or not origin
    else:
        origin, shared = files[first.file].name, files[first.file].is_library

    def claim(offer: _Offer) -> tuple[bool, bool, int, bool]:
        """It defines the datasheet, is its faction keyword, is named like its file, lists it."""
        entry, army, lister = offer
        if army.is_library:
            return False, False, 0, False
        names = (link.get("name", "") for link in entry.categories)
        keywords = [_words(name) for name in names if name.startswith("Faction")]
        alike = len(_words(army.name) & _words(origin))
        return army.name == origin, _words(faction_of(army.name)) in keywords, alike, army is lister

    defining = [each for each in offers if each[1].name == origin and not each[1].is_library]
    offer = max(defining or sorted(offers, key=lambda each: faction_of(each[1].name)), key=claim)
    entry, army, _ = offer
    claimed = any(claim(offer)) and (shared or first.kind != MISSING)
    if not claimed:
        entry, army, _ = next((each for each in offers if each[1] is each[2]), offer)
    return Listing(entry, army, faction_of(army.name if claimed else origin or army.name))


@lru_cache(maxsize=1024)
def _words(name: str) -> frozenset[str]:
    return frozenset(slug(name).split("-")) - _FILLER
