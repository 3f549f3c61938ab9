"""A mustered unit seen as a datasheet: which selections are models, and what each one shows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from catalog.battlescribe.entries import GROUP
from catalog.battlescribe.faults import Fault
from catalog.battlescribe.profiles import Profile, profiles_of
from catalog.battlescribe.selection import Selection
from catalog.wh40k import stats
from catalog.wh40k.abilities import against
from catalog.wh40k.datasheet import Attack, Statline
from catalog.wh40k.source import COLUMNS


class Reading(NamedTuple):
    """A profile of a model or a weapon. `stats` is None if one of them cannot be read."""

    name: str
    is_weapon: bool
    stats: Statline | Attack | None
    faults: tuple[Fault, ...]


@dataclass(slots=True, eq=False)
class Part:
    """A selection that can be seen in an ordinary game."""

    selection: Selection
    parent: Part | None
    name: str
    parts: list[Part] = field(default_factory=list)
    statlines: list[Reading] = field(default_factory=list)
    weapons: list[Reading] = field(default_factory=list)
    texts: list[Profile] = field(default_factory=list)
    """Abilities, rules and links to what is absent."""
    is_model: bool = False
    has_models: bool = False
    """Whether it is a model or holds one."""

    @property
    def is_group(self) -> bool:
        return self.selection.kind == GROUP

    def walk(self) -> list[Part]:
        """Itself and all under it."""
        found = [self]
        for part in self.parts:
            found += part.walk() if part.parts else (part,)
        return found

    def members(self) -> list[Part]:
        """Itself, or for a group the entries in it."""
        return [it for part in self.parts for it in part.members()] if self.is_group else [self]

    def line(self) -> Iterator[Part]:
        """Itself and all above it."""
        part: Part | None = self
        while part:
            yield part
            part = part.parent

    def bearer(self) -> Part | None:
        """The model that it is, or is on."""
        return next((part for part in self.line() if part.is_model), None)

    def comes_with(self, holder: Part | None) -> bool:
        """Whether taking `holder`, or else the unit, brings it by default."""
        part = self
        while part is not holder and part.parent:
            if not part.selection.number and not part.is_group:
                return False
            part = part.parent
        return True


def read_part(selection: Selection, parent: Part | None = None) -> Part:
    part = Part(selection, parent, stats.title(selection.entry.name) or "Unnamed")
    for profile in profiles_of(selection):
        reading = _reading(profile) if len(profile.values) > 4 else None
        if reading is None:
            part.texts.append(profile)
        else:
            (part.weapons if reading.is_weapon else part.statlines).append(reading)
    if part.weapons and selection.kind == "upgrade":
        # A weapon links the rules for its keywords, as a glossary.
        part.texts = [text for text in part.texts if text.kind != "rule"]
    if selection.options:
        part.parts = [read_part(each, part) for each in selection.options if not each.hidden]
    return part


@lru_cache(maxsize=1 << 14)
def _reading(profile: Profile) -> Reading | None:
    """A profile is known by its columns, since the names of profile types vary."""
    cells = {COLUMNS.get(name.lower()): stats.plain(text) for name, text in profile.values}
    name = stats.title(profile.name) or "Unnamed"
    faults: list[Fault] = []
    if cells.keys() >= stats.MODEL_STATS.keys():
        values = _parsed(name, cells, stats.MODEL_STATS, faults)
        saved = cells.get("invulnerable") or "-"
        roll, _, limited = saved.partition("+")
        save = _parsed(name, {"invulnerable": roll}, {"invulnerable": stats.roll}, faults)
        line = (
            Statline._make([*values, *save, against(limited), None, None])
            if values and save
            else None
        )
        return Reading(name, False, line, tuple(faults))
    if cells.keys() >= stats.WEAPON_STATS.keys():
        if "WS" in dict(profile.values):
            cells["range"] = "Melee"
        values = _parsed(name, cells, stats.WEAPON_STATS, faults)
        keywords = stats.keywords(cells.get("keywords", ""))
        for keyword in keywords:
            if keyword.lacks_number:
                faults.append(Fault(f"{name}: keywords", keyword.name, "lacks its number"))
        attack = Attack._make([*values, keywords]) if values else None
        return Reading(name, True, attack, tuple(faults))
    return None


def _parsed(
    name: str,
    cells: Mapping[str | None, str],
    parsers: Mapping[str, Callable[[str], Any]],
    faults: list[Fault],
) -> list[Any]:
    """Each stat's value, or nothing if any cannot be read."""
    values = []
    for stat, parse in parsers.items():
        text = cells[stat]
        try:
            values.append(parse(text))
        except ValueError as error:
            faults.append(Fault(f"{name}: {stat}", text, str(error) if text else "is empty"))
            continue
        if stat in ("skill", "save", "leadership") and text.isdigit():
            faults.append(Fault(f"{name}: {stat}", text, "lacks its +", f"{text}+"))
        elif stat == "ap" and text.isdigit() and values[-1]:
            faults.append(Fault(f"{name}: {stat}", text, "lacks its minus sign", f"-{text}"))
    return values if len(values) == len(parsers) else []
