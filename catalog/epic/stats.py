"""A model's stats as players write them. Each parser raises ValueError, as cell parsers do."""

import re
from contextlib import suppress
from fractions import Fraction

from catalog.epic.abilities import Abilities, Ability
from catalog.epic.rolls import Stat, parse_stat
from catalog.epic.vocabulary import MOVERS, NONE, TYPE_NAMES, word
from schemas.epic import MODELS, TYPES

_ASIDE = re.compile(r" ?\([^()]*\)$")


def parse_type(text: str) -> tuple[str, Abilities]:
    """The largest class named, and the abilities that go with it, as in `Vehicle, Skimmer`."""
    names = [word(name) for name in re.split("[,;/]", text)]
    if not all(name in TYPE_NAMES or name in MOVERS for name in names):
        raise ValueError(f"is not a type of model; choose from {', '.join(TYPES)}")
    classes = [TYPE_NAMES[name] for name in names if name in TYPE_NAMES]
    movers = tuple(Ability(MOVERS[name]) for name in names if name in MOVERS)
    return max(classes, key=TYPES.index, default="vehicle"), movers


def parse_move(text: str) -> Stat:
    """`25cm`, `30+2D6cm`, `none`, or the greater of `20/30cm`."""
    if word(text) in NONE or word(text) == "immobile":
        return Stat(Fraction())
    bare = re.sub(r"(?i) ?cms?\b| max$|(?<=\+) | (?=\+)", "", _ASIDE.sub("", text))
    choices = bare.split("/") if re.fullmatch(r"\d+/\d+", bare) else [bare]
    move = max(
        (_stat(choice, "is not a move; write it like 25cm or 30+2D6cm") for choice in choices),
        key=lambda stat: stat.mean,
    )
    return move.within(MODELS.columns["move_cm"], "is not between {}cm and {}cm")


def parse_save(text: str) -> tuple[Stat | None, Abilities]:
    """The best save of `4+`, `none`, `D3` or `4+, 6+ Fixed`, and the fixed one as an ability."""
    if word(text) in NONE or text in ("7", "7+"):
        return None, ()
    problem = "is not a D6 save; write 1+ to 6+, or none"
    saves, fixed = [], []
    for part in re.split(r" ?/ ?|(?<=\D), ?", _ASIDE.sub("", text)):
        bare, is_fixed = re.subn(r"(?i) ?f(ixed)?$", "", part)
        saves.append(_stat(bare.removesuffix("+"), problem).within(MODELS.columns["save"], problem))
        if is_fixed:
            fixed.append(Ability("Fixed Save", int(saves[-1].mean)))
    return min(saves, key=lambda stat: stat.mean), tuple(fixed[:1])


def parse_caf(text: str) -> Stat:
    caf = _stat(text.removesuffix("+"), "is not a close assault factor; write it like +2 or -1")
    return caf.within(MODELS.columns["caf"], "is not between {} and +{}")


def parse_morale(text: str) -> int | None:
    """`3+`, or `none` for a model that never checks."""
    if word(text) in NONE:
        return None
    if not (morale := re.fullmatch(r"\+?([1-6])(?:[.,]0+)? ?\+?", text)):
        raise ValueError("is not a D6 morale value; write 1+ to 6+, or none")
    return int(morale[1])


def _stat(text: str, problem: str) -> Stat:
    if "/" not in text:  # It would be read as a fraction, and players mean a choice.
        with suppress(ValueError):
            return parse_stat(text.strip())
    raise ValueError(problem)
