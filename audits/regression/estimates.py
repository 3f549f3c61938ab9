"""What the fit to every unit charges, alone and jointly, with ranges from a bootstrap."""

import math
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from audits.regression.design import HAS_IT, Feature
from audits.regression.ridge import Moments, deviations, ridge, totals
from audits.regression.sample import Floats, Indices, Mask, Sample
from audits.regression.settings import Settings


def _ranged(name: str) -> dict[str, type[pl.Float64]]:
    return dict.fromkeys((name, f"{name}_low", f"{name}_high"), pl.Float64)


_COUNTED = {"carriers": pl.Int64}
FAMILIES = pl.Schema({"family": pl.String} | _COUNTED | _ranged("price") | _ranged("spread"))
COLLINEAR = pl.Schema({"features": pl.List(pl.String)} | _ranged("spread"))
_PARTS = dict.fromkeys(("credit", "direct", "total"), pl.Float64)
DIALS = pl.Schema({"perk": pl.String} | _COUNTED | _PARTS | _ranged("dial"))


def resamples(army: Indices, count: int, seed: int) -> Iterator[Indices]:
    """Rows drawn with replacement, each from its own army."""
    random = np.random.default_rng(seed)
    order, sizes = np.argsort(army, stable=True), np.bincount(army)
    first = (sizes.cumsum() - sizes)[army]
    for _ in range(count):
        yield order[first + (random.random(len(army)) * sizes[army]).astype(np.intp)]


def bootstrap(sample: Sample, penalty: float, settings: Settings) -> Floats:
    """A column of coefficients for each resample of priced units."""

    def refit(rows: Indices) -> Floats:
        drawn = sample.rows(rows)
        return ridge(drawn, Moments.of(*totals(drawn), sample.penalties), penalty, settings.robust)

    drawn_rows = resamples(sample.army, settings.bootstraps, settings.seed)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        return np.column_stack(list(pool.map(refit, drawn_rows, buffersize=64)))


