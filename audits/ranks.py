"""Statistics of order."""

import numpy as np
import polars as pl
from numpy.typing import NDArray


def spearman(first: NDArray[np.float64], second: NDArray[np.float64]) -> float | None:
    """The rank correlation, with ties averaged; None if either side never varies."""
    ranks = [pl.Series(each).rank().to_numpy() for each in (first, second)]
    if len(first) < 2 or min(each.std() for each in ranks) == 0:
        return None
    return float(np.corrcoef(ranks)[0, 1])
