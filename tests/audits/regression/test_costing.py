from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from audits.formula import Formula, load_formula
from audits.regression.costing import fitted_costing, save_formula, trained
from audits.regression.design import Feature
from audits.regression.sample import sample_of
from audits.regression.settings import Settings
from audits.regression.similar import most_similar
from schemas.errors import AuditError


def costs(design, formula):
    terms = fitted_costing(design, formula).terms
    return terms.group_by("unit_id").agg(pl.sum("points")).sort("unit_id")["points"].to_numpy()


def priced(design, prices):
    return replace(design, units=design.units.with_columns(published=pl.Series(prices)))


def repriced(design, row, price):
    prices = design.units["published"].to_list()
    prices[row] = price
    return priced(design, prices)


def rows(design, chosen):
    return replace(design, units=design.units[chosen], values=design.values[chosen])


@pytest.mark.parametrize("scale", ["linear", "log"])
@pytest.mark.parametrize(
    "fit",
    [
        {"hold_out": "folds", "army_levels": False},
        {"hold_out": "folds", "army_levels": True, "robust": 1.5},
        {"hold_out": "faction", "army_levels": False, "robust": 1.5},
    ],
)
def test_a_units_own_price_changes_neither_its_terms_nor_its_band(made_up, hedonic, scale, fit):
    design, formula = made_up(), hedonic(scale=scale, **fit)
    before = fitted_costing(design, formula)
    after = fitted_costing(repriced(design, 7, 90_000), formula)
    own = pl.col("unit_id") == "u0007"
    assert after.terms.filter(own).equals(before.terms.filter(own))
    assert after.bands.filter(own).equals(before.bands.filter(own))
    assert not after.terms.equals(before.terms)


def test_a_held_out_armys_prices_reach_its_costs_only_through_its_level(made_up, hedonic):
    design, formula = made_up(), hedonic(scale="linear", robust=1.5)
    own = pl.col("unit_id") == "u0007"
    before = fitted_costing(design, formula).terms.filter(own)
    dearer = repriced(design, 7, design.units["published"][7] + 300)
    after = fitted_costing(dearer, formula).terms.filter(own)
    moved = dict(zip(before["term"], after["points"] - before["points"], strict=True))
    assert moved.pop("army level") == pytest.approx(300 / 30)
    assert set(moved.values()) == {0}


@pytest.mark.parametrize(("armies", "robust"), [(5, None), (5, 1.5), (23, 1.5)])
def test_shuffling_an_armys_prices_leaves_its_costs_unchanged(made_up, hedonic, armies, robust):
    design, formula = made_up([30] * armies), hedonic(robust=robust)
    prices = design.units["published"].to_numpy().copy()
    np.random.default_rng(0).shuffle(prices[:30])
    before, after = costs(design, formula), costs(priced(design, prices), formula)
    assert after[:30] == pytest.approx(before[:30], rel=1e-12)
    assert after[30:] != pytest.approx(before[30:], rel=1e-3)
    bands = (fitted_costing(each, formula).bands for each in (design, priced(design, prices)))
    assert_frame_equal(*(each.head(30) for each in bands))


def test_folds_ignore_row_order_and_new_units(made_up):
    design = made_up()
    folds = sample_of(design, Settings()).fold
    some = np.random.default_rng(0).permutation(150)[:120]
    assert sample_of(rows(design, some), Settings()).fold.tolist() == folds[some].tolist()
    assert sample_of(design, Settings(seed=1)).fold.tolist() != folds.tolist()


def test_terms_read_from_the_base_down_and_skip_what_a_unit_lacks(made_up, hedonic):
    design = made_up()
    design.values[0] = [1.23456, 2, 6, 1, 0, 0, 0]
    terms = fitted_costing(design, hedonic()).terms.filter(unit_id="u0000")
    assert terms.select("term", "input").rows()[1:] == [
        ("army level", "Army 0"),
        ("damage", "1.235"),
        ("durability", "2"),
        ("fly", "has it"),
    ]
    assert terms["term"][0] == "base"


