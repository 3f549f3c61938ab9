import copy

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.files import read_path
from catalog.wh40k.community import read_community
from catalog.wh40k.importer import IMPORTER
from schemas.errors import AuditError
from tests.catalog.battlescribe.builder import (
    POINTS,
    as_json,
    as_xml,
    catalogue,
    condition,
    constraint,
    entry,
    group,
    link,
    modifier,
    node,
    shared,
    system,
)
from tests.catalog.wh40k.datasheets import (
    ARMY,
    ability,
    gun,
    hero,
    keyword,
    one_in_ten,
    read,
    rule,
    shots,
    special,
    squad,
    statline,
    surcharge,
)


def rows(found, table, *columns):
    return found[table].select(columns).rows()


def prices(found):
    return dict(rows(found, "prices", "item", "points"))


def limits(found):
    rules = found["limits"].partition_by("rule")
    return [(dict(it.select("option", "weight").rows()), it["most"][0]) for it in rules]


def test_xml_and_json_give_the_same_snapshot():
    assert IMPORTER.read(as_xml(ARMY)).snapshot == IMPORTER.read(as_json(ARMY)).snapshot


def test_the_price_follows_the_size():
    found = read(squad())
    assert prices(found) == {"10 models": 65, "11-20 models": 140}
    assert rows(found, "units", "published", "models", "max_models") == [(65, 10, 20)]


def test_a_second_squad_does_not_raise_a_price_by_size_that_counts_the_whole_army():
    assert prices(read(squad(scope="force"))) == {"10 models": 65, "11-20 models": 140}


@pytest.mark.parametrize(("earlier", "nth"), [(1, "2nd"), (2, "3rd"), (3, "4th")])
def test_a_surcharge_starts_at_its_copy_and_leaves_the_first_alone(earlier, nth):
    assert prices(read(squad(surcharge(10, earlier)))) == {
        "10 models": 65,
        f"10 models, {nth}+ unit": 75,
        "11-20 models": 140,
        f"11-20 models, {nth}+ unit": 150,
    }


def test_a_unit_with_no_largest_size_grows_until_its_price_is_known():
    larger = modifier("set", POINTS, 140, condition("greaterThan", 10, "model", "root-entry"))
    trooper = entry("Trooper", statline("Trooper"), type="model", least=10)
    found = read(entry("Mob", trooper, larger, type="unit", points=65))
    assert prices(found) == {"10 models": 65, "11 models": 140}


def test_a_catalogue_too_small_to_fit_takes_its_editions_saved_formula():
    heroes = [hero(name=f"Hero {number}") for number in range(20)]
    assert (read(*heroes[1:]).formula, read(*heroes).formula) == ("10e", "extended")


def test_models_may_carry_the_price():
    rider = entry("Rider", statline("Rider"), type="model", least=1, most=3, points=30)
    assert prices(read(entry("Riders", rider, type="unit"))) == {
        "1 model": 30,
        "2 models": 60,
        "3 models": 90,
    }


def test_a_size_may_be_a_choice_between_line_ups_and_the_smallest_is_published():
    def line_up(count, points):
        models = entry("Grub", gun("Spit"), type="model", least=count, most=count, id=f"g{count}")
        return entry(f"{count} of them", models, points=points)

    sizes = group("Size", line_up(6, 50), line_up(3, 0), least=1, most=1, default="6-of-them")
    found = read(entry("Grubs", statline("Grub"), sizes, type="unit", points=40))
    assert (prices(found)["3 models"], prices(found)["6 models"]) == (40, 90)
    assert rows(found, "weapons", "weapon", "carried") == [("Spit", 3)]


def test_paid_wargear_is_listed_and_is_not_in_the_published_cost():
    arms = group(
        "Arms",
        gun("Cannon", least=0, points=15),
        gun("Pistol", least=0),
        least=1,
        most=1,
        default="cannon",
    )
    found = read(hero(arms))
    assert prices(found) == {"1 model": 80, "Cannon": 15}
    assert dict(rows(found, "options", "option", "points"))["Hero: Cannon"] == 15


