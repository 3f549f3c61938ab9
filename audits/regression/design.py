"""What a game hands to the regression engine."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Feature:
    """One thing that designers may charge for. It never reads a price, a name or an id."""

    name: str
    family: str
    step: str = "has it"
    """What one priced step is, in words: `has it`, `+1`, `x2`, `one SD`."""
    step_size: float | None = 1.0
    """That step in the feature's own units; None for one standard deviation."""
    term: str | None = None
    """The cost term that it counts towards, if shared with others, as the pieces of a curve are."""
    stated: float | None = None
    """What the game's published formula charges for a step, if it has one."""


@dataclass(frozen=True)
class Design:
    """The features of the units that can be described, row for row."""

    units: pl.DataFrame
    """`unit_id`, `faction` and `published`, which may be null."""
    features: tuple[Feature, ...]
    values: NDArray[np.float64]
    remarks: pl.DataFrame
    """`unit_id` and `reason`: why a unit is not in `units`, or what its features leave out."""
