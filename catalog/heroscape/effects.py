"""The notation for what a power does: `R5 A4 x3`, `d20 9+ saves`, `bonding`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from catalog.heroscape.rolls import ROLL, Roll, parse_rolls, roll_from
from schemas.heroscape import COUNTED_KINDS, PLAIN_KINDS, POWERS
from schemas.tables import bounds_of

EXAMPLES = "R5 A4 x3, d20 9+ saves, R4 d20 12+ 1 wound, or a kind such as bonding"


def _kinds(kinds: tuple[str, ...]) -> str:
    return "|".join(kinds).replace("defense", "defen[sc]e")


_N = r"(\d{1,3}(?:[.,]\d{1,3}(?![\d+-]))?(?:/[1-9])?)"
_WORDS: tuple[tuple[str, dict[str, Any]], ...] = (
    (rf"r(?:ange)?:? ?{_N}|{_N}r\b", {"range": float}),
    (rf"a(?:ttack)?:? ?{_N}|{_N}a\b", {"attack": float}),
    (
        rf"[x\u00d7*] ?{_N}|{_N} ?(?:[x\u00d7](?!\w)|apt\b|times\b|(?:attack|target|figure)s\b)",
        {"targets": float},
    ),
    (rf"line:? ?{_N}", {"range": float, "spread": "area"}),
    (r"explosion\b(?: 1\b(?![+-]))?", {"spread": "area"}),
    (rf"area\b(?: {_N}(?![\d+-]))?", {"targets": float, "spread": "area"}),
    (rf"zig-?zag\b(?: {_N}(?![\d+-]))?", {"targets": float, "spread": "zigzag"}),
    (r"combined\b", {"combined": True}),
    (r"extra\b", {"extra": True}),
    (r"in part\b", {"in_part": True}),
    (r"d20\b:?(?: on\b)?", {}),
)
"""Each word, and what it sets. `float` stands for the number written with it."""
_DETAILS = [(re.compile(pattern, re.IGNORECASE | re.ASCII), sets) for pattern, sets in _WORDS]
_KIND = re.compile(
    rf"({_kinds(COUNTED_KINDS)}) \+?{_N}|({_kinds(PLAIN_KINDS)})\b", re.IGNORECASE | re.ASCII
)
_GAP = re.compile(r"[ ,./:()]*")

_ATTACK = {"range", "targets", "spread", "combined", "extra"}
_NEEDS = {"special attack": {"range", "attack"}, "d20 attack": {"range"}}
_ALLOWS = {
    "special attack": _ATTACK | {"attack"},
    "d20 attack": _ATTACK,
    "extra attacks": {"targets"},
}


@dataclass(frozen=True)
class Effect:
    """A row of the `powers` table, without its card and its name."""

    kind: str = "unknown"
    range: int | None = None
    attack: float | None = None
    targets: float | None = None
    spread: str | None = None
    combined: bool = False
    extra: bool = False
    d20: str | None = None
    amount: float | None = None
    in_part: bool = False

    @property
    def rolls(self) -> tuple[Roll, ...]:
        return parse_rolls(self.d20 or "")

    def __str__(self) -> str:
        words = [
            self.kind if self.kind in COUNTED_KINDS + PLAIN_KINDS else None,
            None if self.amount is None else f"{self.amount:g}",
            None if self.range is None else f"R{self.range}",
            None if self.attack is None else f"A{self.attack:g}",
            self.spread,
            None if self.targets is None else f"{'' if self.spread else 'x'}{self.targets:g}",
            "combined" if self.combined else None,
            "extra" if self.extra else None,
            self.d20 and f"d20 {self.d20}",
        ]
        return " ".join(filter(None, words)) + (", in part" if self.in_part else "")


def is_kind(text: str) -> bool:
    return bool(_KIND.fullmatch(text))


def starts_with_detail(text: str) -> bool:
    """Whether text opens with a word of the notation other than a kind."""
    return any(pattern.match(text) for pattern in (ROLL, *(pattern for pattern, _ in _DETAILS)))


@lru_cache(maxsize=4096)
def parse_effect(text: str) -> Effect:
    """Read the notation, or raise ValueError with what to write instead."""
    fields: dict[str, Any] = {}
    rolls: list[Roll] = []
    for name, value in _words(text):
        if isinstance(value, Roll):
            rolls.append(value)
        elif fields.setdefault(name, value) != value:
            raise ValueError(f'gives its {name} twice; put ";" between two powers')
    kind = _kind(fields, rolls)
    given = set(fields) - {"kind", "amount", "in_part"}
    if missing := _NEEDS.get(kind, set()) - given:
        raise ValueError(f"needs its {' and '.join(sorted(missing))}, as in {EXAMPLES}")
    if stray := given - _ALLOWS.get(kind, set()):
        raise ValueError(f'is a power of the kind "{kind}", which takes no {min(stray)}')
    if len(rolls) > 1 and kind not in ("d20 attack", "d20 boost", "d20 defense"):
        raise ValueError("has more than one roll; make each a power of its own")
    d20 = ", ".join(map(str, sorted(set(rolls), key=lambda roll: (roll.low, str(roll)))))
    fields.update(kind=kind, d20=d20 or None)
    return Effect(**fields)


def _words(text: str) -> Iterator[tuple[str, Any]]:
    at = 0
    while (gap := _GAP.match(text, at)) and (at := gap.end()) < len(text):
        if found := ROLL.match(text, at):
            yield "d20", roll_from(found)
        elif found := _KIND.match(text, at):
            yield "kind", (found[1] or found[3]).lower().replace("defence", "defense")
            if found[2]:
                yield "amount", _number("amount", found[2])
        else:
            found, sets = _detail(text, at)
            for name, value in sets.items():
                if value is not float:
                    yield name, value
                elif found.lastindex:
                    yield name, _number(name, found[found.lastindex])
        at = found.end()


def _detail(text: str, at: int) -> tuple[re.Match[str], dict[str, Any]]:
    for pattern, sets in _DETAILS:
        if found := pattern.match(text, at):
            return found, sets
    raise ValueError(f'cannot be read from "{text[at : at + 20]}" on; write it like {EXAMPLES}')


def _number(name: str, text: str) -> float:
    above, _, below = text.replace(",", ".").partition("/")
    value = round(float(above) / float(below or 1), 2)
    low, high = bounds_of(POWERS.columns[name]) or (value, value)
    if not low <= value <= high:
        raise ValueError(f"has {name} {value:g}, which is not between {low:g} and {high:g}")
    if name == "range" and not value.is_integer():
        raise ValueError("has a range that is not a whole number")
    return int(value) if name == "range" else value


def _kind(fields: dict[str, Any], rolls: list[Roll]) -> str:
    kinds = {roll.kind for roll in rolls} | ({fields["kind"]} if "kind" in fields else set())
    if len(kinds) > 1:
        raise ValueError(f'mixes {" and ".join(sorted(kinds))}; put ";" between two powers')
    if kinds:
        return kinds.pop()
    if fields.keys() - {"in_part"} == {"targets"}:
        return "extra attacks"
    if fields.keys() & {"range", "attack", "spread"}:
        return "special attack"
    raise ValueError(f"does not say what the power does; write it like {EXAMPLES}")
