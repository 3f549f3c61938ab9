"""Why a unit's computed cost moved: parts, in words, that add up to the change."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import polars as pl

from audits.facts import Fact

NEGLIGIBLE = 1e-7
_NAMED_SIDE_EFFECTS = 2
_NAMED_ROWS = 4


@dataclass(frozen=True)
class Part:
    """One change, its cause, and what it did to the computed cost, if anything."""

    cause: str
    text: str
    points: float = 0.0


class Moved(NamedTuple):
    """A term that differs between two audits. Where it is absent, its points are None."""

    term: str
    input_before: str | None
    input_after: str | None
    points_before: float | None
    points_after: float | None

    @property
    def points(self) -> float:
        return (self.points_after or 0.0) - (self.points_before or 0.0)

    @property
    def same_input(self) -> bool:
        both = self.points_before is not None and self.points_after is not None
        return both and self.input_before == self.input_after

    def __str__(self) -> str:
        if self.points_before is None or self.points_after is None:
            return f"{self.term} {'added' if self.points_before is None else 'removed'}"
        return self.term if self.same_input else f"{self.term} {self._inputs()}"

    def _inputs(self) -> str:
        """The working that may end an input, in brackets, shows only if nothing else moved."""
        (old, _, old_working), (new, _, new_working) = (
            (text or "none").partition(" (") for text in (self.input_before, self.input_after)
        )
        if old != new:
            return f"{old} -> {new}"
        return f"{old_working.rstrip(')') or old} -> {new_working.rstrip(')') or new}"


def moved_terms(
    before: pl.DataFrame, after: pl.DataFrame, pairs: Mapping[str, str]
) -> pl.DataFrame:
    """The terms that differ, as `unit_id` (after) and the fields of Moved.

    A unit that either side cannot price has no change of cost to explain.
    """
    now = pl.col("unit_id").replace_strict(pairs, default=None, return_dtype=pl.String)
    old, new = before.lazy().with_columns(unit_id=now), after.lazy()
    old, new = old.join(new, "unit_id", "semi"), new.join(old, "unit_id", "semi")
    moved = (pl.col("points").fill_null(0) - pl.col("points_before").fill_null(0)).abs()
    return (
        new.join(old, ["unit_id", "term"], "full", suffix="_before", coalesce=True)
        .filter(moved > NEGLIGIBLE)
        .sort("unit_id", pl.coalesce("position", "position_before"), "term")
        .select("unit_id", "term", "input_before", "input", "points_before", "points")
        .collect()
    )


def by_unit(moved: pl.DataFrame) -> dict[str, list[Moved]]:
    grouped = defaultdict(list)
    for unit_id, *fields in moved.iter_rows():
        grouped[unit_id].append(Moved(*fields))
    return grouped


def stat_parts(facts: Sequence[Fact], moved: Sequence[Moved]) -> list[Part]:
    """Each changed fact with the terms named after it, and then the other terms that moved."""
    stats = [fact for fact in facts if fact.role == "stat"]
    owners = {term: _named_after(term.term.casefold(), stats) for term in moved}
    loose = [fact for fact in stats if not any(fact in each for each in owners.values())]
    claimed: dict[tuple[Fact, ...], float] = defaultdict(float)
    unclaimed = []
    for term in moved:
        if found := owners[term] or _multiplied_by(term, loose):
            claimed[found] += term.points
        else:
            unclaimed.append(term)
    idle = [fact for fact in loose if not any(fact in each for each in claimed)]
    # A price list has a row for the unit's own cost too, which need not be said twice.
    own = [fact.change for fact in facts if fact.role == "price" and not fact.key]
    prices = [f for f in facts if f.role == "price" and not (f.key and f.change in own)]
    parts = [Part("points", text) for text in _listed(prices)]
    parts += [Part("stats", _joined(found), points) for found, points in claimed.items()]
    parts += [Part("stats", text) for text in _listed(idle)]
    knock_ons = [term for term in unclaimed if term.same_input]
    if len(knock_ons) <= _NAMED_SIDE_EFFECTS:
        return parts + term_parts("stats", unclaimed)
    parts += term_parts("stats", [term for term in unclaimed if not term.same_input])
    return [*parts, Part("stats", "other terms", sum(term.points for term in knock_ons))]


def term_parts(cause: str, moved: Iterable[Moved]) -> list[Part]:
    return [Part(cause, str(term), term.points) for term in moved]


def _named_after(term: str, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """The fact that a term prices, or the facts of its row, or the new or lost row that has it."""
    exact = [fact for fact in facts if fact.name.casefold() == term]
    row = [fact for fact in facts if fact.subject.casefold() == term]
    whole = [f for f in facts if not f.title and term.startswith(f"{f.subject.casefold()} ")]
    return tuple(exact or row or sorted(whole, key=lambda fact: len(fact.subject))[-1:])


def _multiplied_by(term: Moved, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """A row's facts, such as its count, that changed the working of its terms and nothing else."""
    inputs = {(text or "").partition(" (")[0] for text in (term.input_before, term.input_after)}
    above = [fact for fact in facts if fact.title and term.term.startswith(f"{fact.subject} ")]
    if len(inputs) > 1 or term.same_input or not above:
        return ()
    nearest = max((fact.subject for fact in above), key=len)
    return tuple(fact for fact in above if fact.subject == nearest)


def _listed(facts: Sequence[Fact]) -> list[str]:
    """Rows that came or went together share a line."""
    rows: dict[tuple[str, str], list[str]] = defaultdict(list)
    for fact in (fact for fact in facts if not fact.title):
        rows[fact.place, fact.change].append(fact.key[-1])
    together = [f"{place}: {_some(keys)} {change}" for (place, change), keys in rows.items()]
    return [str(fact) for fact in facts if fact.title] + together


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMED_ROWS
    return f"{', '.join(names[:_NAMED_ROWS])} and {more} more" if more > 1 else ", ".join(names)


def _joined(facts: Sequence[Fact]) -> str:
    first, *rest = facts
    return ", ".join([str(first), *(f"{fact.title} {fact.change}".strip() for fact in rest)])


def apportioned(points: Iterable[float]) -> list[float]:
    """Each to two decimals, in such a way that they still add up to their rounded total."""
    totals = (round(round(total, 8), 2) for total in accumulate(points, initial=0.0))
    return [round(later - earlier, 2) + 0.0 for earlier, later in pairwise(totals)]


def worded(parts: Sequence[Part]) -> list[str]:
    """`Lascannon to-hit 5+ -> 4+ (+9)`."""
    shares = apportioned(part.points for part in parts)
    return [
        f"{part.text} ({share:+.10g})" if share else part.text
        for part, share in zip(parts, shares, strict=True)
    ]
