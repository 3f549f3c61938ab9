"""The best legal loadout that costs no extra points, for several aims at once.

One walk of the option tree serves two levels. Inside a model, weapons compete, so it keeps the
sets of weapons worth carrying. Above, models add up, so it keeps only the best for each aim. Both
are kept apart by a tally of what the unit's limits count, which makes the search exact.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import add

from audits.wh40k.datasheet import Datasheet, Option, Profile

MAX_STEPS = 300_000
_MANY_KITS = 12

type Tally = tuple[int, ...]
"""Members of the enclosing group, models, then the sum for each limit."""
type Kit = tuple[str, ...]
"""The weapons that one model carries."""
type Loadout = tuple[Kit, ...]
type _Best = tuple[tuple[float, Loadout], ...]


type Use = list[tuple[float, int]]
"""The worth and index of a weapon's best profile as a gun, a pistol, a blade and an extra blade."""
type Aim = Mapping[str, Use]
"""How each weapon is best used against one target."""

_IDLE = (0.0, -1)


class NoLoadoutError(Exception):
    """The best loadout cannot be found. The message says why."""


def aims_of(sheet: Datasheet, worths: Sequence[Sequence[float]]) -> list[Aim]:
    """For each target, the use of each weapon, given what each profile is worth against it."""
    parts = [(profile.weapon, _part(sheet, profile)) for profile in sheet.profiles]
    found: list[Aim] = []
    for worth in worths:
        uses = {weapon: [_IDLE] * 4 for weapon, _ in parts}
        for index, (weapon, part) in enumerate(parts):
            if worth[index] >= uses[weapon][part][0]:
                uses[weapon][part] = worth[index], index
        found.append(uses)
    return found


def used(kit: Kit, aim: Aim) -> list[int]:
    """The profiles that a model attacks with: pistols or guns, and one blade with the extras."""
    guns, pistols, _ = _parts(kit, aim)
    uses = [aim[weapon] for weapon in kit]
    chosen = [use[part] for use in uses for part in (pistols > guns, 3)]
    chosen.append(max([use[2] for use in uses], default=_IDLE))
    return [index for _, index in chosen if index >= 0]


def default_loadout(sheet: Datasheet) -> Loadout:
    def kits(options: Sequence[Option], in_model: bool) -> list[Kit]:
        found: list[Kit] = []
        for option in options:
            within = kits(option.children, in_model or option.kind == "model")
            if option.kind == "group":
                found += within
            elif in_model or option.kind == "model":
                found += [sum(within, option.weapons)] * option.default
            else:
                found += [option.weapons, *within] * option.default
        return found

    return tuple(kits(sheet.options, False))


def best_loadouts(sheet: Datasheet, aims: Sequence[Aim]) -> list[Loadout]:
    """The best loadout at the minimum size for each aim."""
    search = _Search(sheet, aims)
    found = search.together(sheet.options, search.units)
    legal = [
        best
        for (_, models, *sums), best in found.items()
        if models == sheet.size
        and all(n <= cap.most for n, cap in zip(sums, sheet.limits, strict=True))
    ]
    if not legal:
        raise NoLoadoutError("its options allow no legal loadout at its minimum size")
    return [max(each)[1] for each in zip(*legal, strict=True)]


def _part(sheet: Datasheet, profile: Profile) -> int:
    if profile.dice.melee:
        return 3 if profile.has("Extra Attacks") else 2
    return profile.has("Pistol", "Close-quarters") and not sheet.keywords & {"monster", "vehicle"}


@dataclass(frozen=True)
class _Level[V]:
    """How choices are valued: on their own, taken together, and as alternatives."""

    of: Callable[[Kit], V]
    both: Callable[[V, V], V]
    either: Callable[[V, V], V]


