from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from audits.formula import built_in_formulas
from audits.heroscape.features import GROUPS, KINDS
from audits.heroscape.game import GAME
from audits.registry import formula_folder
from audits.regression.price_list import price_list
from schemas.errors import AuditError
from schemas.heroscape import COUNTED_KINDS, PLAIN_KINDS, ROLLED_KINDS


@pytest.fixture
def printed(built_in):
    return built_in("printed")


def test_hedonic_explains_more_of_every_printed_card_than_yace_does(printed, formula):
    fit = price_list(GAME, printed, formula("hedonic"))
    assert fit.metrics.units == fit.published.units == 333
    assert fit.metrics.r2_held_out == pytest.approx(fit.metrics.r2_held_out_points)
    assert fit.metrics.r2_held_out >= 0.8
    assert fit.published.r2 < fit.published.r2_rescaled < 0.75


@pytest.mark.parametrize("name", built_in_formulas(formula_folder("heroscape")))
def test_no_feature_stands_for_a_single_card(printed, formula, name):
    design = GAME.design(printed, formula(name))
    for feature, column in zip(design.features, design.values.T, strict=True):
        _, counts = np.unique(column, return_counts=True)
        assert len(column) - counts.max() >= 5, feature.name
    # Nor can features combine to single one out, which would give that card a leverage of 1.
    basis, _ = np.linalg.qr(np.column_stack([np.ones(len(design.values)), design.values]))
    assert np.square(basis).sum(axis=1).max() < 0.8


def test_features_read_no_price_name_or_id(printed, formula):
    masked = {
        "units": printed["units"].with_columns(published=0, unit=pl.lit("X")),
        "powers": printed["powers"].with_columns(
            power=pl.int_range(pl.len()).cast(pl.String).str.zfill(4)
        ),
    }
    masked = {name: frame.with_columns(pl.col("unit_id") + "!") for name, frame in masked.items()}
    everything = formula("hedonic", f"features = {list(GROUPS)}")
    blind = GAME.design(replace(printed, tables=masked), everything)
    assert np.array_equal(blind.values, GAME.design(printed, everything).values)


def test_the_refits_features_at_their_stated_prices_are_yace(printed, formula):
    design = GAME.design(printed, formula("yace-refit"))
    terms = GAME.cost(printed, formula("yace")).terms
    costs = terms.group_by("unit_id", maintain_order=True).agg(pl.sum("points"))["points"]
    stated = [feature.stated for feature in design.features]
    assert design.values @ stated - 115 == pytest.approx(costs.to_numpy())


def test_the_classic_cards_bear_out_the_papers_prices(printed, formula):
    fit = price_list(GAME, printed, formula("yace-classic-refit"))
    assert fit.metrics.units == 218
    assert fit.metrics.r2_in_sample >= 0.72
    stats = fit.prices.filter(pl.col("feature") != "frenzy and betrayal")
    assert len(stats) == 6
    assert stats.select(pl.col("stated").is_between("low", "high").all()).item()


def test_the_papers_negative_findings_hold(printed, formula):
    prices = price_list(GAME, printed, formula("negative-findings")).prices
    tested = prices.filter(pl.col("family") != "YACE")
    assert dict(tested.select("feature", "significant").rows()) == {
        "squad": False,
        "squad that bonds": False,
        "height": False,
    }


def test_hedonic_counts_every_kind_of_power_but_the_unknown():
    elsewhere = {"frenzy", "betrayal", "shared life", "unknown"}
    grouped = {kind for kinds in KINDS.values() for kind in kinds}
    assert grouped == {*ROLLED_KINDS, *COUNTED_KINDS, *PLAIN_KINDS} - elsewhere


def test_an_unknown_group_of_features_is_refused(printed, formula):
    with pytest.raises(AuditError, match=r"mine\.toml: features: .* did you mean kinds"):
        GAME.design(printed, formula("hedonic", 'features = ["kind"]'))
