"""Which parts of a unit are its models. An entry's own type is often wrong."""

import re
from functools import lru_cache

from catalog.wh40k.parts import Part, Reading
from catalog.wh40k.stats import weapon_of
from schemas.names import slug

_FILLER = frozenset(["and", "of", "the", "squad", "team", "x"])
_MANY_ALIKE = 3


def find_models(root: Part) -> list[Part]:
    """Mark the models, and return those that are typed as upgrades."""
    parts = root.walk()
    is_one = root.selection.kind == "model" and bool(root.statlines)
    titles = [root.name, *(line.name for part in parts for line in part.statlines)]
    names = [stems for stems in map(_stems, titles) if stems]
    for part in root.parts:
        _mark(part, names, is_one)
    if not is_one:
        # Once a unit is known to list its models, so are those like them: a Bloodreaper.
        alike = [part for part in _outside_models(root) if _is_needed(part) and _has_own_name(part)]
        compulsory = sum(part.selection.least for part in alike)
        if compulsory >= _MANY_ALIKE or any(part.has_models for part in root.parts):
            for part in alike:
                if not part.bearer():
                    _set_model(part)
    others = [part for part in parts[1:] if part.is_model]
    if not others:
        _set_model(root)
    elif is_one and all(part.statlines for part in others):
        root.is_model = any(part.weapons and not part.bearer() for part in parts)
    mistyped = [part for part in others if part.selection.kind == "upgrade"]
    for part in mistyped:
        part.selection.ids |= {"model"}
        part.selection.roster.seen.add("model")
    return mistyped


def statline_of(model: Part, root: Part) -> Reading | None:
    """A model's own line, or else the line of the unit whose name is most like its own."""
    if len(model.statlines) == 1:
        return model.statlines[0]
    inside = (part for part in model.walk() if part.bearer() is model and part.comes_with(model))
    lines = model.statlines or [line for part in inside for line in part.statlines]
    if not lines:
        loose = [line for part in root.walk() if not part.is_model for line in part.statlines]
        lines = loose + [line for part in root.walk() if part.is_model for line in part.statlines]
    words = _stems(model.name)

    def likeness(line: Reading) -> tuple[int, int]:
        return len(_stems(line.name) & words), -len(_stems(line.name) - words - _stems(root.name))

    return max(lines, key=likeness, default=None)


def _mark(part: Part, names: list[frozenset[str]], on_model: bool) -> None:
    """`names` are those of the unit and its lines of stats."""
    kind = part.selection.kind
    for inner in part.parts:
        _mark(inner, names, on_model or kind == "model" or bool(part.statlines and part.parts))
    if part.has_models or part.is_group:
        return
    if kind == "model":
        is_model = bool(part.statlines or part.parts) or not (on_model and _is_weapon(part))
    elif part.statlines:
        is_model = not _is_weapon(part) and (not on_model or _has_own_name(part))
    elif on_model or _is_weapon(part) or not _weapon_words(part):
        is_model = False
    else:
        head = _head(part.name)
        related = [name for name in names if head & name]
        nested = any(head <= name or name <= head for name in related)
        is_model = nested or (bool(related) and _has_own_name(part))
    if is_model:
        _set_model(part)


def _set_model(model: Part) -> None:
    model.is_model = True
    for part in model.line():
        part.has_models = True


def _outside_models(holder: Part) -> list[Part]:
    """The entries that neither are, hold, nor are held by a model."""
    found = []
    for part in holder.parts:
        if part.is_group or (part.has_models and not part.is_model):
            found += _outside_models(part)
        elif not part.is_model:
            found.append(part)
    return found


def _is_needed(part: Part) -> bool:
    """Whether it is compulsory, or makes up a group's number. An optional drone is wargear."""
    return bool(part.selection.least) or any(
        above.selection.least > 1 for above in part.line() if above.is_group
    )


def _is_weapon(part: Part) -> bool:
    return any(_stems(weapon_of(it.name)) == _stems(part.name) for it in part.weapons)


def _has_own_name(part: Part) -> bool:
    """Whether it has weapons and is not named after them, as a set of wargear is."""
    weapons = _weapon_words(part)
    return bool(weapons and part.parts) and not _head(part.name) & weapons


def _weapon_words(part: Part) -> set[str]:
    return {word for each in part.walk() for it in each.weapons for word in _stems(it.name)}


def _head(name: str) -> frozenset[str]:
    """`Guardsman` of `Guardsman w/ Lasgun`."""
    return _stems(re.split(r"(?i) w/| with |\(", name)[0])


@lru_cache(maxsize=1 << 13)
def _stems(name: str) -> frozenset[str]:
    words = (re.sub(r"men$", "man", word).rstrip("sz") for word in slug(name).split("-"))
    return frozenset(word for word in words if word and not word.isdigit()) - _FILLER
