"""What one Warhammer 40,000 attack can do: its means and its chances, as data or as bars."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from audits.wh40k.engine import Outcome
from audits.wh40k.matchup import Line
from cli.options import Format
from cli.output import Rows, say, show, show_json

_BAR = 40
_RARE = 0.0005
_MOST_BARS = 40


def show_outcome(lines: Sequence[Line], steps: Sequence[Outcome], format: Format) -> None:
    """`steps` are from `play`. Each of `lines`, if any are given, has its own share shown."""
    outcome = steps[-1]
    gains = (after.wounds_removed - before.wounds_removed for before, after in pairwise(steps))
    weapons = [
        {"weapon": line.name, "copies": line.copies, "wounds_removed": gain}
        for line, gain in zip(lines, gains, strict=False)
    ]
    means = {"models_killed": outcome.models_killed, "wounds_removed": outcome.wounds_removed}
    chances = dict(zip(means, (outcome.models.tolist(), outcome.wounds.tolist()), strict=True))
    if format == Format.json:
        spreads = {f"{name}_distribution": each for name, each in chances.items()}
        show_json({**means, **spreads, **({"weapons": weapons} if weapons else {})})
    elif format == Format.csv:
        rows = [
            {
                "measure": name,
                "mean": means[name],
                "count": count,
                "chance": chance,
                "at_least": min(sum(each[count:]), 1.0),
            }
            for name, each in chances.items()
            for count, chance in enumerate(each)
        ]
        show(Rows.of(rows), format)
    else:
        _draw(outcome, weapons, format)


def _draw(outcome: Outcome, weapons: Sequence[Mapping[str, object]], format: Format) -> None:
    say(
        f"On average {outcome.models_killed:.2f} models killed and "
        f"{outcome.wounds_removed:.2f} wounds removed; "
        f"{outcome.models[-1]:.1%} to destroy the unit.",
        format,
    )
    tables = [Rows.of(weapons)] if weapons else []
    if several := len(outcome.models) > 2:
        tables.append(_bars("models killed", outcome.models.tolist()))
    if outcome.wounds_per_model > 1 or not several:
        tables.append(_bars("wounds removed", outcome.wounds.tolist()))
    for table in tables:
        say("", format)
        show(table, format)


def _bars(name: str, chances: list[float]) -> Rows:
    """A histogram without its rare ends, in bins if it is long."""
    likely = [count for count, chance in enumerate(chances) if chance >= _RARE * max(chances)]
    first, last = likely[0], likely[-1]
    width = (last - first) // _MOST_BARS + 1
    bins = {low: sum(chances[low : low + width]) for low in range(first, last + 1, width)}
    rows = [
        {
            name: low if width == 1 else f"{low}-{min(low + width, len(chances)) - 1}",
            "chance": f"{chance:.1%}",
            "or more": f"{sum(chances[low:]):.1%}",
            "": "\u2588" * round(_BAR * chance / max(bins.values())),
        }
        for low, chance in bins.items()
    ]
    return Rows.of(rows)
