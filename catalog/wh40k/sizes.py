"""What a unit costs at each size that it can be, and as a later copy in an army."""

from collections import deque
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from catalog.battlescribe.conditions import scope_of
from catalog.battlescribe.entries import GROUP
from catalog.battlescribe.modifiers import Query
from catalog.battlescribe.selection import UNLIMITED, Selection
from catalog.wh40k.datasheet import Price, size_name
from catalog.wh40k.parts import Part
from schemas.wh40k import MAX_MODELS

MAX_COPIES = 8
MAX_LINE_UPS = 5_000
_ROUNDS = 3
_ARMY = ("parent", "force", "roster")

type _State = tuple[int, ...]


class Size(NamedTuple):
    models: int
    points: float
    state: _State


class Sizer:
    """Grows a unit one model at a time, in every way that can change its price."""

    def __init__(self, root: Part, points: str) -> None:
        self.root, self.points = root, points
        self._tried: set[_State] = set()
        self.carriers = [part for part in root.walk() if part.has_models]
        self.entries = [part.selection for part in self.carriers[1:] if not part.is_group]
        self.models = {part.selection for part in self.carriers if part.is_model}
        self.held = {part.selection for part in self.carriers}
        self.changeable = [
            part.selection for part in self.carriers[1:] if part.selection.entry.modifiers
        ]
        self.gear = {
            part.selection: 0
            if part.is_group
            else compulsory_cost(part, points) - _premium(part, points)
            for part in self.carriers
        }
        modifiers = root.selection.entry.modifiers.get(points, ())
        queries = (it for each in modifiers for it in each.queries if it.scope not in _ARMY)
        self.last_step = max(
            (it.value + it.type.startswith("greater") for it in queries), default=0
        )
        """The number of models at which the price last changes."""
        self.checked = [each for each in self.held if _has_other_limits(each)]
        self.excused = {(each, it) for each in self.checked for it in _broken(each) if it[0] == "!"}

    @property
    def gave_up(self) -> bool:
        """Whether there were too many line-ups to try, so that larger sizes may be left out."""
        return len(self._tried) > MAX_LINE_UPS

    def sizes(self) -> list[Size]:
        """Each legal size and price, smallest and cheapest first. The unit is left at the first."""
        start = self._size()
        if not self.entries or start.models > MAX_MODELS:
            return [start]
        found, seen, waiting = [], set[object](), deque([start.state])
        while waiting and not self.gave_up:
            self._restore(waiting.popleft())
            size, legal = self._size(), self._is_legal()
            bundles = tuple(each.number for each in self.entries if each not in self.models)
            mark = (size.models, size.points, legal, bundles)
            if mark not in seen and size.models <= MAX_MODELS:
                seen.add(mark)
                if legal and size.models:
                    found.append(size)
                for state in self._next_states(size.state, shrink=size.models <= start.models):
                    if state not in self._tried:
                        self._tried.add(state)
                        waiting.append(state)
        found.sort(key=lambda size: size[:2])
        if start in found:  # Fewer models than the default, at no saving, is no size of its own.
            found = [it for it in found if it.models >= start.models or it.points < start.points]
        found = found or [start]
        self._restore(found[0].state)
        return found

    def prices(self, sizes: list[Size]) -> dict[str, Price]:
        cheapest = [next(same) for _, same in groupby(sizes, lambda size: size.models)]
        bands = [list(same) for _, same in groupby(cheapest, lambda size: size.points)]
        rows = [(band[0], band[-1].models, "") for band in bands]
        rows += [(size, size.models, name) for size, name in self._dearer(sizes, cheapest)]
        prices = {}
        for size, most, name in rows:
            for copy, points in self._by_copy(size):
                item = size_name(size.models, most, copy) + name
                prices[item] = Price(round(points), size.models, most, copy)
        self._restore(sizes[0].state)
        return prices

    def _dearer(self, sizes: list[Size], cheapest: list[Size]) -> Iterator[tuple[Size, str]]:
        """Line-ups in which each kind of model is at a limit, and that a cheaper one would hide."""
        for size in sizes:
            if size not in cheapest:
                self._restore(size.state)
                tops = [
                    each for each in self._branches(self.root.selection) if each.most < UNLIMITED
                ]
                if len(tops) > 1 and all(it.total() in (it.least, it.most) for it in tops):
                    taken = [(it, n) for it, n in self._taken() if it in self.models]
                    yield size, f" ({', '.join(f'{n} {it.entry.name}' for it, n in taken)})"

    def _by_copy(self, size: Size) -> Iterator[tuple[int, float]]:
        """The price of the first copy, and of each later one at which the price changes."""
        yield 1, size.points
        unit = self.root.selection
        force, modifiers = unit.holder, unit.entry.modifiers.get(self.points, ())
        queries = (query for modifier in modifiers for query in modifier.queries)
        if not force or not any(it.scope in _ARMY for it in queries):
            return
        self._restore(size.state)
        last = size.points
        for copy in range(2, MAX_COPIES + 1):
            # Earlier copies have no models, so that a price by size never counts theirs.
            earlier = Selection(unit.entry, force, unit.army, unit.roster)
            earlier.number, earlier.ids = 1, unit.ids - {"model"}
            force.options.insert(0, earlier)
            if (points := self._size().points) != last:
                yield copy, (last := points)
        force.options[:] = [unit]

    def _taken(self) -> list[tuple[Selection, int]]:
        taken = [(self.root.selection, 1)]
        for selection, times in taken:
            for option in selection.options:
                if option in self.held and (option.number or option.kind == GROUP):
                    taken.append((option, times * (option.number or 1)))
        return taken

    def _size(self) -> Size:
        models, points = 0, 0.0
        for selection, times in self._taken():
            models += times * (selection in self.models)
            points += times * (selection.cost(self.points) + self.gear[selection])
        return Size(models, points, tuple([each.number for each in self.entries]))

    def _restore(self, state: _State) -> None:
        for selection, number in zip(self.entries, state, strict=True):
            selection.number = number
        for selection in self.changeable:
            selection.refresh()

    def _is_legal(self) -> bool:
        active = [selection for selection, _ in self._taken()]
        for selection in active:
            for each in selection.options:
                counts = each in self.held and not each.hidden
                if counts and not each.least <= each.total() <= each.most:
                    return False
        return not any(
            (each, broken) not in self.excused
            for each in self.checked
            if each in active
            for broken in _broken(each)
        )

    def _branches(self, holder: Selection) -> Iterator[Selection]:
        """What can grow by itself: each entry that has models, and each group with a limit."""
        for option in holder.options:
            if option not in self.held or option.hidden:
                continue
            if option.kind == GROUP and option.most == UNLIMITED:
                yield from self._branches(option)
            else:
                yield option

    def _next_states(self, state: _State, shrink: bool) -> Iterator[_State]:
        holders = [each for each, _ in self._taken() if each.kind != GROUP]
        for branch in [branch for holder in holders for branch in self._branches(holder)]:
            members = [each for each in self._leaves(branch) if not each.hidden]
            taken = [each for each in members if each.number > each.least]
            growing = [each for each in members if _has_room(each, self.last_step)]
            moves = [[(it, 1)] for it in growing if it not in self.models]
            moves += [[(it, -1)] for it in taken[-1:] if shrink and branch.total() > branch.least]
            for old in taken[:1]:
                unlike = (it for it in members if not {it, old} <= self.models and it is not old)
                moves += [[(old, -1), (new, 1)] for new in unlike if new.number < new.most]
            for move in moves:
                yield self._after(state, move)
            if models := [each for each in growing if each in self.models]:
                yield self._grown(state, models)
            self._restore(state)

    def _grown(self, state: _State, models: list[Selection]) -> _State:
        """One more of the first model that is legal, or failing that of the first."""
        for model in models if len(models) > 1 else ():
            after = self._after(state, [(model, 1)])
            if self._is_legal():
                return after
        return self._after(state, [(models[0], 1)])

    def _after(self, state: _State, move: list[tuple[Selection, int]]) -> _State:
        """The state after a move, and after what else the move makes compulsory."""
        for selection, number in zip(self.entries, state, strict=True):
            selection.number = number
        for selection, change in move:
            selection.number += change
        for _ in range(_ROUNDS):
            changed = [
                each for each in self.changeable if each.refresh() or each.total() < each.least
            ]
            if not sum(each.fill(each.least - each.total()) for each in changed):
                break
        return tuple([each.number for each in self.entries])

    def _leaves(self, branch: Selection) -> Iterator[Selection]:
        if branch.kind != GROUP:
            yield branch
        elif not branch.hidden:
            for option in branch.preferred():
                if option in self.held:
                    yield from self._leaves(option)


