"""A whole catalogue as one sheet for each table, and back. What can be worked out is left out."""

import logging
from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from catalog.catalogue import Catalogue
from catalog.sheets import cells
from catalog.sheets.forms import Form, Row, Sheets
from catalog.wh40k import stats
from catalog.wh40k.datasheet import Ability, Attack, Datasheet, Limit, Option, Price, Statline
from catalog.wh40k.homebrew import ALIASES
from schemas import wh40k
from schemas.tables import Table, bounds_of, choices_of, dtypes_of, key_of
from schemas.weapon_keywords import ANTI

log = logging.getLogger("audit")

_HEADINGS = {"published": "points", "move_in": "move", "range_in": "range"}
_WORKED_OUT = {"units": "models", "models": "count", "weapons": "carried"}
_TABLES = {str(it.name): it for it in wh40k.TABLES if it is not wh40k.WEAPON_KEYWORDS}
_STATS = {**stats.MODEL_STATS, **stats.WEAPON_STATS}
_STATS |= dict.fromkeys(["invulnerable", "feel_no_pain"], stats.roll)


def _columns(name: str) -> list[str]:
    return [column for column in _TABLES[name].columns if column != _WORKED_OUT.get(name)]


def _form(name: str, table: Table) -> Form:
    headings = [_HEADINGS.get(column, column) for column in _columns(name)]
    extra = {"units": (), "weapons": ("unit", "keywords")}.get(name, ("unit",))
    needed = [
        heading
        for heading, column in zip(headings, _columns(name), strict=True)
        if not table.columns[column].nullable or heading in ("range", "skill", "points")
    ]
    optional = (*(heading for heading in headings if heading not in needed), *extra)
    aliases = {alias: column for alias, column in ALIASES.items() if column in headings}
    return Form(name, tuple(needed), optional, aliases, lists=("keywords",))


FORMS = tuple(_form(name, table) for name, table in _TABLES.items())


def to_sheets(catalogue: Catalogue) -> dict[str, pl.DataFrame]:
    units = catalogue["units"].select("unit_id", "unit", "faction")
    frames = {name: catalogue[name].select(_columns(name)) for name in _TABLES}
    frames["weapons"] = _weapons(frames["weapons"], catalogue["weapon_keywords"])
    frames["prices"] = _without_published(frames["prices"], catalogue["units"])
    for name, frame in frames.items():
        frame = frame.join(units.drop(frame.columns[1:], strict=False), on="unit_id")
        order = ["faction", "unit", *key_of(_TABLES[name])]
        own = [column for column in frames[name].columns if column not in ("unit_id", "unit")]
        frame = frame.sort(order).select("unit_id", "unit", *own)
        frames[name] = frame.rename(_HEADINGS, strict=False)
    return frames


def _weapons(weapons: pl.DataFrame, keywords: pl.DataFrame) -> pl.DataFrame:
    key, name = ["unit_id", "profile"], pl.col("keyword")
    value = pl.when(name.str.starts_with(ANTI)).then(pl.col("value") + "+").otherwise("value")
    written = pl.concat_str(name, value, separator=" ", ignore_nulls=True)
    listed = keywords.group_by(key).agg(keywords=written.sort().str.join(", "))
    return weapons.join(listed, on=key, how="left").with_columns(
        pl.col("range_in").cast(pl.String).fill_null("Melee"),
        pl.col("skill").cast(pl.String).fill_null("N/A"),
    )


def _without_published(prices: pl.DataFrame, units: pl.DataFrame) -> pl.DataFrame:
    """The published cost is edited in one place, `units`, so its cell here is left empty."""
    base = units.select("unit_id", "published", size="models")
    is_published = (
        (pl.col("min_models") == pl.col("size"))
        & (pl.col("from_copy") == 1)
        & (pl.col("points") == pl.col("published"))
    )
    points = pl.when(is_published).then(None).otherwise("points").alias("points")
    return prices.join(base, on="unit_id").with_columns(points).select(prices.columns)


def read_export(sheets: Sheets) -> Iterator[tuple[Row, Datasheet]]:
    """Each datasheet, with its row of `units`."""
    found: dict[str, Datasheet] = {}
    firsts = []
    for row, values in _read(sheets, "units"):
        firsts.append((row, found.setdefault(values["unit_id"], Datasheet(**values))))
    names = {sheet.unit for sheet in found.values()}
    parents: dict[tuple[str, str], Row] = {}
    for name in list(_TABLES)[1:]:
        for row, values in _read(sheets, name):
            unit = values.pop("unit_id")
            if unit not in found:
                row.reject("unit_id", f'"{unit}" is not in units')
                continue
            if (named := row.text("unit")) in names and named != found[unit].unit:
                row.reject("unit", f'is "{named}", but the unit_id is that of {found[unit].unit}')
            if name == "options":
                parents[unit, values["option"]] = row
            _add(found[unit], name, row, values)
    for (unit, option), row in parents.items():
        _check_option(found[unit], option, row)
    for row, sheet in firsts:
        _check_unit(sheet, row)
    yield from firsts


