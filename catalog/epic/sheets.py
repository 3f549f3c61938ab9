"""Epic's two sheet forms: a flat list, or a table of cards with a table of models."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from catalog.draft import Draft
from catalog.epic import stats
from catalog.epic.abilities import gathered, parse_abilities
from catalog.epic.cards import Card, Member, Model, add_card
from catalog.epic.vocabulary import NONE, word
from catalog.epic.weapons import named_apart, parse_weapon, weapon_lines
from catalog.sheets import cells
from catalog.sheets.forms import Form, Row, Sheets
from schemas.epic import BASES, KINDS, MAX_MODELS
from schemas.names import nearest, slug, split_count

_STATS = ("type", "move", "save", "caf", "morale", "weapons")
_CARD_HEADINGS = {"army": "faction", "unit": "card", "cost": "points", "pts": "points"}
_MODEL_HEADINGS = {"weapon": "weapons", "ability": "abilities", "special rules": "abilities"}

FLAT = Form(
    "list",
    ("faction", "card", "points", "model", "count", *_STATS),
    ("abilities", "hq", "kind", "id"),
    {**_CARD_HEADINGS, **_MODEL_HEADINGS, "qty": "count", "free hq": "hq", "free": "hq"},
    lists=("weapons", "abilities"),
)
CARDS = Form(
    "cards",
    ("faction", "card", "points", "models"),
    ("hq", "kind", "unpriced", "id"),
    {**_CARD_HEADINGS, "free hq": "hq"},
    lists=("models", "hq"),
)
MODELS = Form(
    "models",
    ("model", *_STATS),
    ("faction", "abilities", "name", "basis", "unpriced"),
    {**_MODEL_HEADINGS, "army": "faction"},
    lists=("weapons", "abilities"),
)


@dataclass(frozen=True)
class _Line:
    """Some models of a card, and the cell that lists them."""

    row: Row
    column: str
    model: Model
    count: int
    hq: bool


def default_id(faction: str, card: str) -> str:
    return f"{slug(faction)}/{slug(card)}"


def from_sheets(sheets: Sheets, draft: Draft) -> None:
    flat = defaultdict(list)
    for row in sheets[FLAT.name]:
        flat[_id(row)].append(row)
    for rows in flat.values():
        _add(draft, rows, map(_flat_line, rows))
    models = _shared_models(sheets[MODELS.name])
    for row in sheets[CARDS.name]:
        if not any(map(row.text, ("models", "hq", "unpriced"))):
            row.reject("models", "is empty; list the card's models, like 6 x Rifle Stand; 3 x Mule")
        _add(draft, [row], [*_listed(row, "models", models), *_listed(row, "hq", models)])


def _id(row: Row) -> str:
    return row.text("id") or default_id(row.text("faction"), row.text("card"))


def _add(draft: Draft, rows: list[Row], lines: Iterable[_Line]) -> None:
    members = _members(lines)
    published = _agreed(rows, "points", _points)
    kind = _agreed(rows, "kind", cells.one_of(KINDS))
    faction, name = _agreed(rows, "faction", str), _agreed(rows, "card", str)
    for row in rows:
        row.need("faction", str)
        row.need("card", str)
    if faction and name:
        unpriced = rows[0].get("unpriced", str)
        card = Card(_id(rows[0]), faction, name, published, unpriced, kind, members)
        add_card(draft, rows[0].place, card)


def _points(text: str) -> int | None:
    return None if word(text) in NONE else 0 if word(text) == "free" else cells.points(text)


def _agreed[T](rows: list[Row], column: str, parse: Callable[[str], T]) -> T | None:
    """A fact about a card, which any of its rows may give, and all that do must agree on."""
    given = [(row, value) for row in rows if (value := row.get(column, parse)) is not None]
    for row, value in given:
        if value != given[0][1]:
            first = given[0][0]
            other = f'row {first.place.row} of the same card has "{first.text(column)}"'
            row.reject(column, f'is "{row.text(column)}", but {other}; make them agree')
    return given[0][1] if given else None


def _members(lines: Iterable[_Line]) -> tuple[Member, ...]:
    """A card's models. One may be listed twice only to put some in the HQ and some outside it."""
    listed: dict[str, dict[bool, _Line]] = defaultdict(dict)
    for line in lines:
        if not line.model.name:
            continue
        places = listed[slug(line.model.name)]
        twin = places.get(line.hq) or places.get(not line.hq)
        if twin and (twin.hq == line.hq or twin.model != line.model):
            fault = "already on this card" if twin.hq == line.hq else "given different stats"
            problem = f"is {fault} in row {twin.row.place.row}; remove one, or rename it"
            line.row.reject(line.column, f'"{line.model.name}" {problem}')
        places[line.hq] = line
    return tuple(
        Member(
            next(iter(places.values())).model,
            *(places[hq].count if hq in places else 0 for hq in (False, True)),
        )
        for places in listed.values()
    )