def compulsory_cost(holder: Part, points: str) -> float:
    """The least that the wargear of a model or a unit can cost."""
    total = 0.0
    for part in holder.parts:
        if part.has_models:
            continue
        free = part.selection.least
        if part.is_group:
            total += compulsory_cost(part, points)
            free -= sum(each.selection.least for each in part.parts)
        if free > 0:
            total += free * cost_of_one(part, points)
    return total


def cost_of_one(part: Part, points: str) -> float:
    """The cost of an option with its compulsory wargear; for a group, of its cheapest member."""
    if part.is_group:
        unfixed = [each for each in part.parts if each.selection.least < each.selection.most]
        return min((cost_of_one(each, points) for each in unfixed), default=0)
    return part.selection.cost(points) + (compulsory_cost(part, points) if part.parts else 0)


def _premium(model: Part, points: str) -> float:
    """What a model costs above another that could take its place, which is a price of wargear."""
    group, selection = model.parent, model.selection
    if not (model.is_model and group and group.is_group) or selection.least:
        return 0
    if not (cost := cost_of_one(model, points)):
        return 0
    # An optional model's own cost is a price of size, as with an attack bike among bikes.
    alike = [
        each
        for each in group.parts
        if each.is_model
        and each.selection.most >= max(selection.number, each.selection.least + 1)
        and (selection.number or each.selection.cost(points) == selection.cost(points))
    ]
    return cost - min((cost_of_one(each, points) for each in alike), default=cost)


