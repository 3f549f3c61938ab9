"""The attack sequence a second time, die by die in icepool's exact fractions."""

from icepool import Die, d, d6

from audits.wh40k.attack import Reroll


def roll(dice):
    return (dice.count @ d(dice.sides) + dice.bonus) if dice.count else Die([dice.bonus])


def check(needed, critical, reroll, modifier=0):
    """0 for a failure, 1 for a success and 2 for a critical."""

    def result(face):
        return 0 if face == 1 else 2 if face >= critical else int(face + modifier >= needed)

    again = {
        Reroll.NONE: [],
        Reroll.ONES: [1],
        Reroll.FAILED: [face for face in range(1, 7) if not result(face)],
        Reroll.FISH: [face for face in range(1, 7) if result(face) < 2],
    }[reroll]
    return d6.map(dict.fromkeys(again, d6)).map(result)


def failed_saves(weapon, target, situation):
    """10th edition, against a visible target without Stealth."""
    ratio = weapon.strength / target.toughness
    needed = 2 if ratio >= 2 else 3 if ratio > 1 else 4 if ratio == 1 else 5 if ratio > 0.5 else 6
    anti = [value for keyword, value in weapon.anti if keyword in target.keywords]
    to_hit = weapon.hit_modifier + target.hit_modifier + (weapon.heavy and situation.stationary)
    to_wound = weapon.wound_modifier + (weapon.lance and situation.charged)
    cover = situation.cover and not (weapon.ap == 0 and target.save <= 3)
    save = min(target.save - weapon.ap - cover, target.invulnerable)

    unsaved = check(save, 7, target.reroll_saves).map({0: 1, 1: 0})
    wound = check(needed, min([6, *anti]), weapon.reroll_wounds, max(-1, min(to_wound, 1)))
    hit = wound.map({1: unsaved, 2: 1 if weapon.devastating_wounds else unsaved})
    critical = (unsaved if weapon.lethal_hits else hit) + roll(weapon.sustained_hits) @ hit
    aim = check(weapon.skill, weapon.critical_hit, weapon.reroll_hits, max(-1, min(to_hit, 1)))
    attacks = roll(weapon.attacks) + weapon.blast * (target.models // 5)
    if situation.half_range:
        attacks += roll(weapon.rapid_fire)
    return attacks @ (hit if weapon.torrent else aim.map({1: hit, 2: critical})).simplify()


def wounds_removed(weapons, target, situation):
    def allocate(lost, damage):
        left = target.wounds - lost % target.wounds
        return min(lost + min(damage, left), target.wounds * target.models)

    lost = Die([0])
    for weapon in weapons:
        damage = roll(weapon.damage)
        if target.halve_damage:
            damage = (damage + 1) // 2
        if situation.half_range:
            damage += roll(weapon.melta)
        damage = (damage - target.damage_reduction).map(lambda points: max(points, 1))
        felt = (damage @ (d6 < target.feel_no_pain)).simplify()
        count = failed_saves(weapon, target, situation)
        after = [lost]
        for _ in range(count.max_outcome()):
            after.append(after[-1].map(allocate, felt))
        lost = count.map(dict(enumerate(after))).simplify()
    return lost
