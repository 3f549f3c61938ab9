"""The range of fair prices about a cost, learnt from errors on units that were held out."""

from typing import NamedTuple

import numpy as np

from audits.regression.sample import Floats
from audits.regression.settings import Settings

_LEAST_SPREAD = 0.1
"""The error expected of a unit that costs nothing is at least this share of the mean error."""


class Band(NamedTuple):
    """Fair prices lie from `low` to `high` about a cost, times 1 + `growth` x that cost."""

    low: float
    high: float
    growth: float

    @classmethod
    def of(cls, actual: Floats, errors: Floats, settings: Settings) -> Band:
        costs = (actual - errors).clip(min=0)
        # Logarithms already make errors proportional to cost.
        growth = _growth(costs, np.abs(errors)) if settings.scale == "linear" else 0.0
        tail = (1 - settings.coverage) / 2
        # These plotting positions give a new error the stated chance of falling between them.
        low, high = np.quantile(errors / (1 + growth * costs), [tail, 1 - tail], method="weibull")
        return cls(min(low, 0), max(high, 0), growth)


def band_ends(bands: Floats, costs: Floats) -> tuple[Floats, Floats]:
    """The least and greatest fair price at each cost, given a row of `Band` for each."""
    low, high, growth = bands.T
    spread = 1 + growth * costs.clip(min=0)
    return costs + low * spread, costs + high * spread


def _growth(costs: Floats, sizes: Floats) -> float:
    """The slope over the intercept of a straight line through the errors' sizes."""
    about = costs - costs.mean()
    if about @ sizes <= 1e-9:
        return 0.0
    slope = (about @ sizes) / (about @ about)
    return float(slope / max(sizes.mean() - slope * costs.mean(), _LEAST_SPREAD * sizes.mean()))
