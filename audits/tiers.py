"""How well an order of units agrees with reviewers' tier lists."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from audits.findings import faction_named
from audits.matching import units_named
from audits.ranks import spearman
from catalog.sheets.tier_lists import LETTERS, TierLists
from schemas.errors import AuditError
from schemas.names import nearest, slug

type Floats = NDArray[np.float64]

RESAMPLES = 400
WEIGHTS = (0, 0.25, 0.5, 1, 2, 4)
UNDERPRICED, CHEAPER = "underpriced first", "cheaper first"
_FIGURES = ("agreement", "spearman", "gain", "gain_se", "gain_low", "gain_high")
ORDERS = pl.Schema({"order": pl.String, "units": pl.Int64} | dict.fromkeys(_FIGURES, pl.Float64))
BY_LIST = pl.Schema({"order": pl.String, "list": pl.String, "agreement": pl.Float64})


@dataclass(frozen=True)
class Agreement:
    """Agreement is the share of pairs in different tiers put in order, averaged over the lists."""

    orders: pl.DataFrame
    """ORDERS. `gain` is over the baseline, on the units that both rank, with a 90% range."""
    baseline: str | None
    by_list: pl.DataFrame
    """BY_LIST."""
    weights: pl.DataFrame
    """The blend's `agreement` at each `weight` on the residual."""
    ceiling_consensus: float | None
    """Each list's agreement with the mean of the others. Letters tie often, so a tie is half."""
    ceiling_one_to_one: float | None
    """The same, with one other list at a time."""


def with_findings(lists: TierLists, findings: pl.DataFrame, faction: str | None) -> pl.DataFrame:
    """The sheet's units with `published` and `computed`, or the `reason` that they have none.

    A name that several factions have is taken from the one with the most of the sheet's units.
    """
    if faction:
        findings = findings.filter(faction=faction_named(faction, findings))
    candidates = []
    for name, own in lists.units.select("unit", "faction").iter_rows():
        among = findings.filter(faction=faction_named(own, findings)) if own else findings
        candidates.append(units_named(name, among))
    votes = Counter(unit.faction for found in candidates for unit in found)
    ids, reasons = [], []
    for name, found in zip(lists.units["unit"], candidates, strict=True):
        most = max((votes[unit.faction] for unit in found), default=0)
        best = [unit.unit_id for unit in found if votes[unit.faction] == most]
        ids.append(best[0] if len(best) == 1 else None)
        several = "several units have this name; give its faction or its id"
        reasons.append(several if found else _no_such_unit(name, findings))
    named = lists.units.with_columns(
        unit_id=pl.Series(ids, dtype=pl.String), reason=pl.Series(reasons)
    )
    costs = findings.select("unit_id", "published", "computed")
    reason = (
        pl.when(pl.col("unit_id").is_null())
        .then("reason")
        .when(pl.col("computed").is_null())
        .then(pl.lit("the formula cannot price it"))
        .when(pl.col("published").fill_null(0) == 0)
        .then(pl.lit("it has no published price"))
    )
    units = named.join(costs, "unit_id", "left", maintain_order="left").with_columns(reason=reason)
    if units["reason"].is_not_null().all():
        first = units.row(0, named=True)
        raise AuditError(
            f"none of the sheet's units has a finding ({first['unit']}: {first['reason']});"
            " check the game and --version"
        )
    return units


def _no_such_unit(name: str, findings: pl.DataFrame) -> str:
    close = " or ".join(nearest(name, findings["unit"]))
    return f"no unit has this name{close and f'; the nearest is {close}'}"