def _flat_line(row: Row) -> _Line:
    count, hq = row.need("count", _count), row.get("hq", _hq)
    model = _model(row)
    for weapon in (weapon for weapon in model.weapons if split_count(weapon.name)[1]):
        # Its dice may be those of one gun or of them all.
        mend = "take it out, and give the dice of them all or a line for each"
        row.reject("weapons", f'"{weapon.name}" has a count in its name; {mend}')
    return _Line(row, "model", model, count or 1, bool(hq))


def _hq(text: str) -> bool:
    return word(text) in ("hq", "free", "freehq") or cells.flag(text)


def _count(text: str) -> int:
    if not 1 <= (count := cells.whole(text)) <= MAX_MODELS:
        raise ValueError(f"is not a count from 1 to {MAX_MODELS:,}")
    return count


def _name(text: str) -> str:
    if ";" in text:
        raise ValueError("has a semicolon, which a model's name cannot")
    return text


def _model(row: Row) -> Model:
    """A row's model. One that is marked unpriced may leave stats empty."""
    read = row.get if row.text("unpriced") else row.need
    kind, movers = read("type", stats.parse_type) or (None, ())
    save, fixed = read("save", stats.parse_save) or (None, ())
    weapons = [
        replace(row, cells={"weapons": line}).get("weapons", parse_weapon)
        for line in weapon_lines(row.text("weapons"))
    ]
    if re.search(r"(?i): ?\d+ ?cm", row.text("abilities")):
        mend = "put it under weapons, in quotes if the file is separated by semicolons"
        row.reject("abilities", f'"{row.text("abilities")}" holds a weapon line; {mend}')
    implied = (*movers, *fixed)
    abilities = row.get("abilities", lambda text: gathered((*parse_abilities(text), *implied)))
    label = row.need("model", _name)
    return Model(
        row.get("name", _name) or label or "",
        kind,
        read("move", stats.parse_move),
        save,
        read("caf", stats.parse_caf),
        read("morale", stats.parse_morale),
        named_apart(filter(None, weapons)),
        abilities or gathered(implied),
        row.get("basis", cells.one_of(BASES)),
        row.get("unpriced", str),
    )


type _Models = dict[tuple[str, str], tuple[Row, Model]]
"""Each row of the models table, by its faction and label."""


def model_key(faction: str, label: str) -> tuple[str, str]:
    return faction.casefold(), label.casefold()


def _shared_models(rows: list[Row]) -> _Models:
    models: _Models = {}
    for row in rows:
        key = model_key(row.text("faction"), row.text("model"))
        first, _ = models.setdefault(key, (row, _model(row)))
        if first is not row:
            problem = f"is already in {first.place}; remove one, or rename it"
            row.reject("model", f'"{row.text("model")}" {problem}')
    return models


def _listed(row: Row, column: str, models: _Models) -> Iterator[_Line]:
    """The models in a cell such as `6 x Rifle Stand; 3 x Mule`."""
    factions = row.text("faction"), ""
    for item in filter(None, map(str.strip, row.text(column).split(";"))):
        counted = re.fullmatch(r"(\d[\d.,]*) ?[xX\u00d7]? (.+)", item)
        number, label = counted.groups() if counted else ("1", item)
        count = replace(row, cells={column: number}).get(column, _count)
        keys = [model_key(faction, label) for faction in factions]
        if found := [models[key] for key in keys if key in models]:
            yield _Line(row, column, found[0][1], count or 1, column == "hq")
        else:
            own = {faction for faction, _ in keys}
            close = nearest(
                label, (it.text("model") for k, (it, _) in models.items() if k[0] in own)
            )
            mend = f"did you mean {' or '.join(close)}?" if close else "add a row for it there"
            row.reject(column, f'"{label}" is not in the models table for this faction; {mend}')
