"""A unit's models and choices as the plainest tree that allows the same loadouts."""

from collections.abc import Container, Mapping

from catalog.battlescribe.selection import UNLIMITED
from catalog.wh40k.datasheet import Attack, Datasheet, Option
from catalog.wh40k.parts import Part
from catalog.wh40k.sizes import cost_of_one
from catalog.wh40k.stats import weapon_of
from schemas.tables import MAX_POINTS
from schemas.wh40k import MAX_COUNT

type _Profiles = tuple[tuple[str, Attack], ...]


class OptionTree:
    """Fills a datasheet's options and weapons. Compulsory wargear is folded into its holder."""

    def __init__(
        self,
        sheet: Datasheet,
        statlines: Mapping[Part, str],
        extra: Mapping[str, float],
        points: str,
        size: int,
    ) -> None:
        """`extra` is what the unit's own price rises by for each of some entries, by their id."""
        self.sheet, self.statlines, self.extra = sheet, statlines, extra
        self.points, self.size = points, size
        self.owners: dict[Part, tuple[str, int]] = {}
        """The option that brings each part, and how many of the part it brings."""
        self._weapons: dict[_Profiles, str] = {}
        self._paid = False

    def build(self, root: Part, paid: bool) -> None:
        """`paid` says whether anything under the unit has a cost."""
        self._paid = paid
        if root.is_model:
            option = Option(None, "model", 1, 1, 1, model=self.statlines.get(root))
            name = self._add(root.name, option)
            self._fill(root, name, 1, [part for part in root.parts if not part.has_models])
            self._members([part for part in root.parts if part.has_models], None, None, UNLIMITED)
        else:
            if root.weapons:
                self._fill(root, self._add("Wargear", Option(None, "wargear", 1, 1, 1)), 1, [])
            self._members(root.parts, None, None, UNLIMITED)

    def _members(self, parts: list[Part], holder: str | None, parent: str | None, cap: int) -> None:
        """Add parts under `parent`, which is `holder` or a group in it that allows `cap`."""
        for part in parts:
            selection = part.selection
            if part.is_group:
                self._group(part, holder, parent, cap)
            elif parent == holder and holder and _is_fixed(part):
                self._fill(part, holder, selection.number, part.parts)
            elif parent != holder or _matters(part) or self._points(part):
                self._option(part, holder, parent, cap)

    def _group(self, part: Part, holder: str | None, parent: str | None, cap: int) -> None:
        selection = part.selection
        fixed = all(map(_is_fixed, part.members()))
        if (not selection.least and selection.most == UNLIMITED) or fixed:
            self._members(part.parts, holder, parent, cap)
        elif parent != holder or _matters(part) or self._paid:
            members = part.members()
            taken = [each.name for each in members if each.selection.number]
            first = min(taken or [each.name for each in members], default="nothing")
            option = Option(parent, "group", selection.least, 0, selection.total())
            name = self._add(_within(holder, f"choice of {first}"), option)
            self._members(part.parts, holder, name, min(cap, selection.most))
            room = sum(each.most for each in self.sheet.options.values() if each.parent == name)
            _bound(
                option,
                min(
                    selection.most, room, self.size if all(it.is_model for it in members) else room
                ),
            )

    def _option(self, part: Part, holder: str | None, parent: str | None, cap: int) -> None:
        selection = part.selection
        most = min(selection.most, cap)
        if part.is_model:
            most = min(most, self.size)
        elif most == UNLIMITED:
            most = max(selection.number, 1)
        kind = "model" if part.is_model else "wargear"
        points = max(-MAX_POINTS, min(round(self._points(part)), MAX_POINTS))
        option = Option(parent, kind, selection.least, 0, selection.number, points)
        option.model = self.statlines.get(part)
        _bound(option, most)
        self._fill(part, self._add(_within(holder, part.name), option), 1, part.parts)

    def _fill(self, part: Part, name: str, times: int, inside: list[Part]) -> None:
        self.owners[part] = (name, times)
        if part.weapons:
            carried = self.sheet.options[name].weapons
            for weapon in self._weapons_of(part):
                carried[weapon] = min(carried.get(weapon, 0) + times, MAX_COUNT)
        if inside:
            self._members(inside, name, name, UNLIMITED)

    def _points(self, part: Part) -> float:
        """What one adds to a price that already has the cheapest of each compulsory choice."""
        extra = self.extra.get(part.selection.entry.id, 0)
        if not self._paid or part.selection.least:
            return extra
        groups = []
        for above in list(part.line())[1:]:
            if not above.is_group:
                break
            groups.append(above)
        chosen = next((group for group in groups if group.selection.least), None)
        paid_for = cost_of_one(chosen, self.points) if chosen else 0
        if part.has_models and part.selection.number and not (chosen and part.is_model):
            return 0
        return extra + max(0, cost_of_one(part, self.points) - paid_for)

    def _weapons_of(self, part: Part) -> list[str]:
        by_weapon: dict[str, dict[tuple[str, Attack], None]] = {}
        for name, _, attack, _ in part.weapons:
            if isinstance(attack, Attack):
                by_weapon.setdefault(weapon_of(name), {})[name, attack] = None
        return [self._weapon(name, tuple(found), part) for name, found in by_weapon.items()]

    def _weapon(self, name: str, profiles: _Profiles, part: Part) -> str:
        """A weapon's name in the unit. One whose numbers differ by bearer is named for each."""
        if profiles not in self._weapons:
            weapon = name
            if name in self._weapons.values():
                bearer = part.bearer() or part
                weapon = unused(f"{name} ({bearer.name})", self._weapons.values())
            self._weapons[profiles] = weapon
            names = [own for own, _ in profiles]
            for own, attack in profiles:
                label = weapon + own.removeprefix(name)
                if names.count(own) > 1 or label in self.sheet.profiles:
                    label += " - Melee" if attack.range_in is None else " - Ranged"
                self.sheet.profiles[unused(label, self.sheet.profiles)] = (weapon, attack)
        return self._weapons[profiles]

    def _add(self, name: str, option: Option) -> str:
        name = unused(name, self.sheet.options)
        self.sheet.options[name] = option
        return name


def unused(name: str, used: Container[str]) -> str:
    """The name, or the first of `name (2)`, `name (3)` and so on that is free."""
    free, number = name, 1
    while free in used:
        number += 1
        free = f"{name} ({number})"
    return free


def _within(holder: str | None, name: str) -> str:
    return f"{holder}: {name}" if holder else name


def _bound(option: Option, most: int) -> None:
    option.default = min(option.default, MAX_COUNT)
    option.least = min(option.least, option.default)
    option.most = min(max(most, option.default), MAX_COUNT)


def _is_fixed(part: Part) -> bool:
    selection = part.selection
    most = selection.least if selection.most == UNLIMITED else selection.most
    fixed = 0 < selection.least == most == selection.number
    return (
        fixed
        and not part.has_models
        and (most == 1 or not any(each.members() for each in part.parts))
    )


def _matters(part: Part) -> bool:
    return bool(part.has_models or part.weapons or part.texts) or any(map(_matters, part.parts))
