"""The parameters in an Epic formula file."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct

from catalog.epic.abilities import Ability, parse_ability
from catalog.epic.vocabulary import word
from schemas.epic import TYPES

MAX_PRICE = 10_000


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

    def price(self, ability: Ability) -> Fraction | None:
        """An ability's points, or None if it has no price or lacks the number to charge by."""
        name = word(ability.name)
        if (price := self._prices.get(word(str(ability)))) is not None and ability.amount:
            return Fraction(price)
        if (price := self._prices.get(name)) is None:
            return None
        if (per := self._per.get(name)) is None:
            return Fraction(price)
        return None if ability.amount is None else Fraction(price) * -(-ability.amount // per)


def _by_ability[T](table: Mapping[str, T]) -> dict[str, T]:
    """A later spelling of a name replaces an earlier one, so a user's file has the last word."""
    return {word(str(parse_ability(name))): value for name, value in table.items()}
