import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audits.heroscape.dice import mean_wounds, wound_chance
from audits.heroscape.parameters import CombatDie

DIE = CombatDie(skulls=3, shields=2)


@pytest.mark.parametrize(
    ("attack", "defense", "wounds", "percent"),
    [(4, 3, 1, 65.5), (7, 4, 4, 20.8), (3, 5, 1, 32.1), (3, 6, 1, 25.0), (3, 1, 1, 75.0)],
)
def test_the_odds_are_those_that_the_paper_looks_up(attack, defense, wounds, percent):
    assert round(100 * float(wound_chance(attack, defense, DIE, wounds)), 1) == percent


@given(st.integers(0, 12), st.integers(0, 12), st.integers(1, 6))
def test_the_odds_agree_with_icepool(attack, defense, life):
    skulls, shields = icepool.Die([1, 1, 1, 0, 0, 0]), icepool.Die([1, 1, 0, 0, 0, 0])
    wounds = attack @ skulls - defense @ shields
    assert wound_chance(attack, defense, DIE, life) == wounds.probability(">=", life)
    taken = wounds.map(lambda count: min(max(count, 0), life))
    assert mean_wounds(attack, defense, DIE, life) == pytest.approx(float(taken.mean()))


def test_half_a_die_is_rolled_half_the_time():
    assert mean_wounds(1.5, 0, DIE, 9) == pytest.approx(0.75)
