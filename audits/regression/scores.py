"""How well a fit foretells prices."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from audits.regression.design import Design
from audits.regression.ridge import deviations
from audits.regression.sample import Floats, Mask, TooFewUnitsError, sample_of
from audits.regression.settings import Settings
from audits.regression.validation import Validation
from schemas.errors import AuditError
from schemas.names import unknown

PER_MODEL = "per model"


def r_squared(errors: Floats, spread: Floats) -> float | None:
    """The share of `spread`, which is deviations from a mean, that the errors do not leave."""
    total = float(spread @ spread)
    return 1 - float(errors @ errors) / total if total > 1e-12 else None


@dataclass(frozen=True)
class Score:
    """The errors of one fit on priced units."""

    name: str
    factions: np.ndarray
    actual: Floats
    errors: Floats
    settings: Settings
    coefficients: Floats | None = None
    """Those of the fit to all of these units, if it has every feature."""

    @classmethod
    def held_out(cls, name: str, design: Design, validation: Validation) -> Score:
        y, priced = validation.sample.y, validation.sample.priced
        factions = design.units["faction"].to_numpy()[priced]
        errors = (y - validation.held_out)[priced]
        return cls(name, factions, y[priced], errors, validation.settings)

    @property
    def pooled(self) -> Mask:
        """With army levels, the units of armies large enough to be scored, if there are any."""
        _, army, sizes = np.unique(self.factions, return_inverse=True, return_counts=True)
        return (sizes[army] >= self.settings.scored_army) & self.settings.army_levels

    @property
    def r2(self) -> float | None:
        """Within armies if they have levels, since the levels would otherwise earn credit."""
        if not (pooled := self.pooled).any():
            return r_squared(self.errors, self.actual - self.actual.mean())
        army = np.unique(self.factions[pooled], return_inverse=True)[1]
        return r_squared(self.errors[pooled], deviations(self.actual[pooled], army))

    def r2_of(self, faction: str) -> float | None:
        own = self.factions == faction
        if own.sum() < self.settings.scored_army:
            return None
        return r_squared(self.errors[own], self.actual[own] - self.actual[own].mean())


def other_scores(design: Design, validation: Validation, main: Score) -> Iterator[Score]:
    """The refits that a formula asks for: on some features, on some units, and per model."""
    sample, settings = validation.sample, validation.settings
    families = [feature.family for feature in design.features]
    for name, subset in settings.subsets.items():
        if strange := sorted({*subset.only, *subset.without}.difference(families)):
            raise AuditError(f"[fit.subsets] {name}: {unknown('family', strange[0], families)}")
        chosen = np.isin(families, subset.only or families) & ~np.isin(families, subset.without)
        yield Score.held_out(name, design, Validation(sample.columns(chosen), settings))

    names = [feature.name for feature in design.features]
    for name in settings.set_aside:
        if name not in names:
            raise AuditError(f"[fit] set_aside: {unknown('feature', name, names)}")
        if (others := design.values[:, names.index(name)] == 0).all():
            continue
        rest = replace(design, units=design.units.filter(others), values=design.values[others])
        try:
            refit = Validation(sample_of(rest, settings), settings)
        except TooFewUnitsError:
            continue
        score = Score.held_out(f"without {name}", rest, refit)
        yield replace(score, coefficients=refit.whole.coefficients)

    if "models" in design.units.columns and settings.scale == "log":
        sizes = np.log(design.units["models"].fill_null(1).clip(1).to_numpy())
        actual = (sample.y - sizes)[sample.priced]
        yield replace(main, name=f"{PER_MODEL}, the same errors", actual=actual)
        refit = Validation(replace(sample, y=sample.y - sizes), settings)
        score = Score.held_out(f"{PER_MODEL}, refitted", design, refit)
        yield replace(score, coefficients=refit.whole.coefficients)