@pytest.mark.parametrize(("on_model", "on_lance"), [(None, 5), (5, None)])
def test_a_default_models_paid_wargear_is_not_in_the_price_of_any_size(on_model, on_lance):
    lancer = entry("Lancer", gun("Lance", points=on_lance), type="model", points=on_model)
    gunner = entry("Gunner", gun("Pistol"), type="model")
    riders = group("Riders", lancer, gunner, least=3, most=6, default="lancer")
    found = read(entry("Wing", statline("Rider"), riders, type="unit", points=150))
    assert prices(found) == {"3-6 models": 150, "Lance" if on_lance else "Lancer": 5}
    assert dict(rows(found, "options", "option", "points"))["Lancer"] == 5


def test_wargear_may_be_paid_for_by_a_modifier_of_the_unit():
    dearer = modifier("increment", POINTS, 5, condition("atLeast", 1, "cannon"))
    assert prices(read(hero(gun("Cannon", least=0), dearer))) == {"1 model": 80, "Cannon": 5}


def test_plus_one_on_a_d6_is_d6_plus_one():
    blaster = entry("Blaster", shots("Blaster", modifier("increment", "A", 1), A="D6"), least=1)
    assert rows(read(hero(blaster)), "weapons", "attacks") == [("D6+1",)]


def test_weapons_that_share_a_name_across_armies_stay_apart():
    armies = [catalogue(name, hero(gun("Rifle", S=s))) for name, s in (("A", "4"), ("B", "5"))]
    found = IMPORTER.read(as_xml(*armies))
    joined = found["weapons"].join(found["units"], on="unit_id")
    assert sorted(joined.select("faction", "strength").rows()) == [("A", "4"), ("B", "5")]


def test_a_weapon_whose_numbers_differ_by_bearer_is_kept_for_each():
    chief = entry("Chief", gun("Rifle", BS="2+"), type="model", least=1, most=1)
    found = read(squad(chief))
    assert sorted(rows(found, "weapons", "skill", "carried")) == [(2, 1), (3, 10)]


def test_the_profiles_of_one_weapon_belong_together():
    modes = [shots(f"\u27a4 Plasma gun - {mode}") for mode in ("hot", "cool")]
    assert rows(
        read(hero(entry("Plasma gun", *modes, least=1))), "weapons", "profile", "weapon"
    ) == [
        ("Plasma Gun - Cool", "Plasma Gun"),
        ("Plasma Gun - Hot", "Plasma Gun"),
    ]


def test_a_unit_that_many_armies_link_to_is_one_unit_under_its_home_army():
    library = catalogue("Library - Beasts", shared(hero(keyword("Faction: Zoats"))), library=True)
    armies = [
        catalogue(name, link("Hero"), link("Hero", id="again"), links=["Library - Beasts"])
        for name in ("Xenos - Allies", "Xenos - Zoats")
    ]
    found = IMPORTER.read(as_xml(library, *armies))
    assert rows(found, "units", "faction", "unit") == [("Zoats", "Hero")]


def test_a_shared_unit_has_the_price_that_its_home_army_pays():
    as_ally = modifier(
        "set", POINTS, 95, condition("notInstanceOf", 1, "home", "primary-catalogue")
    )
    files = as_xml(catalogue("Home", hero(as_ally)), catalogue("Ally", links=["Home"]))
    assert rows(IMPORTER.read(files), "units", "faction", "published") == [("Home", 80)]


def test_models_that_are_typed_as_upgrades_are_counted_and_reported():
    found = read(squad(type="upgrade"))
    assert prices(found) == {"10 models": 65, "11-20 models": 140}
    assert rows(found, "models", "model", "count") == [("Trooper", 10)]
    assert rows(found, "faults", "field", "correction") == [("Trooper: type", "model")]


def test_a_set_of_wargear_is_not_taken_for_a_model():
    kit = entry("Rifle and knife", gun("Rifle"), gun("Knife"), least=1, most=1)
    found = read(entry("Scout", statline("Scout"), kit, type="unit", points=50))
    assert rows(found, "units", "models") == [(1,)]
    assert found["faults"].is_empty()


