import io
import zipfile

import pytest

from catalog.battlescribe import documents, selection
from catalog.battlescribe.entries import MISSING
from catalog.battlescribe.library import Library
from catalog.battlescribe.profiles import profiles_of
from catalog.battlescribe.selection import CIRCULAR, muster
from schemas.errors import AuditError
from tests.catalog.battlescribe.builder import (
    POINTS,
    as_json,
    as_xml,
    catalogue,
    condition,
    entry,
    group,
    link,
    modifier,
    node,
    profile,
    shared,
    system,
)

SQUAD = catalogue(
    "Army",
    entry(
        "Squad",
        entry("Trooper", link("Rifle", least=1), type="model", least=5, most=10, points=10),
        type="unit",
        points=3,
    ),
    shared(entry("Rifle", profile("Rifle", "Gun", Range='24"'), points=1)),
)


def first(files):
    army = Library(files).catalogues[0]
    return muster(army, army.entries[0])


def mustered(*parts):
    return first(as_xml(catalogue("Army", *parts)))


def taken(unit):
    return {each.name: times for each, times in unit.taken()}


def zipped(files):
    archives = {}
    for name, content in files.items():
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)
        archives[f"{name}z"] = stream.getvalue()
    return archives


def utf16(files):
    return {name: content.decode().encode("utf-16") for name, content in files.items()}


@pytest.mark.parametrize(
    "files",
    [as_xml(SQUAD), as_json(SQUAD), zipped(as_xml(SQUAD)), utf16(as_xml(SQUAD))],
    ids=["xml", "json", "zipped", "utf-16"],
)
def test_every_form_of_a_file_gives_the_same_unit(files):
    unit = first(files)
    assert taken(unit) == {"Squad": 1, "Trooper": 5, "Rifle": 5}
    assert unit.total_cost(POINTS) == 58
    assert profiles_of(unit.options[0].options[0])[0].values == (("Range", '24"'),)


def test_the_cost_type_is_known_by_its_name_and_not_by_an_id():
    assert Library(as_xml(SQUAD)).points == POINTS


def test_json_that_is_no_catalogue_is_left_out():
    assert len(Library(as_json(SQUAD) | {"package.json": b"[1]"}).catalogues) == 1


@pytest.mark.parametrize(
    ("text", "kind", "value", "expected"),
    [
        ("D6", "increment", 1, "D6+1"),
        ("2D6", "increment", 2, "2D6+2"),
        ("D6+1", "increment", 1, "D6+2"),
        ("D6+1", "decrement", 2, "D6-1"),
        ("3+", "decrement", 1, "2+"),
        ("-1", "decrement", 1, "-2"),
        ('24"', "increment", 6, '30"'),
        ("Melee", "increment", 6, "Melee"),
        ("Heavy", "append", "Blast", "Heavy Blast"),
    ],
)
def test_a_modifier_changes_the_quantity_in_a_text(text, kind, value, expected):
    unit = mustered(entry("Gun", profile("Gun", "Gun", modifier(kind, "A", value), A=text)))
    assert profiles_of(unit)[0].values == (("A", expected),)


@pytest.mark.parametrize(("least", "expected"), [(1, "3"), (0, "2")])
def test_wargear_changes_its_bearers_profile_only_when_it_is_taken(least, expected):
    tougher = modifier("increment", "W", 1, scope="parent", affects="profiles.Unit")
    shield = entry("Shield", tougher, least=least)
    unit = mustered(entry("Hero", profile("Hero", "Unit", W="2"), shield, type="model"))
    assert profiles_of(unit)[0].values == (("W", expected),)


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (group("Arms", entry("Axe"), entry("Sword"), least=1, default="sword"), "Sword"),
        (group("Arms", entry("Axe", points=5), entry("Sword"), least=1), "Sword"),
        (group("Replace sword", entry("Axe"), entry("Sword"), least=1, default="lost"), "Sword"),
        (group("Arms", entry("Axe", hidden=True), entry("Sword"), least=1, default="axe"), "Sword"),
        (group("Arms", entry("Axe"), entry("Sword"), least=1), "Axe"),
        (entry("Sword", modifier("set", "sword-min", 0), least=1), "Sword"),
    ],
)
def test_a_choice_takes_its_default(choice, expected):
    assert taken(mustered(entry("Hero", choice))) == {"Hero": 1, expected: 1}


def test_a_default_that_depends_on_a_later_one_is_settled():
    per_trooper = condition("", 1, "trooper", into="repeats", repeats=1)
    flag = entry("Flag", modifier("increment", "flag-min", 1, per_trooper), least=0)
    unit = mustered(entry("Squad", flag, entry("Trooper", least=3)))
    assert taken(unit) == {"Squad": 1, "Flag": 3, "Trooper": 3}


