"""Dice notation: `3`, `D6`, `2D6+1`, `30+2D6`."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

MAX_DICE = 100
MAX_SIDES = 100
MAX_BONUS = 10_000

_NOTATION = re.compile(r"(?:(\d{1,9})\+)?(\d{0,9})D(\d{1,9})([+-]\d{1,9})?|(\d{1,9})", re.ASCII)


@dataclass(frozen=True, slots=True, order=True)
class Dice:
    """The sum of `count` dice with `sides` sides, plus `bonus`. A fixed number has no dice."""

    count: int = 0
    sides: int = 0
    bonus: int = 0

    @property
    def mean(self) -> Fraction:
        return Fraction(self.count * (self.sides + 1), 2) + self.bonus

    def plus(self, bonus: int) -> Dice:
        return Dice(self.count, self.sides, self.bonus + bonus)

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        count = self.count if self.count > 1 else ""
        return f"{count}D{self.sides}{f'{self.bonus:+}' if self.bonus else ''}"


@lru_cache(maxsize=4096)
def parse_dice(text: str) -> Dice:
    """Read dice notation, or raise ValueError with what to write instead."""
    found = _NOTATION.fullmatch("+".join(map(str.strip, text.upper().split("+"))))
    if not found:
        raise ValueError("is not a number or a dice roll; write it like 3, D6 or 2D6+1")
    before, count, sides, after, fixed = found.groups()
    if fixed:
        dice = Dice(bonus=int(fixed))
    else:
        dice = Dice(int(count or 1), int(sides), int(before or 0) + int(after or 0))
        if not (1 <= dice.count <= MAX_DICE and 2 <= dice.sides <= MAX_SIDES):
            raise ValueError(f"must roll 1 to {MAX_DICE} dice of 2 to {MAX_SIDES} sides")
    if abs(dice.bonus) > MAX_BONUS:
        raise ValueError(f"is past the limit of {MAX_BONUS:,}")
    return dice
