"""Epic's tables. The unit is an army card, and each card has its own copy of its models."""

from schemas.tables import Column, choice, number, table, text, units_table, whole

KINDS = ("company", "support", "special", "free")
TYPES = (
    "infantry",
    "cavalry",
    "walker",
    "artillery",
    "vehicle",
    "heavy artillery",
    "knight",
    "superheavy",
    "praetorian",
    "titan",
)
"""Classes of model, smallest first. `artillery` is light artillery."""
BASES = ("paper", "NetEpic Gold", "reconstructed")
MAX_MODELS = 1000


def _roll(title: str) -> Column:
    return text(f"The dice rolled for the {title}, if random", nullable=True, title=f"{title} roll")


_MODEL = {"model": text("The model's name")}
_WEAPON = {"weapon": text("The weapon's name")}
_ABILITY = {
    "ability": text("The ability's name"),
    "amount": whole("Its number, as in `Transport 2`", 0, 999, nullable=True),
}

UNITS = units_table("Army cards", {"kind": choice("The kind of card", KINDS, nullable=True)})
MODELS = table(
    "models",
    "The stands and vehicles on each card. A random stat is given as its average",
    {
        **_MODEL,
        "count": whole("How many the card pays for", 0, MAX_MODELS),
        "hq_count": whole("How many more are in its free HQ", 0, MAX_MODELS, title="free HQ count"),
        "type": choice("The class of model", TYPES, nullable=True),
        "move_cm": number("Normal move", 0, 1000, nullable=True, title="move", show="{}cm"),
        "move_roll": _roll("move"),
        "save": number("Armour save on a D6; null for none", 1, 6, nullable=True, show="{}+"),
        "save_roll": _roll("save"),
        "caf": number("Close assault factor", -20, 100, nullable=True, title="CAF", show="{:+}"),
        "caf_roll": _roll("CAF"),
        "morale": whole("Morale on a D6; null if it never checks", 1, 6, nullable=True, show="{}+"),
        "basis": choice("Where built-in stats come from", BASES, nullable=True, role="note"),
        "unpriced": text(
            "What could not be read. Only then is a stat unknown, or a weapon left out",
            nullable=True,
        ),
    },
    key=["model"],
)
WEAPONS = table(
    "weapons",
    "Each model's weapon lines. A random stat is given as its average",
    {
        **_MODEL,
        **_WEAPON,
        "range_cm": number("Greatest range", 0, 1000, title="range", show="{}cm"),
        "range_roll": _roll("range"),
        "dice": number("Attack dice, or the battery's templates, in an average turn", 0, 100),
        "dice_roll": _roll("dice"),
        "to_hit": number(
            "Roll to hit; null if barrage points decide it",
            1,
            6,
            nullable=True,
            title="to-hit",
            show="{}+",
        ),
        "to_hit_roll": _roll("to-hit"),
        "barrage": number("Barrage points of one gun", 0.5, 100, nullable=True, show="{}BP"),
        "barrage_roll": _roll("barrage"),
        "tsm": number("Target's save modifier", -10, 0, title="save modifier"),
        "tsm_roll": _roll("save modifier"),
    },
    key=["model", "weapon"],
    parent="models",
)
ABILITIES = table(
    "abilities",
    "Each model's abilities",
    {**_MODEL, **_ABILITY},
    key=["model", "ability"],
    parent="models",
)
WEAPON_ABILITIES = table(
    "weapon_abilities",
    "Each weapon's abilities",
    {**_MODEL, **_WEAPON, **_ABILITY},
    key=["model", "weapon", "ability"],
    parent="weapons",
)

TABLES = (UNITS, MODELS, WEAPONS, ABILITIES, WEAPON_ABILITIES)
