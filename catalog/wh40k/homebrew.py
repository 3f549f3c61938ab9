"""The flat sheet in which a player types datasheets: one row for each weapon of each model."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from catalog.sheets import cells
from catalog.sheets.forms import Form, Row
from catalog.wh40k import stats
from catalog.wh40k.abilities import against
from catalog.wh40k.datasheet import (
    Ability,
    Attack,
    Datasheet,
    Limit,
    Option,
    Price,
    Statline,
    size_name,
)
from catalog.wh40k.printed import (
    add_ability,
    add_rule,
    with_profiles_hyphenated,
    with_weapon_apart,
    without_dashes,
)
from schemas.names import slug
from schemas.weapon_keywords import Keyword
from schemas.wh40k import MAX_COUNT, MAX_MODELS

EDITION = 11
_UNIT = ("id", "faction", "edition", "points", "sizes", "keywords", "rules", "abilities")
_WEAPON = ("count", "weapon_keywords", "replaces", "max", "weapon_points")
ALIASES = {
    "M": "move",
    "movement": "move",
    "T": "toughness",
    "Sv": "save",
    "W": "wounds",
    "Ld": "leadership",
    "objective control": "oc",
    "FNP": "feel_no_pain",
    **dict.fromkeys(["InSv", "inv", "invul", "invuln", "invulnerable save"], "invulnerable"),
    "A": "attacks",
    "S": "strength",
    "D": "damage",
    "BS/WS": "skill",
    "WS/BS": "skill",
}
FORM = Form(
    "datasheets",
    ("unit", *stats.MODEL_STATS, "weapon"),
    (
        *_UNIT,
        "leads",
        "supports",
        "transport",
        "legends",
        "model",
        "models",
        "invulnerable",
        "feel_no_pain",
        *stats.WEAPON_STATS,
        *_WEAPON,
    ),
    {**ALIASES, "name": "unit", "army": "faction", "cost": "points", "pts": "points"}
    | {"weapon abilities": "weapon_keywords", "size": "models", "core": "rules"},
    lists=("sizes", "keywords", "rules", "leads", "supports", "weapon_keywords"),
)

type _Rows = Sequence[Row]


def read_homebrew(rows: _Rows) -> Iterator[tuple[Row, Datasheet]]:
    """Each datasheet, with its first row."""
    for unit in _by_unit([with_weapon_apart(without_dashes(row)) for row in rows]):
        yield unit[0], _datasheet(unit)


def weapon_keywords(text: str) -> tuple[Keyword, ...]:
    found = stats.keywords(text)
    for keyword in found:
        if keyword.lacks_number:
            raise ValueError(f"has {keyword.name} without its number")
    return found


def _by_unit(rows: _Rows) -> list[list[Row]]:
    """A row with no unit continues the one above, as under a merged cell."""
    named: dict[str, list[Row]] = {}
    above = None
    for row in rows:
        if not row.text("unit"):
            if not above:
                row.need("unit", str)
                continue
            kept = ("unit", "faction", "id", "model")
            row = replace(
                row, cells={**row.cells, **{it: row.text(it) or above.text(it) for it in kept}}
            )
        named.setdefault(slug(row.text("unit")), []).append(above := row)
    units: list[list[Row]] = []
    for same in named.values():
        # Two armies may each have a unit of one name, and then every row must say whose it is.
        column = "id" if len(_values(same, "id")) > 1 else "faction"
        if len(_values(same, column)) < 2:
            units.append(same)
            continue
        for row in same:
            row.need(column, str)
        units += _grouped(same, column).values()
    return units


def _datasheet(rows: _Rows) -> Datasheet:
    name, faction = _once(rows, "unit", str) or "", _once(rows, "faction", str) or "Homebrew"
    sheet = Datasheet(
        _once(rows, "id", str) or f"{slug(faction)}/{slug(name)}",
        faction,
        name,
        _once(rows, "edition", lambda text: cells.whole(text.lower().rstrip("eth"))) or EDITION,
        _once(rows, "points", cells.points),
        transport=_once(rows, "transport", cells.whole) or None,
        legends=bool(_once(rows, "legends", cells.flag)),
    )
    if len(_values(rows, "model")) > 1:
        for row in rows:
            row.need("model", str)
        for same in _grouped(rows, "model").values():
            _model(sheet, same)
    else:
        _model(sheet, rows)
    sheet.keywords = set(map(stats.title, _listed(rows, "keywords")))
    for column, role in (("leads", "leader"), ("supports", "support")):
        for bodyguard in _listed(rows, column):
            sheet.leads[stats.title(bodyguard)] = role
            sheet.abilities[role.title()] = Ability("rule")
    if sheet.transport:
        sheet.keywords.add("Transport")
    for rule in _listed(rows, "rules"):
        add_rule(sheet, next(row for row in rows if rule in row.text("rules")), rule)
    for ability in sorted({it for row in rows for it in row.text("abilities").split("|")}):
        add_ability(sheet, ability.strip())
    _prices(sheet, rows)
    return sheet


def _prices(sheet: Datasheet, rows: _Rows) -> None:
    least = sheet.default_loadout()[0].total()
    if sheet.published is not None:
        sheet.prices[size_name(least, least)] = Price(sheet.published, least, least, 1)
    for most, points in _once(rows, "sizes", _sizes) or ():
        if most > least:
            sheet.prices[size_name(least + 1, most)] = Price(points, least + 1, most, 1)
            least = sheet.max_models = most
        elif (most, points) != (least, sheet.published):
            rows[0].reject("sizes", f"has {most} models, and lists only sizes above {least}")


def _sizes(text: str) -> list[tuple[int, int]]:
    pairs = [
        re.fullmatch(r"(?i)(\d{1,3})(?: models?)? ?[:=] ?(.+)", it.strip())
        for it in re.split(r";|, ", text)
    ]
    if not all(pairs):
        raise ValueError("is not a list of sizes and costs; write it like 10: 160; 15: 240")
    return sorted((int(pair[1]), cells.points(pair[2])) for pair in pairs if pair)


def _model(sheet: Datasheet, rows: _Rows) -> None:
    name = stats.title(_once(rows, "model", str) or sheet.unit)
    values: list[Any] = [
        _once(rows, stat, parse, needed=True) for stat, parse in stats.MODEL_STATS.items()
    ]
    for column in ("invulnerable", "feel_no_pain"):
        save = _once(rows, column, _save)
        values += save or (None, None)
    count = _once(rows, "models", _up_to(MAX_MODELS)) or 1
    if None not in values[: len(stats.MODEL_STATS)]:
        sheet.models[name] = Statline._make(values)
    sheet.options[name] = Option(None, "model", count, count, count, model=name)
    weapons: dict[str, list[Row]] = {}
    for row in with_profiles_hyphenated(rows):
        if row.text("weapon"):
            weapons.setdefault(stats.weapon_of(stats.title(row.text("weapon"))), []).append(row)
        elif any(row.text(column) for column in stats.WEAPON_STATS):
            row.need("weapon", str)
    known = {weapon: _weapon(sheet, name, weapon, weapons[weapon]) for weapon in sorted(weapons)}
    carried = sheet.options[name].weapons
    for weapon, stored in known.items():
        if not _values(weapons[weapon], "replaces"):
            carried[stored] = _once(weapons[weapon], "count", _up_to(MAX_COUNT)) or 1
            _check_not_an_option(weapons[weapon], count)
    for weapon, stored in known.items():
        if _values(weapons[weapon], "replaces"):
            _choice(sheet, name, stored, weapons[weapon], known)


def _weapon(sheet: Datasheet, model: str, weapon: str, rows: _Rows) -> str:
    """Add a weapon's profiles, and return its name in the unit."""
    profiles: dict[str, Attack] = {}
    both = len({row.text("range").lower() == "melee" for row in rows}) > 1
    names = [stats.title(row.text("weapon")) for row in rows]
    for row, name in zip(rows, names, strict=True):
        values: list[Any] = [row.need(stat, parse) for stat, parse in stats.WEAPON_STATS.items()]
        attack = Attack._make([*values, row.get("weapon_keywords", weapon_keywords) or ()])
        mode = name.removeprefix(weapon)
        if both and names.count(name) > 1:
            mode += " - Melee" if attack.range_in is None else " - Ranged"
        if mode in profiles:
            row.reject("weapon", f'"{name}" is listed twice for {model}; use count, or rename one')
        profiles[mode] = attack
    others = {
        key.removeprefix(weapon): it for key, (own, it) in sheet.profiles.items() if own == weapon
    }
    if others and others != profiles:
        weapon = f"{weapon} ({model})"
    sheet.profiles |= {weapon + mode: (weapon, attack) for mode, attack in profiles.items()}
    return weapon


