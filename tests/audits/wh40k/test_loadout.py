from contextlib import nullcontext
from itertools import combinations_with_replacement, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audits.wh40k.attack import Weapon
from audits.wh40k.datasheet import Datasheet, Limit, Option, Profile
from audits.wh40k.loadout import NoLoadoutError, aims_of, best_loadouts, default_loadout, used
from schemas.dice import Dice
from schemas.weapon_keywords import parse_keywords


def profile(name, keywords="", melee=False):
    dice = Weapon(Dice(bonus=1), 3, 4, 0, Dice(bonus=1), melee)
    return Profile(name, name.split(":")[0], None if melee else 24, dice, parse_keywords(keywords))


PROFILES = (
    profile("bolter"),
    profile("plasma: standard"),
    profile("plasma: supercharge"),
    profile("pistol", "Pistol"),
    profile("stubber", "Close-quarters"),
    profile("knife", melee=True),
    profile("fist", melee=True),
    profile("tail", "Extra Attacks", melee=True),
    profile("spear: thrown"),
    profile("spear: held", melee=True),
)
WORTH = [3, 4, 5, 2, 2, 1, 6, 1, 1, 2]
WEAPONS = sorted({each.weapon for each in PROFILES})


def option(kind, least, most, *within, default=0, paid=False, weights=()):
    weapons = tuple(each for each in within if isinstance(each, str))
    children = tuple(each for each in within if isinstance(each, Option))
    return Option(kind, least, most, default, paid, weapons, weights, children)


def sheet_of(size, *options, limits=(), keywords=()):
    return Datasheet(10, size, frozenset(keywords), (), PROFILES, options, limits)


def attacks(sheet, loadout=None):
    [uses] = aims_of(sheet, [WORTH])
    loadout = loadout or best_loadouts(sheet, [uses])[0]
    return sorted(PROFILES[index].name for kit in loadout for index in used(kit, uses))


@pytest.mark.parametrize(
    ("kit", "keywords", "expected"),
    [
        (["plasma"], [], ["plasma: supercharge"]),
        (["bolter", "pistol"], [], ["bolter"]),
        (["bolter", "pistol", "stubber"], [], ["pistol", "stubber"]),
        (["bolter", "pistol"], ["monster"], ["bolter", "pistol"]),
        (["bolter", "stubber"], ["vehicle"], ["bolter", "stubber"]),
        (["knife", "fist", "fist", "tail"], [], ["fist", "tail"]),
        (["spear"], [], ["spear: held", "spear: thrown"]),
    ],
)
def test_a_model_attacks_with_what_the_rules_allow(kit, keywords, expected):
    assert attacks(sheet_of(1, option("model", 1, 1, *kit), keywords=keywords)) == expected


def test_a_squad_takes_the_best_free_weapons_that_its_limits_allow():
    trooper = option("model", 0, 5, "bolter", default=5)
    gunner, champion = option("model", 0, 2, "plasma"), option("model", 0, 5, "fist", paid=True)
    sheet = sheet_of(5, option("group", 5, 10, trooper, gunner, champion))
    assert attacks(sheet) == ["bolter"] * 3 + ["plasma: supercharge"] * 2
    assert attacks(sheet, default_loadout(sheet)) == ["bolter"] * 5


def test_options_that_cannot_make_the_minimum_size_give_no_loadout():
    sheet = sheet_of(5, option("model", 1, 3, "bolter"))
    with pytest.raises(NoLoadoutError, match="no legal loadout"):
        best_loadouts(sheet, aims_of(sheet, [WORTH]))


def test_an_endless_search_is_given_up():
    counted = [tuple(int(at == each) for at in range(6)) for each in range(6)]
    gear = [option("wargear", 0, 50, "bolter", weights=weights) for weights in counted]
    limits = (Limit(50, per_model=False, only_grows=True),) * 6
    sheet = sheet_of(1, option("model", 1, 1, *gear, weights=(0,) * 6), limits=limits)
    with pytest.raises(NoLoadoutError, match="too many options"):
        best_loadouts(sheet, aims_of(sheet, [WORTH]))


def every_choice(options, limit):
    """Each legal way to take the options, as (members, loose weapons, kits, weight)."""

    def total(ways):
        starts = (0, (), (), 0)
        return tuple(sum((way[at] for way in ways), start) for at, start in enumerate(starts))

    def ways_of(each):
        within = every_choice(each.children, limit)
        if each.kind == "group":
            return [way for way in within if each.least <= way[0] <= each.most]
        ones = [(1, each.weapons + loose, (), each.weights[0] + n) for _, loose, _, n in within]
        if each.kind == "model" and limit.per_model:
            ones = [(1, (), (kit,), 0) for _, kit, _, n in ones if n <= limit.most]
        elif each.kind == "model":
            ones = [(1, (), (kit,), n) for _, kit, _, n in ones]
        counts = range(each.least, (each.least if each.paid else each.most) + 1)
        return [total(taken) for n in counts for taken in combinations_with_replacement(ones, n)]

    return {total(ways) for ways in product(*map(ways_of, options))}


def options_of(kind, children, most):
    return st.builds(
        lambda least, more, weapons, within, paid, weight: Option(
            kind, least, min(least + more, most), 0, paid, weapons, (weight,), tuple(within)
        ),
        st.integers(0, 1),
        st.integers(1, most),
        st.just(()) if kind == "group" else st.tuples(st.sampled_from(WEAPONS)),
        children,
        st.sampled_from([False] * 7 + [kind != "group"]),
        st.sampled_from([0] if kind == "group" else [0, 0, 1, 1, -1]),
    )


wargear = options_of("wargear", st.just([]), 1)
choices = wargear | options_of("group", st.lists(wargear, min_size=2, max_size=4), 2)
models = options_of("model", st.lists(choices, max_size=3), 2)
worths = st.lists(st.integers(0, 9), min_size=len(PROFILES), max_size=len(PROFILES))


@settings(max_examples=100)
@given(
    st.lists(models, min_size=1, max_size=2),
    st.integers(1, 2),
    st.builds(Limit, st.integers(0, 3), st.booleans(), st.just(False)),
    st.lists(worths, min_size=2, max_size=2),
)
def test_the_search_finds_what_trying_everything_finds(options, size, limit, aims):
    sheet = sheet_of(size, *options, limits=(limit,))
    legal = [k for *_, k, n in every_choice(options, limit) if len(k) == size and n <= limit.most]
    with nullcontext() if legal else pytest.raises(NoLoadoutError):
        found = best_loadouts(sheet, aims_of(sheet, aims))
    for worth, loadout in zip(aims, found, strict=True) if legal else ():
        [uses] = aims_of(sheet, [worth])
        scores = [
            sum(worth[i] for kit in kits for i in used(kit, uses)) for kits in [loadout, *legal]
        ]
        assert scores[0] == max(scores[1:])
