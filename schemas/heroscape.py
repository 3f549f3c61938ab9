"""Heroscape's tables: army cards and their special powers."""

from schemas.tables import choice, flag, number, table, text, units_table, whole

TYPES = (
    "unique hero",
    "uncommon hero",
    "common hero",
    "unique squad",
    "uncommon squad",
    "common squad",
)
SIZES = ("small", "medium", "large", "huge")
ERAS = ("classic", "contemporary")
SPREADS = ("area", "zigzag")
MAX_STAT = 50

ROLLED_KINDS = (
    "special attack",
    "extra attacks",
    "d20 attack",
    "d20 boost",
    "d20 defense",
    "frenzy",
    "betrayal",
)
"""Kinds of power that are told by their numbers."""
COUNTED_KINDS = ("automatic shields", "attack bonus", "defense bonus", "move bonus")
"""Kinds that are written as words and an amount."""
PLAIN_KINDS = (
    "flying",
    "stealth flying",
    "disengage",
    "terrain",
    "climb",
    "shared life",
    "double skulls",
    "reach",
    "counter",
    "direct wounds",
    "situational",
    "wide aura",
    "aura",
    "support",
    "bonding",
    "command",
    "order markers",
    "second turn",
    "healing",
    "regeneration",
    "revival",
    "mind control",
    "hindrance",
    "mobility",
    "ally movement",
    "deployment",
    "drawback",
    "utility",
    "unknown",
)
"""Kinds that are written as words alone."""

UNITS = units_table(
    "One row per army card",
    {
        "type": choice("The card's rarity, and whether it is a hero or a squad", TYPES),
        "life": whole("The life of each figure", 1, MAX_STAT),
        "figures": whole("The figures on the card", 1, MAX_STAT),
        "move": whole("Spaces moved in a turn", 0, MAX_STAT),
        "range": whole("The range of the normal attack, in spaces", 0, MAX_STAT),
        "attack": whole("The dice of the normal attack", 0, MAX_STAT),
        "defense": whole("Defense dice", 0, MAX_STAT),
        "size": choice("The figures' size; null if not given", SIZES, nullable=True),
        "height": whole("The figures' height; null if not given", 0, 200, nullable=True),
        "era": choice("Which run of the game released it", ERAS, nullable=True, role="note"),
    },
)

POWERS = table(
    "powers",
    "One row per special power on a card. Those of the built-in cards are model-labelled",
    {
        "power": text("The power's name"),
        "kind": choice("What the power does", ROLLED_KINDS + COUNTED_KINDS + PLAIN_KINDS),
        "range": whole("An attack's range, in spaces", 1, MAX_STAT, nullable=True),
        "attack": number("A special attack's dice, on average", 0, MAX_STAT, nullable=True),
        "targets": number(
            "Attacks made or figures hit by each figure in a turn, on average; null if not given",
            0.01,
            MAX_STAT,
            nullable=True,
            show="x{:g}",
        ),
        "spread": choice("How one attack reaches several figures", SPREADS, nullable=True),
        "combined": flag("Whether the whole squad makes the attack together, once"),
        "extra": flag("Whether the attack comes on top of the normal one"),
        "d20": text("What each roll of the d20 does, such as `9+ saves`", nullable=True),
        "amount": number("The dice, shields or spaces that it adds", 0, MAX_STAT, nullable=True),
        "in_part": flag("Whether the power does more than these columns say"),
    },
    key=["power"],
)

TABLES = (UNITS, POWERS)