def _check_not_an_option(rows: _Rows, models: int) -> None:
    """Every model has a default weapon at no cost, so a cost or a limit on one would be lost."""
    most = _once(rows, "max", _up_to(MAX_MODELS)) or models
    points = _once(rows, "weapon_points", cells.points)
    if most < models or points:
        mend = "name the default weapon that it replaces, or write nothing"
        rows[0].reject("replaces", f"is empty, but only an option has a max or a cost; {mend}")


def _choice(sheet: Datasheet, model: str, weapon: str, rows: _Rows, known: dict[str, str]) -> None:
    """A weapon that is taken in place of a default one, or of nothing."""
    replaced = _once(rows, "replaces", stats.title) or ""
    parent, carried = model, sheet.options[model].weapons
    if replaced.lower() not in ("nothing", "none"):
        old = known.get(stats.weapon_of(replaced), "")
        parent = f"{model}: choice of {old}"
        if old in carried:
            sheet.options[parent] = Option(model, "group", 1, 1, 1)
            kept = Option(parent, "wargear", 0, 1, 1, weapons={old: carried.pop(old)})
            sheet.options[f"{model}: {old}"] = kept
        elif parent not in sheet.options:
            problem = f'"{replaced}" is not a default weapon of {model}; name one, or write nothing'
            rows[0].reject("replaces", problem)
            return
    points = _once(rows, "weapon_points", cells.points) or 0
    count, name = _once(rows, "count", _up_to(MAX_COUNT)) or 1, f"{model}: {weapon}"
    sheet.options[name] = Option(parent, "wargear", 0, 1, 0, points, weapons={weapon: count})
    if points:
        sheet.prices[weapon] = Price(points)
    most = _once(rows, "max", _up_to(MAX_MODELS))
    if most and most < sheet.options[model].most:
        sheet.limits[f"limit on {name}"] = Limit({name: 1}, "unit", most)