def test_features_can_share_a_term_and_a_game_can_word_an_input(made_up, hedonic):
    design = made_up()
    design.values[0] = [1, 2, 8, 1, 1, 0, 0]
    features = [
        replace(f, term="mobility") if 2 <= n <= 4 else f for n, f in enumerate(design.features)
    ]
    inputs = pl.DataFrame({"damage": ["3 wounds"] * 150})
    shared = replace(design, features=tuple(features), inputs=inputs)
    terms = fitted_costing(shared, hedonic()).terms.filter(unit_id="u0000")
    said = dict(terms.select("term", "input").rows())
    assert (said["damage"], said["mobility"]) == ("3 wounds", "move 8, fly, scouts")
    assert costs(shared, hedonic()) == pytest.approx(costs(design, hedonic()))


def test_bands_hold_the_stated_share_of_prices(made_up, hedonic):
    design = made_up([200] * 5)
    for coverage in (0.9, 0.6):
        bands = fitted_costing(design, hedonic(coverage=coverage)).bands
        inside = design.units["published"].is_between(bands["low"], bands["high"])
        assert inside.mean() == pytest.approx(coverage, abs=0.02)


def test_a_linear_band_widens_with_the_cost_as_errors_do(made_up, hedonic):
    design = made_up([2000])
    true = 100 + 400 * (design.values[:, 2] - 4)
    design = priced(design, (true * np.random.default_rng(0).normal(1, 0.1, 2000)).round())
    for formula in (hedonic(scale="linear"), trained(design, hedonic(scale="linear"))):
        bands = fitted_costing(design, formula).bands
        inside = design.units["published"].is_between(bands["low"], bands["high"]).to_numpy()
        assert inside[true < 1500].mean() == pytest.approx(0.9, abs=0.04)
        assert inside[true > 1500].mean() == pytest.approx(0.9, abs=0.04)


@pytest.mark.parametrize("price", [None, 0])
def test_a_unit_with_no_price_to_learn_from_is_still_costed(made_up, hedonic, price):
    design, formula = made_up(), hedonic(hold_out="folds")
    assert costs(repriced(design, 3, price), formula)[3] == costs(design, formula)[3]


def test_a_tiny_army_has_no_level_so_it_can_be_flagged(made_up, hedonic):
    design = made_up((30, 30, 30, 1, 2))
    terms = fitted_costing(design, hedonic()).terms
    assert set(terms.filter(term="army level")["input"]) == {"Army 0", "Army 1", "Army 2"}
    assert costs(repriced(design, 90, 9000), hedonic())[90] == costs(design, hedonic())[90]


def test_a_single_army_is_held_out_in_folds(made_up, hedonic):
    design = made_up([60])
    assert costs(design, hedonic()) == pytest.approx(costs(design, hedonic(hold_out="folds")))
    assert costs(design, hedonic()) == pytest.approx(design.units["published"].to_numpy(), rel=0.4)


def test_very_many_armies_share_folds_but_are_never_split(made_up):
    sample = sample_of(made_up([6] * 90), Settings(hold_out="faction", army_levels=True))
    assert sample.fold.max() < 40
    assert len(set(zip(sample.army, sample.fold, strict=True))) == 90


def test_too_few_units_are_unpriced_with_the_reason(made_up, hedonic):
    costing = fitted_costing(made_up([7]), hedonic())
    assert costing.terms.is_empty()
    assert costing.remarks["reason"].str.contains("needs 20 units.*has 7").sum() == 7
    with pytest.raises(AuditError, match="needs 20 units"):
        trained(made_up([7]), hedonic())


def test_an_unknown_feature_is_never_zero(made_up, hedonic):
    design = made_up()
    design.values[4, 2] = np.nan
    costing = fitted_costing(design, hedonic())
    assert costing.remarks.rows() == [("u0004", "move is unknown")]
    assert costing.terms["unit_id"].n_unique() == 149


def test_a_perk_that_only_the_held_out_army_has_makes_its_cost_partial(made_up, hedonic):
    design = made_up()
    design.values[:, 5] = np.arange(150) < 2
    reason = "the fit has no price for banner"
    assert fitted_costing(design, hedonic()).remarks.rows() == [
        ("u0000", reason),
        ("u0001", reason),
    ]


def test_a_saved_formula_stands_alone_and_ignores_prices(made_up, hedonic, tmp_path):
    design = made_up()
    formula = trained(design, hedonic(), "v1")
    save_formula(formula, tmp_path / "mine.toml")
    saved = load_formula(str(tmp_path / "mine.toml"), tmp_path / "none")
    assert saved.digest == formula.digest
    assert not saved.fitted
    assert costs(design, saved) == pytest.approx(costs(design, hedonic()), rel=0.08)
    draft = priced(rows(design, [5]), [None])
    assert costs(draft, saved)[0] == pytest.approx(costs(design, saved)[5])