@dataclass(frozen=True)
class Estimates:
    """Prices are in points on the linear scale and in per cent on the log scale."""

    features: tuple[Feature, ...]
    sample: Sample
    """The priced units."""
    settings: Settings
    draws: Floats
    """The fit's coefficients in the first column, and each resample's in the others."""

    def price(self, effect: Floats) -> Floats:
        return 100 * np.expm1(effect) if self.settings.scale == "log" else effect

    def prices(self, seen: Mask, left_out: Floats, kept: Mask) -> pl.DataFrame:
        """A row for each feature. `left_out` has a column of coefficients for each fold."""
        spreads = np.sqrt(self._covariance.diagonal())
        sizes = zip(self.features, spreads, strict=True)
        steps = np.array([[each.step_size or spread] for each, spread in sizes])
        price, low, high = self._range(self.price(self.draws * steps))
        folds = self.price(left_out * steps)
        errors = np.where(seen, self.draws[:, 1:].std(axis=1, ddof=1), 1).clip(min=1e-300)
        p_values = [math.erfc(abs(z) / math.sqrt(2)) for z in self.draws[:, 0] / errors]
        found = pl.DataFrame(
            {
                "price": price,
                "low": low,
                "high": high,
                "significant": (low > 0) | (high < 0),
                "p_value": p_values,
                "left_out_low": folds.min(axis=1),
                "left_out_high": folds.max(axis=1),
                "lasso": kept,
            }
        )
        stated = pl.Series([each.stated for each in self.features], dtype=pl.Float64)
        return found.select(
            pl.Series("feature", [each.name for each in self.features]),
            pl.Series("family", [each.family for each in self.features]),
            pl.Series("step", [each.step for each in self.features]),
            pl.Series("carriers", np.count_nonzero(self._held, axis=0), pl.Int64),
            pl.when(pl.Series(seen)).then(pl.all()),
            stated=stated,
        )

    def families(self) -> pl.DataFrame:
        """FAMILIES: what a family's flags add to their median carrier, and its whole spread."""
        flags = np.array([each.step == HAS_IT for each in self.features])
        rows = []
        for family in dict.fromkeys(each.family for each in self.features):
            members = np.array([each.family == family for each in self.features])
            held = self._held[:, members & flags]
            held = held[held.any(axis=1)]
            price = [None] * 3
            if len(held):
                price = self._range(self.price(_median(held, self.draws[members & flags]))).tolist()
            rows.append([family, len(held), *price, *self._spread(members)])
        return pl.DataFrame(rows, FAMILIES, orient="row")

    def collinear(self) -> pl.DataFrame:
        """COLLINEAR: features that rise together, joined through any member, largest first."""
        spreads = np.sqrt(self._covariance.diagonal())
        bound = self.settings.collinear * np.outer(spreads, spreads)
        linked = (np.abs(self._covariance) >= bound) & (bound > 1e-15)
        while ((wider := linked @ linked) != linked).any():
            linked = wider
        rows = [
            [[self.features[at].name for at in np.flatnonzero(group)], *self._spread(group)]
            for first, group in enumerate(linked)
            if group.sum() > 1 and group.argmax() == first
        ]
        return pl.DataFrame(rows, COLLINEAR, orient="row").sort("spread", descending=True)

    def dials(self, without: Mapping[str, Floats]) -> pl.DataFrame:
        """DIALS: all that is paid for a perk, over the credit that other features give it."""
        names = [each.name for each in self.features]
        rows: list[list[Any]] = []
        families: dict[str, list[tuple[Mask, Floats, Floats]]] = {}
        for perk, values in without.items():
            own = np.arange(len(names)) == names.index(perk)
            carriers = self._held[:, own].any(axis=1)
            if not carriers.any():
                continue
            gained, held = (self.sample.x - values)[carriers] * ~own, self._held[carriers] * own
            credit, direct = _median(gained, self.draws), _median(held, self.draws)
            rows.append([perk, len(held), *self._dial(credit, direct)])
            if rows[-1][-1] is not None:
                sums = carriers, gained.sum(axis=0) @ self.draws, held.sum(axis=0) @ self.draws
                families.setdefault(self.features[own.argmax()].family, []).append(sums)
        for family, perks in families.items():
            if len(perks) > 1:
                carriers, credit, direct = (np.sum(each, 0) for each in zip(*perks, strict=True))
                count = int(np.count_nonzero(carriers))
                rows.append([f"all {family}", count, *self._dial(credit / count, direct / count)])
        return pl.DataFrame(rows, DIALS, orient="row")

    @cached_property
    def _held(self) -> Floats:
        return self.sample.x - np.array([each.baseline for each in self.features])

    @cached_property
    def _covariance(self) -> Floats:
        within = deviations(self.sample.x, self.sample.army)
        return np.asarray(within.T @ within / len(within))

    def _range(self, figures: Floats) -> Floats:
        """The fit's figure, and the low and high ends of the resamples'."""
        tail = (1 - self.settings.coverage) / 2
        return np.array([figures[..., 0], *np.quantile(figures[..., 1:], [tail, 1 - tail], -1)])

    def _spread(self, members: Mask) -> list[float]:
        """One standard deviation of what some features add together, as a price."""
        draws = self.draws[members]
        variance = (draws * (self._covariance[np.ix_(members, members)] @ draws)).sum(axis=0)
        return list(self._range(self.price(np.sqrt(variance.clip(min=0)))))

    def _dial(self, credit: Floats, direct: Floats) -> list[float | None]:
        parts = self.price(np.array([credit[0], direct[0], credit[0] + direct[0]]))
        # A credit that could be nothing makes any ratio possible.
        if self._range(credit)[1] <= 1e-9:
            return [*parts, None, None, None]
        return [*parts, *self._range(1 + direct / credit.clip(min=1e-9))]


def _median(x: Floats, draws: Floats) -> Floats:
    """The median over units of what their features add, for each column of coefficients."""
    return np.asarray(np.median(draws.T @ x.T, axis=1))
