from pathlib import Path

import numpy as np
import polars as pl
import pytest

from audits.epic.game import GAME
from audits.formula import load_formula
from audits.registry import formula_folder
from catalog.files import read_path

ROOT = Path(__file__).parents[3]


def read(path):
    return GAME.importer.read(read_path(ROOT / path, GAME.importer.suffixes))


def formula(name):
    return load_formula(name, formula_folder("epic"))


@pytest.mark.parametrize("name", ["gw", "amended", "hedonic"])
def test_the_stated_prices_of_the_features_add_up_to_the_formula(name):
    catalogue = read("catalog/data/epic/gold")
    design = GAME.design(catalogue, formula(name))
    stated = np.array([(each.stated or 0) / each.step_size for each in design.features])
    terms = GAME.cost(catalogue, formula(name)).terms.filter(
        ~pl.col("term").str.ends_with("rounding")
    )
    costs = dict(terms.group_by("unit_id").agg(pl.col("points").sum()).rows())
    assert design.values @ stated == pytest.approx([costs[it] for it in design.units["unit_id"]])


def test_the_features_do_not_depend_on_the_catalogue():
    designs = [
        GAME.design(read(path), formula("hedonic"))
        for path in ("catalog/data/epic/sm2", "docs/sheets/epic.csv")
    ]
    assert designs[0].features == designs[1].features


def test_an_ability_that_is_fitted_no_longer_makes_a_cost_partial():
    starter = read("docs/sheets/epic.csv")
    assert GAME.design(starter, formula("gw")).remarks["reason"].to_list() == [
        "no price for Infiltration"
    ]
    assert GAME.design(starter, formula("hedonic")).remarks.is_empty()


def test_the_price_list_sets_the_formulas_price_beside_the_designers(audit):
    prices = {each["feature"]: each for each in audit.json("fit", "epic")["prices"]}
    assert prices["Template"]["stated"] == 20
    assert prices["Template"]["low"] < 20 < prices["Template"]["high"]
