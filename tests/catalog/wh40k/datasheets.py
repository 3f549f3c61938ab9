"""Invented Warhammer datasheets, in the shapes that the community's files use."""

from catalog.wh40k.importer import IMPORTER
from tests.catalog.battlescribe.builder import (
    POINTS,
    as_xml,
    catalogue,
    condition,
    constraint,
    entry,
    group,
    link,
    modifier,
    node,
    profile,
    shared,
)


def statline(name, **changes):
    values = {"M": '6"', "T": "4", "SV": "3+", "W": "2", "LD": "6+", "OC": "1"}
    return profile(name, "Unit", **values | changes)


def shots(name, *parts, **changes):
    values = {"Range": '24"', "A": "2", "BS": "3+", "S": "4", "AP": "-1", "D": "1", "Keywords": "-"}
    return profile(name, "Ranged Weapons", *parts, **values | changes)


def gun(name, *parts, least=1, most=1, points=None, **changes):
    return entry(name, shots(name, **changes), *parts, least=least, most=most, points=points)


def ability(name, text):
    return profile(name, "Abilities", Description=text)


def rule(name, suffix=None):
    changes = [modifier("append", "name", suffix)] if suffix else []
    return node("rules", *changes, name=name)


def keyword(name):
    return node("categoryLinks", targetId=name, name=name)


def hero(*parts, name="Hero", points=80, **stats):
    return entry(name, statline(name, **stats), *parts, type="model", points=points)


def squad(*parts, models=(), type="model", scope="root-entry"):
    """Ten for 65 points, or up to twenty for 140."""
    larger = modifier("set", POINTS, 140, condition("atLeast", 11, "model", scope))
    trooper = entry("Trooper", gun("Rifle"), type=type, most=20)
    troopers = group("Troopers and others", trooper, *models, least=10, most=20, default="trooper")
    return entry("Troopers", statline("Trooper"), troopers, larger, *parts, type="unit", points=65)


def surcharge(points, earlier):
    before = condition("before", 1, "any", "self")
    same = condition("instanceOf", 1, "troopers", "self")
    copies = node(
        "localConditionGroups", before, same, type="atLeast", value=earlier, scope="parent"
    )
    return modifier("increment", POINTS, points, node("conditionGroups", copies, type="and"))


def special(name, *parts):
    return entry(f"Trooper w/ {name}", gun(name), *parts, type="model", most=4)


def one_in_ten(name):
    too_few = condition("lessThan", 20, "model")
    return modifier("add", "error", "Max 1", too_few, condition("greaterThan", 1, name))


ARMY = catalogue(
    "Xenos - Invented",
    squad(
        surcharge(10, 2),
        models=[special("Flamer", one_in_ten("trooper-w-flamer")), special("Melter")],
    ),
    hero(
        group(
            "Arms",
            link("Cannon", constraint("max", 1, "model")),
            gun("Pistol", least=0, Keywords="Pistol, Anti-fly 2+"),
            least=1,
            most=1,
            default="pistol",
        ),
        ability("Leader", "This model can be attached to the following units:\n- TROOPERS"),
        ability("Invulnerable Save", "4+"),
        rule("Deadly Demise", "D3"),
        keyword("Character"),
    ),
    shared(gun("Cannon", least=0, points=15, A="D6", D="D3+1")),
)


def read(*parts):
    return IMPORTER.read(as_xml(catalogue("Xenos - Invented", *parts)))
