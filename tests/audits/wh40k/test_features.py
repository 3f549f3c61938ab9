import csv
import io
import math

import numpy as np
import pytest

from audits.findings import cost
from audits.formula import load_formula
from audits.registry import formula_folder
from audits.wh40k.game import GAME
from schemas.errors import AuditError

TROOPER = (
    {"unit": "Troopers", "faction": "Ash", "points": 80, "models": 6, "keywords": "Infantry"}
    | {"M": 6, "T": 4, "Sv": 3, "W": 2, "Ld": 6, "OC": 2}
    | {"weapon": "Rifle", "range": 24, "A": 6, "skill": 3, "S": 4, "AP": 0, "D": 1}
)


def catalogue_of(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list({column: None for row in rows for column in row}))
    writer.writeheader()
    writer.writerows(rows)
    return GAME.importer.read({"army.csv": text.getvalue().encode()})


def formula(name):
    return load_formula(str(name), formula_folder("wh40k"))


def features(name="hedonic", **changes):
    design = GAME.design(catalogue_of(TROOPER | changes), formula(name))
    return dict(zip((each.name for each in design.features), design.values[0], strict=True))


def costing(**changes):
    return cost(GAME, catalogue_of(TROOPER | changes), formula("11e"))


def points(**changes):
    return costing(**changes).terms["points"].sum()


def test_capabilities_are_what_the_dice_give():
    found = features()
    assert found["damage into Marines"] == pytest.approx(math.log1p(36 * 2 / 3 / 2 / 3 / 5.8))
    assert found["durability against small arms"] == pytest.approx(math.log(12 * 2 * 3))
    assert found["durability against plasma"] == pytest.approx(math.log(6 * 1.2 * 1.2))
    assert found["total OC"] == pytest.approx(math.log(13))
    assert (found["melee share"], features(range="Melee")["melee share"]) == (0, 1)


def test_a_unit_stands_still_but_is_never_close_or_charging():
    def damage(keywords):
        return features(**{"weapon keywords": keywords})["damage into Marines"]

    assert damage("Rapid Fire 2, Melta 2, Lance, Ignores Cover") == damage("") < damage("Heavy")


def test_damage_is_not_capped_by_the_size_of_the_stand_in():
    assert features(A=60)["damage into Marines"] == pytest.approx(math.log1p(40 / 5.8))


def test_a_price_a_name_and_other_units_change_no_feature():
    other = TROOPER | {"unit": "Zealots", "A": 20, "rules": "Stealth"}
    renamed = TROOPER | {"unit": "Deep Strike Aura", "faction": "Smoke", "points": 999}
    alone, together = (
        GAME.design(catalogue_of(*rows), formula("extended"))
        for rows in ([TROOPER], [renamed, other])
    )
    assert any(np.allclose(alone.values[0], row, rtol=0, atol=1e-12) for row in together.values)


@pytest.mark.parametrize(
    ("changes", "perk"),
    [
        ({"rules": "deep strike"}, "Deep Strike"),
        ({"rules": 'Scouts 6"'}, "Scouts"),
        ({"keywords": "Infantry, FLY"}, "Fly"),
        ({"weapon keywords": "anti-fly 2+"}, "Anti-X"),
        ({"weapon keywords": "Close-quarters"}, "Pistol"),
        ({"leads": "Guards"}, "Leader"),
        ({"abilities": "Plot: Each round you gain 1CP."}, "command points rule"),
        ({"abilities": "Dread (Aura): Nearby foes tremble."}, "Aura"),
        ({"abilities": "Mend: It regains 1 lost wound."}, "heals or returns models"),
        ({"abilities": "Zap: The target suffers D3 mortal wounds."}, "mortal wounds rule"),
    ],
)
def test_a_perk_is_found_in_keywords_rules_and_text(changes, perk):
    assert (features()[perk], features(**changes)[perk]) == (0, 1)


@pytest.mark.parametrize(
    ("text", "measure", "expected"),
    [
        ("Always re-roll the Hit roll.", "damage added to itself", 1 / 3),
        ("In melee, re-roll the Hit roll.", "damage added to itself", 0),
        ("If it is raining, add 1 to the Hit roll.", "damage added to itself", 0.5 / 4),
        ("Once per battle, add 1 to the Hit roll.", "damage added to itself", 0.3 / 4),
        ("Its foes subtract 1 from the Hit roll.", "durability added to itself", 1 / 3),
        ("While leading, add 1 to the Hit roll.", "damage added to itself", 0),
    ],
)
def test_an_ability_is_played_in_the_dice(text, measure, expected):
    assert features("extended", abilities=f"Knack: {text}")[measure] == pytest.approx(expected)


