import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audits.wh40k.attack import Reroll, Situation, Target, Weapon, odds
from audits.wh40k.editions import edition_named
from audits.wh40k.engine import (
    failed_saves_to_destroy,
    mean_failed_saves,
    outcomes,
    wounds_without_end,
)
from audits.wh40k.weapons import with_keywords
from schemas.dice import parse_dice
from schemas.errors import AuditError
from schemas.weapon_keywords import parse_keywords
from tests.audits.wh40k import icepool_twin

TENTH, ELEVENTH = (Situation(edition_named(name)) for name in ("10th", "11e"))
HORDE = Target(toughness=4, save=7, wounds=1, models=100)


def gun(attacks=36, skill=3, strength=4, ap=0, damage=1, keywords="", **rest):
    bare = Weapon(parse_dice(str(attacks)), skill, strength, ap, parse_dice(str(damage)), **rest)
    return with_keywords(bare, parse_keywords(keywords))


def outcome(weapons, target, situation=TENTH):
    return outcomes([([odds(each, target, situation) for each in weapons], target)])[0]


def removed(weapon, target=HORDE, situation=TENTH):
    return pytest.approx(outcome([weapon], target, situation).wounds_removed, abs=1e-10)


def rolls(*texts):
    return st.sampled_from([parse_dice(text) for text in texts])


rerolls = st.sampled_from(Reroll)
weapons = st.builds(
    Weapon,
    attacks=rolls("1", "4", "D3", "D6+1"),
    skill=st.integers(2, 6),
    strength=st.integers(1, 12),
    ap=st.integers(-4, 0),
    damage=rolls("1", "2", "3", "D3", "D6+1"),
    melee=st.just(False),
    psychic=st.just(False),
    conversion=st.just(False),
    ignores_cover=st.just(False),
    sustained_hits=rolls("0", "1", "D3"),
    rapid_fire=rolls("0", "1", "D3"),
    melta=rolls("0", "2"),
    blast=st.integers(0, 2),
    anti=st.sampled_from([(), (("vehicle", 3),), (("fly", 2),)]),
    hit_modifier=st.integers(-2, 2),
    wound_modifier=st.integers(-2, 2),
    reroll_hits=rerolls,
    reroll_wounds=rerolls,
    critical_hit=st.integers(4, 6),
    critical_wound=st.just(6),
    **dict.fromkeys(["torrent", "heavy", "lance", "lethal_hits"], st.booleans()),
    devastating_wounds=st.booleans(),
)
targets = st.builds(
    Target,
    toughness=st.integers(2, 12),
    save=st.integers(2, 7),
    wounds=st.integers(1, 5),
    models=st.integers(1, 6),
    invulnerable=st.integers(4, 7),
    feel_no_pain=st.integers(5, 7),
    keywords=st.just(frozenset({"vehicle"})),
    stealth=st.just(False),
    hit_modifier=st.integers(-1, 0),
    wound_modifier=st.just(0),
    ap_reduction=st.just(0),
    damage_reduction=st.integers(0, 1),
    halve_damage=st.booleans(),
    reroll_saves=st.sampled_from([Reroll.NONE, Reroll.ONES, Reroll.FAILED]),
)
situations = st.builds(
    TENTH._replace, **dict.fromkeys(["stationary", "half_range", "cover", "charged"], st.booleans())
)


@given(st.lists(weapons, min_size=1, max_size=2), targets, situations)
def test_every_chance_agrees_with_icepool(volley, target, situation):
    exact = icepool_twin.wounds_removed(volley, target, situation)
    chances = outcome(volley, target, situation).wounds
    expected = [float(exact.probability(wounds)) for wounds in range(len(chances))]
    assert chances == pytest.approx(expected, abs=1e-11)


@given(st.lists(st.tuples(st.lists(weapons, max_size=3), targets), min_size=2, max_size=6))
def test_a_batch_gives_what_its_matchups_give_alone(batch):
    together = outcomes([([odds(w, t, TENTH) for w in volley], t) for volley, t in batch])
    for found, (volley, target) in zip(together, batch, strict=True):
        assert found.wounds == pytest.approx(outcome(volley, target).wounds, abs=1e-12)


@given(st.lists(weapons, max_size=3), targets)
def test_a_target_without_end_is_one_too_large_to_destroy(volley, target):
    attacks = [odds(weapon, target, TENTH) for weapon in volley]
    [large] = outcomes([(attacks, target._replace(models=150))])
    assert wounds_without_end([(attacks, target)]) == pytest.approx([large.wounds_removed])


@given(weapons, situations)
def test_mean_failed_saves_are_the_kills_in_a_horde(weapon, situation):
    attack = odds(weapon._replace(blast=0), HORDE, situation, copies=2)
    assert outcomes([([attack], HORDE)])[0].models_killed == pytest.approx(
        mean_failed_saves(attack)
    )