def agreement(
    lists: TierLists,
    units: pl.DataFrame,
    *,
    lower_is_better: bool | None = None,
    with_f: bool = False,
) -> Agreement:
    """`units` is the sheet's own, or those `with_findings`. In a rank, lower is better."""
    grades = lists.grades.to_numpy().T
    tiers = grades if with_f else np.where(grades >= LETTERS["E"] / 2, grades, np.nan)
    if lower_is_better is None:
        lower_is_better = "rank" in slug(lists.score or "").split("-")
    orders, blends = _orders(units, lists.score, lower_is_better)
    baseline = next((name for name in (lists.score, CHEAPER) if name in orders), None)

    consensus = lists.grades.mean_horizontal().to_numpy()
    once = np.ones((1, units.height))
    drawn = np.random.default_rng(0).multinomial(units.height, once[0] / units.height, RESAMPLES)
    rows, by_list = [], []
    for name, order in orders.items():
        graded = ~np.isnan(order + consensus)
        shares = _shares(order, tiers, once)
        gain: list[float] = [np.nan] * 4
        if baseline and name != baseline:
            gain = _gain(order, orders[baseline], tiers, np.vstack([once, drawn]))
        rho = spearman(order[graded], consensus[graded])
        rows.append([name, int(graded.sum()), _mean(shares)[0], rho, *gain])
        by_list += [(name, *each) for each in zip(lists.grades.columns, shares[:, 0], strict=True)]
    table = pl.DataFrame(rows, ORDERS, orient="row").fill_nan(None)
    if table["agreement"].is_null().all():
        raise AuditError("no list has two units in different tiers, so there is nothing to compare")
    scan = [(weight, _mean(_shares(blend, tiers, once))[0]) for weight, blend in blends.items()]
    return Agreement(
        table,
        baseline,
        pl.DataFrame(by_list, BY_LIST, orient="row").fill_nan(None),
        pl.DataFrame(scan, {"weight": float, "agreement": float}, orient="row").fill_nan(None),
        *_ceilings(grades, tiers),
    )


def _orders(
    units: pl.DataFrame, score: str | None, lower_is_better: bool
) -> tuple[dict[str, Floats], Mapping[float, Floats]]:
    """Each way to rank the units, best highest, and the blend at each weight."""
    points = units["points"].cast(pl.Float64).to_numpy()
    bargain = np.full(units.height, np.nan)
    if "computed" in units:
        published = units["published"].cast(pl.Float64).replace(0, None)
        # A linear formula can cost a unit at nothing, which has no logarithm.
        bargain = (units["computed"].clip(0.5) / published).log().to_numpy()
        points = np.where(np.isnan(points), published.to_numpy(), points)
    orders = {UNDERPRICED: bargain, "overpriced first": -bargain}
    blends = {}
    if score:
        values, sign = units["score"].to_numpy(), -1 if lower_is_better else 1
        positive = not (values <= 0).any()
        orders[score] = worth = sign * (np.log(values) if positive else values)
        if (both := ~np.isnan(worth + bargain)).any():
            own, ours = (
                (each - each[both].mean()) / (each[both].std() or 1) for each in (worth, bargain)
            )
            blends = {weight: own + weight * ours for weight in WEIGHTS}
            orders["blend"] = blends[1]
            if positive:
                orders["log blend"] = worth + bargain
    orders |= {CHEAPER: -points, "row order": -np.arange(units.height, dtype=np.float64)}
    return {name: order for name, order in orders.items() if not np.isnan(order).all()}, blends


def _shares(order: Floats, tiers: Floats, counts: Floats) -> Floats:
    """Agreement by list, and by row of `counts`, which says how often each unit is drawn."""
    ahead, ranked = order[:, None] > order, ~np.isnan(order[:, None] + order)
    shares = []
    for tier in tiers:
        pairs = (tier[:, None] > tier) & ranked
        right, total = (((counts @ each) * counts).sum(axis=1) for each in (pairs & ahead, pairs))
        shares.append(right / np.where(total > 0, total, np.nan))
    return np.array(shares)


def _mean(shares: Floats) -> Floats:
    """Over the lists that have any pair."""
    lists = (~np.isnan(shares)).sum(axis=0)
    return np.asarray(np.nansum(shares, axis=0) / np.where(lists > 0, lists, np.nan))


def _gain(order: Floats, baseline: Floats, tiers: Floats, counts: Floats) -> list[float]:
    counts = counts * ~np.isnan(order + baseline)
    gains = _mean(_shares(order, tiers, counts) - _shares(baseline, tiers, counts))
    drawn = gains[1:][~np.isnan(gains[1:])]
    if len(drawn) < 2:
        return [np.nan] * 4
    return [gains[0], drawn.std(ddof=1), *np.quantile(drawn, [0.05, 0.95])]


def _ceilings(grades: Floats, tiers: Floats) -> tuple[float | None, float | None]:
    def mean_of(judged: Iterable[tuple[Floats, int]]) -> float | None:
        once = np.ones((1, grades.shape[1]))
        leads = [
            (_shares(order, tiers[[own]], once) - _shares(-order, tiers[[own]], once)).item()
            for order, own in judged
        ]
        lead = float(_mean(np.array(leads)))
        return None if np.isnan(lead) else (1 + lead) / 2

    lists = range(len(grades))
    return (
        mean_of((_mean(np.delete(grades, own, axis=0)).round(9), own) for own in lists),
        mean_of((grades[other], own) for other, own in permutations(lists, 2)),
    )
