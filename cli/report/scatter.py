"""The geometry of published against computed: its scale, ticks, fair band and named units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from audits.findings import FLAGGED

_MARGIN = 0.12
_TICK_GAP = 0.08
_ROUNDEST_FIRST = (1, 5, 2, 3, 1.5, 7, 4, 2.5, 6, 8)
_NAMED_A_SIDE = 6
_LABEL = ("unit", "computed", "published", "left", "room")
_LABEL_ROOM, _LABEL_HEIGHT = 0.15, 0.04


@dataclass(frozen=True)
class Axis:
    """Both axes: logarithmic for large costs, and linear near zero, where a cost may well be."""

    constant: float
    start: float
    end: float

    @classmethod
    def covering(cls, costs: NDArray[np.float64]) -> Axis:
        constant = round(max(float(np.median(costs) / 3 - costs.min()), 1), 1)
        logs = _symlog(costs, constant)
        return cls(constant, logs.min() - _MARGIN, logs.max() + _MARGIN)

    def place(self, cost: ArrayLike) -> NDArray[np.float64]:
        """From 0 at the axis's start to 1 at its end."""
        return (_symlog(cost, self.constant) - self.start) / (self.end - self.start)

    def cost(self, place: ArrayLike) -> NDArray[np.float64]:
        logs = self.start + np.asarray(place) * (self.end - self.start)
        return np.asarray(np.sign(logs) * np.expm1(np.abs(logs)) * self.constant).round(2)

    def ticks(self) -> list[int]:
        """The roundest costs that leave each other room."""
        round_costs = (lead * 10**power for lead in _ROUNDEST_FIRST for power in range(11, -1, -1))
        places: dict[int, float] = {}
        for cost in (0, *(sign * int(each) for each in round_costs for sign in (1, -1))):
            place = float(self.place(cost))
            if 0 <= place <= 1 and all(abs(place - at) > _TICK_GAP for at in places.values()):
                places[cost] = place
        return sorted(places)


def _symlog(cost: ArrayLike, constant: float) -> NDArray[np.float64]:
    """As Vega's scale of that name."""
    costs = np.asarray(cost, np.float64)
    return np.asarray(np.sign(costs) * np.log1p(np.abs(costs) / constant))


def fair_band(units: pl.DataFrame, axis: Axis, step: int) -> list[dict[str, Any]]:
    """The units' fair ranges as one smooth band, at least as wide as rounding to `step` is."""
    computed = pl.col("computed")
    reach = (
        units.with_columns(part=(axis.place(units["computed"]) * 12).astype(int))
        .group_by("part")
        .agg(
            computed.median(),
            below=(computed - pl.col("fair_low")).clip(step / 2).median(),
            above=(pl.col("fair_high") - computed).clip(step / 2).median(),
        )
        .sort("computed")
    )
    costs = axis.cost(np.linspace(0, 1, 49))
    below, above = (_extended(costs, reach["computed"], reach[side]) for side in ("below", "above"))
    band = pl.DataFrame({"computed": costs, "low": costs - below, "high": costs + above})
    return band.select(pl.all().round(2)).to_dicts()


def _extended(costs: NDArray[np.float64], known: pl.Series, reach: pl.Series) -> NDArray[Any]:
    """Interpolated, and past the last unit carried on at the overall slope."""
    slope = (reach[-1] - reach[0]) / (known[-1] - known[0] or 1)
    beyond = costs - costs.clip(known[0], known[-1])
    return np.asarray(np.interp(costs, known, reach) + slope * beyond).clip(min=0)


def named_units(units: pl.DataFrame, axis: Axis) -> list[dict[str, Any]]:
    """The units furthest from fair whose names do not collide: overall, and in each `scope`."""
    flagged = (
        units.with_columns(x=axis.place(units["computed"]), y=axis.place(units["published"]))
        .filter(pl.col("verdict").is_in(FLAGGED))
        .sort((pl.col("x") - pl.col("y")).abs().round(6), descending=True, maintain_order=True)
    )
    scopes = {None: flagged} | {
        faction: flagged.filter(faction=faction) for faction in sorted(set(flagged["faction"]))
    }
    return [
        {"scope": scope, **{name: unit[name] for name in _LABEL}}
        for scope, members in scopes.items()
        for unit in _apart(members)
    ]


def _apart(flagged: pl.DataFrame) -> list[dict[str, Any]]:
    """A name points away from the band, and needs room to do so."""
    left = pl.col("verdict") == "overpriced"
    room = pl.when(left).then("x").otherwise(1 - pl.col("x"))
    candidates = flagged.with_columns(left=left, room=room.round(2)).filter(room > _LABEL_ROOM)
    chosen: list[dict[str, Any]] = []
    for side in (True, False):
        rivals: list[dict[str, Any]] = []
        for unit in candidates.filter(left=side).head(_NAMED_A_SIDE).iter_rows(named=True):
            if all(abs(unit["y"] - other["y"]) > _LABEL_HEIGHT for other in rivals):
                rivals.append(unit)
        chosen += rivals
    return chosen
