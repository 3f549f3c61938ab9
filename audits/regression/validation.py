"""Fits that never see the units that they cost, not even to choose a penalty."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from audits.regression.band import Band
from audits.regression.ridge import Moments, ridge, totals
from audits.regression.sample import Floats, Mask, Sample
from audits.regression.settings import Settings

BLOCKS = 10
"""Tuning fits every pair of blocks of folds, so their number is capped."""


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads slow down matrices this small, and their number would change the last digits."""
    with threadpool_limits(limits=1, user_api="blas"):
        yield


@dataclass(frozen=True)
class Fit:
    """One regression, on the scale of its sample."""

    coefficients: Floats
    seen: Mask
    """The features that varied among the units fitted. The rest have no price."""
    intercept: float
    levels: Floats
    """What each of the sample's armies adds."""
    penalty: float
    band: Band

    def predict(self, sample: Sample) -> Floats:
        return np.asarray(sample.x @ self.coefficients + self.intercept + self.levels[sample.army])


class Validation:
    """A sample's fits with any of its folds left out, built from each fold's totals."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample = sample
        self.settings = settings
        self.folds = range(sample.fold.max() + 1)
        self._parts = [sample.rows(sample.priced & (sample.fold == fold)) for fold in self.folds]
        self._products, self._sums, self._counts = map(
            np.array, zip(*map(totals, self._parts), strict=True)
        )

    def moments(self, without: Collection[int] = ()) -> Moments:
        products, sums, counts = (
            self._kept(each, without) for each in (self._products, self._sums, self._counts)
        )
        return Moments.of(products, sums, counts, self.sample.penalties)

    def errors(self, coefficients: Floats, fold: int, without: Collection[int]) -> Floats:
        """A fold's errors under each column of coefficients, fitted `without` it and others."""
        part = self._parts[fold]
        intercept, levels = self._levels(coefficients, fold, without)
        return np.asarray(part.y[:, None] - part.x @ coefficients - intercept - levels[part.army])

    @cached_property
    def whole(self) -> Fit:
        """The fit to every unit, tuned by leaving out each fold in turn."""
        errors = {fold: self.errors(self._path([fold]), fold, [fold]) for fold in self.folds}
        return self._fit(None, *self._tuned(errors))

    @cached_property
    def fits(self) -> list[Fit]:
        """For each fold, the fit to the others, tuned by leaving out each other block in turn."""
        blocks = [self.folds[first::BLOCKS] for first in self.folds[:BLOCKS]]
        errors: dict[range, dict[int, Floats]] = {block: {} for block in blocks}
        for pair in combinations(blocks, 2):
            without = [*pair[0], *pair[1]]
            path = self._path(without)
            for outer, inner in (pair, pair[::-1]):
                errors[outer] |= {fold: self.errors(path, fold, without) for fold in inner}
        tuned = [self._tuned(errors[block]) for block in blocks]
        return [self._fit(fold, *tuned[fold % BLOCKS]) for fold in self.folds]

    @cached_property
    def held_out(self) -> Floats:
        """Each unit's points by the fit that never saw it."""
        predicted = np.empty(len(self.sample.y))
        for fold, fit in enumerate(self.fits):
            rows = self.sample.fold == fold
            predicted[rows] = fit.predict(self.sample.rows(rows))
        return predicted

    def _kept(self, by_fold: Floats, without: Collection[int]) -> Floats:
        # Subtracting a fold from the total would leave a trace of its prices in the last digits.
        kept = np.array([fold not in without for fold in self.folds], dtype=np.float64)
        return (kept @ by_fold.reshape(len(kept), -1)).reshape(by_fold.shape[1:])

    def _path(self, without: Collection[int]) -> Floats:
        return self.moments(without).path(self.settings.penalties)

    def _levels(
        self, coefficients: Floats, fold: int | None, without: Collection[int]
    ) -> tuple[Floats, Floats]:
        """The mean error of the units fitted, and how far each army's lies from it."""
        sums, counts = self._kept(self._sums, without), self._kept(self._counts, without)
        signs = np.vstack([-coefficients, np.ones(coefficients.shape[1])])
        intercept = sums.sum(axis=0) @ signs / counts.sum()
        if fold is not None and self.sample.by_faction:
            # The one use of a held-out army's prices: their mean is its level.
            sums, counts = sums + self._sums[fold], counts + self._counts[fold]
        levels = sums @ signs / np.maximum(counts, 1)[:, None] - intercept
        levels[0] = levels[counts == 0] = 0
        return intercept, levels

    def _tuned(self, errors: Mapping[int, Floats]) -> tuple[float, Band]:
        """The penalty whose column of the folds' held-out errors is least, and their range."""
        stacked = np.vstack(list(errors.values()))
        best = int(np.square(stacked).sum(axis=0).argmin())
        actual = np.concatenate([self._parts[fold].y for fold in errors])
        return self.settings.penalties[best], Band.of(actual, stacked[:, best], self.settings)

    def _fit(self, fold: int | None, penalty: float, band: Band) -> Fit:
        without = [] if fold is None else [fold]
        moments = self.moments(without)
        training = self.sample.rows(self.sample.priced & (self.sample.fold != fold))
        coefficients = ridge(training, moments, penalty, self.settings.robust)
        intercept, levels = self._levels(coefficients[:, None], fold, without)
        return Fit(coefficients, moments.scaling > 0, intercept.item(), levels[:, 0], penalty, band)
