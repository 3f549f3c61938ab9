import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.epic.weapons import named_apart, parse_weapon, weapon_lines


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Lascannon: 75cm 2d 5+ -2", "Lascannon: 75cm 2d 5+ -2"),
        ("Lascannon : 75cm, 2d 5+ (-2)", "Lascannon: 75cm 2d 5+ -2"),
        ("Lascannon 75 CM 2 dice 5+ -2", "Lascannon: 75cm 2d 5+ -2"),
        ("Lascannon: 2D 5+ -2 75cm", "Lascannon: 75cm 2d 5+ -2"),
        ("75cm,2d,5+,0", "Weapon: 75cm 2d 5+ 0"),
        ("Bolters : 15cm, 1d6+ (0)", "Bolters: 15cm 1d 6+ 0"),
        ("Rockets: 200cm 1,5d 6BP 0", "Rockets: 200cm 1.5d 6BP 0"),
        ("Rockets : 200cm, 6SB (0)", "Rockets: 200cm 1d 6BP 0"),
        ("Gun : 25-100cm, 2LB (0)", "Gun: 100cm 1d 2BP 0 - Large Template, Minimum Range 25"),
        ("Gun : Minimum 50cm/150cm, 3BP (-3)", "Gun: 150cm 1d 3BP -3 - Minimum Range 50"),
        ("Gun : 200cm, D6+3=BP, (-3)", "Gun: 200cm 1d D6+3BP -3"),
        ("Gun : 75cm, 2x 4SB 5+ (-1)", "Gun: 75cm 2d 4BP 5+ -1"),
        ("Gun : 75cm, SB, 4+ (-2)", "Gun: 75cm 1d 4+ -2 - Template"),
        ("Gun : 75cm, 2-10d 5+ (-D3 TSM)", "Gun: 75cm ADd 5+ -D3"),
        ("Gun : 70cm+D6x10cm, 1d Auto Hit (-0)", "Gun: 70+D6x10cm 1d 1+ 0"),
        ("Gun : 50cm, 3d (4+,5+,6+) (0)", "Gun: 50cm 3d 5+ 0"),
        ("Gun: 50cm 2BP 0 - fires twice", "Gun: 50cm 2d 2BP 0"),
        ("Gun: 75cm 2d 3+ -4 - One Shot, Penetrating +2", "Gun: 75cm 2/3d 3+ -4 - Penetrating 2"),
        ("Gun: 50cm 1d 4+ -1 (AA, no cover)", "Gun: 50cm 1d 4+ -1 - AA Gun, Ignores Cover"),
        ("Bolt of Change - 35cm, 1d 3+ (-1)", "Bolt of Change: 35cm 1d 3+ -1"),
        ("Point Defence (6)", "Point Defence: 15cm 6d 6+ 0"),
    ],
)
def test_a_line_is_read_as_players_write_it(typed, read):
    assert str(parse_weapon(typed)) == read
    assert parse_weapon(read) == parse_weapon(typed)


@pytest.mark.parametrize("line", ["none", "N/A", "Close Combat Only", "Power Fists - CC Only"])
def test_a_line_may_say_that_there_is_no_weapon(line):
    assert parse_weapon(line) is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Gun: 2d 5+ -1", "has no range"),
        ("Gun: 50cm 5+ -1", "has no dice"),
        ("Gun: 50cm 1d 5+", "has no save modifier"),
        ("Gun: 25cm 1d 3+ (2)", "positive save modifier"),
        ("Gun: 25cm 1d 7+ 0", "to-hit runs from 1 to 6"),
        ("Gun: 75c 2d 5+ -1", 'cannot be read at "75c'),
        ("Gun: 75cm 2d 3d 5+ -1", 'cannot be read at "3d"'),
        ("Gun: 75/50cm 1d 5+ 0", "least range above"),
        ("Gun: 75cm 1d 5+ 0, Other: 15cm 1d 6+ 0", "holds two lines"),
        ("Mole Mortar", "gives no stats"),
        ("Gun: " + "1+" * 1000, "past the limit"),
    ],
)
def test_a_line_that_cannot_be_read_is_never_guessed_at(line, message):
    with pytest.raises(ValueError, match=message):
        parse_weapon(line)


def test_lines_that_were_one_under_another_in_a_cell_come_apart():
    cell = "Cannon: 75cm 1d 4+ -1 Heavy Bolters: 25cm 2d 5+ (0); Rockets: 50cm 2BP 0"
    names = [parse_weapon(line).name for line in weapon_lines(cell)]
    assert names == ["Cannon", "Heavy Bolters", "Rockets"]


def test_two_lines_of_one_name_are_both_kept():
    gun = parse_weapon("Gun: 50cm 1d 4+ 0")
    assert [each.name for each in named_apart([gun, gun])] == ["Gun", "Gun (2)"]


_AMOUNTS = st.sampled_from(["1", "2", "1.5", "D3", "1+D3", "D6-1", "AD", "D[1 2 4]", "7", "0"])


@given(_AMOUNTS, _AMOUNTS, _AMOUNTS, _AMOUNTS, st.sampled_from(["", "One Shot", "AA, Odd 2"]))
def test_what_is_read_is_written_so_that_it_reads_the_same(reach, dice, barrage, tsm, note):
    try:
        weapon = parse_weapon(f"Gun: {reach}cm {dice}d {barrage}BP -{tsm} - {note}")
    except ValueError as error:
        assert "bounds" in str(error) or "positive" in str(error)
    else:
        assert parse_weapon(str(weapon)) == weapon
