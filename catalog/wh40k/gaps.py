"""What the source leaves out of a datasheet, so that no formula can price it."""

from collections.abc import Iterator

from catalog.battlescribe.entries import MISSING
from catalog.battlescribe.faults import Fault
from catalog.battlescribe.library import Document
from catalog.battlescribe.selection import CIRCULAR
from catalog.text import tidy
from catalog.wh40k.parts import Part


def gaps_in(parts: list[Part], army: Document) -> Iterator[Fault]:
    for part in parts:
        kind = part.selection.kind
        if kind == MISSING:
            yield Fault("link", part.name, f"is {nowhere(army)}")
        elif kind == CIRCULAR:
            yield Fault("link", part.name, "leads back to an entry that holds it")
        for text in part.texts:
            # Only the name of a rule is kept, and its link has that.
            if text.kind == MISSING and text.type != "rule":
                yield Fault("link", tidy(text.name), f"is {nowhere(army)}")
        for line in part.statlines + part.weapons:
            if line.stats is None:
                yield from (fault for fault in line.faults if not fault.correction)
    models = [part for part in parts if part.is_model and part.comes_with(None)]
    if not models:
        yield Fault("models", "", "are not listed")
    elif not any(part.statlines for part in parts):
        yield Fault("stats", "", "are not given")


def nowhere(army: Document) -> str:
    """Where a link that no file answers may have led."""
    absent = dict.fromkeys(name for document in army.linked for name in document.absent)
    names = " or ".join(f'"{name}"' for name in absent)
    return f"in the absent file {names}" if absent else "in no file of the source"


def why_unpriced(gaps: list[Fault]) -> str:
    field, text, problem, _ = gaps[0]
    more = f" (and {len(gaps) - 1} more, listed in faults)" if len(gaps) > 1 else ""
    quoted = f' "{text[:200]}"' if text else ""
    return f"{text if field == 'link' else field + quoted} {problem}{more}"
