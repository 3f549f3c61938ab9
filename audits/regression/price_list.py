"""The price list: what designers charge for each feature, and how far that can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from audits.formula import Formula, built_in_formulas, load_formula
from audits.game import Game
from audits.ranks import spearman
from audits.registry import formula_folder
from audits.regression.band import band_ends
from audits.regression.costing import trained
from audits.regression.design import Design
from audits.regression.estimates import Estimates, bootstrap
from audits.regression.lasso import selection
from audits.regression.sample import Floats, described, sample_of
from audits.regression.scores import Score, other_scores, r_squared
from audits.regression.settings import Scale, Settings
from audits.regression.validation import Validation, one_thread
from catalog.catalogue import Catalogue
from schemas.errors import AuditError

HEDONIC = "hedonic"
FITS = pl.Schema(
    {"fit": pl.String, "units": pl.Int64, "r2": pl.Float64, "price_correlation": pl.Float64}
)


@dataclass(frozen=True)
class Metrics:
    """R² is on the fit's scale, unless it says points."""

    units: int
    """Those with a price to learn from."""
    features: int
    scale: Scale
    held_out_by: str
    folds: int
    armies_pooled: int
    """If R² is pooled within armies, how many; else 0."""
    units_pooled: int
    r2_held_out: float | None
    r2_in_sample: float | None
    r2_held_out_points: float | None
    """Over all units, about their one mean."""
    median_error_points: float
    median_error_pct: float | None
    coverage_stated: float
    coverage_held_out: float
    penalty: float
    lasso_alpha: float
    bootstraps: int


@dataclass(frozen=True)
class Published:
    """The game's own formula against the held-out fit, in points, on the units that both cost."""

    formula: str
    units: int
    r2: float | None
    r2_rescaled: float | None
    """After the best straight line, as a regression would report it."""
    r2_held_out: float | None
    median_error_points: float
    median_error_points_held_out: float


@dataclass(frozen=True)
class PriceList:
    """Prices and levels are in points on the linear scale, and in per cent on the log scale."""

    formula: Formula
    """With the `[model]` section of the fit to every unit."""
    metrics: Metrics
    prices: pl.DataFrame
    """For each `feature`: `family`, `step`, `carriers`, `price`, `low`, `high`, `significant`,
    `p_value`, `left_out_low`, `left_out_high`, `lasso` and `stated`. No price: it never varies."""
    fits: pl.DataFrame
    """FITS: this fit, held out and in sample, and the refits that the formula asks for."""
    armies: pl.DataFrame
    """For each `faction`: `units`, `level`, held-out `r2`, and `r2 <fit>` for each refit."""
    families: pl.DataFrame
    collinear: pl.DataFrame
    dials: pl.DataFrame
    published: Published | None


def formula_to_fit(catalogue: Catalogue, default: Formula) -> Formula:
    """A version's default formula if that can be fitted, or else the game's hedonic one."""
    if default.rules.fit is not None:
        return default
    return load_formula(HEDONIC, formula_folder(catalogue.game))


def price_list(game: Game, catalogue: Catalogue, formula: Formula, version: str = "") -> PriceList:
    """The price list of a catalogue, whose `version` is named in the saved formula."""
    folder = formula_folder(catalogue.game)
    if formula.rules.fit is None:
        formulas = (load_formula(name, folder) for name in built_in_formulas(folder))
        others = " or ".join(each.name for each in formulas if each.fitted)
        raise AuditError(f"{formula.name} has no [fit] section; give --formula {others}")
    costs = None
    if game.cost:
        own = load_formula(formula.read(Settings, "fit").compare or game.importer.formula, folder)
        if own.rules.fit is None and own.rules.model is None:
            costs = (
                own.name,
                game.cost(catalogue, own).terms.group_by("unit_id").agg(pl.sum("points")),
            )
    return price_design(game.design(catalogue, formula), formula, version, costs)


