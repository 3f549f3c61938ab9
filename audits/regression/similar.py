"""The catalogue units that are most like a draft."""

from collections import Counter

import numpy as np
import polars as pl

from audits.regression.design import Design
from audits.regression.sample import Floats, described

SIMILAR = pl.Schema({"unit_id": pl.String, "similar_id": pl.String, "distance": pl.Float64})
_PERK = 0.5
"""Having a perk that another unit lacks counts as this many standard deviations of a stat."""


def most_similar(drafts: Design, catalogue: Design, count: int) -> pl.DataFrame:
    """SIMILAR: each draft's nearest units, nearest first. Prices play no part."""
    drafts, catalogue = described(drafts), described(catalogue)
    if drafts.units.is_empty() or catalogue.units.is_empty():
        return pl.DataFrame(schema=SIMILAR)
    weights = _weights(catalogue)
    ours, theirs = drafts.values * weights, catalogue.values * weights
    lengths = np.square(theirs).sum(axis=1)
    nearest, distances = [], []
    for draft in ours:
        squares = np.maximum(lengths - 2 * (theirs @ draft) + draft @ draft, 0).round(8)
        nearest.append(np.argsort(squares, stable=True)[:count])
        distances.append(np.sqrt(squares[nearest[-1]]))
    columns = [
        drafts.units["unit_id"].gather(np.arange(len(ours)).repeat(len(nearest[0]))),
        catalogue.units["unit_id"].gather(np.concatenate(nearest)),
        pl.Series(np.concatenate(distances).round(3)),
    ]
    return pl.DataFrame(columns, SIMILAR)


def _weights(design: Design) -> Floats:
    """What a difference of one in each feature counts for. The pieces of a term share a vote."""
    values = design.values
    carriers = np.count_nonzero(values, axis=0)
    perk = (2 * carriers < len(values)) | np.isin(values, (0, 1)).all(axis=0)
    among_carriers = np.sqrt(np.square(values).sum(axis=0) / np.maximum(carriers, 1))
    spread = np.where(perk, among_carriers / _PERK, values.std(axis=0))
    terms = [feature.term or feature.name for feature in design.features]
    pieces = Counter(terms)
    spread *= np.sqrt([pieces[term] for term in terms])
    return np.asarray(np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9))
