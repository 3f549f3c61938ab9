"""Stats that may be random, and their exact averages: `25`, `1/3`, `30+2D6`, `2D6x10`, `AD`."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Self

from schemas.dice import parse_dice
from schemas.tables import Column, bounds_of

MAX_DENOMINATOR = 10_000
ARTILLERY_DIE = (0, 2, 4, 6, 8, 10)

NUMBER = r"\d{1,6}(?:[.,]\d{1,9}|/[1-9]\d{0,3})?"
_DIE = r"(?:[1-9]\d{0,2})?(?:D\d{1,3}|AD|D\[\d{1,3}(?:\ \d{1,3}){1,19}\])"
_PART = rf"(?:{_DIE}(?:\ ?x\ ?{NUMBER})?|{NUMBER})"
ROLL = rf"{_PART}(?:\ \+\ {_PART}|\+{_PART}|-{NUMBER}){{0,3}}"
"""The pattern of an unsigned stat, for use with re.IGNORECASE."""


@dataclass(frozen=True, slots=True)
class Stat:
    """A stat's average, and how it is rolled if it is random."""

    mean: Fraction
    roll: str | None = None

    @classmethod
    def stored(cls, mean: float, roll: str | None) -> Self:
        return cls(_exact(mean), roll)

    def times(self, factor: Fraction) -> Stat:
        if not self.roll:
            return _stat([(self.mean * factor, "")])
        return _stat([(times * factor, dice) for times, dice in _parts(self.roll)])

    def within(self, column: Column, problem: str) -> Self:
        """This stat, unless its average is outside a column's bounds."""
        bounds = bounds_of(column)
        if bounds and not bounds[0] <= self.mean <= bounds[1]:
            raise ValueError(problem.format(*bounds))
        return self

    def __str__(self) -> str:
        return self.roll or written(self.mean)


ONE = Stat(Fraction(1))


def written(value: Fraction) -> str:
    """A number as a decimal if that is exact, and otherwise as a fraction."""
    return f"{float(value):.12g}" if MAX_DENOMINATOR % value.denominator == 0 else str(value)


@lru_cache(maxsize=4096)
def parse_stat(text: str) -> Stat:
    """A number or a roll, with or without a sign."""
    if not re.fullmatch(rf"[+-]? ?{ROLL}", text, re.IGNORECASE | re.ASCII):
        raise ValueError("is not a number or a dice roll")
    return _stat(_parts(text))


type _Parts = list[tuple[Fraction, str]]
"""Multiples of dice, or of nothing for a plain number."""


def _parts(text: str) -> _Parts:
    parts = []
    for sign, part in re.findall(r"([+-]?)([^+-]+)", text.upper().replace(",", ".")):
        dice, _, times = map(str.strip, part.partition("X") if "D" in part else ("", "", part))
        parts.append((Fraction(f"{sign}{times or 1}"), re.sub(r"^1(?=[AD])", "", dice)))
    return parts


def _stat(parts: _Parts) -> Stat:
    mean = sum((times * _mean(dice) for times, dice in parts), Fraction())
    if any(value.denominator > MAX_DENOMINATOR for value in (mean, *(each for each, _ in parts))):
        raise ValueError("has too many decimals; write a fraction such as 1/3")
    if not any(dice for _, dice in parts):
        return Stat(mean)
    return Stat(mean, "".join(_term(times, dice) for times, dice in parts).removeprefix("+"))


def _term(times: Fraction, dice: str) -> str:
    sign, size = "-" if times < 0 else "+", written(abs(times))
    return sign + (dice if dice and size == "1" else f"{dice}x{size}" if dice else size)


def _mean(dice: str) -> Fraction:
    if not dice:
        return Fraction(1)
    if not (odd := re.fullmatch(r"(\d*)(?:AD|D\[(.*)\])", dice)):
        return parse_dice(dice).mean
    faces = [int(face) for face in odd[2].split()] if odd[2] else ARTILLERY_DIE
    return int(odd[1] or 1) * Fraction(sum(faces), len(faces))


@lru_cache(maxsize=4096)
def _exact(mean: float) -> Fraction:
    """The fraction that a stored average was made from."""
    return Fraction(mean).limit_denominator(MAX_DENOMINATOR)
