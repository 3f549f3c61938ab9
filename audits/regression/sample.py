"""A design as arrays, with each unit's army and fold."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from audits.regression.design import Design
from audits.regression.settings import Settings
from schemas.errors import AuditError

type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]
type Mask = NDArray[np.bool_]

MIN_UNITS = 20
MIN_FOLDS = 3  # One to test, one to choose the penalty, one to fit.
MAX_FOLDS = 40


class TooFewUnitsError(AuditError):
    """A catalogue is too small to fit and test a formula on."""


@dataclass(frozen=True)
class Sample:
    """Units as the regression sees them."""

    x: Floats
    y: Floats
    """Points on the fit's scale; NaN where a unit has no price to learn from."""
    army: Indices
    """Which of `armies` sets the unit's price level."""
    fold: Indices
    armies: tuple[str, ...]
    """The first is no army: it stands for all the units that have no level of their own."""
    by_faction: bool
    """Whether whole armies are held out."""
    penalties: Floats
    """Each feature's multiple of the common penalty."""

    @property
    def priced(self) -> Mask:
        return ~np.isnan(self.y)

    def rows(self, chosen: Mask | Indices) -> Self:
        army, fold = self.army[chosen], self.fold[chosen]
        return replace(self, x=self.x[chosen], y=self.y[chosen], army=army, fold=fold)

    def columns(self, chosen: Mask) -> Self:
        return replace(self, x=self.x[:, chosen], penalties=self.penalties[chosen])


def described(design: Design) -> Design:
    """The design without the units that have an unknown feature, which become remarks."""
    known = np.isfinite(design.values)
    if known.all():
        return design
    whole = np.asarray(known.all(axis=1))
    names = [design.features[column].name for column in known[~whole].argmin(axis=1)]
    reasons = pl.Series("reason", [f"{name} is unknown" for name in names])
    remarks = design.units.filter(~whole).select("unit_id", reasons)
    others = design.counterfactuals
    return Design(
        design.units.filter(whole),
        design.features,
        design.values[whole],
        pl.concat([design.remarks.select(remarks.columns), remarks], how="vertical_relaxed"),
        None if design.inputs is None else design.inputs.filter(whole),
        (lambda: {perk: x[whole] for perk, x in others().items()}) if others else None,
    )


def sample_of(design: Design, settings: Settings) -> Sample:
    """Folds follow from ids and from which units have a price, never from what it is."""
    y = design.units["published"].cast(pl.Float64).to_numpy()
    if settings.scale == "log":
        y = np.log(np.where(y > 0, y, np.nan))
    priced = ~np.isnan(y)
    if priced.sum() < MIN_UNITS:
        raise TooFewUnitsError(
            f"a fit needs {MIN_UNITS} units with a price, and this catalogue has {priced.sum()};"
            " give --formula one that is not fitted, or that was saved from a larger catalogue"
        )
    factions = design.units["faction"]
    sizes = factions.filter(priced).value_counts().sort("faction")
    large = sizes.filter(pl.col("count") >= settings.small_army)["faction"].to_list()
    numbers = {faction: number for number, faction in enumerate(large, 1)}
    army = np.array([numbers.get(faction, 0) for faction in factions], dtype=np.intp)

    by_faction = settings.hold_out == "faction" and len(large) >= MIN_FOLDS
    if not by_faction:
        fold = _dealt(design.units["unit_id"], settings.folds, settings.seed)
    elif len(large) >= MAX_FOLDS:
        fold = _dealt(factions, MAX_FOLDS, settings.seed)
    else:
        fold = army
    if len(set(fold[priced])) < MIN_FOLDS:
        raise TooFewUnitsError(f"the priced units fill fewer than {MIN_FOLDS} folds; raise `folds`")
    fold = np.unique(fold, return_inverse=True)[1]
    if not settings.army_levels:
        army, large = np.zeros_like(army), []
    x = np.asarray(design.values, np.float64)
    penalties = np.array([feature.penalty for feature in design.features])
    return Sample(x, y, army, fold, ("", *large), by_faction, penalties)


def _dealt(keys: Iterable[str], folds: int, seed: int) -> Indices:
    """A fold for each key, which stays the same whatever other keys there are."""
    digests = (hashlib.sha256(f"{seed} {key}".encode()).digest() for key in keys)
    return np.array([int.from_bytes(digest[:8]) % folds for digest in digests], dtype=np.intp)
