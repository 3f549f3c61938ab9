"""What a Heroscape formula file holds. `formulas/yace.toml` explains each value."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

type Price = Annotated[float, Meta(ge=-10_000, le=10_000)]
type Factor = Annotated[float, Meta(ge=0, le=100)]
type Share = Annotated[float, Meta(ge=0, le=1)]
type Faces = Annotated[int, Meta(ge=1, le=5)]
type Count = Annotated[int, Meta(ge=1, le=20)]
type Stat = Annotated[int, Meta(ge=0, le=20)]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Prices(Section, frozen=True):
    lives: Price
    adjusted_move: Price
    range: Price
    attack: Price
    defense: Price
    attacks_per_turn: Price
    common_squad: Price
    constant: Price


class Movement(Section, frozen=True):
    flying: Factor
    disengage: Factor
    terrain: Factor
    climb: Factor


class Powers(Section, frozen=True):
    defense_per_shield: Stat
    area_figures: Annotated[float, Meta(ge=1, le=50)]
    betrayal_loss: Factor


class CombatDie(Section, frozen=True):
    """How many of its six faces show each symbol."""

    skulls: Faces
    shields: Faces

    def __post_init__(self) -> None:
        if self.skulls + self.shields > 6:
            raise ValueError("skulls and shields must fit on six faces")


class Target(Section, frozen=True):
    figures: Count
    life: Count
    defense: Stat


class Opponents(Section, frozen=True):
    squad: Target
    hero: Target
    attack: Count
    ranged_share: Share
    distance: Stat
    range_worth: Factor


class Yace(Section, frozen=True):
    squad_lives: Literal["all", "figures"]
    features: Annotated[tuple[str, ...], Meta(min_length=1)]
    eras: tuple[Literal["classic", "contemporary"], ...]
    crossovers: dict[str, tuple[str, ...]]
    prices: Prices
    movement: Movement
    powers: Powers
    die: CombatDie
    opponents: Opponents
