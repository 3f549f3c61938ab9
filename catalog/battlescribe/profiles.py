"""The profiles and rules that a selection shows, after modifiers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from catalog.battlescribe.conditions import scope_of, times_applied
from catalog.battlescribe.entries import GROUP, Info
from catalog.battlescribe.modifiers import AFFECTS, Modifier
from catalog.battlescribe.selection import MAX_OPTIONS, Selection
from schemas.errors import AuditError

_STEPS = {"self", "entries", "forces", "recursive", "associations", "group"}


class Profile(NamedTuple):
    """A profile or a rule."""

    kind: str
    """`profile`, `rule`, or MISSING for a link to what no file has."""
    name: str
    type: str
    """A profile's type, such as `Unit`; for a missing link, the kind that it wanted."""
    values: tuple[tuple[str, str], ...]
    """Each characteristic's name and text, in order. A rule has one, `description`."""


def profiles_of(selection: Selection) -> list[Profile]:
    """The profiles and rules of a selection itself, without those that are hidden."""
    found: list[Profile] = []
    waiting = selection.entry.infos[::-1]
    changes = _changes_to(selection) if waiting and selection.roster.affecting else ()
    for _ in range(MAX_OPTIONS):
        if not waiting:
            return found
        info = waiting.pop()
        modifiers = info.modifiers
        if "hidden" in modifiers:
            if _text("true" if info.hidden else "", modifiers["hidden"], selection) == "true":
                continue
        elif info.hidden:
            continue
        if info.kind == "infoGroup":
            waiting += info.members[::-1]
        elif modifiers or changes:
            found.append(_modified(info, selection, changes))
        else:
            values = tuple([(name, text) for _, name, text in info.values])
            found.append(Profile(info.kind, info.name, info.type, values))
    raise AuditError(f"its links expand past the limit of {MAX_OPTIONS:,} profiles an entry")


type _Change = tuple[str, Modifier, int]
"""A profile type, a modifier of such profiles from elsewhere in the unit, and its repeats."""


def _modified(info: Info, at: Selection, changes: Sequence[_Change]) -> Profile:
    def final(field: str, text: str) -> str:
        if field in info.modifiers:
            text = _text(text, info.modifiers[field], at)
        for wanted, modifier, times in changes:
            if wanted in (info.type, "all") and modifier.element.get("field") == field:
                text = modifier.on_text(text, times)
        return text

    values = tuple([(name, final(field, text)) for field, name, text in info.values])
    return Profile(info.kind, final("name", info.name), info.type, values)


def _text(text: str, modifiers: Iterable[Modifier], at: Selection) -> str:
    for modifier in modifiers:
        if times := times_applied(modifier, at):
            text = modifier.on_text(text, times)
    return text


def _changes_to(selection: Selection) -> list[_Change]:
    changes = []
    line = [selection, *selection.ancestors()]
    for source in selection.roster.affecting:
        if not _comes_with(source, line):
            continue
        for modifier in source.entry.modifiers[AFFECTS]:
            path, _, wanted = modifier.element.get("affects", "").partition("profiles.")
            scope = scope_of(modifier.element.get("scope", "self"), source)
            reaches = wanted and scope in line and _reaches(path, scope, selection)
            if reaches and (times := times_applied(modifier, source)):
                changes.append((wanted, modifier, times))
    return changes


def _comes_with(source: Selection, line: list[Selection]) -> bool:
    """Whether `source` is taken whenever the first of `line` is."""
    above: Selection | None = source
    while above and above not in line:
        if not (above.number or (above.kind == GROUP and above.total())):
            return False
        above = above.parent
    return True


def _reaches(path: str, scope: Selection | None, selection: Selection) -> bool:
    """Whether a path such as `self.entries.recursive.CATEGORY` leads from scope to selection."""
    steps = set(filter(None, path.split(".")))
    if not steps - _STEPS <= selection.ids:
        return False
    if selection is scope:
        return "self" in steps or "entries" not in steps
    direct = scope in (selection.holder, selection.parent)
    return "entries" in steps and (direct or "recursive" in steps)