@one_thread()
def price_design(
    design: Design,
    formula: Formula,
    version: str = "",
    costs: tuple[str, pl.DataFrame] | None = None,
) -> PriceList:
    """`costs` is a published formula's name, and its `points` for each `unit_id`."""
    design = described(design)
    settings = formula.read(Settings, "fit")
    sample = sample_of(design, settings)
    validation = Validation(sample, settings)
    whole, priced = validation.whole, sample.rows(sample.priced)

    main = Score.held_out("held out", design, validation)
    in_sample = replace(main, name="in sample", errors=priced.y - whole.predict(priced))
    others = list(other_scores(design, validation, main))
    kept, alpha = selection(validation)
    draws = np.column_stack([whole.coefficients, bootstrap(priced, whole.penalty, settings)])
    estimates = Estimates(design.features, priced, settings, draws)
    left_out = np.column_stack([fit.coefficients for fit in validation.fits])
    counterfactuals = design.counterfactuals() if design.counterfactuals else {}
    without = {perk: values[sample.priced] for perk, values in counterfactuals.items()}

    points = np.exp(validation.held_out) if settings.scale == "log" else validation.held_out
    units = design.units.with_columns(held_out=points).filter(sample.priced)
    levels = dict(zip(sample.armies[1:], estimates.price(whole.levels[1:]), strict=True))
    return PriceList(
        trained(design, formula, version),
        _metrics(validation, main, in_sample, units, alpha),
        estimates.prices(whole.seen, left_out, kept),
        _fits([main, in_sample, *others], whole.coefficients, priced.x.std(axis=0)),
        _armies(units, levels, main, others),
        estimates.families(),
        estimates.collinear(),
        estimates.dials(without),
        _published(units, *costs) if costs else None,
    )


def _metrics(
    validation: Validation, main: Score, in_sample: Score, units: pl.DataFrame, alpha: float
) -> Metrics:
    sample, settings = validation.sample, validation.settings
    bands = np.array([fit.band for fit in validation.fits])[sample.fold]
    low, high = band_ends(bands, validation.held_out)
    actual = units["published"].to_numpy()
    errors = actual - units["held_out"].to_numpy()
    shares = np.abs(errors[actual > 0]) / actual[actual > 0]
    return Metrics(
        units=units.height,
        features=int(validation.whole.seen.sum()),
        scale=settings.scale,
        held_out_by="faction" if sample.by_faction else "folds",
        folds=len(validation.folds),
        armies_pooled=len(set(main.factions[main.pooled])),
        units_pooled=int(main.pooled.sum()),
        r2_held_out=main.r2,
        r2_in_sample=in_sample.r2,
        r2_held_out_points=r_squared(errors, actual - actual.mean()),
        median_error_points=float(np.median(np.abs(errors))),
        median_error_pct=float(100 * np.median(shares)) if len(shares) else None,
        coverage_stated=settings.coverage,
        coverage_held_out=float(
            np.mean((low <= sample.y) & (sample.y <= high), where=sample.priced)
        ),
        penalty=validation.whole.penalty,
        lasso_alpha=alpha,
        bootstraps=settings.bootstraps,
    )


def _fits(scores: Sequence[Score], coefficients: Floats, spreads: Floats) -> pl.DataFrame:
    def alike(score: Score) -> float | None:
        if score.coefficients is None:
            return None
        both = (score.coefficients != 0) & (coefficients != 0)
        return spearman((score.coefficients * spreads)[both], (coefficients * spreads)[both])

    rows = [(score.name, len(score.errors), score.r2, alike(score)) for score in scores]
    return pl.DataFrame(rows, FITS, orient="row")


def _armies(
    units: pl.DataFrame, levels: dict[str, float], main: Score, others: Sequence[Score]
) -> pl.DataFrame:
    armies = units.group_by("faction").agg(units=pl.len().cast(pl.Int64))
    scores = {"r2": main} | {f"r2 {score.name}": score for score in others}
    return armies.with_columns(
        pl.Series("level", map(levels.get, armies["faction"]), pl.Float64),
        *(
            pl.Series(n, map(score.r2_of, armies["faction"]), pl.Float64)
            for n, score in scores.items()
        ),
    ).sort("r2", "faction", descending=[True, False], nulls_last=True)


def _published(units: pl.DataFrame, name: str, costs: pl.DataFrame) -> Published | None:
    both = units.join(costs, "unit_id", maintain_order="left")
    if both.height < 3:
        return None
    actual, stated, fitted = both.select("published", "points", "held_out").to_numpy().T
    spread, about = actual - actual.mean(), stated - stated.mean()
    slope = (spread @ about) / (about @ about or 1)
    return Published(
        name,
        both.height,
        r_squared(actual - stated, spread),
        r_squared(spread - slope * about, spread),
        r_squared(actual - fitted, spread),
        float(np.median(np.abs(actual - stated))),
        float(np.median(np.abs(actual - fitted))),
    )
