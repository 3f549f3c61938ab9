"""An entry in a roster, with every option under it and the default number of each."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from catalog.battlescribe.conditions import count, scope_of, threshold, times_applied
from catalog.battlescribe.documents import MAX_DEPTH, too_deep
from catalog.battlescribe.entries import GROUP, MISSING, Entry
from catalog.battlescribe.library import Document
from catalog.battlescribe.modifiers import AFFECTS, Query
from schemas.errors import AuditError

CIRCULAR = "circular"
MAX_OPTIONS = 2_000
MAX_SELECTIONS = 400_000
UNLIMITED = 10**9
_ROUNDS = 4


@dataclass(slots=True)
class Roster:
    """What the selections of one roster share."""

    skip: Callable[[Entry], bool]
    seen: set[str] = field(default_factory=lambda: {"any"})
    """Every id in it, taken or not. A condition on any other id needs no count."""
    changeable: list[Selection] = field(default_factory=list)
    """Those with modifiers that can change whether and how often they may be taken."""
    affecting: list[Selection] = field(default_factory=list)
    costing: list[Selection] = field(default_factory=list)
    supposed: dict[str, float] = field(default_factory=dict)
    """Counts that conditions read in place of the true ones, by id, to ask what would follow."""
    size: int = 0


class Selection:
    """An option and the `number` of it that each one of its holder has, which may be none.

    An option that is not taken still has its own defaults, so it shows what taking it would bring.
    A group is never taken itself: its `options` belong to its holder.
    """

    __slots__ = (
        "army",
        "depth",
        "entry",
        "hidden",
        "holder",
        "ids",
        "kind",
        "least",
        "most",
        "number",
        "options",
        "parent",
        "root",
        "roster",
    )

    def __init__(
        self, entry: Entry, parent: Selection | None, army: Document, roster: Roster
    ) -> None:
        self.entry, self.parent, self.army, self.roster = entry, parent, army, roster
        self.kind = entry.kind
        """The entry's kind, or CIRCULAR for a link back to what holds it."""
        self.ids = entry.ids
        self.holder: Selection | None = parent.holder if parent and parent.kind == GROUP else parent
        self.root: Selection = parent.root if parent and parent.kind != "force" else self
        self.depth: int = parent.depth + 1 if parent else 0
        self.options: list[Selection] = []
        self.number, self.hidden, self.least, self.most = 0, entry.hidden, 0, UNLIMITED

    def __repr__(self) -> str:
        return f"<{self.number} {self.kind} {self.entry.name}>"

    @property
    def name(self) -> str:
        """The name after modifiers. `entry.name` is the name as written."""
        return self.text("name", self.entry.name)

    def add(self, entry: Entry, number: int = 1) -> Selection:
        """Take an entry, with its defaults."""
        option = self._offer(entry)
        option.number = number
        option.open()
        option.settle()
        return option

    def settle(self) -> None:
        """Choose the defaults again, until they agree with the limits that depend on them."""
        for _ in range(_ROUNDS):
            changed = [each for each in self.roster.changeable if each.refresh()]
            for each in changed:
                if not each.hidden and not each.options:
                    each.open()
            holders = {each.holder: None for each in changed if each is not each.root}
            if not holders:
                return
            for holder in filter(None, holders):
                holder._choose_defaults()

    def refresh(self) -> bool:
        """Work out its categories, `hidden`, `least` and `most` anew; say whether they moved."""
        entry, before = self.entry, (self.hidden, self.least, self.most)
        modifiers = entry.modifiers
        if "category" in modifiers:
            self.ids = self.ids - entry.category_ids | self.categories().keys()
            self.roster.seen |= self.ids
        if "hidden" in modifiers:
            self.hidden = self.text("hidden", "true" if entry.hidden else "") == "true"
        least, most = 0, UNLIMITED
        for constraint in entry.constraints:
            if constraint.field == "selections" and self.is_own(constraint):
                value = (
                    self.value(constraint.id, constraint.value) if modifiers else constraint.value
                )
                if constraint.type == "min":
                    least = max(least, math.ceil(value))
                elif value >= 0:
                    most = min(most, int(value))
        self.least, self.most = min(least, most), most
        return before != (self.hidden, self.least, self.most)

    def is_own(self, constraint: Query) -> bool:
        """Whether a constraint bounds the number that each one of its holder has."""
        scope = constraint.scope
        if scope != "parent":
            within = scope_of(scope, self)
            beside = within and within.holder is self.holder and self is not self.root
            if within is not self.holder and not (
                beside and (scope != "self" or self.kind == GROUP)
            ):
                return False
        return not constraint.flag("percentValue")

    def total(self) -> int:
        """Its number, or for a group that of all its members."""
        return sum(map(Selection.total, self.options)) if self.kind == GROUP else self.number

    def members(self) -> Iterator[Selection]:
        """Its options, with each group replaced by what is in it."""
        for option in self.options:
            if option.kind == GROUP:
                yield from option.members()
            else:
                yield option

    def taken(self, times: int = 1) -> Iterator[tuple[Selection, int]]:
        """Itself and all that is taken under it, each with how many there are in all."""
        yield self, times
        for member in self.members():
            if member.number:
                yield from member.taken(times * member.number)

    def ancestors(self) -> Iterator[Selection]:
        above = self.parent
        while above:
            yield above
            above = above.parent

    def value(self, field: str, value: float) -> float:
        """A number after the modifiers of its field."""
        for modifier in self.entry.modifiers.get(field, ()):
            if times := times_applied(modifier, self):
                value = modifier.on_number(value, times)
        return value

    def text(self, field: str, text: str) -> str:
        for modifier in self.entry.modifiers.get(field, ()):
            if times := times_applied(modifier, self):
                text = modifier.on_text(text, times)
        return text

    def cost(self, cost_type: str) -> float:
        """The cost of one, without what is under it."""
        base, costing = self.entry.cost(cost_type), self.roster.costing
        if cost_type not in self.entry.modifiers or self in costing or len(costing) > 1:
            return base  # A cost that depends on itself reads its unmodified value.
        costing.append(self)
        cost = self.value(cost_type, base)
        costing.pop()
        return cost

    def total_cost(self, cost_type: str) -> float:
        """The cost of one, with all that is taken under it."""
        return sum(each.cost(cost_type) * times for each, times in self.taken())

    def categories(self) -> dict[str, tuple[str, bool]]:
        """Each category's name and whether it is the primary one, by its id."""
        names = self.army.library.categories
        found: dict[str, tuple[str, bool]] = {}
        for link in self.entry.categories:
            key = link.get("targetId", "")
            if key not in found or link.get("primary") == "true":
                found[key] = (names.get(key) or link.get("name", ""), link.get("primary") == "true")
        for modifier in self.entry.modifiers.get("category", ()):
            key = modifier.value
            if not times_applied(modifier, self):
                continue
            if modifier.type == "remove":
                found.pop(key, None)
            elif modifier.type == "set-primary":
                found = {other: (name, False) for other, (name, _) in found.items()}
                found[key] = (names.get(key, ""), True)
            elif (key in found) == (modifier.type == "unset-primary"):
                found[key] = (names.get(key, ""), False)
        return found

    def breaks(self, constraint: Query) -> bool:
        limit = self.value(constraint.id, constraint.value)
        if limit < 0 or self.hidden or not scope_of(constraint.scope, self):
            return False
        limit, held = threshold(constraint, limit, self), self.counted(constraint)
        return held < limit if constraint.type == "min" else held > limit

    def errors(self) -> list[str]:
        """The text of each error that New Recruit would raise on it."""
        raising = self.entry.modifiers.get("error", ()) if self.total() else ()
        return [modifier.value for modifier in raising if times_applied(modifier, self)]

    def counted(self, constraint: Query) -> float:
        """What one of its constraints counts."""
        if constraint.scope == "self":
            return count(constraint, "any", self)
        entry = self.entry
        return count(constraint, entry.id if constraint.flag("shared") else entry.link_id, self)

    def _offer(self, entry: Entry) -> Selection:
        roster, library = self.roster, self.army.library
        option = Selection(entry, self, self.army, roster)
        self.options.append(option)
        roster.seen |= entry.ids
        roster.size += 1
        library.selections += 1
        if roster.size > MAX_OPTIONS or library.selections > MAX_SELECTIONS:
            limit = f"{MAX_OPTIONS:,} options a unit, or {MAX_SELECTIONS:,} in all"
            raise AuditError(f"its links expand past the limit of {limit}")
        if entry.modifiers:
            roster.changeable.append(option)
            if AFFECTS in entry.modifiers:
                roster.affecting.append(option)
            option.refresh()
        elif entry.constraints:
            option.refresh()
        return option

    def open(self) -> None:
        """Offer all that the entry holds."""
        entry, skip = self.entry, self.roster.skip
        if not (children := [child for child in entry.children if not skip(child)]):
            return
        if self.depth > MAX_DEPTH:
            raise too_deep("entries")
        if any(above.entry.id == entry.id for above in self.ancestors()) and entry.id:
            self.kind = CIRCULAR
            return
        for child in children:
            option = self._offer(child)
            if not option.hidden:
                option.open()
        if self.kind != GROUP:
            self._choose_defaults()

    def _choose_defaults(self, hidden: bool = False, room: int = UNLIMITED) -> None:
        for option in self.options:
            entry = option.entry
            if option.kind == GROUP:
                option._choose_defaults(hidden or option.hidden, min(room, option.most))
            elif hidden or option.hidden:
                option.number = 0
            elif entry.default_amount or "defaultAmount" in entry.modifiers:
                wanted = int(option.value("defaultAmount", entry.default_amount))
                option.number = max(option.least, min(wanted, option.most, room))
            else:
                option.number = option.least
            room -= option.total() if self.kind == GROUP else 0
        if self.kind == GROUP and self.least and not hidden:
            self.fill(self.least - self.total())

    def fill(self, short: int) -> int:
        """Take up to `short` more, and return how many were taken."""
        if short <= 0 or self.hidden:
            return 0
        wanted = min(short, self.most - self.total())
        if self.kind != GROUP:
            self.number += wanted
            return wanted
        added = 0
        for option in self.preferred():
            added += option.fill(wanted - added)
            if added >= wanted:
                break
        return added

    def preferred(self) -> Iterator[Selection]:
        """A group's options: its default, then the cheapest, then as they are listed.

        Where the default is lost, a group is often named for it: `Replace bolt pistol`.
        """
        default = self.entry.attribute("defaultSelectionEntryId")
        yield from (option for option in self.options if default in option.ids)
        library, name = self.army.library, self.entry.name.casefold()
        points = library.points if library.cost_types else ""

        def rank(option: Selection) -> tuple[bool, float, bool]:
            entry = option.entry
            return (
                option.kind == MISSING,
                entry.cost(points),
                not name.endswith(entry.name.casefold()),
            )

        yield from sorted((it for it in self.options if default not in it.ids), key=rank)


def new_roster(army: Document, skip: Callable[[Entry], bool] = lambda _: False) -> Selection:
    """An empty roster. Entries that `skip` names are not offered anywhere in it."""
    entry = Entry(Element("roster", id="roster", type="roster"), army)
    return Selection(entry, None, army, Roster(skip))


def new_force(within: Selection, kind: Entry, army: Document) -> Selection:
    force = Selection(kind, within, army, within.roster)
    force.number, force.ids = 1, frozenset((kind.id,))
    within.options.append(force)
    within.roster.seen.add(kind.id)
    return force


def muster(
    army: Document, entry: Entry, skip: Callable[[Entry], bool] = lambda _: False
) -> Selection:
    """An entry with its default choices, alone in an ordinary force of an army."""
    kinds = army.library.forces or [Entry(Element("forceEntry", id="force"), army)]
    return new_force(new_roster(army, skip), kinds[0], army).add(entry)