def test_what_a_leader_adds_weighs_more_on_a_small_leader():
    def added(**changes):
        ability = "Drill: While leading, add 1 to the Hit roll."
        return features("extended", abilities=ability, **changes)[
            "damage added to the unit it leads"
        ]

    assert added(models=1) > added(models=1, W=12) > 0


def test_a_damaged_bracket_is_no_defence():
    found = features("extended", abilities="Damaged: When hurt, subtract 1 from the Hit roll.")
    assert (found["Damaged bracket"], found["durability added to itself"]) == (1, 0)


def test_a_dial_takes_its_perk_out_of_the_dice_and_nothing_else():
    lethal = TROOPER | {"weapon keywords": "Lethal Hits", "rules": "Feel No Pain 5+"}
    design = GAME.design(catalogue_of(lethal), formula("hedonic"))
    names = [each.name for each in design.features]
    without = {k: dict(zip(names, v[0], strict=True)) for k, v in design.counterfactuals().items()}
    has, plain = features(**lethal), features()
    for perk, lost, kept in (
        ("Lethal Hits", "damage into Marines", "durability against plasma"),
        ("Feel No Pain", "durability against plasma", "damage into Marines"),
    ):
        assert has[lost] > plain[lost] == pytest.approx(without[perk][lost])
        assert without[perk][kept] == pytest.approx(has[kept])
    assert without["Blast"] == has


@pytest.mark.parametrize(
    "better",
    [
        *({"A": 7}, {"skill": 2}, {"S": 5}, {"AP": -1}, {"D": 2}, {"range": 36}, {"models": 7}),
        *({"M": 10}, {"T": 5}, {"Sv": 2}, {"W": 3}, {"Ld": 5}, {"invulnerable": 4}),
        *({"rules": "Feel No Pain 5+"}, {"rules": "Deep Strike"}, {"rules": "Stealth"}),
    ],
    ids=str,
)
def test_a_better_stat_costs_more_under_the_shipped_formula(better):
    assert points(**better) > points()


def test_terms_say_what_the_unit_has():
    inputs = dict(costing(rules="Feel No Pain 5+").terms.select("term", "input").rows())
    assert "4 Marines" in inputs["damage"]
    assert inputs["durability"].startswith("hits to destroy: 108 small arms")
    assert inputs["movement"] == 'Move 6"'


def test_what_the_formula_cannot_read_is_named_and_the_rest_is_priced():
    odd = costing(abilities="Whistle: It plays a tune.", **{"weapon keywords": "Sticky"})
    assert odd.remarks["reason"].to_list() == ["not priced: Sticky, Whistle"]
    assert odd.terms["points"].sum() == pytest.approx(points())


@pytest.mark.parametrize(
    "changes", [{"A": 2000}, {"D": "100D100"}, {"weapon keywords": "Melta 1000"}], ids=str
)
def test_a_unit_past_a_limit_is_unpriced_and_stops_no_other(changes):
    huge = TROOPER | changes | {"unit": "Titans"}
    assert costing(**changes).terms.is_empty()
    found = cost(GAME, catalogue_of(TROOPER, huge), formula("11e"))
    assert found.terms["unit_id"].n_unique() == 1
    assert "past the limit" in found.remarks["reason"].item()


def test_a_unit_needs_no_weapon_or_keyword():
    body = TROOPER | dict.fromkeys(["keywords", "weapon", "range", "A", "skill", "S", "AP", "D"])
    assert 0 < cost(GAME, catalogue_of(body), formula("11e")).terms["points"].sum() < points()


def test_a_formula_file_can_add_a_perk(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('extend = "hedonic"\n[features.mine]\nsongs = { text = "a tune" }')
    assert features(path, abilities="Whistle: It plays A Tune.")["songs"] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('features.mine.x = { text = "(" }', "not a regular expression"),
        ('features.mine.x = { measure = "Mvoe" }', "did you mean Move"),
        ('features.mine.Fly = { keyword = "Fly" }', "in two families"),
        ('attackers.plasma.damage = "lots"', "not a number or a dice roll"),
        ("targets.chaff.wounds = 0", ">= 1"),
        ('dials = ["Fly"]', "not a weapon perk"),
        ('terms.nothing = "x"', 'no family "nothing"'),
    ],
)
def test_a_mistake_in_a_formula_file_is_named(tmp_path, line, message):
    path = tmp_path / "mine.toml"
    path.write_text(f'extend = "hedonic"\n{line}')
    with pytest.raises(AuditError, match=message):
        features(path)
