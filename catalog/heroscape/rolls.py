"""What a roll of the d20 does: `9+ saves`, `13-15 1 wound`, `17+ destroys hero`."""

import re
from dataclasses import dataclass
from functools import lru_cache

from schemas.heroscape import MAX_STAT

FACES = range(1, 21)

OUTCOMES = {
    "ignores defense": ("d20 boost", r"(?:ignores?|no) defen[sc]e(?: dice)?"),
    "saves": (
        "d20 defense",
        r"saves?|dodges?|vanish(?:es)?|(?:ignores?|(?:takes? )?no)(?: all)? (?:wounds?|damage)",
    ),
    "destroys": ("d20 attack", r"destroys?|kills?"),
    "wounds": ("d20 attack", r"(?:inflicts? |deals? )?(?:(\d{1,3}) )?wounds?"),
    "adds": ("d20 boost", r"(?:adds? |\+)(\d{1,3}) (?:attack dic?e|dic?e|attack)"),
    "attacks again": ("extra attacks", r"attacks? again|(?:extra|another) attack"),
    "extra turn": ("frenzy", r"(?:takes? )?(?:(?:an )?extra|another) turn"),
    "defects": ("betrayal", r"defects?"),
    "disobeys": ("betrayal", r"disobeys?"),
}
"""Each outcome, with the kind of power that has it and the ways in which people write it."""
_AGAINST = {"d20 attack": ("squad", "hero"), "d20 defense": ("squad", "hero", "ranged", "melee")}

ROLL = re.compile(
    r"(?P<low>\d{1,3})(?:(?P<up>\+| or (?:higher|more))|-(?P<high>\d{1,3})|(?= ))[ :=]*"
    rf"(?P<outcome>{'|'.join(pattern for _, pattern in OUTCOMES.values())})\b"
    r"(?:(?: vs\.?| against| to)?(?: a)? (?P<against>squad|hero|ranged|melee)(?:e?s)?"
    r"(?: figures?| attacks?)?\b)?(?P<distance> (?:plus |\+ ?)distance)?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Roll:
    """An outcome on the faces from `low` to `high`."""

    low: int
    high: int
    outcome: str
    amount: int = 1
    against: str | None = None
    plus_distance: bool = False

    @property
    def kind(self) -> str:
        return OUTCOMES[self.outcome][0]

    def __str__(self) -> str:
        if self.low == self.high and self.low in (1, 20):
            faces = str(self.low)
        else:
            faces = f"{self.low}+" if self.high == 20 else f"{self.low}-{self.high}"
        one = self.amount == 1
        outcome = {
            "wounds": f"{self.amount} {'wound' if one else 'wounds'}",
            "adds": f"adds {self.amount} {'die' if one else 'dice'}",
        }.get(self.outcome, self.outcome)
        versus = "" if self.outcome == "destroys" else " vs"
        against = f"{versus} {self.against}" if self.against else ""
        return f"{faces} {outcome}{against}{' plus distance' if self.plus_distance else ''}"


def roll_from(found: re.Match[str]) -> Roll:
    """The roll that ROLL matched, or a ValueError."""
    low = int(found["low"])
    high = 20 if found["up"] else int(found["high"] or low)
    if not 1 <= low <= high <= 20:
        raise ValueError(f'has "{found[0]}", but a d20 rolls 1 to 20')
    if not (found["up"] or found["high"]) and low not in (1, 20):
        raise ValueError(f"rolls a bare {low}; write {low}+, or {low}-{low} for that face alone")
    outcome, amount = next(
        (outcome, int(next(iter(words.groups()), None) or 1))
        for outcome, (_, pattern) in OUTCOMES.items()
        if (words := re.fullmatch(pattern, found["outcome"].lower()))
    )
    if not 1 <= amount <= MAX_STAT:
        raise ValueError(f'has "{found[0]}", but the amount must be 1 to {MAX_STAT}')
    against = (found["against"] or "").lower() or None
    roll = Roll(low, high, outcome, amount, against, bool(found["distance"]))
    if against and against not in _AGAINST.get(roll.kind, ()):
        raise ValueError(f'has "{outcome}", which cannot be limited to {against}')
    if roll.plus_distance and outcome != "saves":
        raise ValueError("adds the distance to a roll that is not a save")
    return roll


@lru_cache(maxsize=1024)
def parse_rolls(text: str) -> tuple[Roll, ...]:
    """The rolls in a stored `d20` cell."""
    return tuple(map(roll_from, ROLL.finditer(text)))