def _save(text: str) -> tuple[int | None, str | None]:
    """`4+`, or `5+ against ranged attacks`."""
    found = re.fullmatch(r"(\d+\+*)\s*(\D.*)", text)
    if found and (limited := against(found[2])):
        return stats.roll(found[1]), limited
    return stats.roll(text), None


def _up_to(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not 1 <= (number := cells.whole(text)) <= most:
            raise ValueError(f"is not between 1 and the limit of {most:,}")
        return number

    return parse


def _once[T](rows: _Rows, column: str, parse: Callable[[str], T], needed: bool = False) -> T | None:
    """What rows that are about one thing say in a column. One may say it, or all alike."""
    said = sorted(
        ((row.text(column), row) for row in rows if row.text(column)), key=lambda it: it[0]
    )
    if not said:
        return rows[0].need(column, parse) if needed else None
    first = said[0][1]
    value = first.get(column, parse)
    for text, row in said[1:]:
        if text.lower() != first.text(column).lower() and row.get(column, parse) != value:
            row.reject(
                column, f'"{text}" differs from "{first.text(column)}" in row {first.place.row}'
            )
    return value


def _values(rows: _Rows, column: str) -> set[str]:
    return {slug(row.text(column)) for row in rows if row.text(column)}


def _grouped(rows: _Rows, column: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: slug(row.text(column))):
        groups.setdefault(slug(row.text(column)), []).append(row)
    return groups


def _listed(rows: _Rows, column: str) -> list[str]:
    items = {item.strip() for row in rows for item in re.split(r"[,;]", row.text(column))}
    return sorted(item for item in items if item.strip("-"))
