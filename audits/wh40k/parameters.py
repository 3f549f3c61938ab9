"""The parameters of a Warhammer formula: its stand-ins and its features."""

from typing import Annotated

from msgspec import Meta, Struct

from audits.wh40k import engine
from audits.wh40k.attack import NO_SAVE, Situation, Target, Weapon
from audits.wh40k.editions import edition_named
from schemas.dice import Dice, parse_dice
from schemas.names import slug

type Roll = Annotated[int, Meta(ge=2, le=NO_SAVE)]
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

    def __post_init__(self) -> None:
        if self.weapon.damage.mean < 1:
            raise ValueError("damage must be at least 1")

    @property
    def weapon(self) -> Weapon:
        """One attack, whose skill matters only to what makes a target harder to hit."""
        damage = parse_dice(str(self.damage))
        return Weapon(Dice(bonus=1), 3, self.strength, self.ap, damage, self.melee)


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
    log: Annotated[float, Meta(ge=0)] | None = None
    above: float | None = None
    times: str | None = None
    step: str | None = None
    step_size: float | None = None
    baseline: float = 0
    penalty: Annotated[float, Meta(ge=1e-4, le=1e6)] = 1
    term: str | None = None
    show: str | None = None

    @property
    def is_perk(self) -> bool:
        return any((self.keyword, self.rule, self.weapon, self.role, self.text))


class Parameters(_Strict, frozen=True):
    targets: Annotated[dict[str, StandInTarget], Meta(min_length=1, max_length=20)]
    attackers: Annotated[dict[str, StandInAttacker], Meta(min_length=1, max_length=20)]
    features: dict[str, dict[str, Definition]]
    situation: Setting = Setting()
    edition: int | None = None
    """Whose rules the dice follow, if not those of each datasheet's own edition."""
