"""The importer, on small armies written here and on the real files."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape

import polars as pl
import pytest

from audits.epic.game import GAME
from audits.formula import load_formula
from audits.registry import formula_folder
from catalog.epic.cards import cards_of
from catalog.epic.importer import IMPORTER
from catalog.files import read_path
from schemas.errors import AuditError

GOLD = Path(__file__).parents[3] / "catalog/data/epic/gold"
SYSTEM = """<gameSystem id="s" name="Test"><costTypes>
<costType id="points" name=" VP"/><costType id="c" name="pts"/></costTypes><categoryEntries>
<categoryEntry id="company" name="Company Card"/><categoryEntry id="support" name="Support Card"/>
</categoryEntries></gameSystem>"""
STATS = {
    "Type": "Vehicle",
    "Move": "20cm",
    "Save": "3+",
    "CAF": "+1",
    "Weapons": "Cannon : 50cm, 1d 4+ (-1)",
    "Morale": "3+",
    "Special Rules": "",
}
_ids = count()


def entry(name, *parts, kind="unit", least=1, most=None, inside=""):
    bounds = {"min": least, "max": least if most is None else most}
    limits = "".join(
        f'<constraint id="k{next(_ids)}" type="{side}" value="{n}"'
        ' field="selections" scope="parent"/>'
        for side, n in bounds.items()
        if n
    )
    return (
        f'<selectionEntry id="{name}" name="{name}" type="{kind}">{inside}'
        f"<constraints>{limits}</constraints>"
        f"<selectionEntries>{''.join(parts)}</selectionEntries></selectionEntry>"
    )


def model(name, least=3, most=None, rules=(), kind="model", **stats):
    fields = STATS | {key.replace("_", " "): text for key, text in stats.items()}
    values = "".join(
        f'<characteristic name="{key}">{escape(text)}</characteristic>'
        for key, text in fields.items()
        if text is not None
    )
    inside = (
        f'<profiles><profile name="{name}" typeName="Unit"><characteristics>{values}'
        "</characteristics></profile></profiles>"
        f"<rules>{''.join(f'<rule name="{rule}"/>' for rule in rules)}</rules>"
    )
    return entry(name, kind=kind, least=least, most=most, inside=inside)


def card(*parts, category="support", inside=""):
    inside += (
        '<costs><cost typeId="points" value="2"/><cost typeId="c" value="150"/></costs>'
        f'<categoryLinks><categoryLink targetId="{category}" primary="true"/></categoryLinks>'
    )
    return entry("Card", *parts, least=0, inside=inside)


def army(*cards, name="Slann"):
    entries = f"<selectionEntries>{''.join(cards)}</selectionEntries>"
    return f'<catalogue id="{name}" name="{name}">{entries}</catalogue>'.encode()


def read(*cards, corrections=""):
    files = {"s.gst": SYSTEM.encode(), "a.cat": army(*cards)}
    return IMPORTER.read(files | {"corrections.toml": corrections.encode()})


def only_model(**stats):
    return cards_of(read(card(model("Tank", **stats))))[0].members[0].model


def findings(catalogue):
    costing = GAME.cost(catalogue, load_formula("netepic", formula_folder("epic")))
    costs = costing.terms.group_by("unit_id").agg(computed=pl.col("points").sum())
    return (
        catalogue["units"].join(costs, "unit_id", "left").join(costing.remarks, "unit_id", "left")
    )


def exported(catalogue):
    sheets = IMPORTER.sheets(catalogue).items()
    return IMPORTER.read({f"{name}.csv": sheet.write_csv().encode() for name, sheet in sheets})


def test_a_card_has_its_army_its_points_and_the_netepic_formula():
    catalogue = read(card(model("Tank", kind="upgrade")))
    assert catalogue.formula == "netepic"
    assert findings(catalogue)["faction", "published", "kind", "computed"].rows() == [
        ("Slann", 150, "support", 3 * (2 * (4 + 4 + 1 + 1) + 13))
    ]


@pytest.mark.parametrize(
    ("part", "counts"),
    [
        (entry("Company HQ", model("Boss", 1)), (0, 1)),
        (entry("Seer", model("Boss", 1, rules=["Command"])), (0, 1)),
        (entry("Elders", model("Boss", 4, rules=["Command"])), (4, 0)),
        (entry("Tank CHQ", model("Boss", 1, Type="Superheavy")), (1, 0)),
    ],
)
def test_a_company_does_not_pay_for_its_hq(part, counts):
    catalogue = read(card(entry("Troop", model("Tank"), least=3), part, category="company"))
    assert catalogue["models"]["count", "hq_count"].rows() == [counts, (9, 0)]


def test_a_card_that_is_only_a_commander_pays_for_him():
    catalogue = read(card(model("Commander HQ", 1, rules=["Command"])))
    assert catalogue["models"]["count", "hq_count"].rows() == [(1, 0)]


@pytest.mark.parametrize(
    ("weapons", "note", "dice"),
    [
        ("Gun : 150cm, 2SB (-2)", "Fires Twice", 2),
        ("Gun : 150cm, 2SB (-2) - fires twice", "Guns fire twice.", 2),
        ("Gun : 200cm, 6SB (0)", "Fires once every two turns, may fire independently", 1.5),
        ("Gun : 200cm, 6SB (0)", "Fires every other turn", 0.5),
    ],
)
def test_a_rate_of_fire_in_a_rule_counts_once(weapons, note, dice):
    tank = only_model(Weapons=weapons, Special_Rules=note)
    assert (tank.weapons[0].dice.mean, tank.abilities) == (dice, ())


def test_rules_become_abilities_of_the_model_or_its_weapon():
    rules = ["Point Defence (2)", "Anti-Aircraft", "Psychic Power : Zap", "Unique", "Elite"]
    tank = only_model(rules=rules, Special_Rules="It can do a thing that takes many words to say.")
    assert [each.name for each in tank.abilities] == ["Elite", "Psychic", "Special Rules"]
    assert list(map(str, tank.weapons)) == [
        "Cannon: 50cm 1d 4+ -1 - AA Gun",
        "Point Defence: 15cm 2d 6+ 0",
    ]


def test_what_both_a_line_and_a_rule_say_is_charged_once():
    lines = "Cannon : 50cm, 1d 4+ (-1) - Ignores Cover\nPoint Defence (1)"
    tank = only_model(Weapons=lines, rules=["Ignores Cover", "Point Defence (X)"])
    assert tank.abilities == ()
    assert [len(each.abilities) for each in tank.weapons] == [1, 0]


@pytest.mark.parametrize(
    ("stats", "reason", "is_fault"),
    [
        ({"Weapons": "Gun : 2d 5+ (-1)"}, 'Tank: weapon "Gun : 2d 5+ (-1)" has no range', True),
        ({"Weapons": "Gun : 25cm, 1d 3+ (2)"}, "has a positive save modifier", True),
        ({"Move": "10xm"}, 'move "10xm" is not a move', True),
        ({"Morale": ""}, "morale is blank", True),
        ({"Weapons": "Flamer : LT, 4+ (0)"}, "uses a flame template", False),
        ({"Type": "Titan", "Save": "See template"}, "Tank is a titan", False),
    ],
)
def test_a_card_that_cannot_be_read_is_kept_with_the_reason(stats, reason, is_fault):
    catalogue = read(card(model("Tank", **stats)))
    (finding,) = findings(catalogue).to_dicts()
    assert finding["computed"] is None
    assert reason in finding["reason"]
    assert len(catalogue["faults"]) == is_fault
    assert exported(catalogue).snapshot == catalogue.snapshot


@pytest.mark.parametrize(
    ("part", "inside", "reason"),
    [
        (entry("Ghosts", kind="model"), "", "Ghosts has no profile"),
        (model("Balloons", least=0), "", "Balloons has no count"),
        (model("Rats", 5000), "", "Rats numbers more than the limit"),
        ("", '<infoLinks><infoLink name="Lost" targetId="x"/></infoLinks>', "Lost links to"),
    ],
)
def test_a_card_with_a_part_missing_is_not_priced_without_it(part, inside, reason):
    (finding,) = findings(read(card(model("Tank"), part, inside=inside))).to_dicts()
    assert finding["computed"] is None
    assert reason in finding["reason"]


def test_a_part_whose_minimum_was_forgotten_is_counted_and_reported():
    catalogue = read(card(entry("Troop", model("Tank"), least=0), model("Priest", 0, 1)))
    assert catalogue["models"]["model", "count"].rows() == [("Priest", 1), ("Tank", 3)]
    assert catalogue["faults"]["correction"].to_list() == ["1", "1"]


def test_a_card_that_lacks_its_cost_is_reported():
    catalogue = read(card(model("Tank")).replace('value="150"', 'value="0"'))
    assert catalogue["units"]["published"].item() is None
    assert catalogue["faults"]["field"].item() == "Card: points"


def test_a_flyer_is_priced_in_part():
    (finding,) = findings(read(card(model("Jet", Type="Flyer")))).to_dicts()
    assert (finding["computed"], finding["reason"]) == (99, "no price for Flyer")


def test_armies_that_share_an_id_keep_their_own_cards():
    cards = card(model("Tank"))
    files = {"s.gst": SYSTEM.encode(), "a.cat": army(cards), "b.cat": army(cards, name="Copy")}
    assert IMPORTER.read(files)["units"]["faction"].to_list() == ["Copy", "Slann"]


CORRECTION = """[[correction]]
name = "tank"
field = "move"
was = "10xm"
now = "10cm"
reason = "a typo"
"""


def test_a_correction_mends_the_text_and_is_recorded():
    catalogue = read(card(model("Tank", Move="10xm")), corrections=CORRECTION)
    assert catalogue["models"]["move_cm"].to_list() == [10]
    assert catalogue["faults"].rows() == [("Card", "a.cat", "Tank: move", "10xm", "a typo", "10cm")]


def test_a_correction_lapses_when_the_source_changes():
    catalogue = read(card(model("Tank", Move="15cm")), corrections=CORRECTION)
    assert catalogue["models"]["move_cm"].to_list() == [15]
    assert "has lapsed" in catalogue["faults"]["problem"].item()


def test_a_correction_needs_a_reason():
    with pytest.raises(AuditError, match=r"corrections\.toml: .*reason"):
        read(card(model("Tank")), corrections=CORRECTION.replace('reason = "a typo"', ""))


@pytest.fixture(scope="module")
def v12(checkout):
    return IMPORTER.read(read_path(checkout("netepic", "v12"), IMPORTER.suffixes))


def test_every_card_of_v12_is_priced_or_says_why_not(v12):
    found = findings(v12)
    assert len(found) == 1018
    assert found["computed"].count() >= 0.75 * 1018
    assert found.filter(pl.col("computed").is_null(), pl.col("reason").is_null()).is_empty()


def test_v12_exports_and_imports_back_to_the_same_snapshot(v12):
    assert exported(v12).snapshot == v12.snapshot


def test_gold_is_what_the_importer_reads_in_v12(v12):
    source = {(each.faction, each.unit): each for each in cards_of(v12)}
    listed = pl.read_csv(GOLD / "cards.csv")["faction", "card", "note: card in Gold"]
    names = {(faction, name): theirs for faction, name, theirs in listed.rows()}
    for ours in cards_of(IMPORTER.read(read_path(GOLD, IMPORTER.suffixes))):
        theirs = source[ours.faction, names[ours.faction, ours.unit]]
        members = tuple(replace(it, model=replace(it.model, basis=None)) for it in ours.members)
        assert (ours.published, members) == (theirs.published, theirs.members)


@pytest.mark.parametrize(("tag", "points"), [("v3", 750), ("v7", 750), ("v8", 650)])
def test_the_wind_rider_host_was_cut_at_v8(checkout, tag, points):
    units = IMPORTER.read(read_path(checkout("netepic", tag), IMPORTER.suffixes))["units"]
    assert (
        units.filter(pl.col("unit").str.contains("Wind Rider Host"))["published"].item() == points
    )
