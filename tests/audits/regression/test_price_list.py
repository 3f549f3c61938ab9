from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from audits.regression.estimates import resamples
from audits.regression.lasso import lasso
from audits.regression.price_list import price_design
from audits.regression.ridge import ridge
from audits.regression.sample import sample_of
from audits.regression.settings import Settings
from audits.regression.validation import Validation
from schemas.errors import AuditError


def within_armies(design):
    """Deviations of the features and of log points, and the armies, without the engine's help."""
    table = pl.DataFrame(design.values).with_columns(y=design.units["published"].log())
    army = design.units["faction"]
    centred = table.select(pl.all() - pl.all().mean().over(army)).to_numpy()
    return centred[:, :-1], centred[:, -1], army.to_numpy()


def tuned_ridge(x, y, groups, penalties):
    search = GridSearchCV(
        make_pipeline(StandardScaler(), Ridge()),
        {"ridge__alpha": penalties},
        scoring=lambda model, x, y: -np.square(y - model.predict(x)).sum(),
        cv=LeaveOneGroupOut(),
    )
    return search.fit(x, y, groups=groups)


def validated(design, formula):
    settings = formula.read(Settings, "fit")
    return Validation(sample_of(design, settings), settings)


def test_nested_validation_by_army_agrees_with_scikit_learn(made_up, hedonic):
    design, penalties = made_up((30, 25, 40, 20), noise=0.3), [1, 3, 10, 30]
    x, y, army = within_armies(design)
    predicted, chosen = np.empty_like(y), []
    for train, test in LeaveOneGroupOut().split(x, groups=army):
        search = tuned_ridge(x[train], y[train], army[train], penalties)
        predicted[test] = search.predict(x[test])
        chosen.append(search.best_params_["ridge__alpha"])
    formula = hedonic(penalties=penalties, bootstraps=20)
    validation = validated(design, formula)
    assert [fit.penalty for fit in validation.fits] == chosen
    assert len(set(chosen)) > 1
    assert validation.sample.y - validation.held_out == pytest.approx(y - predicted)

    found = price_design(design, formula)
    scaler, model = tuned_ridge(x, y, army, penalties).best_estimator_
    assert found.metrics.r2_held_out == pytest.approx(r2_score(y, predicted))
    assert found.metrics.r2_in_sample == pytest.approx(model.score(scaler.transform(x), y))
    per_step = np.concatenate([model.coef_[:2], (model.coef_ / scaler.scale_)[2:]])
    assert found.prices["price"].to_numpy() == pytest.approx(100 * np.expm1(per_step))
    first = found.armies.filter(faction="Army 0")["r2"].item()
    assert first == pytest.approx(r2_score(y[:30], predicted[:30]))


def test_linear_folds_agree_with_scikit_learn(made_up, hedonic):
    design = made_up()
    formula = hedonic(scale="linear", hold_out="folds", army_levels=False, penalties=[7])
    validation = validated(design, formula)
    x, y, fold = design.values, design.units["published"].to_numpy(), validation.sample.fold
    for train, test in LeaveOneGroupOut().split(x, groups=fold):
        model = make_pipeline(StandardScaler(), Ridge(7)).fit(x[train], y[train])
        assert validation.held_out[test] == pytest.approx(model.predict(x[test]))


def test_the_lasso_agrees_with_scikit_learn(made_up, hedonic):
    design, alphas = made_up(), np.array([0.1, 0.01, 0.001])
    x, y, _ = within_armies(design)
    ours = lasso([validated(design, hedonic()).moments()], alphas, 1e-10)[0]
    for alpha, column in zip(alphas, ours.T, strict=True):
        theirs = Lasso(alpha, tol=1e-12).fit(x / x.std(axis=0), y).coef_ / x.std(axis=0)
        assert column == pytest.approx(theirs, abs=1e-7)
        assert (column == 0).tolist() == (theirs == 0).tolist()


def test_the_robust_fit_is_hubers_and_shrugs_off_a_misprint(made_up, hedonic):
    design = made_up([150])
    design = replace(
        design, units=design.units.with_columns(design.units["published"].scatter(3, 99_000))
    )
    validation = validated(design, hedonic())
    plain, robust = (ridge(validation.sample, validation.moments(), 1e-6, c) for c in (None, 1.5))
    x, y, _ = within_armies(design)
    limit, weights = 1.5 * 1.4826 * np.median(np.abs(y - x @ plain)), None
    for _ in range(40):
        model = LinearRegression().fit(x, y, sample_weight=weights)
        weights = np.minimum(1, limit / np.abs(y - model.predict(x)))
    assert robust == pytest.approx(model.coef_, abs=1e-6)
    clean = validated(made_up([150]), hedonic()).whole.coefficients
    assert np.abs(robust - clean).max() < np.abs(plain - clean).max() / 4


def test_a_feature_can_be_penalised_harder(made_up, hedonic):
    design = made_up()
    features = tuple(replace(f, penalty=1e6) if f.name == "fly" else f for f in design.features)
    assert validated(design, hedonic()).whole.coefficients[3] > 0.1
    assert validated(replace(design, features=features), hedonic()).whole.coefficients[3] < 0.001


