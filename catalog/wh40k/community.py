"""The datasheets of the community's BattleScribe catalogues."""

import re

from catalog.battlescribe.documents import collector_paused
from catalog.battlescribe.entries import MISSING
from catalog.battlescribe.faults import Fault, add_faults
from catalog.battlescribe.library import Document, Library
from catalog.battlescribe.selection import muster
from catalog.draft import Draft
from catalog.files import Files
from catalog.problems import Place
from catalog.text import tidy
from catalog.wh40k.armies import Listing, listings
from catalog.wh40k.datasheet import Datasheet, Price, add_datasheet
from catalog.wh40k.gaps import gaps_in, nowhere, why_unpriced
from catalog.wh40k.limits import Limits, reveal
from catalog.wh40k.models import find_models
from catalog.wh40k.options import OptionTree, unused
from catalog.wh40k.parts import Part, read_part
from catalog.wh40k.rules import read_abilities, read_keywords, read_statlines
from catalog.wh40k.sizes import MAX_LINE_UPS, Sizer
from catalog.wh40k.source import is_army_choice
from schemas.errors import AuditError
from schemas.names import slug
from schemas.tables import MAX_POINTS
from schemas.wh40k import MAX_COUNT, MAX_MODELS

FORMULA = "extended"
FEWEST_TO_FIT = 20
"""A catalogue with fewer priced datasheets takes its edition's saved formula."""


def read_community(files: Files) -> Draft:
    draft = Draft(FORMULA)
    with collector_paused():
        library = Library(files)
        library.require("OC", "Warhammer 40,000 10th or 11th edition")
        edition, used = _edition(library.system), set[str]()
        for document in library.catalogues:
            for name in document.absent:
                problem = "is linked to, and is absent from the source"
                draft.add(
                    "faults", Place(document.file), file=document.file, text=name, problem=problem
                )
        priced = 0
        for listing in listings(library):
            entry, place = listing.entry, Place(listing.entry.file)
            name = tidy(entry.name) or "Unnamed"
            unit_id = tidy(entry.id) or slug(name)
            if unit_id in used:
                unit_id = unused(f"{unit_id}/{slug(listing.faction)}", used)
            sheet = Datasheet(unit_id, listing.faction, name, edition)
            sheet.legends = bool(re.search(r"(?i)[\[(]legends?[\])]", name))
            sheet.crucible = bool(re.search(r"(?i)[\[(]crucible[\])]", name))
            try:
                faults = _read(sheet, listing)
            except AuditError as error:
                raise AuditError(f"{entry.file}, {name}: {error}") from None
            if faults is not None:
                used.add(unit_id)
                priced += bool(sheet.published and not (sheet.unpriced or sheet.crucible))
                add_datasheet(draft, place, sheet)
                add_faults(draft, entry.file, faults, unit_id)
    if priced < FEWEST_TO_FIT and edition in (10, 11):
        draft.formula = f"{edition}e"
    return draft


def _edition(system: Document) -> int:
    found = re.search(r"(?i)\b([1-9]\d)th\b", system.name)
    columns = {each.get("name") for each in system.elements("characteristicType")}
    return int(found[1]) if found else 11 if "InSv" in columns else 10


def _read(sheet: Datasheet, listing: Listing) -> list[Fault] | None:
    """Fill a datasheet, and list its faults. None if the entry is no datasheet after all."""
    entry, army, _ = listing
    if entry.kind == MISSING:
        sheet.unpriced = f"its datasheet is {nowhere(army)}"
        return [Fault("datasheet", sheet.unit, f"is {nowhere(army)}")]
    points = army.library.points
    root = read_part(
        muster(army, entry, lambda each: is_army_choice(each.name, each.kind == MISSING))
    )
    if entry.kind not in ("unit", "model"):
        has_stats = any(part.statlines for part in root.walk())
        if not (has_stats and (entry.categories or entry.cost(points))):
            return None
    faults = [
        Fault(f"{it.name}: type", "upgrade", "is a model", "model") for it in find_models(root)
    ]
    reveal(root)
    parts = root.walk()
    extra = _wargear_surcharges(root, parts, points)
    size = _read_sizes(sheet, root, extra, points, faults)
    _read_options(sheet, root, extra, points, size)
    read_keywords(sheet, root, parts)
    read_abilities(sheet, parts)
    lines = (line for part in parts for line in part.statlines + part.weapons)
    faults += dict.fromkeys(fault for line in lines for fault in line.faults)
    if gaps := list(dict.fromkeys(gaps_in(parts, army))):
        sheet.unpriced = why_unpriced(gaps)
    return faults + gaps


def _read_sizes(
    sheet: Datasheet, root: Part, extra: dict[str, float], points: str, faults: list[Fault]
) -> int:
    """Fill the price of each size, without paid wargear, and return the least number of models."""
    root.selection.roster.supposed = dict.fromkeys(extra, 0)
    sizer = Sizer(root, points)
    sizes = sizer.sizes()
    smallest, sheet.max_models = sizes[0], sizes[-1].models
    if smallest.models > MAX_MODELS or any(abs(size.points) > MAX_POINTS for size in sizes):
        raise AuditError(f"is past the limit of {MAX_MODELS} models or {MAX_POINTS:,} points")
    if smallest.points > 0:
        sheet.published, sheet.prices = round(smallest.points), sizer.prices(sizes)
    else:
        faults.append(Fault("points", f"{smallest.points:g}", "is not a price"))
    if sizer.gave_up:
        problem = f"are past the limit of {MAX_LINE_UPS:,} line-ups, so larger ones are left out"
        faults.append(Fault("sizes", "", problem))
    root.selection.roster.supposed = {}
    return smallest.models


def _read_options(
    sheet: Datasheet, root: Part, extra: dict[str, float], points: str, size: int
) -> None:
    """Fill the models, weapons, options and limits, and the price of each paid option."""
    parts = root.walk()
    costs = {part: cost for part in parts[1:] if (cost := part.selection.cost(points))}
    tree = OptionTree(sheet, read_statlines(sheet, root, parts), extra, points, size)
    tree.build(root, paid=bool(costs))
    Limits(sheet, root, tree.owners).build()
    if max(sheet.default_loadout()[1].values(), default=0) > MAX_COUNT:
        raise AuditError(f"is past the limit of {MAX_COUNT:,} of one weapon")
    for part in parts:
        if not part.has_models:
            cost = round(costs.get(part, 0) + extra.get(part.selection.entry.id, 0))
        elif part in costs and part in tree.owners:
            cost = sheet.options[tree.owners[part][0]].points
        else:
            continue
        if 0 < cost <= MAX_POINTS:
            sheet.prices.setdefault(part.name, Price(cost))


def _wargear_surcharges(root: Part, parts: list[Part], points: str) -> dict[str, float]:
    """What the unit's own price rises by with one of some wargear, by the wargear's id."""
    unit, extra = root.selection, {}
    counted = {it.child for each in unit.entry.modifiers.get(points, ()) for it in each.queries}
    for part in parts if counted else ():
        key = part.selection.entry.id
        if key in counted and not part.has_models and not part.selection.least:
            unit.roster.supposed = {key: 0}
            without = unit.cost(points)
            unit.roster.supposed = {key: 1}
            if (more := unit.cost(points) - without) > 0:
                extra[key] = more
    return extra
