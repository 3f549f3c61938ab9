"""The formula, against every worked example in the paper."""

from dataclasses import replace
from fractions import Fraction

import pytest

from audits.epic.costing import card_costs
from audits.epic.formula import model_cost, roll_to_hit, weapon_cost
from audits.epic.parameters import Parameters
from audits.formula import load_formula
from audits.registry import formula_folder
from catalog.epic.cards import cards_of
from catalog.epic.importer import IMPORTER
from catalog.epic.weapons import parse_weapon
from schemas.errors import AuditError

PLAIN = {
    "faction": "Ash",
    "card": "Card",
    "points": "",
    "model": "Model",
    "count": "1",
    "type": "vehicle",
    "move": "0cm",
    "save": "none",
    "caf": "0",
    "morale": "4+",
    "weapons": "",
    "abilities": "",
}
"""A model that costs nothing."""


def parameters(name="gw"):
    return load_formula(str(name), formula_folder("epic")).read(Parameters)


GW = parameters()


def sheet(**stats):
    row = PLAIN | stats
    return IMPORTER.read({"a.tsv": "\n".join(map("\t".join, [row, row.values()])).encode()})


def cost(formula=GW, **stats):
    (card,) = cards_of(sheet(**stats))
    return model_cost(card.members[0].model, card.faction, formula)


@pytest.mark.parametrize(
    ("line", "stat", "value"),
    [
        ("Land Raider Lascannon: 75cm 2d 5+ -2", "dice", 2),
        ("Kustom Kannon: 75cm ADd 5+ -2", "dice", 5),
        ("Basilisk: 150cm 2BP -2 - Fires Twice", "dice", 2),
        ("Manticore: 200cm 3x 6BP 0 - Every Other Turn", "dice", 1.5),
        ("Deathstrike: 75cm 1+D6d 8BP -2", "dice", 4.5),
        ("Volcano Cannon: 100cm 1d 3+ -4", "range_cm", 100),
        ("Deathstrike: 3D[1 2 3 4 5 0]x10cm 1+D6d 8BP -2", "range_cm", 75),
        ("Pulsa Rokkit: 50+20D6cm 1d 4+ 0", "range_cm", 120),
        ("Devastator: 75cm 2d 5+ -1", "tsm", -1),
        ("Vibro Cannon: 75cm 1d auto -D[0 1 2]", "tsm", -1),
        ("Goliath: 250cm 3+D6BP -3", "barrage", 6.5),
    ],
)
def test_a_weapons_stats_are_averaged_as_in_the_paper(line, stat, value):
    assert getattr(parse_weapon(line), stat).mean == value


@pytest.mark.parametrize(
    ("text", "roll"),
    [
        ("1d 5+", 5),
        ("1d auto", 1),
        ("2BP", 6),
        ("6BP", 4),
        ("7.5BP", 3),
        ("3+D6BP", 3),
        ("1BP", 6),
        ("2.5BP", 5),
        ("4BP", 5),
        ("4.5BP", 4),
        ("8BP", 3),
        ("8.5BP", 2),
        ("40BP", 2),
        ("2BP 3+", 3),
    ],
)
def test_the_roll_to_hit_is_the_lines_or_that_of_one_guns_barrage(text, roll):
    assert roll_to_hit(parse_weapon(f"Gun: 50cm {text} 0"), GW) == roll


@pytest.mark.parametrize(
    ("line", "points"),
    [("70cm 1d 3+ -2", 31), ("75cm 2d 5+ -2", 36), ("0cm 1d 6+ 0", 3), ("200cm 1.5d 6BP 0", 34.5)],
)
def test_a_weapon_costs_its_dice_times_a_whole_number(line, points):
    assert weapon_cost(parse_weapon(line), GW) == points


@pytest.mark.parametrize(
    ("stats", "term", "inside"),
    [
        ({"move": "25cm"}, "move", 5),
        ({"move": "10cm (on Charge order only)"}, "move", 2),
        ({"move": "30+2D6cm"}, "move", Fraction(37, 5)),
        ({"save": "none"}, "save", 7 - 7),
        ({"save": "6+ Fixed"}, "save", 7 - 6),
        ({"save": "D3"}, "save", 7 - 2),
        ({"caf": "+D6"}, "CAF", 3.5),
        ({"morale": "4+"}, "morale", 4 - 4),
        ({"morale": "4+", "abilities": "Ork Nobz"}, "morale", 4 - 1),
        ({"morale": "4+", "abilities": "Command"}, "morale", 4 - 1),
        ({"morale": "none"}, "morale", 4 - 1),
    ],
)
def test_a_models_stats_count_as_in_the_paper(stats, term, inside):
    assert {each.name: each.points for each in cost(**stats).terms}[term] == 2 * inside


GUN = "Gun: 0cm 1d 6+ 0"


