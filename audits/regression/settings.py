"""The `[fit]` and `[model]` sections of a formula file."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

type Scale = Literal["linear", "log"]
type Grid = Annotated[
    tuple[Annotated[float, Meta(ge=1e-6, le=1e9)], ...], Meta(min_length=1, max_length=50)
]


class Subset(Struct, frozen=True, forbid_unknown_fields=True):
    """Some families of features, to be scored on their own."""

    only: tuple[str, ...] = ()
    without: tuple[str, ...] = ()


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """`[fit]`: how a formula is fitted and tested."""

    scale: Scale = "linear"
    hold_out: Literal["folds", "faction"] = "folds"
    folds: Annotated[int, Meta(ge=3, le=40)] = 10
    seed: Annotated[int, Meta(ge=0)] = 0
    army_levels: bool = False
    small_army: Annotated[int, Meta(ge=2)] = 5
    """An army with fewer priced units than this has no price level or fold of its own."""
    penalties: Grid = (0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000)
    robust: Annotated[float, Meta(ge=0.5, le=10)] | None = None
    """Huber's loss: errors past this many standard deviations pull no harder."""
    coverage: Annotated[float, Meta(ge=0.5, le=0.999)] = 0.9

    bootstraps: Annotated[int, Meta(ge=20, le=10_000)] = 500
    scored_army: Annotated[int, Meta(ge=2)] = 15
    """The fewest priced units with which an army has an R² of its own."""
    collinear: Annotated[float, Meta(gt=0, le=1)] = 0.6
    subsets: dict[str, Subset] = {}
    set_aside: tuple[str, ...] = ()
    """Features whose carriers the price list also fits without."""
    compare: str | None = None
    """The published formula to score on the same units, if not the game's default."""


class Model(Struct, frozen=True, forbid_unknown_fields=True):
    """`[model]`: what a fit found. On the log scale, all but `base` are natural logarithms."""

    scale: Scale
    base: float
    """The points of a unit with every feature at its baseline."""
    low: Annotated[float, Meta(le=0)]
    high: Annotated[float, Meta(ge=0)]
    """With `low`, how far a fair price can lie from the cost."""
    prices: dict[str, float]
    growth: Annotated[float, Meta(ge=0)] = 0.0
    """The share by which `low` and `high` widen with each point of cost."""
    baselines: dict[str, float] = {}
    levels: dict[str, float] = {}
    fitted_on: str = ""
