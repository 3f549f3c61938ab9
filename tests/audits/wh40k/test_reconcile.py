import json

import pytest

from audits.wh40k.reconcile import reconcile
from catalog.files import read_path
from catalog.wh40k.importer import IMPORTER
from schemas.errors import AuditError
from tests.catalog.battlescribe.builder import as_xml
from tests.catalog.wh40k.datasheets import ARMY


def unit(name, *tiers, **fields):
    pricing = [
        {"range": f"[{copy},)", "costs": [{"models": n, "points": p} for n, p in costs.items()]}
        for copy, costs in tiers
    ]
    return {"name": name, "pricing": pricing, **fields}


HERO = unit("HERO", (1, {1: 80}), wargear=[{"item": "cannon", "points": 15}])
TROOPERS = unit("Troopers", (1, {10: 65, 20: 140}), (3, {10: 75, 20: 150}))


def official(*units, name="Invented"):
    return {f"{name}.yaml": json.dumps({"name": name, "version": "1.0", "units": units}).encode()}


@pytest.fixture(scope="module")
def army():
    return IMPORTER.read(as_xml(ARMY))


def disagreements(army, files):
    return reconcile(army, files).disagreements.drop("unit_id", "faction").rows()


@pytest.mark.parametrize(
    ("units", "expected"),
    [
        ([HERO, TROOPERS], []),
        (
            [HERO, unit("Troopers", (1, {10: 65, 20: 130}), (3, {10: 75, 20: 150}))],
            [("Troopers", "20 models", 140, 130, "differs")],
        ),
        (
            [HERO, unit("Troopers", (1, {10: 65, 20: 140}))],
            [
                ("Troopers", "10 models, 3rd+ unit", 75, 65, "differs"),
                ("Troopers", "20 models, 3rd+ unit", 150, 140, "differs"),
            ],
        ),
        (
            [unit("Hero", (1, {1: 80}), (2, {1: 90}), wargear=HERO["wargear"]), TROOPERS],
            [("Hero", "1 model, 2nd+ unit", 80, 90, "differs")],
        ),
        (
            [HERO | {"wargear": [{"item": "Cannon", "points": 20}]}, TROOPERS],
            [("Hero", "Cannon", 15, 20, "differs")],
        ),
        (
            [HERO | {"wargear": [{"item": "Flag", "points": 5}]}, TROOPERS],
            [
                ("Hero", "Cannon", 15, None, "catalogue only"),
                ("Hero", "Flag", None, 5, "official only"),
            ],
        ),
        (
            [HERO, unit("Newcomer", (1, {1: 30}))],
            [
                ("Troopers", "unit", 65, None, "catalogue only"),
                ("Newcomer", "unit", None, 30, "official only"),
            ],
        ),
    ],
)
def test_each_disagreement_is_one_row(army, units, expected):
    assert disagreements(army, official(*units)) == expected


def test_an_ally_list_does_not_make_the_home_price_stale(army):
    ally = official(unit("Hero", (1, {1: 95}), groupTitle="Invented"), name="Allies")
    assert disagreements(army, ally | official(HERO, TROOPERS)) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name: A\nunits: [", "a.yaml: is not a price list"),
        (b"name: A\nunits: [{name: B}]", r"a.yaml: .* `pricing` - at `\$.units\[0\]`"),
        (b"a: &a [1]\nb: *a", "a.yaml: has YAML aliases"),
        (b"[" * 1_000, "a.yaml: .* nested past"),
        (b"notes: none", "no official prices were found"),
    ],
)
def test_a_bad_price_list_is_refused(army, content, message):
    with pytest.raises(AuditError, match=message):
        reconcile(army, {"a.yaml": content})


def test_the_command_prints_rows_and_can_fail_a_check(audit, tmp_path):
    for folder, files in (
        ("army", as_xml(ARMY)),
        ("prices", official(HERO | {"pricing": unit("", (1, {1: 70}))["pricing"]}, TROOPERS)),
    ):
        (tmp_path / folder).mkdir()
        for name, content in files.items():
            (tmp_path / folder / name).write_bytes(content)
    arguments = "reconcile", "wh40k", tmp_path / "prices", "--version", tmp_path / "army"
    (row,) = audit.json(*arguments)
    assert row.items() >= {"faction": "Invented", "unit": "Hero", "item": "1 model"}.items()
    assert (row["catalogue"], row["official"]) == (80, 70)
    assert "1 of 2 units agree" in audit(*arguments, "--check", status=1).stdout


def test_a_game_with_no_official_list_says_so(audit, tmp_path):
    assert "no official price list" in audit("reconcile", "epic", tmp_path, status=2).stderr


@pytest.fixture(scope="module")
def eleventh(checkout):
    return IMPORTER.read(read_path(checkout("wh40k-11e", "2026-07-21"), IMPORTER.suffixes))


def test_the_real_catalogue_agrees_with_the_list_of_its_day(eleventh, checkout):
    result = reconcile(eleventh, read_path(checkout("wh40k-mfm", "v1.0"), [".yaml"]))
    wrong = result.disagreements.join(result.compared, on="unit_id")
    assert result.compared.height > 700
    assert set(wrong["unit"]) == {
        "Canis Rex",
        "Hounds of Morkai [Legends]",
        "Victrix Honour Guard",
        "War Dog Moirax",
        "Wolf Guard Headtakers",
    }


def test_the_next_list_shows_the_stale_prices(eleventh, checkout):
    result = reconcile(eleventh, read_path(checkout("wh40k-mfm", "v1.1"), [".yaml"]))
    mortarion = result.disagreements.filter(unit="Mortarion")
    assert mortarion.select("catalogue", "official").rows() == [(400, 390)]
