"""Whether audits foretold the direction of later price changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from audits.auditor import Auditor
from audits.facts import changed_facts
from audits.formula import Formula
from audits.matching import threads
from catalog.store.versions import Version
from schemas.errors import AuditError

COVERAGE = 0.9
RESAMPLES = 1000
FORECASTS = {
    "audit": pl.col("computed") / pl.col("before"),
    "cheap units rise": -pl.col("before"),
    "the last change reverses": -pl.col("last_change"),
}
"""Each is higher for a unit that it expects to rise, and reads only what was known before."""
_AUC = dict.fromkeys(("auc", "auc_low", "auc_high"), pl.Float64)
_LEAD = dict.fromkeys(("lead", "lead_low", "lead_high"), pl.Float64)
POOLED = pl.Schema({"forecast": pl.String} | _AUC | _LEAD)
STEPS = pl.Schema(
    dict.fromkeys(("before", "after"), pl.String)
    | dict.fromkeys(("changes", "rises"), pl.Int64)
    | _AUC
    | dict.fromkeys(("auc_cheap", "auc_reversal"), pl.Float64)
)

type Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Backtest:
    """An AUC is the chance that a unit which rose was ranked above one which fell."""

    versions: Sequence[Version]
    changes: pl.DataFrame
    """Each scored change: `step`, `thread`, `unit_id`, `before`, `after` and `computed`."""
    restatted: int
    """Changes left out because the unit's stats moved too."""
    uncosted: int
    """Changes left out because the formula could not price the unit."""
    pooled: pl.DataFrame
    """POOLED, the audit first. `lead` is how far the audit's AUC is above that forecast's."""
    steps: pl.DataFrame
    """STEPS, for those in which a price changed."""

    @property
    def auc_within_steps(self) -> float | None:
        """The audit's AUC over only those pairs of changes that came in the same step."""
        pairs = pl.col("rises") * (pl.col("changes") - pl.col("rises"))
        mean = self.steps.select(((pl.col("auc") * pairs).sum() / pairs.sum()).fill_nan(None))
        auc: float | None = mean.item()
        return auc


def backtest_series(auditor: Auditor, version: Version, formula: Formula) -> Backtest:
    """Over the series of `version`, among units whose price moved while their stats stood still."""
    versions = auditor.series(version)
    if len(versions) < 2:
        raise AuditError(
            f"a backtest needs two versions in one series, and {version.name} is alone in its own;"
            f" import more with `audit import {auditor.name} SOURCE --history tags`"
        )
    if formula.rules.model is not None:
        raise AuditError(
            f"{formula.name} holds prices from one version, which those before it could not know;"
            " give --formula one that has no [model] section"
        )
    catalogues = [auditor.catalogue(each) for each in versions]
    moves = price_moves([catalogue["units"] for catalogue in catalogues])
    tables = auditor.layouts()
    still = {}
    for (step,), moved in moves.group_by("step", maintain_order=True):
        pairs = dict(moved.select("unit_id", "next_id").iter_rows())
        facts = changed_facts(tables, catalogues[step], catalogues[step + 1], pairs)
        restatted = [unit for unit in facts if any(fact.role == "stat" for fact in facts[unit])]
        if len(restatted) < moved.height:
            still[step] = moved.filter(~pl.col("next_id").is_in(restatted))

    audits = auditor.audits([versions[step] for step in still], formula)
    costed = [
        moved.join(audit.findings.select("unit_id", "computed"), "unit_id", maintain_order="left")
        for moved, audit in zip(still.values(), audits, strict=True)
    ]
    kept = pl.concat([moves.clear().with_columns(computed=pl.lit(0.0)), *costed])
    changes = kept.drop_nulls("computed")
    names = list(pairwise(each.name for each in versions))
    steps = [
        [*names[step], *_step(moved)]
        for (step,), moved in changes.group_by("step", maintain_order=True)
    ]
    return Backtest(
        versions,
        changes,
        restatted=moves.height - kept.height,
        uncosted=kept.height - changes.height,
        pooled=scored(changes),
        steps=pl.DataFrame(steps, STEPS, orient="row"),
    )


def price_moves(versions: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Each change of price from one `units` table to the next, with that unit's previous change."""
    listed = [
        units.select("unit_id", before="published", step=pl.lit(step)).with_columns(
            thread=pl.Series([numbers[unit] for unit in units["unit_id"]], dtype=pl.Int64)
        )
        for step, (units, numbers) in enumerate(zip(versions, threads(versions), strict=True))
    ]
    # A price of nothing is a placeholder, and has no ratio to a cost.
    prices = pl.concat(listed).filter(pl.col("before") > 0)
    following = prices.select("thread", pl.col("step") - 1, next_id="unit_id", after="before")
    moves = prices.join(following, ["thread", "step"]).filter(pl.col("before") != pl.col("after"))
    change = (pl.col("after") / pl.col("before")).log()
    return moves.sort("step", "unit_id").with_columns(
        last_change=change.shift(fill_value=0.0).over("thread")
    )


def scored(changes: pl.DataFrame) -> pl.DataFrame:
    """POOLED. Units are resampled with all their changes, since those are not independent."""
    rose = (changes["after"] > changes["before"]).to_numpy()
    if rose.all() or not rose.any():
        return pl.DataFrame([{"forecast": name} for name in FORECASTS], POOLED)
    units, unit = np.unique(changes["thread"].to_numpy(), return_inverse=True)
    even = np.full(len(units), 1 / len(units))
    drawn = np.random.default_rng(0).multinomial(len(units), even, RESAMPLES)
    weights = np.vstack([np.ones(len(units)), drawn])[:, unit]
    weights = weights[(weights @ rose > 0) & (weights @ ~rose > 0)]
    forecasts = changes.select(**FORECASTS).cast(pl.Float64)
    aucs = {each.name: _auc(each.to_numpy(), rose, weights) for each in forecasts}
    rows = [
        [
            name,
            *_interval(auc),
            *([None] * 3 if name == "audit" else _interval(aucs["audit"] - auc)),
        ]
        for name, auc in aucs.items()
    ]
    return pl.DataFrame(rows, POOLED, orient="row")


def _step(changes: pl.DataFrame) -> list[object]:
    audit, *baselines = scored(changes).select(*_AUC).rows()
    rises = (changes["after"] > changes["before"]).sum()
    return [changes.height, rises, *audit, *(baseline[0] for baseline in baselines)]


def _auc(forecast: Floats, rose: NDArray[np.bool_], weights: Floats) -> Floats:
    """The AUC under each row of weights. A tie counts as half."""
    order = np.argsort(forecast)
    ties = np.unique(forecast[order], return_index=True)[1]
    rises, falls = (np.add.reduceat((weights * side)[:, order], ties, 1) for side in (rose, ~rose))
    beaten = falls.cumsum(axis=1) - falls / 2
    return np.asarray((rises * beaten).sum(axis=1) / (rises.sum(axis=1) * falls.sum(axis=1)))


def _interval(figures: Floats) -> list[float]:
    tail = (1 - COVERAGE) / 2
    return [figures[0], *np.quantile(figures[1:], [tail, 1 - tail])]
