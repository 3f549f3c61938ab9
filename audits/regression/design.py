"""What a game hands to the regression engine."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from schemas.errors import AuditError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

HAS_IT = "has it"
BASE = "base"
ARMY_LEVEL = "army level"


@dataclass(frozen=True)
class Feature:
    """One thing that designers may charge for. It never reads a price, a name or an id."""

    name: str
    family: str
    step: str = HAS_IT
    """What one priced step is, in words: `has it`, `+1`, `x2`, `one SD`."""
    step_size: float | None = 1.0
    """That step in the feature's own units; None for one standard deviation."""
    term: str | None = None
    """The cost term that it counts towards, if shared with others, as the pieces of a curve are."""
    stated: float | None = None
    """What the game's published formula charges for a step, if it has one.

    It is in points for a linear fit, and in per cent for a log one.
    """
    baseline: float = 0.0
    """The value that the base cost includes. A feature with no `step_size` starts at its mean."""
    penalty: float = 1.0
    """How hard the ridge pulls its price towards zero, as a multiple of the common penalty."""


@dataclass(frozen=True)
class Design:
    """The features of the units that can be described, row for row.

    Which features there are depends on the formula alone, so that a saved fit suits any catalogue.
    """

    units: pl.DataFrame
    """`unit_id`, `faction` and `published`, which may be null. `models` is optional."""
    features: tuple[Feature, ...]
    values: NDArray[np.float64]
    remarks: pl.DataFrame
    """`unit_id` and `reason`: why a unit is not in `units`, or what its features leave out."""
    inputs: pl.DataFrame | None = None
    """Text for `explain`, in a column named as each term whose values would not read well."""
    counterfactuals: Callable[[], Mapping[str, NDArray[np.float64]]] | None = None
    """For each perk that other features already count: `values`, had no unit that perk."""

    def __post_init__(self) -> None:
        if not self.features:
            raise AuditError("the formula has no features to fit")
        names = Counter(feature.name for feature in self.features)
        for each in self.features:
            if names[each.name] > 1 or (each.term or each.name) in (BASE, ARMY_LEVEL):
                raise AuditError(f'feature "{each.name}": its name or term is taken; rename it')
            if each.penalty <= 0:
                raise AuditError(f'feature "{each.name}": its penalty must be above 0')
