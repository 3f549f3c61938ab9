"""What players copy from a datasheet as it is printed, and not into the sheet's own columns."""

import difflib
import logging
import re
from collections.abc import Sequence
from dataclasses import replace

from catalog.sheets.forms import Row
from catalog.wh40k import stats
from catalog.wh40k.abilities import FEEL_NO_PAIN, is_save_heading, rule_parts, save_in, with_save
from catalog.wh40k.datasheet import Ability, Datasheet
from catalog.wh40k.source import CORE_RULES
from schemas.names import split_count

log = logging.getLogger("audit")

_KEYWORDS = re.compile(r" ?\[([^\[\]]*)\]")
_PROFILE = re.compile(r" \(([^()]+)\)$")
_RULES = {re.sub(r"\W", "", rule.lower()): rule for rule in CORE_RULES}


def without_dashes(row: Row) -> Row:
    """Outside the stats, where it has a meaning, a dash is how people fill an empty cell."""
    meant = {*stats.MODEL_STATS, *stats.WEAPON_STATS}
    kept = {
        column: cell
        for column, cell in row.cells.items()
        if column in meant or cell.lower() not in ("-", "n/a")
    }
    return replace(row, cells=kept)


def with_weapon_apart(row: Row) -> Row:
    """`2x Rifle [Lethal Hits]` as a weapon, a count and keywords."""
    typed = row.text("weapon")
    name, count = split_count(_KEYWORDS.sub("", typed))
    if name == typed:
        return row
    if count and row.text("count") not in ("", count):
        row.reject("weapon", f'"{typed}" disagrees with the count {row.text("count")}; keep one')
    keywords = ", ".join(filter(None, [row.text("weapon_keywords"), *_KEYWORDS.findall(typed)]))
    apart = {"weapon": name, "count": count or row.text("count"), "weapon_keywords": keywords}
    return replace(row, cells={**row.cells, **apart})


def with_profiles_hyphenated(rows: Sequence[Row]) -> list[Row]:
    """`Plasma (standard)` beside `Plasma (supercharge)` is one weapon with two profiles."""
    stems = [row.text("weapon").partition(" (")[0].lower() for row in rows]
    return [
        replace(row, cells={**row.cells, "weapon": _PROFILE.sub(r" - \1", row.text("weapon"))})
        if stems.count(stem) > 1
        else row
        for row, stem in zip(rows, stems, strict=True)
    ]


def add_rule(sheet: Datasheet, row: Row, typed: str) -> None:
    if _add_known(sheet, typed, ""):
        return
    name, value = rule_parts(typed)
    if meant := difflib.get_close_matches(name, CORE_RULES, 1, 0.8):
        row.reject("rules", f'"{typed}" is not a core rule; did you mean {meant[0]}?')
    else:
        log.warning('%s, rules: "%s" is not a core rule, so it adds nothing.', row.place, typed)
    sheet.abilities[name] = Ability("rule", value)


def add_ability(sheet: Datasheet, typed: str) -> None:
    """`Name: what it does`. A save or a core rule counts the same as in its own column."""
    name, _, text = typed.partition("." if typed.lower().startswith("damaged:") else ":")
    if name.strip() and not _add_known(sheet, name.strip(), text.strip()):
        sheet.abilities[stats.title(name)] = Ability("datasheet", text=text.strip() or None)


def _add_known(sheet: Datasheet, name: str, text: str) -> bool:
    name = re.sub(r"(?i)^([2-6]\+) (invulnerable|feel no pain).*", r"\2 \1", name)
    name = re.sub(r"(?i)^inv(?:ulnerable|uln)?(?: save)?(?= [2-6])", "Invulnerable Save", name)
    if save := save_in(name, text):
        sheet.models = {key: with_save(line, save) for key, line in sheet.models.items()}
        if is_save_heading(name):
            if save.kind == FEEL_NO_PAIN:
                sheet.abilities["Feel No Pain"] = Ability("rule", str(save.roll))
            return True
    rule, value = rule_parts(name)
    if known := _RULES.get(re.sub(r"\W", "", rule.lower())):
        sheet.abilities[known] = Ability("rule", value)
    return bool(known)