def test_an_optional_drone_is_wargear_and_does_not_raise_the_price():
    found = read(squad(entry("Gun Drone", gun("Twin carbine"), most=2)))
    assert prices(found) == {"10 models": 65, "11-20 models": 140}


def test_each_model_gets_the_line_of_stats_that_is_named_for_it():
    models = [entry(name, type="model", least=1, most=1) for name in ("Ada", "Bor", "Cy")]
    lines = statline("Ada", W="4"), statline("Bor, Cy", W="3")
    found = read(entry("Band", *lines, *models, type="unit", points=90))
    assert rows(found, "models", "wounds", "count") == [(4, 1), (3, 2)]


def test_a_skill_without_its_plus_is_read_and_reported():
    found = read(hero(gun("Rifle", BS="3")))
    assert rows(found, "weapons", "skill") == [(3,)]
    assert rows(found, "faults", "field", "text", "correction") == [("Rifle: skill", "3", "3+")]


def test_sustained_hits_without_its_number_is_reported_and_not_guessed():
    found = read(hero(gun("Rifle", Keywords="Sustained Hits, twin linked")))
    assert rows(found, "weapon_keywords", "keyword", "value") == [
        ("Sustained Hits", None),
        ("Twin-linked", None),
    ]
    assert rows(found, "faults", "text", "problem") == [("Sustained Hits", "lacks its number")]


@pytest.mark.parametrize(
    ("unit", "reason"),
    [
        (hero(gun("Rifle", S="-9")), 'Rifle: strength "-9" is not a number or a dice roll'),
        (hero(T=""), "Hero: toughness is empty"),
        (entry("Hero", type="model", points=80), "stats are not given"),
        (hero(link("Lost gun")), "Lost Gun is in no file of the source"),
        (hero(link("Hero")), "Hero leads back to an entry that holds it"),
    ],
)
def test_an_incomplete_datasheet_is_unpriced_with_the_reason(unit, reason):
    found = read(unit)
    assert found["units"]["unpriced"].item().startswith(reason)
    assert found["faults"].height == 1


def test_a_cost_of_nothing_is_no_price():
    found = read(hero(points=0))
    assert rows(found, "units", "published") == [(None,)]
    assert rows(found, "faults", "field") == [("points",)]


def test_an_absent_file_is_named_and_only_the_units_that_need_it_are_marked():
    army_rule = node("infoLinks", name="Oath", type="rule", targetId="oath")
    whole = hero(link("Enhancements"), army_rule, name="Whole")
    parts = whole, hero(link("Bolter", least=1), name="Part"), link("Elsewhere")
    found = IMPORTER.read(as_xml(catalogue("Chapter", *parts, links=["Imperium - Marines"])))
    assert rows(found, "units", "unit", "faction", "unpriced") == [
        ("Elsewhere", "Marines", 'its datasheet is in the absent file "Imperium - Marines"'),
        ("Part", "Chapter", 'Bolter is in the absent file "Imperium - Marines"'),
        ("Whole", "Chapter", None),
    ]
    assert (
        found["faults"].filter(pl.col("unit_id").is_null())["text"].item() == "Imperium - Marines"
    )


@pytest.mark.parametrize(
    ("parts", "stats", "expected"),
    [
        ([ability("Invulnerable Save", "4+")], {}, (4, None, None, None)),
        ([ability("Invulnerable Save (5+)", "")], {}, (5, None, None, None)),
        ([], {"InSv": "4+"}, (4, None, None, None)),
        ([], {"InSv": "5+ (Ranged)"}, (5, "ranged", None, None)),
        (
            [ability("*Invulnerable Save", "It has a 5+ invulnerable save against melee attacks.")],
            {"InSv": "5+*"},
            (5, "melee", None, None),
        ),
        ([rule("Feel No Pain", "5+")], {}, (None, None, 5, None)),
        ([rule("Feel No Pain")], {}, (None, None, None, None)),
        (
            [
                ability(
                    "Wards", "This model has the Feel No Pain 4+ ability against Psychic Attacks."
                )
            ],
            {},
            (None, None, 4, "psychic"),
        ),
        (
            [ability("Aid", "While leading, its unit has the Feel No Pain 5+ ability.")],
            {},
            (None, None, None, None),
        ),
        (
            [entry("Shield", ability("Shield", "The bearer has a 4+ invulnerable save."), least=1)],
            {},
            (4, None, None, None),
        ),
        (
            [entry("Shield", ability("Shield", "The bearer has a 4+ invulnerable save."))],
            {},
            (None, None, None, None),
        ),
    ],
)
def test_saves_are_read_wherever_they_are_written(parts, stats, expected):
    assert read(hero(*parts, **stats))["models"].row(0)[-4:] == expected


