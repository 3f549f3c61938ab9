"""A catalogue as a table of cards and a table of models, in which each model is written once."""

import re
from collections.abc import Iterable
from itertools import count

import polars as pl

from catalog.catalogue import Catalogue
from catalog.epic.cards import Card, Model, cards_of
from catalog.epic.sheets import CARDS, MODELS, model_key

type _Labels = dict[tuple[str, Model], str]
type _Row = dict[str, str | int | None]


def to_sheets(catalogue: Catalogue) -> dict[str, pl.DataFrame]:
    cards = sorted(cards_of(catalogue), key=lambda card: (card.faction, card.unit, card.unit_id))
    labels = _labels(cards)
    card_rows = (_card_row(card, labels) for card in cards)
    model_rows = (_model_row(faction, label, model) for (faction, model), label in labels.items())
    return {
        CARDS.name: _sheet(card_rows, CARDS.required + CARDS.optional, ("hq",)),
        MODELS.name: _sheet(
            model_rows, ("faction", *MODELS.required, *MODELS.optional[1:]), ("abilities",)
        ).sort("faction", "model"),
    }


def _labels(cards: list[Card]) -> _Labels:
    """What cards call each model: its name, and a number if the faction has several of it."""
    labels: _Labels = {}
    taken = set()
    for card in cards:
        for model in (member.model for member in card.members):
            if (card.faction, model) not in labels:
                names = (f"{model.name} ({n})" if n > 1 else model.name for n in count(1))
                label = next(name for name in names if model_key(card.faction, name) not in taken)
                labels[card.faction, model] = label
                taken.add(model_key(card.faction, label))
    return labels


def _card_row(card: Card, labels: _Labels) -> _Row:
    named = [(member, labels[card.faction, member.model]) for member in card.members]
    return {
        "faction": card.faction,
        "card": card.unit,
        "points": card.published,
        "models": "; ".join(f"{it.count} x {label}" for it, label in named if it.count),
        "hq": "; ".join(f"{it.hq_count} x {label}" for it, label in named if it.hq_count),
        "kind": card.kind,
        "unpriced": card.unpriced,
        "id": card.unit_id,
    }


def _model_row(faction: str, label: str, model: Model) -> _Row:
    def none(stat: str) -> str | None:
        """Empty, in place of `none`, for a stat that may be the one that could not be read."""
        return None if re.search(rf"(^|, and ){stat}\b", model.unpriced or "") else "none"

    return {
        "faction": faction,
        "model": label,
        "type": model.type,
        "move": f"{model.move_cm}cm" if model.move_cm else None,
        "save": f"{model.save}+" if model.save else none("save"),
        "caf": f"+{model.caf}".replace("+-", "-") if model.caf else None,
        "morale": f"{model.morale}+" if model.morale else none("morale"),
        "weapons": "; ".join(map(str, model.weapons)),
        "abilities": "; ".join(map(str, model.abilities)),
        "name": None if label == model.name else model.name,
        "basis": model.basis,
        "unpriced": model.unpriced,
    }


def _sheet(rows: Iterable[_Row], columns: tuple[str, ...], kept: tuple[str, ...]) -> pl.DataFrame:
    """Rows as a frame, without the optional columns that none of them uses, unless `kept`."""
    schema = {column: pl.Int64 if column == "points" else pl.String for column in columns}
    frame = pl.DataFrame(list(rows), schema).with_columns(pl.col(pl.String).replace("", None))
    always = (*CARDS.required, *MODELS.required, *kept)
    return frame.select(name for name in columns if name in always or frame[name].count())
