"""What a game is, and what its formula gives back."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from audits.formula import Formula
from audits.regression.design import Design
from catalog.catalogue import Catalogue
from catalog.importer import Importer

TERMS = pl.Schema(
    {"unit_id": pl.String, "term": pl.String, "input": pl.String, "points": pl.Float64}
)
REMARKS = pl.Schema({"unit_id": pl.String, "reason": pl.String})


@dataclass(frozen=True)
class Costing:
    """A formula's answer. A unit's cost is the sum of its terms, and nothing else."""

    terms: pl.DataFrame
    """TERMS, in reading order. A unit has each `term` once, and none if it cannot be priced.

    Name a term after what it prices: a row's key (`Land Raider Lascannon`), or that and a
    column's title (`Land Raider move`). A diff then words its change from the stats that moved.
    """
    remarks: pl.DataFrame
    """REMARKS: why a unit has no terms, or what its terms leave out, which makes it `partial`."""
    bands: pl.DataFrame | None = None
    """`unit_id`, `low` and `high`: the fair prices, where the formula knows its own error."""


@dataclass(frozen=True)
class Game:
    importer: Importer
    design: Callable[[Catalogue, Formula], Design]
    """The features that a fitted formula prices, and by which units are alike."""
    cost: Callable[[Catalogue, Formula], Costing] | None = None
    """The game's own formula, for files with no `[fit]` section."""