def _has_room(selection: Selection, last_step: float) -> bool:
    """Whether one more is within every limit. With none, it grows until its price is known."""
    line = [selection]
    while (above := line[-1].parent) and above.kind == GROUP:
        line.append(above)
    bounded = any(it.type == "max" for each in line for it in each.entry.constraints)
    bounded = bounded and any(each.most < UNLIMITED or _has_other_limits(each) for each in line)
    return (bounded or selection.total() < last_step) and all(
        each.total() < each.most for each in line
    )


def _has_other_limits(selection: Selection) -> bool:
    entry = selection.entry
    return "error" in entry.modifiers or any(_is_wide(it, selection) for it in entry.constraints)


def _is_wide(constraint: Query, selection: Selection) -> bool:
    """Whether a constraint counts across the unit, and so is not in `least` or `most`."""
    if constraint.field != "selections" or constraint.scope == "parent":
        return False
    within = scope_of(constraint.scope, selection)
    inside = within is not None and within.root is selection.root
    return inside and selection is not selection.root and not selection.is_own(constraint)


def _broken(selection: Selection) -> list[str]:
    """The limits beyond `least` and `most` that it breaks. An error's text follows a `!`."""
    own = [
        each.id
        for each in selection.entry.constraints
        if _is_wide(each, selection) and selection.breaks(each)
    ]
    return own + [f"!{error}" for error in selection.errors()]
