"""Counting in a roster, and so whether and how often a modifier applies."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from catalog.battlescribe.documents import MAX_NUMBER, number
from catalog.battlescribe.entries import GROUP
from catalog.battlescribe.modifiers import Guard, Modifier, Query

if TYPE_CHECKING:
    from catalog.battlescribe.selection import Selection

_COMPARISONS: Mapping[str, Callable[[float, float], bool]] = {
    "atLeast": operator.ge,
    "atMost": operator.le,
    "greaterThan": operator.gt,
    "lessThan": operator.lt,
    "equalTo": operator.eq,
    "notEqualTo": operator.ne,
}
_KINDS = {
    "unit": ("unit",),
    "model": ("model",),
    "upgrade": ("upgrade",),
    "model-or-unit": ("model", "unit"),
    "force": ("force",),
    "primary-catalogue": ("force",),
    "roster": ("roster",),
}


def times_applied(modifier: Modifier, at: Selection) -> int:
    """0 if a modifier's conditions fail, else the number of its repeats."""
    times = 1
    for guard in modifier.guards:
        if not _passes(guard, at, at):
            return 0
        if guard.repeats:
            times = min(times * sum(_repeats(each, at) for each in guard.repeats), int(MAX_NUMBER))
    return times


def scope_of(scope: str, at: Selection) -> Selection | None:
    """The selection that a scope names, seen from `at`."""
    if scope == "self":
        return at
    if scope == "parent":
        return at.holder
    if scope == "root-entry":
        return at.root
    kinds = _KINDS.get(scope.removesuffix("-self"))
    found: Selection | None = at
    while found and not (found.kind in kinds if kinds else scope in found.ids):
        found = found.parent
    return found


def count(query: Query, child: str, at: Selection) -> float:
    """How many of `child` the query's scope holds, or what they cost."""
    if child not in at.roster.seen or not (scope := scope_of(query.scope, at)):
        return 0
    if query.field == "selections":
        if child in at.roster.supposed:
            return at.roster.supposed[child]
        return sum(taken for _, taken in _matches(scope, child, query))
    if query.field == "forces":
        return sum(1 for _ in _forces(scope, child, query.flag("includeChildForces")))
    return sum(taken * it.cost(query.field) for it, taken in _matches(scope, child, query))


def threshold(query: Query, value: float, at: Selection) -> float:
    return value * count(query, "any", at) / 100 if query.flag("percentValue") else value


def _passes(guard: Guard, at: Selection, asker: Selection) -> bool:
    if guard.type == "and" and not guard.groups and not guard.filters:
        for condition in guard.conditions:  # noqa: SIM110  (the hot path)
            if not _holds(condition, at, asker):
                return False
        return True
    results = _results(guard, at, asker)
    if guard.type == "or":
        return any(results) or not (guard.conditions or guard.groups or guard.filters)
    if guard.type == "count":
        least, most = number(guard.element, "min"), number(guard.element, "max", math.inf)
        return least <= sum(results) <= most
    return not any(results) if guard.type == "not" else all(results)


def _results(guard: Guard, at: Selection, asker: Selection) -> Iterator[bool]:
    for condition in guard.conditions:
        yield _holds(condition, at, asker)
    for group in guard.groups:
        yield _passes(group, at, asker)
    for query, test in guard.filters:
        scope = scope_of(query.scope, at)
        found = _matches(scope, "any", query) if scope else ()
        total = sum(taken for each, taken in found if _passes(test, each, asker))
        yield _COMPARISONS.get(query.type, operator.ge)(total, query.value)


def _holds(condition: Query, at: Selection, asker: Selection) -> bool:
    if compare := _COMPARISONS.get(condition.type):
        child = condition.child or "any"
        if condition.scope != "ancestor":
            return compare(count(condition, child, at), threshold(condition, condition.value, at))
        totals = (sum(n for _, n in _matches(each, child, condition)) for each in at.ancestors())
        return any(compare(total, condition.value) for total in totals)
    if condition.type in ("before", "after"):
        order = at.holder.options if at.holder and at.holder is asker.holder else []
        known = at is not asker and at in order and asker in order
        return known and (order.index(at) < order.index(asker)) == (condition.type == "before")
    return _is_instance(condition, at) == (condition.type == "instanceOf")


def _is_instance(condition: Query, at: Selection) -> bool:
    child = condition.child
    if condition.scope == "primary-catalogue":
        return child == at.army.id
    if child not in at.roster.seen:
        return False
    if condition.scope == "ancestor":
        return any(child in each.ids for each in at.ancestors())
    scope = scope_of(condition.scope, at)
    return scope is not None and child in scope.ids


def _repeats(repeat: Query, at: Selection) -> int:
    every = threshold(repeat, repeat.value, at)
    if every <= 0:
        return 0
    share = min(count(repeat, repeat.child or "any", at) / every, MAX_NUMBER)
    whole = math.ceil(share) if repeat.flag("roundUp") else math.floor(share)
    return max(0, whole * int(number(repeat.element, "repeats", 1)))


def _matches(
    scope: Selection, child: str, query: Query, times: int = 1, inside: bool = False
) -> list[tuple[Selection, int]]:
    """The selections of `child` in one of `scope`, each with how many there are."""
    found = []
    for option in scope.options:
        if option.kind == GROUP:
            found += _matches(option, child, query, times, inside or child in option.ids)
        elif option.kind == "force":
            if scope.kind == "roster" or query.flag("includeChildForces"):
                found += _matches(option, child, query)
        elif option.number:
            taken = times * option.number
            if inside or child in option.ids or child == "any":
                found.append((option, taken))
            if query.deep and option.options:
                found += _matches(option, child, query, taken)
    return found


def _forces(scope: Selection, child: str, deep: bool) -> Iterator[Selection]:
    if scope.kind == "force" and child in scope.ids:
        yield scope
    for force in scope.options:
        if force.kind == "force":
            if deep:
                yield from (each for each in _forces(force, child, deep) if each is not force)
            if child in force.ids or child == "any":
                yield force
