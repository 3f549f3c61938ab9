"""A catalogue's rows as cards."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields

from catalog.catalogue import Catalogue
from catalog.heroscape.effects import Effect


@dataclass(frozen=True)
class Card:
    """What a formula may know of a card: not its name, its id or its price."""

    faction: str
    type: str
    life: int
    figures: int
    move: int
    range: int
    attack: int
    defense: int
    height: int | None
    era: str | None
    powers: Mapping[str, Effect]

    @property
    def is_squad(self) -> bool:
        return self.type.endswith("squad")

    def has(self, *kinds: str) -> bool:
        return any(self.having(*kinds))

    def amount(self, kind: str) -> float:
        return sum(effect.amount or 0 for _, effect in self.having(kind))

    def having(self, *kinds: str) -> Iterator[tuple[str, Effect]]:
        return ((name, effect) for name, effect in self.powers.items() if effect.kind in kinds)


def cards_of(catalogue: Catalogue) -> dict[str, Card]:
    """Each card by its id, in the order of the `units` table."""
    powers: dict[str, dict[str, Effect]] = defaultdict(dict)
    for unit_id, name, *effect in catalogue["powers"].iter_rows():
        powers[unit_id][name] = Effect(*effect)
    stats = [field.name for field in fields(Card) if field.name != "powers"]
    return {
        row["unit_id"]: Card(**{stat: row[stat] for stat in stats}, powers=powers[row["unit_id"]])
        for row in catalogue["units"].iter_rows(named=True)
    }
