"""The parameters in an Epic formula file."""

import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from catalog.epic.abilities import Ability, parse_ability
from catalog.epic.vocabulary import word
from schemas.epic import TYPES

MAX_PRICE = 10_000


class Price(NamedTuple):
    key: str
    points: Fraction
    steps: int
    """How many times it is charged: twice for Transport 5."""


class ExtraWeapons(Struct, frozen=True, forbid_unknown_fields=True):
    per: Literal["line", "die", "off"]
    types: list[str]
    bolters: list[str]


class Parameters(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """See formulas/gw.toml for what each means."""

    weapon_base: Decimal
    model_multiplier: Decimal
    barrage_to_hit: Annotated[list[Annotated[int, Meta(ge=1, le=6)]], Meta(min_length=1)]
    never_check_morale: list[str]
    ork_factions: list[str]
    unpriced_types: list[str]
    extra_weapons: ExtraWeapons
    abilities: dict[str, Decimal]
    per: dict[str, Annotated[int, Meta(ge=1)]]
    fitted_abilities: list[str] = []

    def __post_init__(self) -> None:
        if stray := {*self.unpriced_types, *self.extra_weapons.types}.difference(TYPES):
            raise ValueError(f'"{min(stray)}" is not a type of model; use {", ".join(TYPES)}')
        numbers = {"weapon_base": self.weapon_base, "model_multiplier": self.model_multiplier}
        for name, value in (numbers | self.abilities).items():
            if not value.is_finite() or abs(value) > MAX_PRICE:
                raise ValueError(f"{name} is past the limit of {MAX_PRICE:,}")
            parse_ability(name)

    @cached_property
    def _prices(self) -> dict[str, Decimal]:
        return _by_ability(self.abilities)

    @cached_property
    def _per(self) -> dict[str, int]:
        return _by_ability(self.per)

    def price(self, ability: Ability) -> Price | None:
        """None if an ability has no price, or lacks the number that it is charged by."""
        whole, name = word(str(ability)), word(ability.name)
        if ability.amount is not None and whole in self._prices:
            return Price(whole, Fraction(self._prices[whole]), 1)
        per = self._per.get(name)
        if name not in self._prices or (per and ability.amount is None):
            return None
        steps = math.ceil((ability.amount or 0) / per) if per else 1
        return Price(name, Fraction(self._prices[name]), steps)


def key_of(name: str) -> str:
    """What all the spellings of an ability have in common."""
    return word(str(parse_ability(name)))


def _by_ability[T](table: Mapping[str, T]) -> dict[str, T]:
    """A later spelling of a name replaces an earlier one, so a user's file has the last word."""
    return {key_of(name): value for name, value in table.items()}
