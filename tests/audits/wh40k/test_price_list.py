"""The formulas on the community's catalogues."""

import csv
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from audits.formula import load_formula
from audits.ranks import spearman
from audits.registry import formula_folder
from audits.regression.costing import fitted_costing, trained
from audits.wh40k.game import GAME
from catalog.files import read_path
from schemas.names import name_key


def formula(name):
    return load_formula(name, formula_folder("wh40k"))


@pytest.fixture(scope="module")
def designs(checkout):
    """Each edition's catalogue, and its design under each fitted formula."""
    found = {}
    for edition, tag in (("10e", "2026-06"), ("11e", "2026-07-24")):
        files = read_path(checkout(f"wh40k-{edition}", tag), GAME.importer.suffixes)
        catalogue = found[edition] = GAME.importer.read(files)
        for name in ("hedonic", "extended"):
            found[edition, name] = GAME.design(catalogue, formula(name))
    return found


def audited(design, name):
    costing = fitted_costing(design, formula(name))
    costs = costing.terms.group_by("unit_id").agg(computed=pl.sum("points"))
    units = design.units.join(costs, "unit_id").join(costing.bands, "unit_id").sort("unit_id")
    residual = (pl.col("published") / pl.col("computed")).log()
    return units.filter(pl.col("published") > 0).with_columns(residual=residual)


@pytest.mark.parametrize(("name", "least"), [("hedonic", 0.884), ("extended", 0.91)])
def test_tenth_edition_is_explained_within_armies_that_the_fit_never_saw(designs, name, least):
    units = audited(designs["10e", name], name)
    priced = pl.col("published") > 0, pl.col("unpriced").is_null(), ~pl.col("crucible")
    assert units.height == designs["10e"]["units"].filter(priced).height >= 1100
    assert 0.87 < units["published"].is_between(units["low"], units["high"]).mean() < 0.93
    large = units.filter(pl.len().over("faction") >= 15)
    logs = pl.col("published").log()
    spread = large.select(((logs - logs.mean().over("faction")) ** 2).sum()).item()
    assert 1 - (large["residual"] ** 2).sum() / spread >= least


def test_tyranid_residuals_rank_as_the_papers_do(designs, shared):
    with (shared / "cases" / "tyranids-2026-10.csv").open(encoding="utf-8") as file:
        paper = {name_key(row["unit"]): float(row["residual_pct"]) for row in csv.DictReader(file)}
    units = audited(designs["11e", "hedonic"], "hedonic").filter(faction="Tyranids")
    names = dict(designs["11e"]["units"].select("unit_id", "unit").rows())
    ours = {name_key(names[unit]): each for unit, each in units["unit_id", "residual"].rows()}
    assert spearman(np.array([ours[n] for n in paper]), np.array([*paper.values()])) >= 0.85


def test_shuffling_an_armys_prices_leaves_its_costs_unchanged(designs):
    design = designs["10e", "extended"]
    prices = design.units["published"].to_list()
    rows = design.units.select((pl.col("faction") == "Orks") & (pl.col("published") > 0))
    rows = rows.to_series().arg_true().to_list()
    for row, other in zip(rows, np.random.default_rng(0).permutation(rows), strict=True):
        prices[row] = design.units["published"][int(other)]
    shuffled = replace(design, units=design.units.with_columns(published=pl.Series(prices)))
    before, after = (audited(each, "extended") for each in (design, shuffled))
    moved = ~np.isclose(before["computed"], after["computed"], rtol=1e-9, atol=0)
    assert np.array_equal(moved, before["faction"] != "Orks")


@pytest.mark.parametrize("edition", ["10e", "11e"])
def test_a_shipped_formula_is_what_its_command_makes(designs, edition):
    """To remake them, see docs/wh40k.md."""
    made = trained(designs[edition, "extended"], formula("extended"))
    shipped = formula(edition).parameters
    assert {**shipped, "model": None} == {**made.parameters, "model": None}
    prices = (each["model"]["prices"] for each in (shipped, made.parameters))
    ours, fresh = ({name: float(price) for name, price in each.items()} for each in prices)
    assert ours == pytest.approx(fresh, abs=0.01)
