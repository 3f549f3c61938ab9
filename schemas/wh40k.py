"""Warhammer 40,000 datasheets. Counts and options are those of a unit at its minimum size."""

from schemas.tables import MAX_POINTS, choice, flag, table, text, units_table, whole

MAX_MODELS = 200
MAX_COUNT = 1_000
MAX_NESTING = 50
CONDITIONS = ("ranged", "melee", "psychic", "mortal wounds", "other")
"""What a save can be limited to."""

UNITS = units_table(
    "One row per datasheet",
    {
        "edition": whole("The edition of the rules", 10, 99, role="note"),
        "models": whole("The fewest models in the unit", 0, MAX_MODELS, title="minimum size"),
        "max_models": whole("The most models in the unit", 0, MAX_MODELS, title="maximum size"),
        "transport": whole(
            "How many models it can carry; null if none",
            0,
            MAX_COUNT,
            nullable=True,
            title="transport capacity",
        ),
        "legends": flag("Whether it is a Legends datasheet", role="note"),
        "crucible": flag("Whether it is a Crucible datasheet, built from paid parts", role="note"),
    },
)

MODELS = table(
    "models",
    "Each line of stats on a datasheet",
    {
        "model": text("The name of the line"),
        "count": whole("How many models have it in the default loadout", 0, MAX_MODELS),
        "move_in": whole("Move in inches; 0 if it cannot move", 0, 100, title="move", show='{}"'),
        "toughness": whole("Toughness", 1, 100),
        "save": whole("Armour save; 7 is none", 1, 7, show="{}+"),
        "wounds": whole("Wounds", 1, MAX_COUNT),
        "leadership": whole("Leadership", 1, 13, show="{}+"),
        "oc": whole("Objective Control", 0, 200, title="OC"),
        "invulnerable": whole(
            "Invulnerable save; null if none",
            2,
            6,
            nullable=True,
            title="invulnerable save",
            show="{}+",
        ),
        "invulnerable_against": choice(
            "What that save is limited to; null if it always applies", CONDITIONS, nullable=True
        ),
        "feel_no_pain": whole(
            "Feel No Pain; null if none", 2, 6, nullable=True, title="Feel No Pain", show="{}+"
        ),
        "feel_no_pain_against": choice(
            "What Feel No Pain is limited to; null if it always applies", CONDITIONS, nullable=True
        ),
    },
    key=["model"],
)

WEAPONS = table(
    "weapons",
    "Each profile of each weapon that a unit can have",
    {
        "profile": text("The profile's name, such as `Plasma pistol - supercharge`"),
        "weapon": text("The weapon that it is a profile of"),
        "carried": whole("How many of the weapon the default loadout has", 0, MAX_COUNT),
        "range_in": whole(
            "Range in inches; null for melee",
            0,
            MAX_COUNT,
            nullable=True,
            title="range",
            show='{}"',
        ),
        "attacks": text("Attacks, in dice notation"),
        "skill": whole("BS or WS; null if it hits automatically", 1, 7, nullable=True, show="{}+"),
        "strength": text("Strength, in dice notation"),
        "ap": whole("Armour Penetration", -10, 0, title="AP"),
        "damage": text("Damage, in dice notation"),
    },
    key=["profile"],
)

WEAPON_KEYWORDS = table(
    "weapon_keywords",
    "The keywords of each weapon profile",
    {
        "profile": text("The weapon profile"),
        "keyword": text("The keyword without its number: `Sustained Hits`, `Anti-Vehicle`"),
        "value": text("Its number, in dice notation; null if it has none", nullable=True),
    },
    key=["profile", "keyword"],
    parent="weapons",
)

OPTIONS = table(
    "options",
    "The tree of a unit's models and choices. Counts are for each one of the enclosing option",
    {
        "option": text("A name that is unique in the unit, such as `Sergeant: Power fist`"),
        "parent": text("The option or group that it is in; null at the top", nullable=True),
        "kind": choice(
            "A model, wargear, or a group that bounds the sum of its members",
            ["model", "wargear", "group"],
        ),
        "model": text("A model's line of stats; null for other kinds", nullable=True),
        "least": whole("The fewest that can be taken", 0, MAX_COUNT),
        "most": whole("The most that can be taken", 0, MAX_COUNT),
        "default": whole("How many are taken by default", 0, MAX_COUNT),
        "points": whole(
            "What each adds to the published cost", -MAX_POINTS, MAX_POINTS, role="price"
        ),
    },
    key=["option"],
)

EQUIPMENT = table(
    "equipment",
    "The weapons that come with each option",
    {
        "option": text("The model or wargear"),
        "weapon": text("The weapon"),
        "count": whole("How many come with each one of the option", 1, MAX_COUNT),
    },
    key=["option", "weapon"],
    parent="options",
)

LIMITS = table(
    "limits",
    "Limits that cut across the tree: the sum of weight times number taken is at most `most`",
    {
        "rule": text("The limit's name. It has one row for each option that it counts"),
        "option": text("An option that it counts"),
        "weight": whole("What each one of the option counts for", -MAX_COUNT, MAX_COUNT),
        "per": choice("Whether the sum is over the unit, or over each model", ["unit", "model"]),
        "most": whole("The greatest sum", 0, MAX_COUNT),
    },
    key=["rule", "option"],
    parent="options",
)

KEYWORDS = table(
    "keywords",
    "A unit's keywords. A faction keyword starts with `Faction:`",
    {"keyword": text("The keyword")},
    key=["keyword"],
)

ABILITIES = table(
    "abilities",
    "A unit's abilities and rules",
    {
        "ability": text("Its name, without the number of a core rule"),
        "kind": choice(
            "A rule that many units share, the datasheet's own ability, one of several that it"
            " chooses between in play, or one that comes with wargear",
            ["rule", "datasheet", "mode", "wargear"],
            role="note",
        ),
        "value": text("A rule's number, as in Scouts 6 or Deadly Demise D3", nullable=True),
        "default": flag("Whether the default loadout has it"),
        "text": text("What it says; null for a shared rule", nullable=True, role="note"),
    },
    key=["ability"],
)

LEADS = table(
    "leads",
    "The units that a character can be attached to",
    {
        "bodyguard": text("The name of the unit that it can join"),
        "role": choice("How it joins", ["leader", "support"]),
    },
    key=["bodyguard"],
)

PRICES = table(
    "prices",
    "What a unit costs at each size and for each copy, and what its paid wargear costs",
    {
        "item": text("`5 models`, `6-10 models, 3rd+ unit`, or the name of wargear"),
        "min_models": whole(
            "The least size at this price; null for wargear",
            0,
            MAX_MODELS,
            nullable=True,
            role="note",
        ),
        "max_models": whole(
            "The greatest size at this price; null for wargear",
            0,
            MAX_MODELS,
            nullable=True,
            role="note",
        ),
        "from_copy": whole(
            "The first copy in an army to cost this; null for wargear",
            1,
            100,
            nullable=True,
            role="note",
        ),
        "points": whole("The cost", -MAX_POINTS, MAX_POINTS, role="price"),
    },
    key=["item"],
)

TABLES = (
    UNITS,
    MODELS,
    WEAPONS,
    WEAPON_KEYWORDS,
    OPTIONS,
    EQUIPMENT,
    LIMITS,
    KEYWORDS,
    ABILITIES,
    LEADS,
    PRICES,
)
