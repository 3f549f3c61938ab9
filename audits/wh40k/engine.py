"""Exact distributions of what attacks do, for many matchups at once.

The number of failed saves is a compound of dice, so its generating function has a closed form.
Evaluated at the roots of unity, one inverse FFT gives its distribution to rounding error. Damage
is then a Markov chain over the wounds that the target has lost, one step for each failed save.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from audits.wh40k.attack import NO_SAVE, Damage, Odds, Target
from schemas.dice import Dice
from schemas.errors import AuditError

MAX_HITS = 5_000
MAX_DAMAGE = 1_000
MAX_MODELS = 500
MAX_WOUNDS = 500
MAX_UNIT_WOUNDS = 2_000
_NOISE = 1e-15

type Array = NDArray[np.float64]
type Matchup = tuple[Sequence[Odds], Target]
"""Weapons in the order that they attack, and their target."""


@dataclass(frozen=True)
class Outcome:
    """The chance of removing 0, 1, 2, ... wounds, up to all that the target has."""

    wounds: Array
    wounds_per_model: int

    @property
    def models(self) -> Array:
        """The chance of destroying 0, 1, 2, ... models."""
        killed = np.arange(len(self.wounds)) // self.wounds_per_model
        return np.bincount(killed, self.wounds).astype(np.float64)

    @property
    def wounds_removed(self) -> float:
        return mean(self.wounds)

    @property
    def models_killed(self) -> float:
        return mean(self.models)


def mean(chances: Array) -> float:
    return float(chances @ np.arange(len(chances)))


def outcomes(matchups: Sequence[Matchup]) -> list[Outcome]:
    """What each matchup does. Wounds carry between weapons; damage past a model's is lost."""
    found: dict[int, Outcome] = {}
    for (models, wounds), rows in _groups((t.models, t.wounds) for _, t in matchups).items():
        _check_target(models, wounds)
        # The model after the last holds the chance that the whole unit is destroyed.
        start = np.zeros((models + 1, wounds))
        lost = _resolve([matchups[row][0] for row in rows], start, _next_model)
        chances = lost.reshape(len(rows), -1)[:, : models * wounds + 1]
        found |= {row: Outcome(each, wounds) for row, each in zip(rows, chances, strict=True)}
    return [found[row] for row in range(len(matchups))]


def wounds_without_end(matchups: Sequence[Matchup]) -> Array:
    """The mean wounds removed if a fresh model replaces each that falls, so that none is spare."""
    removed = np.zeros(len(matchups))
    for wounds, rows in _groups(target.wounds for _, target in matchups).items():
        _check_target(1, wounds)
        # One model stands at a time, and the place after it counts the fallen.
        lost = _resolve([matchups[row][0] for row in rows], np.zeros((2, wounds)), _same_model)
        removed[rows] = lost[:, 0] @ np.arange(wounds) + lost[:, 1, 0] * wounds
    return removed


def most_hits(odds: Odds) -> int:
    """The most that a weapon could score, which is refused if it is past the limit."""
    most = odds.copies * sum(map(_highest, odds.attacks)) * (1 + _highest(odds.extra_hits))
    if most > MAX_HITS:
        raise AuditError(f"a weapon could score {most:,} hits, past the limit of {MAX_HITS:,}")
    return most


def check_damage(rolls: Iterable[Dice], limit: int = MAX_DAMAGE) -> None:
    if (most := sum(map(_highest, rolls))) > limit:
        raise AuditError(f"an attack could do {most:,} damage, past the limit of {limit:,}")


def mean_failed_saves(odds: Odds) -> float:
    attacks = odds.copies * sum(map(_mean_roll, odds.attacks))
    plain_hits = odds.plain_hit + odds.critical_hit * _mean_roll(odds.extra_hits)
    return attacks * (plain_hits * odds.plain_through + odds.critical_hit * odds.critical_through)


@lru_cache(maxsize=1 << 14)
def failed_saves_to_destroy(damage: Damage, wounds: int) -> float:
    """The mean number of failed saves that destroy one fresh model."""
    chances = _damage(damage)
    if chances[0] == 1:
        return np.inf
    needed = np.zeros(wounds + 1)
    for left in range(1, wounds + 1):
        wounding = chances[1:left]
        after = needed[left - 1 :: -1][: len(wounding)]
        needed[left] = (1 + wounding @ after) / (1 - chances[0])
    return float(needed[wounds])


def _resolve(
    volleys: Sequence[Sequence[Odds]], start: Array, fall: Callable[[Array, Array], Array]
) -> Array:
    """For each volley, the chance of each (model being attacked, wounds that it has lost)."""
    lost = np.tile(start, (len(volleys), 1, 1))
    lost[:, 0, 0] = 1
    numbers: dict[Odds, int] = {}
    numbered = [[numbers.setdefault(odds, len(numbers)) for odds in each] for each in volleys]
    if not numbers:
        return lost
    failures = _failed_saves(list(numbers))
    steps = [_step(odds.damage, start.shape[1]) for odds in numbers]
    for turn in range(max(map(len, numbered))):
        rows = [row for row, volley in enumerate(numbered) if len(volley) > turn]
        for size, group in _groups(len(failures[numbered[row][turn]]) for row in rows).items():
            active = [rows[index] for index in group]
            weapons = [numbered[row][turn] for row in active]
            chances = np.array([failures[weapon] for weapon in weapons])
            step = np.array([steps[weapon] for weapon in weapons])
            state = lost[active]
            total = state * chances[:, 0, None, None]
            for count in range(1, size - int(np.argmax(chances.any(axis=0)[::-1]))):
                state = fall(state, state[:, :-1] @ step)
                total += state * chances[:, count, None, None]
            lost[active] = total
    return lost


