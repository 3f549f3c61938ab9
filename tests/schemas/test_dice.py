from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.dice import Dice, parse_dice


@pytest.mark.parametrize(
    ("text", "written", "mean"),
    [
        ("3", "3", 3),
        ("d6", "D6", Fraction(7, 2)),
        ("2D6 + 1", "2D6+1", 8),
        ("30+2D6", "2D6+30", 37),
        ("1D3-1", "D3-1", 1),
    ],
)
def test_dice_are_read_as_players_write_them(text, written, mean):
    assert (str(parse_dice(text)), parse_dice(text).mean) == (written, mean)


@pytest.mark.parametrize("text", ["", "D", "D1", "0D6", "101D6", "D101", "2.5", "1 0", "9" * 5000])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match=r"write it like|must roll"):
        parse_dice(text)


def test_a_bonus_is_added_to_the_roll_and_not_to_its_sides():
    assert str(parse_dice("D6").plus(1)) == "D6+1"


@given(st.builds(Dice, st.integers(1, 100), st.integers(2, 100), st.integers(-99, 99)))
def test_dice_read_back_as_they_are_written(dice):
    assert parse_dice(str(dice)) == dice


@given(st.text("0123456789dD+- x\u0663", max_size=12))
def test_any_text_is_dice_or_a_plain_refusal(text):
    with suppress(ValueError):
        assert parse_dice(str(parse_dice(text))) == parse_dice(text)
