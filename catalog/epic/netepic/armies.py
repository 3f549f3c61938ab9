"""Every card of every army in a set of BattleScribe files."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from catalog.battlescribe.documents import collector_paused
from catalog.battlescribe.faults import Fault, add_faults
from catalog.battlescribe.library import Library
from catalog.battlescribe.selection import Selection, muster
from catalog.draft import Draft
from catalog.epic.cards import Card, Model, add_card
from catalog.epic.netepic.corrections import FILE, Corrections
from catalog.epic.netepic.formations import Formation
from catalog.epic.netepic.profiles import Fields, Sighting, read_model
from catalog.epic.netepic.rules import RULES, meaning_of
from catalog.files import Files
from catalog.problems import Place
from catalog.sheets import cells
from catalog.text import tidy
from schemas.errors import AuditError
from schemas.tables import MAX_POINTS


@collector_paused()
def read_armies(files: Files) -> Draft:
    library, corrections, draft = Library(files), Corrections(files), Draft("netepic")
    library.require("CAF", "Epic")
    armies = [army for army in library.catalogues if not army.is_library]
    offered = {army: [it for each in army.imported for it in each.entries] for army in armies}
    uses = Counter(entry.link_id for entries in offered.values() for entry in entries)
    for army, entries in offered.items():
        place, faction = Place(army.file), tidy(army.name) or army.file
        read = cache(partial(read_model, faction=faction, corrections=corrections))
        for name in army.absent:
            draft.add("faults", place, file=army.file, text=name, problem="linked file is absent")
        for entry in entries:
            # An army that was copied from another keeps its ids.
            unit_id = entry.link_id if uses[entry.link_id] == 1 else f"{entry.link_id}@{army.id}"
            try:
                card, faults = _card(unit_id, faction, muster(army, entry), read, corrections)
            except AuditError as error:
                raise AuditError(f"{entry.file}, {entry.name}: {error}") from None
            add_card(draft, place, card)
            add_faults(draft, army.file, faults, unit_id)
    problem = "the correction has lapsed: the source does not say this"
    lapsed = (Fault(f"{it.name}: {it.field}", str(it.was), problem) for it in corrections.unused)
    add_faults(draft, FILE, lapsed)
    return draft


def _card(
    unit_id: str,
    faction: str,
    card: Selection,
    read: Callable[[Sighting], tuple[Model, list[Fault]]],
    corrections: Corrections,
) -> tuple[Card, list[Fault]]:
    name = tidy(card.name) or unit_id
    categories = sorted(card.categories().values(), key=lambda category: not category[1])
    kind = next(filter(None, (meaning_of(each, RULES["kinds"]) for each, _ in categories)), None)
    formation = Formation(read)
    members = formation.members(card, kind == "company")
    fields = Fields(faction, name, corrections, formation.faults)
    cost = card.total_cost(card.army.library.points)
    published = fields.read("points", f"{cost:g}", _points)
    if published == 0 and members and kind != "free":
        fields.faults.append(Fault(f"{name}: points", "0", "is 0, but the card is not a free one"))
        published = None
    gaps = formation.gaps
    if not members:
        apart = (
            f"only the profile {', '.join(formation.apart)}" if formation.apart else "only rules"
        )
        gaps = gaps or [f"the card has no model, {apart}"]
    elif formation.apart and not any(member.model.unpriced for member in members):
        gaps.append(f"{', '.join(dict.fromkeys(formation.apart))} is given apart from any model")
    unpriced = "; ".join(dict.fromkeys(gaps)) or None
    return Card(unit_id, faction, name, published, unpriced, kind, members), fields.faults


def _points(text: str) -> int:
    if not 0 <= (points := cells.points(text)) <= MAX_POINTS:
        raise ValueError(f"is not between 0 and {MAX_POINTS:,}")
    return points
