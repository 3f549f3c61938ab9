"""The dice engine against icepool, per matchup: `python -m benchmarks.dice`."""

import random
import time

from audits.wh40k.attack import Situation, Target, Weapon, odds
from audits.wh40k.editions import edition_named
from audits.wh40k.engine import outcomes
from audits.wh40k.weapons import with_keywords
from schemas.dice import parse_dice
from schemas.weapon_keywords import parse_keywords
from tests.audits.wh40k import icepool_twin

WEAPONS, SAMPLE = 1_000, 200
KEYWORDS = ["Sustained Hits 1", "Lethal Hits", "Devastating Wounds", "Twin-linked", "Blast", ""]
TARGETS = [
    Target(3, 5, 1, 10),
    Target(4, 3, 2, 5),
    Target(5, 2, 3, 5, invulnerable=4),
    Target(9, 3, 10, feel_no_pain=6),
    Target(12, 2, 16),
]


def random_weapon(chance: random.Random) -> Weapon:
    attacks = parse_dice(chance.choice(["1", "2", "3", "6", "10", "20", "D6", "D6+3", "2D6"]))
    damage = parse_dice(chance.choice(["1", "1", "2", "3", "D3", "D6", "D6+1"]))
    rolls = chance.randint(2, 5), chance.randint(3, 14), chance.randint(-4, 0)
    keywords = parse_keywords(", ".join(chance.sample(KEYWORDS, 2)))
    return with_keywords(Weapon(attacks, *rolls, damage), keywords)


def main() -> None:
    chance, situation = random.Random(0), Situation(edition_named("10e"))
    weapons = [random_weapon(chance) for _ in range(WEAPONS)]
    pairs = [(weapon, target) for weapon in weapons for target in TARGETS]
    sample = chance.sample(range(len(pairs)), SAMPLE)

    start = time.process_time()
    found = outcomes([([odds(weapon, target, situation)], target) for weapon, target in pairs])
    engine = (time.process_time() - start) / len(pairs)

    start = time.process_time()
    exact = [icepool_twin.wounds_removed([pairs[i][0]], pairs[i][1], situation) for i in sample]
    icepool = (time.process_time() - start) / SAMPLE

    gaps = (found[i].wounds_removed - die.mean() for i, die in zip(sample, exact, strict=True))
    print(f"engine   {engine * 1e6:8.0f} us a matchup, over {len(pairs):,}")
    print(f"icepool  {icepool * 1e6:8.0f} us a matchup, over {SAMPLE} of them")
    print(f"ratio    {icepool / engine:8.0f}x (target 20x); largest gap {max(map(abs, gaps)):.0e}")


if __name__ == "__main__":
    main()