def test_a_category_that_is_linked_twice_stays_primary():
    links = [node("categoryLinks", targetId="hq", name="HQ", primary=it) for it in (True, False)]
    assert mustered(entry("Hero", *links)).categories() == {"hq": ("HQ", True)}


def test_a_repeated_id_means_the_entry_in_the_nearest_file():
    armies = [
        catalogue(name, entry("Hero", link("Gun", least=1)), shared(entry("Gun", points=points)))
        for name, points in (("A", 1), ("B", 2))
    ]
    library = Library(as_xml(*armies))
    assert [muster(it, it.entries[0]).total_cost(POINTS) for it in library.catalogues] == [1, 2]


def test_an_absent_file_is_named_and_links_into_it_are_marked():
    files = as_xml(catalogue("Army", entry("Hero", link("Gun")), links=["Armoury"]))
    assert Library(files).catalogues[0].absent == ["Armoury"]
    assert first(files).options[0].kind == MISSING


def test_catalogues_may_link_to_each_other():
    library = Library(as_xml(catalogue("A", links=["B"]), catalogue("B", links=["A"])))
    assert [each.name for each in library.catalogues[0].linked] == ["A", "B"]


def test_a_link_back_to_its_holder_is_marked_and_not_followed():
    unit = mustered(link("Loop"), shared(entry("Loop", link("Loop", least=1, id="again"))))
    assert [(each.kind, each.options) for each in unit.options] == [(CIRCULAR, [])]


def nested(depth):
    inner = entry("Last")
    for level in range(depth):
        inner = entry(f"Level {level}", inner)
    return catalogue("Army", inner)


def doubling(depth):
    levels = [
        shared(entry(f"L{n}", link(f"L{n + 1}", id=f"a{n}"), link(f"L{n + 1}", id=f"b{n}")))
        for n in range(depth)
    ]
    return catalogue("Army", link("L0"), *levels)


ENTITY = '<!DOCTYPE a [<!ENTITY a "aaaa">]><catalogue name="&a;"/>'


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.cat": ENTITY.encode()}, "a.cat: has a DOCTYPE"),
        ({"a.cat": ENTITY.encode("utf-16")}, "a.cat: has a DOCTYPE"),
        ({"a.cat": b"<catalogue><a></catalogue>"}, "a.cat: is not well-formed XML .*line 1"),
        ({"a.cat": b""}, "a.cat: is not well-formed XML"),
        ({"a.cat": b"<roster/>"}, "a.cat: is not a BattleScribe catalogue"),
        ({"a.json": b'{"catalogue": '}, "a.json: is not valid JSON"),
        ({"a.json": b"[" * 1_000_000}, "a.json: .* nested past the limit"),
        ({"a.catz": b"PK"}, "a.catz: cannot be read as an archive"),
        (zipped({"a.cat": b" " * (101 << 20)}), "larger than the limit"),
        ({"a.cat": b"<a/>" * (documents.MAX_TAGS + 1)}, "past the limit of .* tags"),
        ({"a.cat": b"<catalogue/>"}, "its game system file .* is absent"),
        (as_xml(system()) | {"b.gst": b"<gameSystem/>"}, "different game systems"),
        (as_xml(nested(documents.MAX_DEPTH + 1)), "entries are nested past the limit"),
        (as_xml(doubling(40)), f"past the limit of {selection.MAX_OPTIONS:,} options"),
        (as_xml(catalogue("Army", entry("Hero", least="nan"))), '"nan" of a constraint'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_source_is_refused_with_its_reason(files, message):
    with pytest.raises(AuditError, match=message):
        first(files)


def test_a_group_of_rules_that_holds_itself_is_refused():
    again = node("infoLinks", targetId="loop", type="infoGroup")
    with pytest.raises(AuditError, match="nested past the limit"):
        profiles_of(mustered(entry("Hero", node("infoGroups", again, id="loop"))))


def test_a_backup_never_replaces_an_edit_and_a_tie_is_refused():
    files = as_xml(catalogue("Army"))
    old = files["army.cat"]
    files["army.cat"] = old.replace(b'name="Army"', b'name="Edited"')
    assert Library(files | {"backups/army.cat": old}).catalogues[0].name == "Edited"
    assert len(Library(files | {"same.cat": files["army.cat"]}).catalogues) == 1
    with pytest.raises(AuditError, match="have one id and revision, and differ"):
        Library(files | {"copy.cat": old})


@pytest.mark.parametrize(
    ("game", "bundle", "tag"), [("wh40k", "netepic", "v12"), ("epic", "wh40k-10e", "2026-06")]
)
def test_another_games_files_are_refused(audit, checkout, game, bundle, tag):
    system = next(checkout(bundle, tag).glob("*.gst"))
    assert '", and not ' in audit("import", game, system, status=2).stderr
