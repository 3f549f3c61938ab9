import numpy as np
import polars as pl
import pytest

from audits.formula import Formula
from audits.game import REMARKS
from audits.regression.design import Design, Feature

FEATURES = (
    Feature("damage", "capability", "one SD", None),
    Feature("durability", "capability", "one SD", None),
    Feature("move", "statline", "+1", baseline=6, stated=3),
    Feature("fly", "movement"),
    Feature("scouts", "movement"),
    Feature("banner", "decoration"),
    Feature("retired", "retired"),
)
TRUE_PRICES = np.array([0.3, 0.2, 0.02, 0.15, 0.08, 0, 0])


@pytest.fixture
def made_up():
    """made_up(sizes) is a design of armies of those sizes, whose log prices follow TRUE_PRICES."""

    def make(sizes=(30, 25, 40, 20, 35), noise=0.1, seed=1):
        random = np.random.default_rng(seed)
        army = np.repeat(np.arange(len(sizes)), sizes)
        count = len(army)
        damage = random.normal(size=count) + army % 3 / 4
        values = np.column_stack([
            damage,
            damage + random.normal(scale=0.6, size=count),
            random.integers(4, 12, count),
            random.random((count, 4)) < 0.3,
        ])  # fmt: skip
        logs = 5 + army % 5 / 10 + values @ TRUE_PRICES + random.normal(scale=noise, size=count)
        units = pl.DataFrame(
            {
                "unit_id": [f"u{number:04}" for number in range(count)],
                "faction": [f"Army {number}" for number in army],
                "published": np.exp(logs).round().astype(int),
                "models": random.choice([1, 1, 5, 10], count),
            }
        )
        return Design(units, FEATURES, values, pl.DataFrame(schema=REMARKS))

    return make


@pytest.fixture
def hedonic():
    """hedonic(**settings) is a formula that fits log points and holds out armies."""

    def make(**settings):
        fit = {"scale": "log", "hold_out": "faction", "army_levels": True}
        return Formula("hedonic", {"fit": fit | settings})

    return make
