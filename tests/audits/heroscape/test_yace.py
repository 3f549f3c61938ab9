import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from schemas.errors import AuditError

# type, life, figures, move, range, attack, defense
SYVARRIS = "unique hero,4,1,5,9,3,2"
NILFHEIM = "unique hero,6,1,6,1,6,4"
BRAXAS = "unique hero,8,1,6,1,5,3"
ISAMU = "unique hero,1,1,6,1,3,1"
MIMRING_IN_THE_PAPER = "unique hero,5,1,6,1,4,4"
HERO = "unique hero,5,1,4,1,3,3"  # 98 points.
SQUAD = "common squad,1,3,5,1,3,3"  # 68 points.


@pytest.mark.parametrize(
    ("stats", "powers", "points"),
    [
        (SYVARRIS, "Double Attack", 107),
        (NILFHEIM, "Flying", 196),
        (NILFHEIM, "Flying; Ice Shard Breath", 196),
        (BRAXAS, "Flying", 204),
        (BRAXAS, "Flying; Poisonous Acid Breath", 227),
        (ISAMU, "Phantom Walk", -6),
        (ISAMU, "Phantom Walk; Vanish 9", 62),
        (MIMRING_IN_THE_PAPER, "Flying", 146),
        (MIMRING_IN_THE_PAPER, "Flying; Fire Line", 189),
    ],
)
def test_the_papers_examples_come_out(card, stats, powers, points):
    assert card(stats, powers)["computed"] == points


@pytest.mark.parametrize(
    ("powers", "added"),
    [
        ("Flying", 8),
        ("Disengage", 4),
        ("Phantom Walk", 4),
        ("Phantom Walk; Disengage", 4),
        ("Slither", 2),
        ("Slither; Lava Resistant", 2),
        ("Climb x2", 0),
        ("Stealth Flying", 16),
        ("Stealth Flying; Flying", 16),
        ("Flying; Disengage; Slither", 22),
        ("Tough", 51),
        ("Warforged Resolve", 51),
        ("Frenzy", 98 / 3),
        ("Frenzy 11", 98),
        ("Stab in the Back", -9.8),
        ("Eternal Hatred", -39.2),
        ("Battle Frenzy", 4 / 3),
        ("R1 A2 x2", 0),
        ("R5 A3", 20),
        ("R5 A3; R6 A3", 25),
        ("R5 A3 area", 28),
        ("R5 A3 area 5", 36),
        ("R5 A3 zigzag", 38),
        ("R1 A5 extra", 19),
        ("R1 A1 extra", 4),
        ("R1 d20 8+ destroys squad", 15),
        ("R1 d20 17+ destroys hero", 60),
        ("R1 d20 17+ 4 wounds vs hero", 60),
        ("d20 11+ adds 2 dice", 15),
        ("d20 1+ ignores defense", 60),  # 87.5% is nearer to 7 dice (90%) than to 6 (84.6%).
        ("d20 11+ saves", 51),
        ("d20 11+ saves vs ranged", 17),
        ("Stealth Armor 15; Vanish 15", 51),
    ],
)
def test_each_power_adds_what_the_papers_rules_give(card, powers, added):
    finding = card(HERO, powers)
    assert finding["computed"] == pytest.approx(98 + added)
    assert not finding["partial"]


def test_each_figure_of_a_squad_attacks_unless_they_combine(card):
    assert card(SQUAD, "Double Attack")["computed"] == 68 + 12
    assert card(SQUAD, "R2 A3 x2")["computed"] == 68 + 5 + 12
    assert card(SQUAD, "R1 A6 combined")["computed"] == 68 + 45 - 8


def test_the_squad_edition_prices_common_squads_and_not_attacks(card):
    assert card("common squad,1,4,5,1,3,3", name="yace-squad")["computed"] == 88
    assert card("unique squad,1,4,5,1,3,3", name="yace-squad")["computed"] == 76
    syvarris = card(SYVARRIS, "Double Attack", "yace-squad")
    assert (syvarris["computed"], syvarris["reason"]) == (99, "not priced: Double Attack")