class _Search:
    def __init__(self, sheet: Datasheet, aims: Sequence[Aim]) -> None:
        self.sheet, self.aims, self.steps = sheet, aims, 0
        self.nothing = (0,) * (2 + len(sheet.limits))
        self.ceilings = [(1, sheet.size)] + [
            (at, limit.most) for at, limit in enumerate(sheet.limits, 2) if limit.only_grows
        ]
        self.kits: _Level[set[Kit]] = _Level(
            lambda kit: {kit},
            lambda a, b: self._worth_carrying({tuple(sorted(x + y)) for x in a for y in b}),
            set.union,
        )
        self.units: _Level[_Best] = _Level(
            lambda kit: self._best({kit}),
            lambda a, b: tuple([(x + y, k + m) for (x, k), (y, m) in zip(a, b, strict=True)]),
            lambda a, b: tuple(map(max, a, b, strict=True)),
        )

    def together[V](
        self, options: Sequence[Option], level: _Level[V], most: int | None = None
    ) -> dict[Tally, V]:
        """Every way to choose among sibling options, of which a group may have `most`."""
        found = {self.nothing: level.of(())}
        for option in options:
            ways = (
                self._group(option, level)
                if option.kind == "group"
                else self._copies(option, level)
            )
            if most is None:
                ways = _merged([((0, *tally[1:]), each) for tally, each in ways.items()], level)
            found = self._product(found, ways, level, most or 0)
        return found

    def _group[V](self, group: Option, level: _Level[V]) -> dict[Tally, V]:
        found = self.together(group.children, level, group.most)
        return {tally: each for tally, each in found.items() if tally[0] >= group.least}

    def _copies[V](self, option: Option, level: _Level[V]) -> dict[Tally, V]:
        most = option.least if option.paid else option.most
        taken = {self.nothing: level.of(())}
        found = {} if option.least else dict(taken)
        one = self._one(option, level) if most else {}
        for count in range(1, most + 1):
            taken = one if count == 1 else self._product(taken, one, level, most)
            if count >= option.least:
                found |= taken
        return found

    def _one[V](self, option: Option, level: _Level[V]) -> dict[Tally, V]:
        own = (1, int(option.kind == "model"), *option.weights)
        if option.kind != "model" or level is self.kits:
            within = self.together(option.children, level)
            return self._product({own: level.of(option.weapons)}, within, level, 1)
        models = []
        for (members, number, *sums), kits in self._one(option, self.kits).items():
            counted = list(zip(sums, self.sheet.limits, strict=True))
            if all(n <= limit.most for n, limit in counted if limit.per_model):
                shared = (0 if limit.per_model else n for n, limit in counted)
                models.append(((members, number, *shared), self._best(kits)))
        return _merged(models, self.units)  # type: ignore[arg-type]

    def _product[V](
        self, a: dict[Tally, V], b: dict[Tally, V], level: _Level[V], members: int
    ) -> dict[Tally, V]:
        self._spend(len(a) * len(b))
        pairs = []
        for first, x in a.items():
            for second, y in b.items():
                if first[0] + second[0] <= members:
                    tally = tuple(map(add, first, second, strict=True))
                    if all(tally[at] <= most for at, most in self.ceilings):
                        pairs.append((tally, level.both(x, y)))
        return _merged(pairs, level)

    def _best(self, kits: set[Kit]) -> _Best:
        best = []
        for aim in self.aims:
            worth, kit = max((_worth(kit, aim), kit) for kit in kits)
            best.append((worth, (kit,) if kit else ()))
        return tuple(best)

    def _worth_carrying(self, kits: set[Kit]) -> set[Kit]:
        """Of many kits, those that could be part of the best, whatever is added to them."""
        self._spend(sum(map(len, kits)) // 4)
        if len(kits) <= _MANY_KITS:
            return kits
        best: dict[tuple[int, int, float], tuple[float, Kit]] = {}
        for number, aim in enumerate(self.aims):
            for kit in kits:
                *shots, blade = _parts(kit, aim)
                for part, worth in enumerate(shots):
                    key = (number, part, blade)
                    best[key] = max(best.get(key, (worth, kit)), (worth, kit))
        return {kit for _, kit in best.values()}

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise NoLoadoutError("it has too many options to search")


def _merged[V](ways: Sequence[tuple[Tally, V]], level: _Level[V]) -> dict[Tally, V]:
    found: dict[Tally, V] = {}
    for tally, each in ways:
        found[tally] = level.either(found[tally], each) if tally in found else each
    return found


def _parts(kit: Kit, aim: Aim) -> tuple[float, float, float]:
    """A kit's worth apart from its one blade, with guns and with pistols; then that blade's."""
    guns = pistols = blade = extras = 0.0
    for weapon in kit:
        gun, pistol, held, extra = aim[weapon]
        guns += gun[0]
        pistols += pistol[0]
        extras += extra[0]
        if held[0] > blade:
            blade = held[0]
    return guns + extras, pistols + extras, blade


def _worth(kit: Kit, aim: Aim) -> float:
    guns, pistols, blade = _parts(kit, aim)
    return max(guns, pistols) + blade
