"""A model from its profile's free text, with each fault in that text and its correction."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from catalog.battlescribe.faults import Fault
from catalog.battlescribe.profiles import Profile
from catalog.epic import stats
from catalog.epic.abilities import gathered
from catalog.epic.cards import Model
from catalog.epic.netepic.corrections import Corrections
from catalog.epic.netepic.rules import RULES, matches, meaning_of, with_rules
from catalog.epic.vocabulary import MOVERS, TYPE_NAMES, word
from catalog.epic.weapons import parse_weapon
from catalog.text import tidy
from schemas.errors import AuditError

_QUOTED = 200


class Sighting(NamedTuple):
    """A profile where a card uses it."""

    profile: Profile
    rules: tuple[str, ...]
    categories: tuple[str, ...]
    battery: int
    """How many stand together in one detachment."""


def is_model(profile: Profile) -> bool:
    return {"move", "caf"} <= {word(name) for name, _ in profile.values}


@dataclass
class Fields:
    """Reads the fields of one model or card, mending those that have a correction."""

    faction: str
    name: str
    corrections: Corrections
    faults: list[Fault] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Each field that has no value, with its text and the reason."""

    def read[T](self, field: str, text: str, parse: Callable[[str], T]) -> T | None:
        where = f"{self.name}: {field}"
        if fix := self.corrections.find(self.faction, self.name, field, text):
            self.faults.append(Fault(where, text, fix.reason, str(fix.now) or "none"))
            text = tidy(str(fix.now))
        try:
            if not text and field != "weapons":
                raise ValueError("is blank")
            return parse(text) if text else None
        except ValueError as error:
            if fix:
                raise AuditError(f'the correction of {where} to "{text}" {error}') from None
            if not (problem := meaning_of(text, RULES["no_mistake"])):
                problem = str(error).partition("; ")[0]
                self.faults.append(Fault(where, text, problem))
            quoted = f' "{text[:_QUOTED]}"' if text else ""
            self.unread.append(f"{field.removesuffix('s')}{quoted} {problem}")
            return None


def read_model(seen: Sighting, faction: str, corrections: Corrections) -> tuple[Model, list[Fault]]:
    lines = {word(name): [*map(tidy, text.splitlines())] for name, text in seen.profile.values}
    text = defaultdict(str, {name: tidy(" ".join(each)) for name, each in lines.items()})
    name = tidy(seen.profile.name.replace(";", ",")) or "Model"
    fields = Fields(faction, name, corrections)
    kind, movers = fields.read("type", _type(text["type"], seen), stats.parse_type) or (None, ())
    move = fields.read("move", text["move"], stats.parse_move)
    save, fixed = fields.read("save", _save(text["save"], seen), stats.parse_save) or (None, ())
    caf = fields.read("caf", text["caf"], stats.parse_caf)
    weapon_lines = [line for line in lines.get("weapons", ()) if line] or [""]
    weapons = filter(None, [fields.read("weapons", line, parse_weapon) for line in weapon_lines])
    model = Model(name, kind, move, save, caf, None, tuple(weapons), gathered((*movers, *fixed)))
    try:
        model = with_rules(model, seen.rules, lines.get("specialrules", ()), seen.battery)
    except ValueError as error:
        fields.unread.append(f"a weapon, at its rate of fire, {error}")
    morale = None
    if "morale" in lines:  # Tyranid profiles have none, since they never check it.
        if text["morale"] or not any(map(model.has, RULES["steady"])):
            morale = fields.read("morale", text["morale"], stats.parse_morale)
        else:
            fields.faults.append(
                Fault(f"{name}: morale", "", "is blank, but never checked", "none")
            )
    return replace(
        model, morale=morale, unpriced=", and ".join(fields.unread[:10]) or None
    ), fields.faults


def _save(text: str, seen: Sighting) -> str:
    """The profile's save, or the one that a rule gives if the profile points there."""
    given = [save for rule, save in RULES["saves"].items() if rule in seen.rules]
    return given[0] if given and matches("^see", text) else text


def _type(text: str, seen: Sighting) -> str:
    """The profile's type, with the class from elsewhere if it names none, as `Skimmer` does."""
    if any(word(part) in TYPE_NAMES for part in text.replace("/", ",").split(",")):
        return text
    classes = [name for name in seen.categories if word(name) in TYPE_NAMES]
    if word(text) not in MOVERS:
        return ", ".join(classes) or text
    if not classes and matches(RULES["cavalry_names"], seen.profile.name):
        classes = ["cavalry"]
    return ", ".join([text, *classes])
