"""The models that a card comes with, and which of them are its free HQ."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from catalog.battlescribe.entries import MISSING
from catalog.battlescribe.faults import Fault
from catalog.battlescribe.profiles import profiles_of
from catalog.battlescribe.selection import CIRCULAR, Selection
from catalog.epic.cards import Member, Model
from catalog.epic.netepic.profiles import Sighting, is_model
from catalog.epic.netepic.rules import RULES, matches
from catalog.text import tidy
from schemas.epic import MAX_MODELS


@dataclass(frozen=True)
class _Found:
    model: Model
    count: int
    entry: str
    hq: bool = False


@dataclass
class Formation:
    """One card's default selections, as it is walked."""

    read: Callable[[Sighting], tuple[Model, list[Fault]]]
    faults: list[Fault] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """Parts of the card that cannot be had, each of which stops it being priced."""
    apart: list[str] = field(default_factory=list)
    """Profiles that are not a model's, such as a titan's weapons or an off-table barrage."""

    def members(self, card: Selection, is_company: bool) -> tuple[Member, ...]:
        found = self._walk(card, 1, 1, (), is_company)
        names: dict[Model, str] = {}
        counts: dict[Model, list[int]] = {}
        for each in sorted(found, key=lambda each: each.hq):
            if each.model not in names:
                wanted = [each.model.name, each.entry, f"{each.model.name} ({len(names) + 1})"]
                taken = {name.casefold() for name in names.values()}
                names[each.model] = next(
                    (n for n in wanted if n.casefold() not in taken), wanted[2]
                )
            counts.setdefault(each.model, [0, 0])[each.hq] += each.count
        members = []
        for model, name in names.items():
            if max(counts[model]) > MAX_MODELS:
                self._gap(name, f"numbers more than the limit of {MAX_MODELS:,}")
            else:
                members.append(Member(replace(model, name=name), *counts[model]))
        return tuple(members)

    def _walk(
        self, at: Selection, count: int, battery: int, rules: tuple[str, ...], has_hq: bool = False
    ) -> list[_Found]:
        profiles = profiles_of(at)
        name = tidy(at.name.replace(";", ","))
        absent = [each.name for each in profiles if each.kind == MISSING]
        for link in [name] if at.kind in (MISSING, CIRCULAR) else absent:
            circular = at.kind == CIRCULAR
            self._gap(
                link, "links back to itself" if circular else "links to something that no file has"
            )
        models = [each for each in profiles if is_model(each)]
        self.apart += [it.name for it in profiles if it.kind == "profile" and it not in models]
        own = (*rules, *(tidy(each.name) for each in profiles if each.kind == "rule"))
        found = []
        for profile in models:
            categories = tuple(category for category, _ in at.categories().values())
            model, faults = self.read(Sighting(profile, own, categories, battery))
            self.faults += faults
            found.append(_Found(model, count, name))
        for part, number in self._parts(at):
            # A model's rules are its own, but a detachment's are all its models'.
            inside = self._walk(part, count * number, number, rules if models else own)
            hq = has_hq and number == 1 and _is_hq(part.name, inside)
            found += [replace(each, hq=hq) for each in inside]
        if at.kind == "model" and not found and not absent and at is not at.root:
            self._gap(name, "has no profile")
        return found

    def _parts(self, at: Selection) -> Iterator[tuple[Selection, int]]:
        for part in at.members():
            if part.number:
                yield part, part.number
            elif _lacks_its_minimum(part):
                if part.kind == "unit" or part.most == 1 or part.name == at.name:
                    self.faults.append(Fault(f"{part.name}: count", "", "has no minimum", "1"))
                    yield part, 1
                else:
                    self._gap(part.name, "has no count")

    def _gap(self, name: str, problem: str) -> None:
        self.faults.append(Fault(name, "", problem))
        self.gaps.append(f"{name} {problem}")


def _lacks_its_minimum(part: Selection) -> bool:
    """Whether a part that is no choice, and no paid extra, is left off its card by default."""
    listed = part.parent is part.holder and part.kind in ("unit", "model") and not part.hidden
    free_single = part.most == 1 and not part.cost(part.army.library.points)
    return listed and (free_single or not part.entry.constraints)


def _is_hq(name: str, part: list[_Found]) -> bool:
    if any(each.model.type in RULES["never_hq"] for each in part):
        return False
    leaders = [each for each in part if each.model.has("Command") or each.model.has("HQ")]
    stands = sum(each.count for each in leaders if not each.model.has("Transport"))
    escorted = all(each in leaders or each.model.has("Transport") for each in part)
    led = bool(leaders) and escorted and stands <= RULES["most_hq_leaders"]
    return led or matches(RULES["hq_names"], name)