def model(**changes):
    section = {"scale": "log", "base": 100, "low": -0.1, "high": 0.2, "levels": {"ARMY 0": 0.1}}
    prices = {"damage": 0.3, "durability": 0, "move": 0, "fly": 0.2, "scouts": 0, "banner": 0}
    return Formula("mine", {"model": section | {"prices": prices} | changes})


def test_a_log_term_is_its_effect_times_the_logarithmic_mean_of_base_and_cost(made_up):
    design = rows(made_up(), [0])
    design.values[0] = [1, 0, 0, 1, 0, 0, 0]
    costing = fitted_costing(design, model())
    cost = 100 * np.exp(0.6)
    mean = (cost - 100) / 0.6
    assert costing.terms["points"].to_list() == pytest.approx(
        [100, mean / 10, mean * 0.3, mean / 5]
    )
    assert costing.bands.row(0)[1:] == pytest.approx((cost * np.exp(-0.1), cost * np.exp(0.2)))


def test_absurd_stats_are_unpriced_rather_than_infinite(made_up):
    design = rows(made_up(), [0])
    design.values[0, 0] = 1e6
    costing = fitted_costing(design, model())
    assert costing.terms.is_empty()
    assert "too far outside" in costing.remarks["reason"].item()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (model(prices={"flyy": 1}), 'no feature "flyy"; did you mean fly'),
        (model(base=0), "base must be above 0"),
        (Formula("mine", {"fit": {"fold": 3}}), r"mine: \[fit\] .*unknown field `fold`"),
        (Formula("mine", {"fit": {"penalties": []}}), "penalties"),
    ],
)
def test_a_faulty_section_is_named(made_up, formula, message):
    with pytest.raises(AuditError, match=message):
        fitted_costing(made_up(), formula)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ((), "no features"),
        ((Feature("fly", "a"), Feature("fly", "b")), '"fly": its name or term is taken'),
        ((Feature("size", "a", term="base"),), '"size": its name or term is taken'),
        ((Feature("fly", "a", penalty=0),), "must be above 0"),
    ],
)
def test_features_that_a_formula_defines_badly_are_named(made_up, features, message):
    with pytest.raises(AuditError, match=message):
        replace(made_up(), features=features)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    sizes=st.lists(st.integers(1, 25), min_size=1, max_size=6).filter(lambda s: sum(s) >= 20),
    fit=st.fixed_dictionaries(
        {
            "scale": st.sampled_from(["linear", "log"]),
            "hold_out": st.sampled_from(["folds", "faction"]),
            "army_levels": st.booleans(),
            "robust": st.sampled_from([None, 1.0]),
        }
    ),
)
def test_every_cost_lies_in_its_band_whatever_the_row_order(made_up, hedonic, sizes, fit):
    design, formula = made_up(sizes), hedonic(**fit)
    cost, bands = costs(design, formula), fitted_costing(design, formula).bands
    assert (bands["low"].to_numpy() <= cost + 1e-9).all()
    assert (cost <= bands["high"].to_numpy() + 1e-9).all()
    assert costs(rows(design, np.arange(len(cost))[::-1]), formula) == pytest.approx(cost)


def test_a_catalogue_of_one_price_costs_that_price(made_up, hedonic):
    design = priced(made_up(), [50] * 150)
    assert costs(design, hedonic(robust=1.5)) == pytest.approx(50)


def test_the_most_similar_unit_is_a_twin_and_then_one_that_lacks_a_rare_perk(made_up):
    design = made_up()
    rare = np.arange(150) == 9
    design.values[20] = design.values[9]
    features = (*design.features, Feature("rare", "movement"))
    design = replace(design, features=features, values=np.column_stack([design.values, rare]))
    expected = {"unit_id": ["u0009"] * 2, "similar_id": ["u0009", "u0020"], "distance": [0.0, 0.5]}
    assert_frame_equal(most_similar(rows(design, [9]), design, 2), pl.DataFrame(expected))
    assert most_similar(design, rows(design, [1, 2]), 5).height == 300
