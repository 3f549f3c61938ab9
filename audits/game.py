"""What a game is, and what its formula gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from audits.formula import Formula
from audits.regression.design import Design
from catalog.catalogue import Catalogue
from catalog.files import Files

if TYPE_CHECKING:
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


DISAGREEMENTS = pl.Schema(
    dict.fromkeys(["unit_id", "faction", "unit", "item"], pl.String())
    | {"catalogue": pl.Int64(), "official": pl.Int64(), "status": pl.String()}
)


@dataclass(frozen=True)
class Reconciliation:
    version: str
    """The official list's own name for its version."""
    compared: pl.DataFrame
    """`unit_id` and `faction` of each unit that has a price on both sides."""
    disagreements: pl.DataFrame
    """DISAGREEMENTS: each price that differs, or that is on one side only."""


@dataclass(frozen=True)
class OfficialPrices:
    """The files in which a game's publisher lists prices, and how to check a catalogue by them."""

    suffixes: tuple[str, ...]
    reconcile: Callable[[Catalogue, Files], Reconciliation]


@dataclass(frozen=True)
class Game:
    importer: Importer
    design: Callable[[Catalogue, Formula], Design]
    """The features that a fitted formula prices, and by which units are alike."""
    cost: Callable[[Catalogue, Formula], Costing] | None = None
    """The game's own formula, for files with no `[fit]` section."""
    official: OfficialPrices | None = None