def test_fishing_for_lethal_hits_gives_16_wounds_from_36_shots():
    weapon = gun(strength=8, keywords="Lethal Hits", reroll_hits=Reroll.FISH)
    assert removed(weapon, HORDE._replace(toughness=9)) == 16


def test_d3_damage_less_one_averages_four_thirds():
    target = Target(toughness=1, save=7, wounds=10, damage_reduction=1)
    assert removed(gun(1, damage="D3", keywords="Torrent"), target) == 5 / 6 * 4 / 3


def test_wounds_carry_from_one_weapon_to_the_next():
    light, heavy = (gun(1, strength=8, damage=each, keywords="Torrent") for each in (1, 2))
    target = Target(toughness=4, save=7, wounds=2, models=2)
    assert outcome([light, heavy], target).wounds * 36 == pytest.approx([1, 5, 30, 0, 0])
    assert outcome([heavy, light], target).wounds * 36 == pytest.approx([1, 5, 5, 25, 0])


@pytest.mark.parametrize(
    ("weapon", "target", "situation", "tenth", "eleventh"),
    [
        (gun(ap=-1), {"save": 3}, {"cover": True}, 4, 4.5),
        (gun(), {"save": 3}, {"cover": True}, 4, 3),
        (gun(), {"save": 4}, {"cover": True}, 4, 4.5),
        (gun(melee=True), {"save": 4, "stealth": True}, {"cover": True}, 6, 6),
        (gun(), {"stealth": True}, {}, 9, 9),
        (gun(), {"stealth": True, "hit_modifier": -1}, {}, 9, 6),
        (gun(keywords="Ignores Cover"), {"stealth": True}, {}, 9, 12),
        (gun(keywords="Psychic"), {"hit_modifier": -1, "stealth": True}, {}, 9, 12),
        (gun(keywords="Blast 2"), {"models": 54, "wounds": 2}, {}, 56 / 3, 56 / 3),
        (gun(keywords="Cleave 1", melee=True), {"models": 54, "wounds": 2}, {}, 46 / 3, 46 / 3),
        (gun(keywords="Heavy", hit_modifier=1), {}, {"stationary": True}, 15, 15),
        (gun(keywords="Conversion, Sustained Hits 1"), {}, {}, 21, 21),
        (gun(keywords="Conversion, Sustained Hits 1"), {}, {"half_range": True}, 15, 15),
        (gun(ap=-1), {"save": 3, "ap_reduction": 2}, {}, 4, 4),
        (gun(), {"wound_modifier": -2}, {}, 8, 8),
        (
            gun(keywords="Lethal Hits, Devastating Wounds, Anti-Fly 2+"),
            {"save": 2, "keywords": frozenset({"fly"})},
            {"decline_lethal_hits": True},
            16,
            20,
        ),
    ],
)
def test_each_edition_plays_its_own_rules(weapon, target, situation, tenth, eleventh):
    for rules, expected in ((TENTH, tenth), (ELEVENTH, eleventh)):
        assert removed(weapon, HORDE._replace(**target), rules._replace(**situation)) == expected


def test_indirect_fire_out_of_sight_never_hits_on_a_3():
    weapon = gun(skill=2, keywords="Indirect Fire")
    assert removed(weapon, HORDE._replace(save=6), TENTH._replace(unseen=True)) == 6


@pytest.mark.parametrize(
    ("damage", "wounds", "feel_no_pain", "expected"),
    [("2", 3, 7, 2), ("D3", 2, 7, 4 / 3), ("1", 4, 5, 6), ("2", 1, 4, 4 / 3), ("0", 1, 7, np.inf)],
)
def test_failed_saves_to_destroy_a_model(damage, wounds, feel_no_pain, expected):
    attack = odds(gun(damage=damage), HORDE._replace(feel_no_pain=feel_no_pain), TENTH)
    assert failed_saves_to_destroy(attack.damage, wounds) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("weapon", "target"),
    [
        (gun(attacks="100D100"), HORDE),
        (gun(attacks=2000, keywords="Sustained Hits 2"), HORDE),
        (gun(damage="100D100"), HORDE),
        (gun(), HORDE._replace(models=10**9)),
        (gun(), HORDE._replace(wounds=100)),
    ],
)
def test_input_past_a_limit_is_refused(weapon, target):
    with pytest.raises(AuditError, match="past the limit"):
        outcome([weapon], target)


@pytest.mark.parametrize("name", ["Sustained Hits", "Rapid Fire", "Melta", "Blast"])
@pytest.mark.parametrize(("own", "given"), [(2, 1), (1, 2)])
def test_a_weapon_that_is_given_a_keyword_again_keeps_the_better(name, own, given):
    armed = with_keywords(gun(keywords=f"{name} {own}"), parse_keywords(f"{name} {given}"))
    assert armed == gun(keywords=f"{name} 2") != gun(keywords=f"{name} 1")