def _read(sheets: Sheets, name: str) -> Iterator[tuple[Row, dict[str, Any]]]:
    """The rows whose cells can all be read, and whose key is new."""
    table, seen = _TABLES[name], dict[tuple[Any, ...], Row]()
    readers = [
        (column, heading, _parser(table, column, heading), _needed(table, column, heading))
        for column in _columns(name)
        for heading in [_HEADINGS.get(column, column)]
    ]
    for row in sheets[name]:
        values = {
            column: row.need(heading, parse) if needed else row.get(heading, parse)
            for column, heading, parse, needed in readers
        }
        key = tuple(values[column] for column in key_of(table))
        if (first := seen.setdefault(key, row)) is not row:
            row.reject(key_of(table)[-1], f'"{key[-1]}" is already in row {first.place.row}')
        elif None not in key:
            yield row, values


def _needed(table: Table, column: str, heading: str) -> bool:
    if table is wh40k.PRICES and column == "points":
        return False
    return not table.columns[column].nullable or heading in ("range", "skill")


def _parser(table: Table, column: str, heading: str) -> Callable[[str], Any]:
    dtype, bounds = dtypes_of(table)[column], bounds_of(table.columns[column])
    if heading in _STATS:
        return _STATS[heading]
    if choices := choices_of(table.columns[column]):
        return cells.one_of(choices)
    if not bounds:
        return cells.flag if dtype == pl.Boolean else str

    def whole(text: str) -> int:
        if not bounds[0] <= (number := cells.points(text)) <= bounds[1]:
            raise ValueError(f"is not between {bounds[0]:g} and {bounds[1]:g}")
        return number

    return whole


def _add(sheet: Datasheet, table: str, row: Row, values: dict[str, Any]) -> None:
    key = values.pop(key_of(_TABLES[table])[1])
    match table:
        case "models":
            sheet.models[key] = Statline(**values)
        case "weapons":
            weapon, keywords = values.pop("weapon"), stats.keywords(row.text("keywords"))
            sheet.profiles[key] = (weapon, Attack(**values, keywords=keywords))
        case "options":
            sheet.options[key] = Option(**{**values, "default": values["default"] or 0})
        case "equipment" | "limits":
            _add_to_option(sheet, table, key, row, values)
        case "keywords":
            sheet.keywords.add(key)
        case "abilities":
            sheet.abilities[key] = Ability(**values)
        case "leads":
            sheet.leads[key] = values["role"]
        case "prices":
            if values["points"] is None:
                values["points"] = sheet.published
            if values["points"] is not None:
                sheet.prices[key] = Price(**values)


def _add_to_option(
    sheet: Datasheet, table: str, key: str, row: Row, values: dict[str, Any]
) -> None:
    option = key if table == "equipment" else values["option"]
    if option not in sheet.options:
        row.reject("option", f'"{option}" is not among the options of {sheet.unit}')
    elif table == "limits":
        limit = sheet.limits.setdefault(key, Limit({}, values["per"], values["most"]))
        limit.weights[option] = values["weight"]
        if limit[1:] != (values["per"], values["most"]):
            row.reject("most", f'and per must be the same in every row of "{key}"')
    elif all(weapon != values["weapon"] for weapon, _ in sheet.profiles.values()):
        row.reject("weapon", f'"{values["weapon"]}" is not among the weapons of {sheet.unit}')
    else:
        sheet.options[option].weapons[values["weapon"]] = values["count"] or 0


def _check_unit(sheet: Datasheet, row: Row) -> None:
    """What an edit to one sheet may have left at odds with another."""
    sizes = [it for it in sheet.prices.values() if it.from_copy == 1 and it.min_models]
    if smallest := min(sizes, key=lambda it: it.min_models or 0, default=None):
        if smallest.points != sheet.published:
            mend = "set the cost here, and leave that cell of prices empty"
            row.reject("points", f"differs from the {smallest.points} of its smallest size; {mend}")
        elif sheet.default_loadout()[0].total() > (smallest.max_models or 0):
            log.warning("%s: %s has more models than its cost is for.", row.place, sheet.unit)
    held = {weapon for option in sheet.options.values() for weapon in option.weapons}
    for weapon in sorted({weapon for weapon, _ in sheet.profiles.values()} - held):
        log.warning("%s: no row of equipment gives %s its %s.", row.place, sheet.unit, weapon)


def _check_option(sheet: Datasheet, name: str, row: Row) -> None:
    option = sheet.options[name]
    if option.kind == "model" and not sheet.unpriced and option.model not in sheet.models:
        row.reject("model", f'"{option.model or ""}" is not among the models of {sheet.unit}')
    if (
        None not in (option.least, option.most)
        and not option.least <= option.default <= option.most
    ):
        row.reject("default", f"{option.default} is not between least and most")
    if option.parent is not None and option.parent not in sheet.options:
        row.reject("parent", f'"{option.parent}" is not among the options of {sheet.unit}')
        option.parent = None
    above, depth = sheet.options.get(option.parent or ""), 1
    while above and depth < wh40k.MAX_NESTING:
        above, depth = sheet.options.get(above.parent or ""), depth + 1
    if above:
        row.reject("parent", f"leads in a circle, or past {wh40k.MAX_NESTING} levels")
        option.parent = None