def test_a_save_that_names_one_model_is_only_that_models():
    models = [entry(it, statline(it), type="model", least=1, most=1) for it in ("Lord", "Hound")]
    save = ability("Invulnerable Save: Lord", "4+")
    found = read(entry("Hunt", save, *models, type="unit", points=90))
    assert rows(found, "models", "model", "invulnerable") == [("Hound", None), ("Lord", 4)]


@pytest.mark.parametrize(
    "listed",
    [
        "\n\u25a0 ASH GUARD\n\u25a0 Pyre Riders\n\nYou can attach it even if another is.",
        " ^^**Ash Guard, Pyre Riders**^^",
        "\n- **^^Ash Guard^^**\n- **^^Pyre Riders^^**",
    ],
)
@pytest.mark.parametrize("role", ["Leader", "Support"])
def test_bodyguards_are_read_in_each_style_of_list(listed, role):
    found = read(hero(ability(role, f"It can be attached to the following units:{listed}")))
    assert rows(found, "leads", "bodyguard", "role") == [
        ("Ash Guard", role.lower()),
        ("Pyre Riders", role.lower()),
    ]


def test_a_datasheets_flags_capacity_keywords_and_rules_are_read():
    parts = [
        ability("Transport", "It has a transport capacity of 12 models."),
        ability("Deadly Demise", "It may explode."),
        rule("Deadly Demise", "D3"),
        rule("Lethal Hits"),
        keyword("VEHICLE"),
        keyword("Allied Units"),
    ]
    files = as_xml(catalogue("A", hero(*parts, name="Van [Legends]")), system(name="11th Edition"))
    found = IMPORTER.read(files)
    assert rows(found, "units", "edition", "transport", "legends", "crucible") == [
        (11, 12, True, False)
    ]
    assert rows(found, "keywords", "keyword") == [("Vehicle",)]
    assert rows(found, "abilities", "ability", "value") == [
        ("Deadly Demise", "D3"),
        ("Transport", None),
    ]


def test_what_only_a_campaign_shows_is_left_out():
    in_a_game = modifier("set", "hidden", True, condition("instanceOf", 1, "army", "force"))
    found = read(hero(gun("Relic", in_a_game), gun("Rifle")), entry("Detachment", least=1))
    assert rows(found, "weapons", "weapon") == [("Rifle",)]


def test_one_in_ten_is_a_limit_at_the_minimum_size():
    found = read(squad(models=[special("Flamer", one_in_ten("trooper-w-flamer"))]))
    assert limits(found) == [({"Trooper w/ Flamer": 1}, 1)]


def test_a_limit_on_a_weapon_counts_every_model_that_carries_it():
    carriers = [
        entry(name, link("Flamer", least=1, most=1, id=name), type="model", most=4)
        for name in ("Gunner", "Loader")
    ]
    flamer = shared(gun("Flamer", constraint("max", 2, "unit"), least=None))
    assert limits(read(squad(models=carriers), flamer)) == [({"Gunner": 1, "Loader": 1}, 2)]


def test_two_choices_may_rule_each_other_out():
    not_both = modifier("set", "axe-max", 0, condition("atLeast", 1, "bow"))
    found = read(hero(gun("Axe", not_both, least=0), gun("Bow", least=0)))
    assert limits(found) == [({"Hero: Axe": 1, "Hero: Bow": 1}, 1)]