def test_a_squads_lives_all_count_unless_the_papers_rule_is_asked_for(card):
    riders = "unique squad,2,3,5,1,3,3"
    assert card(riders)["terms"]["life"][1] == 120
    assert card(riders, patch='squad_lives = "figures"')["terms"]["life"][1] == 60
    twins = card(riders, "shared life")
    assert (twins["terms"]["life"][1], twins["partial"]) == (40, False)


def test_a_d20_powers_term_shows_its_conversion(card):
    breath, _ = card(BRAXAS, "Poisonous Acid Breath")["terms"]["Poisonous Acid Breath"]
    assert breath.startswith("R4 A5 x3 (")
    assert "65%, as attack 4 does 65.5%" in breath
    assert "20%, as attack 7 does 20.8%" in breath
    vanish, _ = card(ISAMU, "Vanish 9")["terms"]["Vanish 9"]
    assert vanish == "defense 5 (d20 9+ saves: attack 3 wounds it 30%, and defense 5 alone 32.1%)"


def test_the_reference_opponents_are_parameters(card):
    patch = "[opponents]\nhero = { life = 1, defense = 3 }\nattack = 1"
    breath, _ = card(BRAXAS, "R4 x3 d20 8+ destroys", patch=patch)["terms"]["d20 attack"]
    assert breath.startswith("R4 A4 x3 (")
    assert card(ISAMU, "Vanish 9", patch=patch)["terms"]["Vanish 9"][0].startswith("defense 3 (")


@pytest.mark.parametrize(
    ("points", "patch", "verdict"),
    [
        (68, "", "fair"),
        (67, "", "underpriced"),
        (128, "", "fair"),
        (129, "", "overpriced"),
        (110, "tolerance = 10", "overpriced"),
    ],
)
def test_a_card_is_flagged_when_it_is_more_than_30_points_off(card, points, patch, verdict):
    finding = card(HERO, points=points, patch=patch)
    assert (finding["expected"], finding["verdict"]) == (100, verdict)


def test_powers_with_no_price_are_named_and_add_nothing(card):
    finding = card(HERO, "Counter Strike; Flyng; Water Suits")
    assert (finding["computed"], finding["partial"]) == (100, True)
    assert finding["reason"] == (
        "not priced: Counter Strike, Flyng (did you mean Flying?), part of Water Suits"
    )


def test_a_line_break_separates_powers(card):
    assert card(HERO, "Stealth Flying\nTough")["computed"] == 98 + 16 + 51


def test_betrayal_never_raises_a_cost_below_zero(card):
    assert card(ISAMU, "Eternal Hatred")["computed"] == card(ISAMU)["computed"] == -12


def test_a_power_may_share_its_name_with_a_stat(card):
    assert card(HERO, "move: flying")["terms"]["move (power)"][1] == 8
    assert card(HERO, "move: flying")["reason"] is None
    assert card(HERO, "defense: counter")["reason"] == "not priced: defense"


@pytest.mark.parametrize("patch", ["[prices]\nlife = 3", "[die]\nskulls = 0", "tolerence = 3"])
def test_a_mistake_in_a_formula_file_is_refused(card, patch):
    with pytest.raises(AuditError, match=r"mine\.toml"):
        card(HERO, patch=patch)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(
    st.sampled_from(["saves", "extra turn", "ignores defense", "destroys R1", "2 wounds R1"]),
    st.integers(1, 19),
    st.integers(0, 50),
)
def test_an_easier_roll_never_costs_less(card, outcome, roll, dice):
    stats = f"unique hero,6,1,5,1,{dice},{dice}"
    easier, harder = (card(stats, f"d20 {each}+ {outcome}") for each in (roll, roll + 1))
    assert easier["computed"] >= harder["computed"] >= card(stats)["computed"]
