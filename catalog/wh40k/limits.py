"""Limits across the tree of options, found by asking the data what each choice rules out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations

from catalog.battlescribe.conditions import count, scope_of, times_applied
from catalog.battlescribe.modifiers import Modifier, Query
from catalog.battlescribe.selection import UNLIMITED, Selection
from catalog.wh40k.datasheet import Datasheet, Limit
from catalog.wh40k.options import unused
from catalog.wh40k.parts import Part, read_part
from schemas.wh40k import MAX_COUNT

_RISING = ("atLeast", "greaterThan", "equalTo", "notEqualTo")
_LACKING = ("lessThan", "atMost", "equalTo")
_MAX_TRIED = 30


def reveal(root: Part) -> None:
    """Add the hidden options that some other choice in the unit would show. None is allowed yet."""
    parts = root.walk()
    for part in parts:
        for option in part.selection.options:
            if option.hidden and "hidden" in option.entry.modifiers:
                for query in _choices_in(option.entry.modifiers["hidden"], parts):
                    now = count(query, query.child, option)
                    with _supposing(option, {query.child: 0 if now else 1}):
                        shown = not option.hidden
                    if shown:
                        option.open()
                        if not any(it.kind == "model" for it, _ in option.taken()):
                            part.parts.append(read_part(option, part))
                        break


class Limits:
    """Fills a datasheet's limits, and widens the bounds of options that a limit now governs."""

    def __init__(
        self, sheet: Datasheet, root: Part, owners: Mapping[Part, tuple[str, int]]
    ) -> None:
        self.sheet, self.root, self.owners = sheet, root, owners
        self.parts = root.walk()

    def build(self) -> None:
        for part in self.parts:
            entry = part.selection.entry
            if part is not self.root:
                for constraint in entry.constraints:
                    is_max = constraint.type == "max" and constraint.field == "selections"
                    if is_max and constraint.scope not in ("parent", "self"):
                        self._wide(part, constraint)
                if entry.modifiers:
                    self._dependent(part)
            for modifier in entry.modifiers.get("error", ()):
                self._error(part, modifier)

    def _wide(self, part: Part, constraint: Query) -> None:
        """A maximum over the whole unit or model."""
        selection = part.selection
        scope = scope_of(constraint.scope, selection)
        most = selection.value(constraint.id, constraint.value)
        if scope and most >= 0 and not constraint.flag("percentValue"):
            child = selection.entry.id if constraint.flag("shared") else selection.entry.link_id
            weights, per = self._counted(child, scope)
            self._add(weights, per, int(most))
            modifiers = selection.entry.modifiers.get(constraint.id, ())
            for query in _choices_in(modifiers, self.parts):
                if not (now := count(query, query.child, selection)):
                    with _supposing(selection, {query.child: now + 1}):
                        lost = int(most - selection.value(constraint.id, constraint.value))
                    others, _ = self._counted(query.child, scope)
                    if lost > 0 and not others.keys() & weights.keys():
                        self._exclude(weights, int(most), others, lost, per)

    def _dependent(self, part: Part) -> None:
        """Bounds that move with the number of another choice."""
        selection, entry = part.selection, part.selection.entry
        fields = ["hidden", *(each.id for each in entry.constraints if each.scope == "parent")]
        modifiers = [each for field in fields for each in entry.modifiers.get(field, ())]
        queries = _choices_in(modifiers, self.parts)
        if not queries:
            return
        own, per = self._counted(entry.link_id, selection.holder or selection)
        widest = max((self.sheet.options[name].most for name in own), default=0)
        most, gains, given = _room(selection, widest), Counter[str](), 0
        for query in queries:
            scope = scope_of(query.scope, selection)
            others, their_per = self._counted(query.child, scope) if scope else ({}, "")
            if not others or others.keys() & own.keys():
                continue
            now = int(count(query, query.child, selection))
            step = -1 if now and now >= self._most_of(others, their_per) else 1
            with _supposing(selection, {query.child: now + step}):
                least, moved = selection.least, _room(selection, widest)
            slope = (moved - most) * step
            self._widen(part, least, moved if per == their_per and moved > most else 0)
            if per != their_per or not slope:
                continue
            if slope < 0:
                self._exclude(own, most - slope * now, others, -slope, per)
            else:
                gains.update({name: -slope * weight for name, weight in others.items()})
                given += slope * now
        if gains or selection.hidden:
            self._add({**own, **gains}, per, max(0, most - given))

    def _error(self, part: Part, modifier: Modifier) -> None:
        """The counts at which an error is raised."""
        selection = part.selection
        choices = _choices_in([modifier], self.parts)
        is_choice = part is not self.root and not part.comes_with(None)
        own, own_per = self._counted(selection.entry.link_id, self.root.selection)
        if times_applied(modifier, selection):
            # It is raised as the unit stands. If no other choice could end that, it is ruled out.
            if is_choice and all(it.type not in _LACKING for it in choices):
                self._add(own, own_per, 0)
            return
        free = []
        for query in (it for it in choices if it.type in _RISING):
            scope = scope_of(query.scope, selection)
            weights, per = self._counted(query.child, scope) if scope else ({}, "")
            for number in range(1, min(self._most_of(weights, per), _MAX_TRIED) + 1):
                with _supposing(selection, {query.child: number}):
                    raised = times_applied(modifier, selection)
                if raised:
                    if is_choice and number == 1 and not own.keys() & weights.keys():
                        self._exclude(own, self._most_of(own, per), weights, MAX_COUNT, per)
                    else:
                        self._add(weights, per, number - 1)
                    break
            else:
                free.append((query.child, weights, per))
        for (one, first, per), (other, second, _) in combinations(free[:_MAX_TRIED], 2):
            with _supposing(selection, {one: 1, other: 1}):
                raised = times_applied(modifier, selection)
            if raised and first and not first.keys() & second.keys():
                self._exclude(first, self._most_of(first, per), second, MAX_COUNT, per)

    def _exclude(
        self, own: dict[str, int], most: int, others: dict[str, int], lost: int, per: str
    ) -> None:
        """Each of the others takes `lost` from the `most` of `own`, down to none."""
        lost, theirs = min(lost, most), self._most_of(others, per)
        if lost == most == 1 and theirs > 1:
            self._add({**others, **{name: theirs * n for name, n in own.items()}}, per, theirs)
        elif lost < most or theirs == 1:
            self._add({**own, **{name: lost * n for name, n in others.items()}}, per, most)

    def _widen(self, part: Part, least: int, most: int) -> None:
        name, _ = self.owners.get(part, ("", 0))
        option = self.sheet.options.get(name)
        if option and self.owners.get(part.parent or part, ("",))[0] != name:
            option.least = min(option.least, least)
            option.most = min(max(option.most, most), MAX_COUNT)

    def _counted(self, child: str, scope: Selection) -> tuple[dict[str, int], str]:
        """The options that count as `child` in a scope, and whether that is a model or the unit."""
        top = next((part for part in self.parts if part.selection is scope), self.root)
        weights: Counter[str] = Counter()
        for part in top.walk():
            if child in part.selection.ids and part is not self.root:
                for member in part.members():
                    if member in self.owners:
                        name, times = self.owners[member]
                        weights[name] += times
        bearer = top.bearer()
        several = bearer and bearer is not self.root and bearer.selection.most > 1
        return dict(weights), "model" if several else "unit"

    def _most_of(self, weights: Mapping[str, int], per: str) -> int:
        """The greatest sum that the tree alone could allow."""
        total = 0
        for name, weight in weights.items():
            most, above = max(weight, 0), self.sheet.options.get(name)
            while above and not (per == "model" and above.kind == "model"):
                most *= 1 if above.kind == "group" else above.most
                above = self.sheet.options.get(above.parent or "")
            total += most
        return total

    def _add(self, weights: dict[str, int], per: str, most: int) -> None:
        """Keep a limit that can bind, and that the source's own default loadout obeys."""
        sheet = self.sheet
        if self._most_of(weights, per) <= most:
            return
        if max(most, *map(abs, weights.values())) > MAX_COUNT:
            return
        if per == "unit" and sum(n * sheet.in_default(it) for it, n in weights.items()) > most:
            return
        for rule, other in sheet.limits.items():
            if other[:2] == (weights, per):
                sheet.limits[rule] = Limit(weights, per, min(most, other.most))
                return
        names = sorted({name.rpartition(": ")[2] for name in weights})
        rule = unused(f"limit on {', '.join(names[:3])}", sheet.limits)
        sheet.limits[rule] = Limit(weights, per, most)


def _room(selection: Selection, widest: int) -> int:
    if selection.hidden:
        return 0
    return max(widest, 1) if selection.most == UNLIMITED else selection.most


def _choices_in(modifiers: Sequence[Modifier], parts: list[Part]) -> list[Query]:
    """The queries that count some choice in the unit, other than its size. One for each choice."""
    found: dict[str, Query] = {}
    root = parts[0].selection
    for modifier in modifiers:
        for query in modifier.queries:
            child = query.child
            counts = query.field == "selections" and "nstanceOf" not in query.type
            if counts and child in root.roster.seen and child not in root.ids and child != "model":
                named = (part for part in parts if child in part.selection.ids)
                if any(
                    not (part.is_group and part.has_models and part.selection.least)
                    for part in named
                ):
                    found.setdefault(child, query)
    return list(found.values())


@contextmanager
def _supposing(selection: Selection, counts: dict[str, float]) -> Iterator[None]:
    supposed = selection.roster.supposed
    supposed.update(counts)
    selection.refresh()
    try:
        yield
    finally:
        supposed.clear()
        selection.refresh()
