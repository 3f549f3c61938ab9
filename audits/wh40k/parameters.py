"""The parameters of a Warhammer formula: its stand-ins and its features."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct

from audits.wh40k import engine
from audits.wh40k.attack import NO_SAVE, Situation, Target, Weapon
from audits.wh40k.editions import edition_named
from schemas.dice import Dice, parse_dice
from schemas.names import slug, unknown

MAX_FEATURES = 400

type Roll = Annotated[int, Meta(ge=2, le=NO_SAVE)]
type Bonus = Annotated[int, Meta(ge=0, le=10)]
type Again = Literal["none", "ones", "failed", "fish"]
type Penalty = Annotated[float, Meta(ge=1e-4, le=1e6)]
type Stat = Annotated[int, Meta(ge=1, le=100)]


class _Strict(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class StandInTarget(_Strict, frozen=True):
    toughness: Stat
    save: Roll
    wounds: Stat
    models: Annotated[int, Meta(ge=1, le=engine.MAX_MODELS)] = 1
    invulnerable: Roll = NO_SAVE
    feel_no_pain: Roll = NO_SAVE
    keywords: tuple[str, ...] = ()

    @property
    def target(self) -> Target:
        stats = self.toughness, self.save, self.wounds, self.models
        return Target(
            *stats, self.invulnerable, self.feel_no_pain, frozenset(map(slug, self.keywords))
        )


class StandInAttacker(_Strict, frozen=True):
    strength: Stat
    ap: Annotated[int, Meta(ge=-10, le=0)]
    damage: str | int
    melee: bool = False
    attacks: Stat = 1

    def __post_init__(self) -> None:
        if self.weapon.damage.mean < 1:
            raise ValueError("damage must be at least 1")

    @property
    def weapon(self) -> Weapon:
        """It hits on 3+, which matters only to abilities that change the hit roll."""
        damage = parse_dice(str(self.damage))
        return Weapon(Dice(bonus=self.attacks), 3, self.strength, self.ap, damage, self.melee)


class Setting(_Strict, frozen=True):
    stationary: bool = False
    half_range: bool = False
    cover: bool = False
    charged: bool = False

    def in_edition(self, edition: int) -> Situation:
        flags = self.stationary, self.half_range, self.cover, self.charged
        return Situation(edition_named(str(edition)), *flags, decline_lethal_hits=True)


class Definition(_Strict, frozen=True):
    """A feature: a perk if it has a pattern, and otherwise a measure."""

    keyword: str | None = None
    rule: str | None = None
    weapon: str | None = None
    role: str | None = None
    text: str | None = None
    measure: str | None = None
    """A measure or another perk. The default is the one named as the feature is."""
    log: Annotated[float, Meta(ge=0)] | None = None
    """Take log(1 + x / this), or log(x) if it is 0."""
    above: Annotated[float, Meta(ge=0)] | None = None
    """Count only the part past this, as one piece of a curve."""
    times: str | None = None
    step: str | None = None
    step_size: float | None = None
    baseline: float = 0
    penalty: Penalty | None = None
    term: str | None = None
    show: str | None = None
    """How `explain` words the measure: `{}` is its value, and `{}%` that as a percentage."""
    hide: float | None = None
    """A value that is not worth showing."""

    @property
    def is_perk(self) -> bool:
        return any((self.keyword, self.rule, self.weapon, self.role, self.text))


class Effect(_Strict, frozen=True, cache_hash=True):
    """What an ability whose text matches gives to weapons, and then to those that they target."""

    text: str
    keywords: str = ""
    attacks: Bonus = 0
    strength: Bonus = 0
    ap: Bonus = 0
    damage: Bonus = 0
    hit: Bonus = 0
    wound: Bonus = 0
    reroll_hits: Again = "none"
    reroll_wounds: Again = "none"
    critical_hit: Roll = 6

    invulnerable: Roll = NO_SAVE
    feel_no_pain: Roll = NO_SAVE
    harder_to_hit: Bonus = 0
    harder_to_wound: Bonus = 0
    ap_reduction: Bonus = 0
    damage_reduction: Bonus = 0
    halve_damage: bool = False


class Condition(_Strict, frozen=True):
    text: str
    share: Annotated[float, Meta(ge=0, le=1)]


class Abilities(_Strict, frozen=True):
    """How to read abilities. Of beneficiaries and of conditions, the first that matches holds."""

    ignored: str
    ranged: str
    melee: str
    squad: StandInTarget
    squad_weapons: tuple[StandInAttacker, ...]
    beneficiaries: dict[str, str]
    conditions: dict[str, Condition]
    effects: dict[str, Effect]


class Parameters(_Strict, frozen=True, dict=True):
    targets: Annotated[dict[str, StandInTarget], Meta(min_length=1, max_length=20)]
    attackers: Annotated[dict[str, StandInAttacker], Meta(min_length=1, max_length=20)]
    features: dict[str, dict[str, Definition]]
    """By family, and then by name."""
    situation: Setting = Setting()
    abilities: Abilities | None = None
    idle: str | None = None
    """A pattern for abilities that need no price, such as those that say who can lead."""
    dials: tuple[str, ...] = ()
    terms: dict[str, str] = {}
    """The one cost term that a whole family counts towards, unless a feature names its own."""
    penalties: dict[str, Penalty] = {}
    """A family's multiple of the ridge penalty, unless a feature has its own."""

    def __post_init__(self) -> None:
        names = Counter(name for family in self.features.values() for name in family)
        if not 0 < len(names) <= MAX_FEATURES:
            raise ValueError(f"a formula needs 1 to {MAX_FEATURES} features")
        if twice := [name for name, count in names.items() if count > 1]:
            raise ValueError(f'the feature "{twice[0]}" is in two families')
        if strange := sorted({*self.terms, *self.penalties} - self.features.keys()):
            raise ValueError(str(unknown("family", strange[0], self.features)))
        for dial in self.dials:
            found = self.definitions.get(dial)
            if not found or not (found.weapon or dial == "Feel No Pain"):
                raise ValueError(f'the dial "{dial}" is not a weapon perk or Feel No Pain')

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        return {name: each for family in self.features.values() for name, each in family.items()}

    @cached_property
    def stand_in_targets(self) -> tuple[Target, ...]:
        return tuple(each.target for each in self.targets.values())

    @cached_property
    def stand_in_attackers(self) -> tuple[Weapon, ...]:
        return tuple(each.weapon for each in self.attackers.values())

    @property
    def measures(self) -> set[str]:
        """The names of all that the features are made from."""
        pairs = ((each.measure or name, each.times) for name, each in self.definitions.items())
        return {name for pair in pairs for name in pair if name}

    def term_of(self, name: str) -> str:
        family = next(family for family, members in self.features.items() if name in members)
        return self.definitions[name].term or self.terms.get(family, name)