def test_resamples_stay_within_armies():
    army = np.array([2, 0, 2, 2, 0, 3])
    drawn = np.array(list(resamples(army, 50, 0)))
    assert (army[drawn] == army).all()
    assert set(drawn.flat) == set(range(6))


def test_ranges_are_as_wide_as_theory_says_and_repeat(made_up, hedonic):
    design, formula = made_up([150] * 4), hedonic(penalties=[0.01])
    prices = price_design(design, formula).prices
    fly, banner = (prices.filter(feature=name).row(0, named=True) for name in ("fly", "banner"))
    error = 0.1 / np.sqrt(600 * 0.3 * 0.7)
    width = np.log1p(fly["high"] / 100) - np.log1p(fly["low"] / 100)
    assert width == pytest.approx(2 * 1.645 * error, rel=0.15)
    assert fly["left_out_low"] < fly["price"] < fly["left_out_high"]
    assert (fly["significant"], fly["lasso"], banner["significant"]) == (True, True, False)
    assert fly["p_value"] < 1e-6 < 0.1 < banner["p_value"]
    assert prices["stated"].to_list() == [None, None, 3, None, None, None, None]
    assert price_design(design, formula).prices.equals(prices)


def test_a_feature_that_never_varies_has_no_price(made_up, hedonic):
    design = made_up()
    design.values[:, 5] = 0
    design.values[:, 6] = np.arange(150) < 30
    found = price_design(design, hedonic(bootstraps=20))
    assert found.prices["price"].is_null().to_list() == [False] * 5 + [True] * 2
    assert found.collinear["features"].to_list() == [["damage", "durability"]]


def test_small_armies_are_fitted_but_not_pooled(made_up, hedonic):
    found = price_design(made_up((30, 30, 30, 14, 2)), hedonic(bootstraps=20))
    metrics = found.metrics
    assert (metrics.units, metrics.units_pooled, metrics.armies_pooled) == (106, 90, 3)
    assert found.armies["r2"].null_count() == 2
    assert found.armies.filter(pl.col("level").is_null())["faction"].to_list() == ["Army 4"]


def test_refits_are_those_that_the_formula_declares(made_up, hedonic):
    design = made_up()
    subsets = {"capabilities": {"only": ["capability"]}, "perks": {"without": ["capability"]}}
    fits = price_design(design, hedonic(subsets=subsets, set_aside=["retired"], bootstraps=20)).fits
    r2 = dict(fits.select("fit", "r2").rows())
    alone = replace(design, features=design.features[:2], values=design.values[:, :2])
    assert r2["capabilities"] == pytest.approx(price_design(alone, hedonic()).metrics.r2_held_out)
    assert r2["perks"] < 0.2 < r2["capabilities"] < r2["held out"] < r2["in sample"]
    assert r2["per model, refitted"] < r2["held out"] < r2["per model, the same errors"]
    assert fits.filter(fit="without retired")["units"].item() == (design.values[:, 6] == 0).sum()


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        ({"subsets": {"x": {"only": ["movment"]}}}, "did you mean movement"),
        ({"set_aside": ["retierd"]}, "did you mean retired"),
    ],
)
def test_a_misspelt_refit_is_named(made_up, hedonic, fit, message):
    with pytest.raises(AuditError, match=message):
        price_design(made_up(), hedonic(**fit))


def test_families_and_dials_recover_the_true_prices(made_up, hedonic):
    design = made_up(noise=0.005)
    no_fly, no_scouts = design.values.copy(), design.values.copy()
    no_fly[:, 0] -= design.values[:, 3] / 2  # Worth 0.15, and flying is charged 0.15 more.
    no_scouts[:, 1] -= design.values[:, 4] / 5  # Worth 0.04, and 0.08 more.
    without = {"fly": no_fly, "scouts": no_scouts, "banner": design.values}
    found = price_design(replace(design, counterfactuals=lambda: without), hedonic(bootstraps=50))
    fly, scouts = design.values[:, 3:5].sum(axis=0)
    family = (0.3 * fly + 0.12 * scouts) / (0.15 * fly + 0.04 * scouts)
    expected = {"fly": 2, "scouts": 3, "all movement": family}
    dials = dict(found.dials.select("perk", "dial").rows())
    assert dials.pop("banner") is None
    assert dials == pytest.approx(expected, rel=0.03)

    added = design.values[:, 3:5] @ [0.15, 0.08]
    movement = found.families.filter(family="movement").row(0, named=True)
    assert movement["carriers"] == np.count_nonzero(added)
    assert movement["price"] == pytest.approx(100 * np.expm1(np.median(added[added > 0])), rel=0.03)
    assert movement["spread"] == pytest.approx(100 * np.expm1(added.std()), rel=0.05)


def test_a_published_formula_is_scored_on_the_units_that_it_costs(made_up, hedonic):
    design = made_up()
    costs = design.units.head(100).select("unit_id", points=pl.col("published") * 1.5)
    published = price_design(design, hedonic(bootstraps=20), costs=("own", costs)).published
    actual = design.units["published"].head(100)
    assert published.units == 100
    assert published.r2 == pytest.approx(r2_score(actual, costs["points"]))
    assert published.r2_rescaled == pytest.approx(1)
