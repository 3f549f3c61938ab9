"""Modifiers and the conditions on them, as read, and what a modifier does to a value."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element

from catalog.battlescribe.documents import (
    MAX_DEPTH,
    MAX_NUMBER,
    as_number,
    number,
    parts_of,
    too_deep,
)
from schemas.tables import MAX_TEXT

_NUMBER = re.compile(r"(?<![Dd\d.])-?\d{1,9}(?:\.\d+)?(?![Dd\d])")
_BARE_ROLL = re.compile(r"\d*[Dd]\d+")
_ARITHMETIC: Mapping[str, Callable[[float, float, int], float]] = {
    "set": lambda _, operand, times: operand,
    "increment": lambda value, operand, times: value + operand * times,
    "decrement": lambda value, operand, times: value - operand * times,
    "multiply": lambda value, operand, times: value * operand * times,
    "divide": lambda value, operand, times: value / (operand * times or 1),
    "floor": lambda value, operand, _: max(value, operand),
    "ceil": lambda value, operand, _: min(value, operand),
}


@dataclass(slots=True)
class Query:
    """A condition, a repeat or a constraint: a count of `child` within `scope`, and a `value`."""

    id: str
    type: str
    field: str
    """`selections`, `forces`, or the id of a cost type."""
    scope: str
    child: str
    value: float
    deep: bool
    """Whether selections inside selections count."""
    element: Element

    @classmethod
    def read(cls, element: Element) -> Query:
        get = element.get
        return cls(
            get("id", ""),
            get("type", ""),
            get("field", "selections"),
            get("scope", "parent"),
            get("childId", ""),
            number(element, "value"),
            get("includeChildSelections") == "true",
            element,
        )

    def flag(self, name: str) -> bool:
        return self.element.get(name) == "true"


@dataclass(slots=True)
class Guard:
    """Conditions and groups of them, of which all, any or a counted number must hold."""

    type: str
    conditions: list[Query]
    groups: list[Guard]
    filters: list[tuple[Query, Guard]]
    """Conditions that count only the selections which pass a guard of their own."""
    repeats: list[Query]
    element: Element

    @classmethod
    def read(cls, element: Element, kind: str = "and", depth: int = 0) -> Guard:
        if depth > MAX_DEPTH:
            raise too_deep("conditions")
        guard = cls(kind, [], [], [], [], element)
        for name, part in parts_of(element).items():
            if name == "conditions":
                guard.conditions = [Query.read(each) for each in part]
            elif name == "conditionGroups":
                guard.groups = [cls.read(each, each.get("type", "and"), depth + 1) for each in part]
            elif name == "localConditionGroups":
                guard.filters = [(Query.read(it), cls.read(it, "and", depth + 1)) for it in part]
            elif name == "repeats":
                guard.repeats = [Query.read(each) for each in part]
        return guard

    def queries(self) -> Iterator[Query]:
        yield from self.conditions + self.repeats + [query for query, _ in self.filters]
        for group in self.groups:
            yield from group.queries()


class Modifier:
    """One change to one field. Its conditions are read only when that field is asked for."""

    def __init__(self, element: Element, groups: tuple[Element, ...]) -> None:
        self.element = element
        self.type = element.get("type", "")
        self.value = element.get("value", "")
        self._groups = groups

    @cached_property
    def guards(self) -> list[Guard]:
        """Those of the groups that it is in, then its own."""
        return [Guard.read(each) for each in (*self._groups, self.element) if len(each)]

    @cached_property
    def queries(self) -> list[Query]:
        return [query for guard in self.guards for query in guard.queries()]

    def on_number(self, value: float, times: int) -> float:
        operand, change = as_number(self.value), _ARITHMETIC.get(self.type)
        if operand is None or change is None:
            return value
        return max(-MAX_NUMBER, min(change(value, operand, times), MAX_NUMBER))

    def on_text(self, text: str, times: int) -> str:
        join = self.element.get("join", " ") if text else ""
        match self.type:
            case "set":
                return self.value
            case "append":
                return (text + join + self.value)[:MAX_TEXT]
            case "prepend":
                return (self.value + join + text)[:MAX_TEXT]
            case "replace":
                old = self.element.get("arg")
                new = "" if self.value == "true" else self.value  # The editor's unset value.
                return text.replace(old, new, MAX_TEXT // (len(new) + 1)) if old else text or new
        return self._on_number_in(text, times)

    def _on_number_in(self, text: str, times: int) -> str:
        # The sides of a die are not a quantity: D6 and 1 make D6+1.
        if _BARE_ROLL.fullmatch(text):
            bonus = self.on_number(0, times)
            return f"{text}{bonus:+g}" if bonus else text
        numbers = list(_NUMBER.finditer(text))
        if not numbers:
            return text
        found = numbers[-1 if self.element.get("position") == "-1" else 0]
        changed = f"{self.on_number(float(found[0]), times):g}"
        return (text[: found.start()] + changed + text[found.end() :]).replace("+-", "-")


type Modifiers = Mapping[str, Sequence[Modifier]]
"""By field. Those that change other entries, as New Recruit allows, are under AFFECTS."""

AFFECTS = "(affects)"
NONE: Modifiers = {}


def read_modifiers(parts: Mapping[str, Element], inherited: Modifiers = NONE) -> Modifiers:
    """An element's modifiers after those that it inherits. As in New Recruit, `set` goes first."""
    if "modifiers" not in parts and "modifierGroups" not in parts:
        return inherited
    fields = {field: list(modifiers) for field, modifiers in inherited.items()}
    _gather(parts, (), fields)
    for modifiers in fields.values():
        if len(modifiers) > 1:
            modifiers.sort(key=lambda modifier: modifier.type != "set")
    return fields


def _gather(
    parts: Mapping[str, Element], groups: tuple[Element, ...], fields: dict[str, list[Modifier]]
) -> None:
    if len(groups) > MAX_DEPTH:
        raise too_deep("modifier groups")
    for element in parts.get("modifiers", ()):
        field = AFFECTS if element.get("affects") else element.get("field", "")
        fields.setdefault(field, []).append(Modifier(element, groups))
    for group in parts.get("modifierGroups", ()):
        _gather(parts_of(group), (*groups, group), fields)
