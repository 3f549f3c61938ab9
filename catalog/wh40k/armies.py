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

_FILLER = {"library", "imperium", "chaos", "xenos", "adeptus", "of", "the", "faction"}


class Listing(NamedTuple):
    entry: Entry
    army: Document
    """The catalogue in whose force it is priced."""
    faction: str


def listings(library: Library) -> list[Listing]:
    offers: dict[tuple[str, str], list[tuple[Entry, Document, Document]]] = defaultdict(list)
    for army in library.catalogues:
        for lister in army.imported:
            for entry in _roots(lister.entries):
                file = "" if entry.kind == MISSING else entry.file
                offers[entry.id, file].append((entry, army, lister))
    for entry in _roots(library.system.entries):
        offers.setdefault((entry.id, entry.file), [(entry, library.system, library.system)])
    files = {document.file: document for document in (*library.catalogues, library.system)}
    return [_home(each, files) for each in offers.values()]


@lru_cache(maxsize=256)
def faction_of(catalogue: str) -> str:
    """`Blood Angels` for `Imperium - Adeptus Astartes - Blood Angels`."""
    parts = [re.sub(r"(?i)\blibrary\b", "", part).strip() for part in tidy(catalogue).split(" - ")]
    name = next(filter(None, reversed(parts)), "Unaligned")
    return ARMIES.get(name, name)


def _roots(entries: list[Entry]) -> Iterator[Entry]:
    return (entry for entry in entries if entry.kind != GROUP and not is_setting(entry.name))


def _home(offers: list[tuple[Entry, Document, Document]], files: dict[str, Document]) -> Listing:
    first = offers[0][0]
    if first.kind == MISSING:
        origin = next((name for _, _, lister in offers for name in lister.absent), "")
        shared = "library" in origin.lower() or not origin
    else:
        origin, shared = files[first.file].name, files[first.file].is_library
    names = (link.get("name", "") for link in first.categories)
    keywords = {_words(name) for name in names if name.startswith("Faction")}

    def claim(offer: tuple[Entry, Document, Document]) -> tuple[bool, bool, int, bool]:
        _, army, lister = offer
        return (
            army.name == origin and not army.is_library,
            _words(faction_of(army.name)) in keywords and not army.is_library,
            0 if army.is_library else len(_words(army.name) & _words(origin)),
            army is lister and not army.is_library,
        )

    offer = max(offers, key=claim)
    entry, army, _ = offer
    claimed = any(claim(offer)) and (shared or first.kind != MISSING)
    if not claimed:
        entry, army, _ = next((each for each in offers if each[1] is each[2]), offer)
    return Listing(entry, army, faction_of(army.name if claimed else origin or army.name))


@lru_cache(maxsize=1024)
def _words(name: str) -> frozenset[str]:
    return frozenset(slug(name).split("-")) - _FILLER
