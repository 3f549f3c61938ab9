import csv

import pytest

BOLTERS = ("dice", "--attacks", 36, "--skill", "3+", "--strength", 4, "--toughness", 4)
INTO_HORDE = (*BOLTERS, "--save", "4+", "--models", 100)


def test_every_reference_case_matches(audit, shared):
    with (shared / "cases" / "wh40k-dice.csv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file))
    assert len(cases) == 32
    for case in cases:
        name = case.pop("case")
        expected = {mean: float(case.pop(mean)) for mean in ("models_killed", "wounds_removed")}
        options = [f"--{column.replace('_', '-')}={value}" for column, value in case.items()]
        found = audit.json("dice", *options)
        assert {mean: found[mean] for mean in expected} == pytest.approx(expected, abs=1e-8), name


def test_json_has_the_means_and_their_distributions(audit):
    found = audit.json(*BOLTERS, "--save", 3, "--wounds", 2, "--models", 5)
    for mean, outcomes in (("models_killed", 6), ("wounds_removed", 11)):
        chances = found[f"{mean}_distribution"]
        assert len(chances) == outcomes
        assert sum(chances) == pytest.approx(1)
        assert sum(count * each for count, each in enumerate(chances)) == pytest.approx(found[mean])


@pytest.mark.parametrize(
    ("options", "wounds"),
    [
        ([], 6),
        (["--ap", "1"], 8),
        (["--ap", "-1"], 8),
        (["--cover"], 4.5),
        (["--cover", "--edition", "10th"], 4),
        (["--cover", "--melee"], 6),
        (["--stealth"], 4.5),
        (["--hit-modifier", 3], 7.5),
        (["--wound-modifier", -1], 4),
        (["--reroll-hits", "ONES"], 7),
        (["--reroll-wounds", "failed"], 9),
        (["--reroll-saves", "failed"], 3),
        (["--invulnerable", "3++", "--feel-no-pain", "4+"], 2),
        (["--keywords", "[heavy]", "--stationary"], 7.5),
        (["--keywords", "Lance", "--charged"], 8),
        (["--keywords", "rapid fire 36", "--half-range"], 12),
        (["--keywords", "Sustained Hits 1", "--critical-hit", "5+"], 9),
        (["--keywords", "anti-fly 2+", "--target-keywords", "Vehicle Fly"], 10),
        (["--keywords", "Anti-Epic Hero 2+", "--target-keywords", "Fly, epic hero"], 10),
        (["--damage", 4, "--wounds", 2, "--halve-damage", "--damage-reduction", 1], 6),
    ],
)
def test_each_option_reaches_the_dice(audit, options, wounds):
    assert audit.json(*INTO_HORDE, *options)["wounds_removed"] == pytest.approx(wounds)


def test_the_table_draws_the_distribution(audit):
    text = audit(*INTO_HORDE).stdout
    assert "6.00 models killed" in text
    assert "\u2588" * 40 in text


def test_csv_has_a_row_for_each_count(audit):
    rows = list(csv.DictReader(audit(*BOLTERS, "--save", 7, "--format", "csv").stdout.splitlines()))
    assert [(row["measure"], row["count"]) for row in rows] == [
        (measure, count) for measure in ("models_killed", "wounds_removed") for count in "01"
    ]


def test_it_says_when_declining_lethal_hits_would_do_better(audit):
    keywords = ("--keywords", "Lethal Hits, Devastating Wounds", "--critical-wound", 2)
    assert "--decline-lethal-hits it would remove 20.00" in audit(*INTO_HORDE, *keywords).stdout
    assert "decline" not in audit(*INTO_HORDE, *keywords, "--edition", "10e").stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--keywords", "Lethal Hit"], "did you mean Lethal Hits"),
        (["--keywords", "Sustained Hits"], "needs its number"),
        (["--keywords", "Anti-Fly"], "needs a roll"),
        (["--attacks", "lots"], '--attacks: "lots"'),
        (["--attacks", "9999"], "past the limit"),
        (["--models", 10**12], "past the limit"),
        (["--save", "9+"], '--save: "9+"'),
        (["--skill", ""], "give --skill"),
        (["--edition", "9"], "10e"),
        (["--unseen", "--edition", "10"], "Indirect Fire"),
        (["--unit", "Boyz"], "not both"),
    ],
)
def test_bad_input_names_its_cause(audit, options, message):
    assert message in audit(*INTO_HORDE, *options, status=2).stderr


def test_with_no_options_it_says_what_to_give(audit):
    assert "give --attacks and --strength" in audit("dice", status=2).stderr


ARMY = """\
unit,faction,edition,model,models,M,T,Sv,W,Ld,OC,rules,weapon,range,A,skill,S,AP,D,replaces,max
Wardens,Ash,10,Warden,6,6,4,3,2,6,2,,Rifle,24,2,3,4,0,1,,
Wardens,,,Warden,,,,,,,,,Cannon,24,6,3,8,-4,1,Rifle,1
Wardens,,,Warden,,,,,,,,,Knife,Melee,3,3,4,0,1,,
Shades,Smoke,10,Shade,50,6,4,7,1,6,2,Stealth,,,,,,,,,
Shades,,,Gloom,1,6,5,7,3,6,2,,,,,,,,,,
"""


@pytest.fixture
def named(tmp_path):
    (tmp_path / "army.csv").write_text(ARMY)
    return ("dice", "--version", tmp_path / "army.csv")


@pytest.mark.parametrize(
    ("options", "weapons"),
    [
        ([], [("Cannon", 1, 2.5), ("Rifle", 5, 2.5)]),
        (["--default-loadout"], [("Rifle", 6, 3)]),
        (["--melee"], [("Knife", 6, 6)]),
        (["--default-loadout", "--toughness", 2, "--hit-modifier", 1], [("Rifle", 6, 20 / 3)]),
    ],
)
def test_a_unit_attacks_a_target_by_name(audit, named, options, weapons):
    found = audit.json(*named, "--unit", "wardens", "--target", "SHADES", *options)
    assert [tuple(each.values()) for each in found["weapons"]] == [*map(pytest.approx, weapons)]
    assert found["wounds_removed"] == pytest.approx(sum(wounds for *_, wounds in weapons))


def test_it_names_the_edition_and_what_it_simplified(audit, named):
    text = audit(*named, "--unit", "Wardens", "--target", "Shades").stdout
    assert "Wardens into Shades (51 x 1 wounds), 10e" in text
    assert "has the stats of Shade" in text
    assert "Shades has no weapon" in audit(*named, "--unit", "Shades", "--target", "Shades").stdout


def test_a_misspelt_unit_gets_a_suggestion(audit, named):
    result = audit(*named, "--unit", "Wardns", "--target", "Shades", status=2)
    assert "did you mean Wardens" in result.stderr