def test_a_choice_may_need_another():
    only_with = modifier("set", "hidden", True, condition("lessThan", 1, "bow"))
    found = read(hero(gun("Arrow", only_with, least=0), gun("Bow", least=0)))
    assert limits(found) == [({"Hero: Arrow": 1, "Hero: Bow": -1}, 0)]


def test_rearranging_a_file_or_changing_its_capitals_changes_no_row():
    plain = hero(gun("Bolt rifle"), group("Arms", gun("Axe", least=0), least=1, most=1))
    tidied = hero(
        group("Wargear", group("Pick one", gun("AXE", least=0), least=1, most=1), gun("Bolt Rifle"))
    )
    assert read(plain).snapshot == read(tidied).snapshot


def test_a_unit_of_too_many_models_is_refused():
    horde = entry("Horde", entry("Rat", statline("Rat"), type="model", least=10**6), type="unit")
    with pytest.raises(AuditError, match=r"xenos-invented\.cat, Horde: .* limit of 200 models"):
        read(horde)


def test_a_unit_with_endless_line_ups_keeps_its_smallest_and_says_so():
    models = [entry(f"M{n}", type="model", most=9, points=n + 1) for n in range(100)]
    found = read(entry("Mob", statline("Mob"), *models, type="unit"))
    assert rows(found, "units", "published", "models") == [(1, 1)]
    assert rows(found, "faults", "field") == [("sizes",)]


def spots(value):
    """Every place in a document that holds something."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from spots(value[key])


ODD = [None, "", "x", "-1", "0", 0.5, 199, 10**8, 1e99, True, [], [{}], {}, "D6", "\u200b", "hero"]
ODD += ["troopers", "model", "unit", "self", "parent", "ancestor", "set", "hidden", "min", POINTS]


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(st.integers(0, len(list(spots(ARMY))) - 1), st.sampled_from(ODD)), max_size=6
    )
)
def test_a_damaged_catalogue_is_read_or_refused_and_never_crashes(damage):
    army = copy.deepcopy(ARMY)
    places = list(spots(army))
    for index, value in damage:
        holder, key = places[index]
        holder[key] = copy.deepcopy(value)
    try:
        draft = read_community(as_json(army | {"into": "catalogue", "id": "army"}))
    except AuditError as error:
        assert "army.json" in str(error)
    else:
        assert draft.formula in ("10e", "11e", "extended")


@pytest.fixture(scope="module")
def tenth(checkout):
    return IMPORTER.read(read_path(checkout("wh40k-10e", "2026-06"), IMPORTER.suffixes))


def test_every_real_datasheet_is_whole_or_has_a_listed_fault(tenth):
    units = tenth["units"]
    has_stats = pl.col("unit_id").is_in(tenth["models"]["unit_id"].implode())
    whole = pl.col("published").is_not_null() & (pl.col("models") > 0) & has_stats
    lacking = units.filter(~whole | pl.col("unpriced").is_not_null())
    assert set(lacking["unit_id"]) <= set(tenth["faults"]["unit_id"])
    assert units.height > 1_300
    assert lacking.height < units.height / 100


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Termagants", ("Tyranids", 60, 10, 20)),
        ("Intercessor Squad", ("Space Marines", 80, 5, 10)),
        ("Ghazghkull Thraka", ("Orks", 235, 2, 2)),
        ("Razorwing Jetfighter", ("Drukhari", 170, 1, 1)),
        ("Warhound Titan", ("Adeptus Titanicus", 1100, 1, 1)),
        ("Spectrus Kill Team", ("Deathwatch", 180, 10, 10)),
    ],
)
def test_real_datasheets_have_their_army_price_and_sizes(tenth, name, expected):
    unit = tenth["units"].filter(unit=name)
    assert unit.select("faction", "published", "models", "max_models").rows() == [expected]


def test_a_name_too_long_for_a_spreadsheet_cell_is_refused():
    with pytest.raises(AuditError, match="name: is past the limit of 30,000 characters"):
        read(entry("x" * 30_001, statline("Long"), type="model", points=5, id="long"))
