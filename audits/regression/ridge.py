"""Ridge regression on standardised deviations from each army's mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audits.regression.sample import Floats, Indices, Sample

_MAD_TO_SD = 1.4826
_HUBER_ROUNDS = 200


@dataclass(frozen=True)
class Moments:
    """All that least squares needs to know of some units."""

    gram: Floats
    """The products of their standardised features."""
    cross: Floats
    """The products of their standardised features with their points."""
    scaling: Floats
    """What standardises each feature; less if it is penalised more, zero if it does not vary."""
    units: int

    @classmethod
    def of(cls, products: Floats, sums: Floats, counts: Floats, penalties: Floats) -> Moments:
        """From the raw products of [x, y], and each army's sums of [x, y] and number of units."""
        between = sums / np.sqrt(np.maximum(counts, 1))[:, None]
        within = products - between.T @ between
        squares = within.diagonal()[:-1]
        varies = squares > 1e-11 * products.diagonal()[:-1]
        scaling = varies * np.sqrt(counts.sum() / np.where(varies, squares, 1) / penalties)
        gram = within[:-1, :-1] * scaling * scaling[:, None]
        return cls(gram, within[:-1, -1] * scaling, scaling, int(counts.sum()))

    def path(self, penalties: Sequence[float]) -> Floats:
        """A column of coefficients for each penalty, from one decomposition."""
        values, vectors = np.linalg.eigh(self.gram)
        shrunk = (self.cross @ vectors)[:, None] / (values[:, None] + np.array(penalties))
        return np.asarray(self.scaling[:, None] * (vectors @ shrunk))


def totals(sample: Sample) -> tuple[Floats, Floats, Floats]:
    """The first arguments of `Moments.of`. Those of separate units add up."""
    both = np.column_stack([sample.x, sample.y])
    return both.T @ both, *_by_army(both, sample.army, len(sample.armies))


def deviations(values: Floats, army: Indices) -> Floats:
    """Each row, less the mean of its army's rows."""
    sums, counts = _by_army(values, army, int(army.max()) + 1)
    return np.asarray(values - (sums.T / np.maximum(counts, 1)).T[army])


def _by_army(values: Floats, army: Indices, armies: int) -> tuple[Floats, Floats]:
    """The sum of each army's rows, and their number."""
    counts = np.bincount(army, minlength=armies)
    rows = np.split(np.argsort(army, stable=True), counts.cumsum()[:-1])
    return np.array([values[own].sum(axis=0) for own in rows]), counts.astype(np.float64)


def ridge(sample: Sample, moments: Moments, penalty: float, robust: float | None) -> Floats:
    """The coefficients in the features' own units, under squared loss or Huber's."""
    penalised = moments.gram + penalty * np.eye(len(moments.gram))
    if robust is None:
        return np.asarray(moments.scaling * np.linalg.solve(penalised, moments.cross))

    # Huber's loss is least squares on prices whose errors are clipped, so one inverse serves.
    inverse = np.linalg.inv(penalised) * moments.scaling * moments.scaling[:, None]
    counts = np.maximum(np.bincount(sample.army), 1)

    def army_means(values: Floats) -> Floats:
        return np.asarray(np.bincount(sample.army, values) / counts)[sample.army]

    clipped, limit = sample.y, None
    for _ in range(_HUBER_ROUNDS):
        coefficients = inverse @ ((clipped - army_means(clipped)) @ sample.x)
        fitted = sample.x @ coefficients
        fitted += army_means(clipped - fitted)
        errors = sample.y - fitted
        if limit is None:
            limit = robust * _MAD_TO_SD * float(np.median(np.abs(errors)))
        before, clipped = clipped, fitted + errors.clip(-limit, limit)
        if np.abs(clipped - before).max() <= 1e-5 * limit:
            break
    return np.asarray(coefficients)