@pytest.mark.parametrize(
    ("stats", "other"),
    [
        ({"type": "infantry"}, 5),
        ({"abilities": "Unrestricted Move"}, 5),
        ({"type": "infantry", "abilities": "Unrestricted Move"}, 5),
        ({"type": "infantry", "abilities": "Command"}, 10),
        ({"abilities": "Command"}, 0),
        ({"type": "cavalry"}, 0),
        ({"type": "walker"}, 0),
        ({"type": "artillery"}, 0),
        ({"type": "infantry", "abilities": "Ork Boyz"}, 3),
        ({"type": "infantry", "abilities": "Ork Nobz; Command"}, 6),
        ({"type": "infantry", "faction": "Orks"}, 3),
        ({"type": "infantry", "faction": "Orks", "abilities": "Command"}, 6),
        ({"abilities": "Jump Packs"}, 0),
        ({"abilities": "Medic"}, 10),
        ({"abilities": "Techmarine"}, 15),
        ({"abilities": "Chaplain"}, 15),
        ({"abilities": "Psychic"}, 25),
        ({"abilities": "Transport 3"}, 1),
        ({"abilities": "Transport 4"}, 2),
        ({"type": "superheavy", "abilities": "Super-heavy"}, 5),
        ({"abilities": "All-around Save"}, 5),
        ({"abilities": "Side Armor as Front"}, 2),
        ({"abilities": "Deathroller"}, 5),
        ({"abilities": "Skimmer"}, 2),
        ({"weapons": f"{GUN}; {GUN}; {GUN}; Bolters: 0cm 1d 6+ 0; Point Defence (2)"}, 10),
        ({"weapons": f"{GUN}; {GUN}", "type": "cavalry"}, 0),
        ({"weapons": "Gun: 0cm 4d 6+ 0 - No Modifier for Cover"}, 2),
        ({"weapons": f"{GUN} - Penetrating +3"}, 2),
        ({"weapons": f"{GUN} - AA"}, 10),
        ({"weapons": "Gun: 0cm 2BP 0"}, 10),
        ({"weapons": "Gun: 0cm 2BP 0 - Template"}, 10),
        ({"weapons": "Gun: 0cm 2BP 0 - Large Template"}, 20),
    ],
)
def test_every_row_of_the_abilities_table_is_charged_inside_the_bracket(stats, other):
    found = cost(**stats)
    charges = [it for it in found.terms if it.name != "morale" and it.thing != "weapon points"]
    assert sum(each.points for each in charges) == 2 * other
    assert not found.left_out


def test_the_manticores_half_point_rounds_up():
    found = cost(move="15cm", save="5+", weapons="Rockets: 200cm 1.5d 6BP 0")
    assert (found.terms[-1].input, found.points) == ("64.5 to 65", 65)


@pytest.mark.parametrize("ability", ["Stealth", "Transport", "Penetrating 1", "Flyer"])
def test_an_ability_with_no_price_is_named(ability):
    (card,) = card_costs(sheet(abilities=ability), GW)
    assert card.paid
    assert card.reason() == f"no price for {ability}"


def test_a_card_of_nothing_but_free_hq_has_no_cost():
    (card,) = card_costs(sheet(hq="yes"), GW)
    assert (card.paid, card.reason()) == ((), "the card has no model outside its free HQ")


@pytest.mark.parametrize(
    ("stats", "more"),
    [
        ({"type": "superheavy"}, 5),
        ({"abilities": "Jump Packs"}, 2),
        ({"weapons": "Battlecannon: 50cm 4d 4+ -2"}, 15),
        ({"weapons": f"{GUN}; {GUN}; Bolters: 15cm 9d 6+ 0"}, 0),
    ],
)
def test_amended_makes_the_papers_closing_proposals(stats, more):
    assert cost(parameters("amended"), **stats).points - cost(**stats).points == 2 * more


def own(tmp_path, text):
    (tmp_path / "own.toml").write_text(f'extend = "gw"\n{text}')
    return parameters(tmp_path / "own.toml")


def test_a_users_file_adds_and_changes_prices(tmp_path):
    text = '[abilities]\nstealth = 1.5\npsyker = 20\n"Void Shields" = 4\n[per]\n"void shields" = 1'
    found = cost(own(tmp_path, text), abilities="Stealth; Psychic; Void Shields 3")
    assert (found.points, found.left_out) == (2 * (1.5 + 20 + 12), ())


def test_the_extra_weapon_charge_can_be_switched_off(tmp_path):
    formula = own(tmp_path, '[extra_weapons]\nper = "off"')
    assert cost(formula, weapons=f"{GUN}; {GUN}").points == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("weapon_bass = 2", "weapon_bass"),
        ("[abilities]\nStealth = 1e9", "Stealth is past the limit"),
        ('[abilities]\nStealth = "dear"', "abilities"),
        ('[extra_weapons]\ntypes = ["boat"]', '"boat" is not a type'),
    ],
)
def test_a_mistake_in_a_users_file_is_named(tmp_path, text, message):
    with pytest.raises(AuditError, match=message):
        own(tmp_path, text)


def test_a_titan_is_priced_only_by_a_formula_that_says_so(tmp_path):
    titan = sheet(type="titan")
    assert not next(card_costs(titan, GW)).paid
    assert next(card_costs(titan, own(tmp_path, "unpriced_types = []"))).paid


def test_a_weapon_is_charged_per_die_but_its_abilities_are_not():
    one = parse_weapon("Gun: 50cm 1d 4+ -1 - AA")
    (card,) = cards_of(sheet(weapons=str(one)))
    twin = replace(card.members[0].model, weapons=(one.firing(Fraction(2)),))
    assert model_cost(twin, "", GW).points - cost(weapons=str(one)).points == weapon_cost(one, GW)