def _next_model(before: Array, wounded: Array) -> Array:
    after = np.concatenate([wounded[:, :, :-1], before[:, -1:]], axis=1)
    after[:, 1:, 0] += wounded[:, :, -1]
    return after


def _same_model(before: Array, wounded: Array) -> Array:
    after = _next_model(before, wounded)
    after[:, 0, 0] += wounded[:, 0, -1]
    return after


def _failed_saves(batch: Sequence[Odds]) -> list[Array]:
    """The distribution of each weapon's failed saves, padded to a power of two."""
    most = [most_hits(odds) for odds in batch]
    found: dict[int, Array] = {}
    for size, rows in _groups(1 << hits.bit_length() for hits in most).items():
        group = [batch[row] for row in rows]
        plain, critical, plain_through, critical_through = np.array(
            [(o.plain_hit, o.critical_hit, o.plain_through, o.critical_through) for o in group]
        ).T[:, :, None]
        root = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)
        hit = 1 + plain_through * (root - 1)
        extra = _compound([_roll(odds.extra_hits) for odds in group], hit)
        attack = (
            1 + plain * (hit - 1) + critical * ((1 + critical_through * (root - 1)) * extra - 1)
        )
        volley = _compound([_total(odds.attacks, odds.copies) for odds in group], attack)
        chances = np.fft.irfft(volley, size) if size > 1 else volley.real
        chances[chances < _NOISE] = 0
        found |= dict(zip(rows, chances, strict=True))
    return [found[row] for row in range(len(batch))]


def _compound(counts: Sequence[Array], each: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """The generating function of a random number of like events, row by row."""
    padded = np.zeros((max(map(len, counts)), len(counts), 1))
    for row, chances in enumerate(counts):
        padded[: len(chances), row, 0] = chances
    total = np.zeros_like(each)
    for chances in padded[::-1]:
        total = total * each + chances
    return total


@lru_cache(maxsize=1 << 12)
def _step(damage: Damage, wounds: int) -> Array:
    """From the wounds that a model has lost to those after one failed save; the last is death."""
    chances = _damage(damage)
    step = np.zeros((wounds, wounds + 1))
    for lost in range(wounds):
        survived = chances[: wounds - lost]
        step[lost, lost : lost + len(survived)] = survived
        step[lost, wounds] = chances[wounds - lost :].sum()
    return step


@lru_cache(maxsize=1 << 12)
def _damage(damage: Damage) -> Array:
    """The wounds that one failed save costs a model with wounds to spare."""
    own, melta = damage.rolls
    check_damage(damage.rolls)
    chances = _roll(own)
    if damage.halved:
        chances = _moved(chances, (np.arange(len(chances)) + 1) // 2)
    chances = np.convolve(chances, _roll(melta))
    points = np.arange(len(chances))
    chances = _moved(chances, np.maximum(points - damage.reduction, points > 0))
    felt = (min(damage.feel_no_pain, NO_SAVE) - 1) / 6
    total = chances[-1:]
    for chance in chances[-2::-1]:
        total = np.convolve(total, [1 - felt, felt])
        total[0] += chance
    return total


@lru_cache(maxsize=1 << 12)
def _total(rolls: tuple[Dice, ...], copies: int) -> Array:
    one = reduce(np.convolve, map(_roll, rolls))
    return reduce(np.convolve, [one] * copies, np.ones(1))


@lru_cache(maxsize=1 << 12)
def _roll(dice: Dice) -> Array:
    """The distribution of a roll, which counts as 0 if it would be less."""
    die = np.ones(dice.sides) / max(dice.sides, 1)
    chances = reduce(np.convolve, [die] * dice.count, np.ones(1))
    return _moved(chances, np.maximum(np.arange(len(chances)) + dice.count + dice.bonus, 0))


@lru_cache(maxsize=1 << 12)
def _mean_roll(dice: Dice) -> float:
    return mean(_roll(dice))


def _moved(chances: Array, to: NDArray[np.int64]) -> Array:
    return np.bincount(to, chances).astype(np.float64)


def _highest(dice: Dice) -> int:
    return max(dice.count * dice.sides + dice.bonus, 0)


def _check_target(models: int, wounds: int) -> None:
    if models > MAX_MODELS or wounds > MAX_WOUNDS or models * wounds > MAX_UNIT_WOUNDS:
        raise AuditError(
            f"a target of {models:,} models with {wounds:,} wounds each is past the limit of "
            f"{MAX_MODELS} models, {MAX_WOUNDS} wounds a model and {MAX_UNIT_WOUNDS:,} in all"
        )


def _groups[K: Hashable](keys: Iterable[K]) -> dict[K, list[int]]:
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[key].append(index)
    return groups
