from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.sheets import cells


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("+2", 2),
        ("1,000", 1000),
        ("1 000", 1000),
        ("1,000.00", 1000),
        ("250,0", 250),
        ("75 pts", 75),
    ],
)
def test_points_are_read_as_people_type_them(text, value):
    assert cells.points(text) == value


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("2.9", "not a whole number"),
        ("1.000", "thousands or a decimal"),
        ("inf", "not a number"),
        ("1e3", "not a number"),
        ("1/2", "not a number"),
    ],
)
def test_nothing_is_truncated_or_guessed(text, problem):
    with pytest.raises(ValueError, match=problem):
        cells.points(text)


def test_a_decimal_comma_is_exact():
    assert cells.number("0,1") == Fraction(1, 10)


@given(st.text("'=+-@1a", max_size=5))
def test_guarded_text_is_no_formula_and_comes_back_unchanged(text):
    assert cells.unguarded(cells.guarded(text)) == text
    assert not cells.guarded(text).startswith(("=", "@", "+a", "-a"))
