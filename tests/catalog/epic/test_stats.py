from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.epic import stats
from catalog.epic.abilities import Ability, parse_abilities
from catalog.epic.rolls import parse_stat


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("25", "25"),
        ("1,5", "3/2"),
        ("1/3", "1/3"),
        ("AD", "5"),
        ("2AD", "10"),
        ("1+D6", "9/2"),
        ("d6-1", "5/2"),
        ("-D3", "-2"),
        ("70+D6x10", "105"),
        ("D[1 2 4]", "7/3"),
    ],
)
def test_a_stat_is_its_exact_average_and_reads_back_as_written(text, mean):
    stat = parse_stat(text)
    assert stat.mean == Fraction(mean)
    assert parse_stat(str(stat)) == stat


@pytest.mark.parametrize(
    ("text", "cm"),
    [
        ("25cm", 25),
        ("25", 25),
        ("12,5 CM", 12.5),
        ("30+2D6cm", 37),
        ("30cm+ 2D6cm (4D6 on charge)", 37),
        ("10cm (on Charge order only)", 10),
        ("20/30cm", 30),
        ("15cm Max", 15),
        ("N/A", 0),
    ],
)
def test_a_move_is_the_greatest_average(text, cm):
    assert stats.parse_move(text).mean == cm


@pytest.mark.parametrize(
    ("text", "save", "fixed"),
    [
        ("4+", 4, None),
        ("4", 4, None),
        ("None", None, None),
        ("N.A", None, None),
        ("-", None, None),
        ("D3", 2, None),
        ("6+ Fixed", 6, 6),
        ("4+, 6+ Fixed", 4, 6),
        ("4+/6+f", 4, 6),
        ("4+ Fixed (Includes CC)", 4, 4),
    ],
)
def test_the_best_save_counts_whether_or_not_it_is_fixed(text, save, fixed):
    found, abilities = stats.parse_save(text)
    assert (found and found.mean) == save
    assert abilities == ((Ability("Fixed Save", fixed),) if fixed else ())


@pytest.mark.parametrize(
    ("text", "kind", "movers"),
    [
        ("Super-Heavy", "superheavy", []),
        ("Light artillery", "artillery", []),
        ("Vehicle, Superheavy", "superheavy", []),
        ("Cavalry, Skimmer", "cavalry", ["Skimmer"]),
        ("Flier", "vehicle", ["Flyer"]),
    ],
)
def test_a_type_is_the_largest_class_named(text, kind, movers):
    assert stats.parse_type(text) == (kind, tuple(map(Ability, movers)))


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (stats.parse_save, "9+", "is not a D6 save"),
        (stats.parse_save, "0", "is not a D6 save"),
        (stats.parse_move, "10xm", "is not a move"),
        (stats.parse_move, '6"', "is not a move"),
        (stats.parse_move, "-5cm", "is not between"),
        (stats.parse_caf, "3/5", "is not a close assault factor"),
        (stats.parse_morale, "2.5", "is not a D6 morale"),
        (stats.parse_type, "boat", "is not a type"),
        (parse_stat, "999D6", "must roll 1 to 100 dice"),
        (parse_stat, "0.333333", "write a fraction"),
        (parse_abilities, "Transport 2; Transport 3", "gives both"),
    ],
)
def test_a_bad_stat_says_what_is_wrong(parse, text, message):
    with pytest.raises(ValueError, match=message):
        parse(text)


def test_abilities_take_their_own_names_and_keep_their_numbers():
    text = "psyker, TRANSPORT (5); all-around armour; +3 damage; Smoke Screen; none"
    assert parse_abilities(text) == (
        Ability("All-around Save"),
        Ability("Penetrating", 3),
        Ability("Psychic"),
        Ability("Smoke Screen"),
        Ability("Transport", 5),
    )


@given(st.text("0123456789 +-/,.()[]DdAxcmf", max_size=12))
def test_any_text_is_a_stat_or_a_value_error(text):
    for parse in (stats.parse_move, stats.parse_save, stats.parse_caf, stats.parse_morale):
        try:
            parse(text)
        except ValueError as error:
            assert str(error).startswith("is not ")
