import contextlib

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from catalog.heroscape.effects import Effect, parse_effect
from catalog.heroscape.glossary import official_powers, parse_powers, with_number


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("R5 A4 x3", "R5 A4 x3"),
        ("r5a4x3", "R5 A4 x3"),
        ("Range 5. Attack 4. 3 times", "R5 A4 x3"),
        ("Range: 5, Attack: 4, \u00d73", "R5 A4 x3"),
        ("4R/5A/3APT", "R4 A5 x3"),
        ("R5 A4 x1,5", "R5 A4 x1.5"),
        ("Attack 4, Line 8", "R8 A4 area"),
        ("Range 4. Explosion 1. Attack 3.", "R4 A3 area"),
        ("R5 A3 zig-zag 4", "R5 A3 zigzag 4"),
        ("2 attacks", "x2"),
        ("D20: 9 or higher ignores all wounds", "d20 9+ saves"),
        ("11-20 takes no damage against ranged attacks", "d20 11+ saves vs ranged"),
        ("R4 area 12+ wounds", "R4 area d20 12+ 1 wound"),
        ("R4 area 2 12+ wounds", "R4 area 2 d20 12+ 1 wound"),
        ("R1 x3,13-15 1 wound,16+: 2 wounds", "R1 x3 d20 13-15 1 wound, 16+ 2 wounds"),
        ("R4 17+ kills heroes, 8+ kills squads", "R4 d20 8+ destroys squad, 17+ destroys hero"),
        ("d20 12+ +2 attack dice", "d20 12+ adds 2 dice"),
        ("d20 12+ no defence", "d20 12+ ignores defense"),
        ("16+ take another turn", "d20 16+ extra turn"),
        ("Defence Bonus 3/2", "defense bonus 1.5"),
        ("Terrain, in part", "terrain, in part"),
    ],
)
def test_notation_is_read_as_designers_type_it(typed, plain):
    assert str(parse_effect(typed)) == plain


def test_a_special_attack_is_its_range_dice_and_targets():
    assert parse_effect("R5 A4 x3") == Effect("special attack", range=5, attack=4, targets=3)


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("A4 x3", "needs its range"),
        ("R5", "needs its attack"),
        ("d20 12+ destroys", "needs its range"),
        ("R5 A4 R6", "gives its range twice"),
        ("R2.5 A4", "not a whole number"),
        ("R5 A400", "not between 0 and 50"),
        ("R5 A4 x0", "not between"),
        ("d20 21+ saves", "a d20 rolls 1 to 20"),
        ("d20 9 saves", r"write 9\+"),
        ("R4 12+ 0 wounds", "must be 1 to 50"),
        ("R4 12+ 1 wound vs ranged", "cannot be limited to ranged"),
        ("R4 A3 12+ 1 wound", "takes no attack"),
        ("R4 9+ saves 12+ 1 wound", "mixes d20 attack and d20 defense"),
        ("16+ extra turn, 19+ extra turn", "more than one roll"),
        ("d20", "does not say what the power does"),
        ("R5 A4 and sets it alight", 'cannot be read from "and sets'),
    ],
)
def test_bad_notation_says_what_is_wrong(typed, problem):
    with pytest.raises(ValueError, match=problem):
        parse_effect(typed)


@pytest.mark.parametrize(
    ("cell", "powers"),
    [
        ("flying, DISENGAGE", [("Flying", "flying"), ("Disengage", "disengage")]),
        ("Vanish 12", [("Vanish 12", "d20 12+ saves")]),
        ("vanish 9+", [("Vanish 9", "d20 9+ saves")]),
        ("Melee Defence 3", [("Melee Defense 3", "defense bonus 1.5")]),
        ("Ice Shard Breath Special Attack", [("Ice Shard Breath", "R5 A4 x3")]),
        ("R5, A4, x3, Slither", [(None, "R5 A4 x3"), ("Slither", "terrain")]),
        ("Spit (R5, A2), Extra Arms", [("Spit", "R5 A2"), ("Extra Arms", "unknown")]),
        ("Spit - R5 A2 (x3)", [("Spit", "R5 A2 x3")]),
        ("Spit Range: 5 Attack: 2", [("Spit", "R5 A2")]),
        ("Hold the Line: aura", [("Hold the Line", "aura")]),
        ("Frenzy: d20 11+ extra turn", [("Frenzy", "d20 11+ extra turn")]),
        ("Bonding; Area Denial", [("Bonding", "bonding"), ("Area Denial", "unknown")]),
        ("none", []),
    ],
)
def test_a_cell_lists_powers_by_name_or_notation(cell, powers):
    assert [(name, str(effect)) for name, effect in parse_powers(cell, {})] == powers


def test_a_cell_of_too_many_powers_is_refused():
    with pytest.raises(ValueError, match="limit of 20 powers"):
        parse_powers("x2;" * 21, {})


def test_every_official_power_is_written_in_plain_notation():
    for name, notation in official_powers().values():
        effect = parse_effect(with_number(notation, "4"))
        assert effect.kind != "unknown", name
        assert parse_effect(str(effect)) == effect, name


WORDS = (
    "R5 A4 x3 x 2 20 1 9+ 3-7 d20 saves destroys wounds hero squad vs ranged area zigzag extra"
    " combined turn adds dice flying Vanish attack bonus 1/2 , ; : ( ) - . in part N"
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join) | st.text(max_size=20))
@example("d20 1 defects")
@example("R5 area 1 20 destroys")
def test_any_cell_is_refused_or_reads_back_from_its_plain_notation(cell):
    powers = []
    with contextlib.suppress(ValueError):
        powers = parse_powers(cell, {})
    for _, effect in powers:
        assert parse_effect(str(effect)) == effect
