"""The price list against the same fits as a plain scikit-learn loop.

Run it as `python -m benchmarks.fitting`. The catalogue is made up, and shaped like 10th edition.
"""

import time
import warnings
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import StandardScaler

from audits.formula import Formula
from audits.game import REMARKS
from audits.regression.costing import fitted_costing
from audits.regression.design import Design, Feature
from audits.regression.estimates import resamples
from audits.regression.lasso import SHARES
from audits.regression.price_list import price_design
from audits.regression.ridge import deviations
from audits.regression.sample import sample_of
from audits.regression.settings import Settings
from audits.regression.validation import BLOCKS, one_thread

CAPABILITIES, PERKS, ARMIES, UNITS = 13, 74, 24, 1200
FIT = {
    "scale": "log",
    "hold_out": "faction",
    "army_levels": True,
    "set_aside": ["perk 0"],
    "subsets": {"capabilities": {"only": ["capability"]}, "perks": {"only": ["perk"]}},
}


def made_up_design():
    random = np.random.default_rng(0)
    army = random.choice(ARMIES, UNITS, p=random.dirichlet(np.full(ARMIES, 4)))
    bulk = random.normal(size=(UNITS, 1))
    capabilities = bulk + random.normal(scale=0.4, size=(UNITS, CAPABILITIES))
    perks = random.random((UNITS, PERKS)) < random.uniform(0.01, 0.3, PERKS) * (1 + bulk / 3)
    logs = 4.7 + 0.04 * capabilities.sum(axis=1) + perks @ random.normal(0, 0.05, PERKS)
    units = {
        "unit_id": [f"unit {number}" for number in range(UNITS)],
        "faction": [f"army {number}" for number in army],
        "published": np.exp(logs + random.normal(0, 0.18, UNITS)).round(),
        "models": random.choice([1, 1, 5, 10], UNITS),
    }
    features = [Feature(f"stat {n}", "capability", "one SD", None) for n in range(CAPABILITIES)]
    features += [Feature(f"perk {n}", "perk") for n in range(PERKS)]
    values = np.column_stack([capabilities, perks])
    return Design(pl.DataFrame(units), tuple(features), values, pl.DataFrame(schema=REMARKS))


def fitted(sample, models):
    """Each model's coefficients, in the features' own units."""
    scaler = StandardScaler(with_mean=False)
    x = scaler.fit_transform(deviations(sample.x, sample.army))
    y = deviations(sample.y, sample.army)
    return np.column_stack([model.fit(x, y).coef_ / scaler.scale_ for model in models])


def squared_errors(sample, coefficients, fold):
    part = sample.rows(sample.fold == fold)
    return np.square(deviations(part.y[:, None] - part.x @ coefficients, part.army)).sum(axis=0)


def best_of(sample, models):
    errors = sum(
        squared_errors(sample, fitted(sample.rows(sample.fold != fold), models), fold)
        for fold in set(sample.fold)
    )
    return models[errors.argmin()]


def held_out(sample, ridges):
    """The pooled R², with the penalty chosen inside each training fold."""
    inner, blocks = np.zeros((BLOCKS, len(ridges))), replace(sample, fold=sample.fold % BLOCKS)
    for pair in combinations(range(BLOCKS), 2):
        path = fitted(blocks.rows(~np.isin(blocks.fold, pair)), ridges)
        inner[list(pair)] += [squared_errors(blocks, path, block) for block in pair[::-1]]
    left = 0
    for fold in set(sample.fold):
        chosen = [ridges[inner[fold % BLOCKS].argmin()]]
        left += squared_errors(sample, fitted(sample.rows(sample.fold != fold), chosen), fold)[0]
    return 1 - left / np.square(deviations(sample.y, sample.army)).sum()


@one_thread()
def scikit_learn_loop(design, settings):
    sample = sample_of(design, settings)
    ridges = [Ridge(penalty, fit_intercept=False) for penalty in settings.penalties]
    capability = np.arange(len(design.features)) < CAPABILITIES
    held_out(sample.columns(capability), ridges)
    held_out(sample.columns(~capability), ridges)
    per_model = replace(sample, y=sample.y - np.log(design.units["models"].to_numpy()))
    for refit in (per_model, sample.rows(sample.x[:, CAPABILITIES] == 0)):
        held_out(refit, ridges)
        fitted(refit, [best_of(refit, ridges)])

    x, y = deviations(sample.x, sample.army), deviations(sample.y, sample.army)
    largest = np.abs(y @ x / x.std(axis=0)).max() / len(y)
    lassos = [Lasso(share * largest, fit_intercept=False) for share in SHARES]
    fitted(sample, [best_of(sample, lassos)])
    chosen = [best_of(sample, ridges)]
    for rows in resamples(sample.army, settings.bootstraps, settings.seed):
        fitted(sample.rows(rows), chosen)
    return held_out(sample, ridges)


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    design, formula = made_up_design(), Formula("hedonic", {"fit": FIT | {"scored_army": 2}})
    _, audit = timed(fitted_costing, design, formula)
    prices, ours = timed(price_design, design, formula)
    r2, theirs = timed(scikit_learn_loop, design, formula.read(Settings, "fit"))
    print(f"{UNITS} units, {len(design.features)} features, {ARMIES} armies; CPU seconds")
    print(f"held-out costs     {audit:6.2f}")
    print(f"price list         {ours:6.2f}  R² {prices.metrics.r2_held_out:.6f}")
    print(f"scikit-learn loop  {theirs:6.2f}  R² {r2:.6f}")
    print(f"ratio              {ours / theirs:6.2f}  (target: at most 0.5)")


if __name__ == "__main__":
    main()
