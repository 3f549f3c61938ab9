import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from audits.backtest import price_moves, scored


def units(**prices):
    rows = [(name, "Army", name.rstrip("2"), price) for name, price in prices.items()]
    return pl.DataFrame(rows, ["unit_id", "faction", "unit", "published"], orient="row")


def changes(count=200):
    random = np.random.default_rng(0)
    before = random.integers(10, 20, count) * 5
    gap = random.integers(-3, 4, count) * 5
    return pl.DataFrame(
        {
            "thread": np.arange(count),
            "before": before,
            "after": before + np.where(gap + random.normal(0, 20, count) > 0, 5, -5),
            "computed": before + gap * 1.0,
            "last_change": random.choice([-0.1, 0, 0.1], count),
        }
    )


def test_a_move_knows_only_the_change_before_it_even_under_a_new_id():
    versions = [
        units(a=100, b=50, c=0),
        units(a=200, b=None, c=10),
        units(a2=200, b=60),
        units(a2=150),
    ]
    moves = price_moves(versions).select("step", "unit_id", "before", "after", "last_change")
    assert moves.rows() == [(0, "a", 100, 200, 0), (2, "a2", 200, 150, pytest.approx(np.log(2)))]


def test_each_auc_agrees_with_scikit_learn():
    table = changes()
    forecasts = table["computed"] / table["before"], -table["before"], -table["last_change"]
    expected = [roc_auc_score(table["after"] > table["before"], each) for each in forecasts]
    pooled = scored(table)
    assert pooled["auc"].to_list() == pytest.approx(expected)
    assert pooled["lead"][1] == pytest.approx(expected[0] - expected[1])
    assert pooled["auc"].is_between(pooled["auc_low"], pooled["auc_high"], "none").all()


def test_repeats_of_one_unit_do_not_narrow_the_interval():
    def width(table):
        return (scored(table)["auc_high"] - scored(table)["auc_low"])[0]

    repeated = pl.concat([changes()] * 4)
    assert width(repeated) == pytest.approx(width(changes()))
    strangers = repeated.with_columns(thread=pl.int_range(pl.len()))
    assert width(strangers) == pytest.approx(width(changes()) / 2, rel=0.15)


def test_without_a_rise_and_a_fall_there_is_no_auc():
    assert scored(changes().filter(pl.col("after") > pl.col("before")))["auc"].is_null().all()
    assert scored(changes().clear())["auc"].is_null().all()
