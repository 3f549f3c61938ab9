"""Which features the lasso keeps."""

from collections.abc import Sequence

import numpy as np

from audits.regression.ridge import Moments
from audits.regression.sample import Floats, Mask
from audits.regression.validation import Validation

SHARES = np.geomspace(0.3, 3e-4, 10)
"""The penalties tried, as shares of the least one that keeps nothing."""
_STIFFNESS = 0.1
_RELAXATION = 1.7
_MOST_ROUNDS = 5000


def selection(validation: Validation) -> tuple[Mask, float]:
    """The features kept, and the penalty, which is the best on left-out folds."""
    whole = validation.moments()
    alphas = SHARES * np.abs(whole.cross).max() / whole.units
    paths = lasso([validation.moments([fold]) for fold in validation.folds], alphas, 1e-4)
    errors = [validation.errors(paths[fold], fold, [fold]) for fold in validation.folds]
    best = np.square(np.vstack(errors)).sum(axis=0).argmin()
    return lasso([whole], alphas[[best]], 1e-8)[0, :, 0] != 0, float(alphas[best])


def lasso(problems: Sequence[Moments], alphas: Floats, tolerance: float) -> Floats:
    """Coefficients by problem, feature and alpha, which means what it does in scikit-learn.

    The method is ADMM (Boyd and others, 2011, section 6.4), which takes all alphas at once.
    """
    solved = []
    for moments in problems:
        cross = moments.cross[:, None] / moments.units
        inverse = np.linalg.inv(moments.gram / moments.units + _STIFFNESS * np.eye(len(cross)))
        start, pull = _RELAXATION * inverse @ cross, _RELAXATION * _STIFFNESS * inverse
        threshold, close = alphas / _STIFFNESS, tolerance * np.abs(cross).max()
        sparse = dual = state = np.zeros((len(cross), len(alphas)))
        for _ in range(_MOST_ROUNDS):
            step = start + pull @ (sparse - dual) - _RELAXATION * sparse
            state = state + step
            dual = np.minimum(np.maximum(state, -threshold), threshold)
            sparse = state - dual
            if np.abs(step).max() <= close:
                break
        solved.append(moments.scaling[:, None] * sparse)
    return np.array(solved)
