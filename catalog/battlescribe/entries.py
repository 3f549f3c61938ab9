"""The entries of a catalogue, with their links followed. Each is read when it is first needed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol
from xml.etree.ElementTree import Element

from catalog.battlescribe.documents import MAX_DEPTH, as_number, local, number, parts_of, too_deep
from catalog.battlescribe.modifiers import NONE, Modifiers, Query, read_modifiers

GROUP = "group"
MISSING = "missing"
_CHILDREN = ("selectionEntries", "selectionEntryGroups", "entryLinks")
_INFOS = ("profiles", "rules", "infoGroups", "infoLinks")


class Home(Protocol):
    """The file that an element is in, which knows what its links point to."""

    file: str

    def entry(self, target: str, depth: int) -> Entry | None: ...
    def info(self, target: str, depth: int) -> Info | None: ...


@dataclass(slots=True, eq=False)
class Info:
    """A profile, a rule or a group of them, before any modifier is applied."""

    kind: str
    """`profile`, `rule`, `infoGroup`, or MISSING for a link to what no file has."""
    name: str
    type: str
    """A profile's type, such as `Unit`; for a missing link, the kind that it wanted."""
    hidden: bool
    values: list[tuple[str, str, str]]
    """Each characteristic's field, name and text. A rule has one, `description`."""
    modifiers: Modifiers
    members: list[Info]


def read_info(element: Element, home: Home, depth: int = 0) -> Info:
    if depth > MAX_DEPTH:
        raise too_deep("links to profiles and rules")
    get, kind = element.get, local(element.tag)
    name, hidden = get("name", ""), get("hidden") == "true"
    if kind == "infoLink":
        target = home.info(get("targetId", ""), depth + 1)
        if target is None:
            modifiers = read_modifiers(parts_of(element))
            return Info(MISSING, name, get("type", ""), hidden, [], modifiers, [])
        if not hidden and not len(element):
            return target
        modifiers = read_modifiers(parts_of(element), target.modifiers)
        hidden |= target.hidden
        return Info(
            target.kind, target.name, target.type, hidden, target.values, modifiers, target.members
        )
    parts = parts_of(element)
    values = [
        (each.get("typeId", ""), each.get("name", ""), each.text or "")
        for each in parts.get("characteristics", ())
    ]
    if "description" in parts:
        values.append(("description", "description", parts["description"].text or ""))
    members = _infos(parts, home, depth + 1) if kind == "infoGroup" else []
    return Info(kind, name, get("typeName", ""), hidden, values, read_modifiers(parts), members)


def _infos(parts: Mapping[str, Element], home: Home, depth: int) -> list[Info]:
    return [
        read_info(each, home, depth) for name in _INFOS if name in parts for each in parts[name]
    ]


class Entry:
    """Something that can be selected, or a group of such things. A link takes on its target."""

    __slots__ = (
        "_children",
        "_infos",
        "_parts",
        "_target",
        "categories",
        "constraints",
        "default_amount",
        "element",
        "hidden",
        "home",
        "id",
        "ids",
        "kind",
        "link_id",
        "modifiers",
        "name",
    )

    id: str
    """The id of the entry itself, whichever link reached it."""
    link_id: str
    name: str
    kind: str
    """`unit`, `model`, `upgrade`, GROUP, or MISSING for a link to what no file has."""
    hidden: bool
    ids: frozenset[str]
    """All that a condition can call it: its ids, its kind and its categories."""
    categories: tuple[Element, ...]
    constraints: tuple[Query, ...]
    modifiers: Modifiers
    default_amount: float

    def __init__(self, element: Element, home: Home, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise too_deep("links")
        get = element.get
        self.element, self.home = element, home
        self.link_id = own = get("id", "")
        self._parts = parts = parts_of(element)
        self._children: list[Entry] | None = None
        self._infos: list[Info] | None = None
        wanted = get("targetId")
        self._target = target = home.entry(wanted, depth + 1) if wanted else None
        if target:
            self.id, self.name, self.kind = target.id, target.name, target.kind
            self.hidden = target.hidden or get("hidden") == "true"
            self.ids = target.ids | {own}
            self.categories, self.constraints = target.categories, target.constraints
            self.modifiers, self.default_amount = target.modifiers, target.default_amount
        else:
            self.id, self.name = wanted or own, get("name", "")
            self.kind = _KINDS.get(local(element.tag)) or get("type", "upgrade")
            self.hidden = get("hidden") == "true"
            self.ids = frozenset((self.id, own, self.kind))
            self.categories, self.constraints, self.modifiers = (), (), NONE
            self.default_amount = 0
        if amount := get("defaultAmount"):
            self.default_amount = as_number(amount.partition(",")[0]) or 0
        if parts:
            self.modifiers = read_modifiers(parts, self.modifiers)
            if "constraints" in parts:
                own_constraints = tuple(map(Query.read, parts["constraints"]))
                self.constraints += own_constraints
                if "modifiers" in parts:
                    self.default_amount = self.default_amount or self._lifted(own_constraints)
            if "categoryLinks" in parts:
                self.categories += tuple(parts["categoryLinks"])
                self.ids |= self.category_ids

    def _lifted(self, constraints: tuple[Query, ...]) -> float:
        """A minimum that a modifier always takes away: how BattleScribe marks a default."""
        for constraint in constraints:
            lifts = self.modifiers.get(constraint.id, ()) if constraint.type == "min" else ()
            if any(each.type == "set" and not each.queries for each in lifts):
                return constraint.value
        return 0

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"

    @property
    def file(self) -> str:
        """The file that defines it."""
        return self._target.file if self._target else self.home.file

    @property
    def category_ids(self) -> set[str]:
        return {link.get("targetId", "") for link in self.categories}

    @property
    def children(self) -> list[Entry]:
        if self._children is None:
            parts = self._parts
            own = [
                Entry(it, self.home) for name in _CHILDREN if name in parts for it in parts[name]
            ]
            self._children = self._target.children + own if self._target else own
        return self._children

    @property
    def infos(self) -> list[Info]:
        if self._infos is None:
            own = _infos(self._parts, self.home, 0) if self._parts else []
            self._infos = self._target.infos + own if self._target else own
        return self._infos

    def attribute(self, name: str) -> str:
        return self.element.get(name) or (self._target.attribute(name) if self._target else "")

    def cost(self, cost_type: str) -> float:
        """Its cost before any modifier."""
        for cost in self._parts.get("costs", ()):
            if cost.get("typeId") == cost_type:
                return number(cost, "value")
        return self._target.cost(cost_type) if self._target else 0


_KINDS = {
    "selectionEntryGroup": GROUP,
    "entryLink": MISSING,
    "forceEntry": "force",
    "catalogue": "catalogue",
    "gameSystem": "catalogue",
}
