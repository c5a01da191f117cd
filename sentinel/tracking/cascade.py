"""Algorithm 1's matching cascade: the most recently seen tracks choose first."""

from collections.abc import Sequence

import lap
import numpy as np

from sentinel.geometry import Floats

PRIORITY_NATS = 1.0
"""How much better a waiting track must fit a detection to have it left for its turn.

In the paper this is infinite, and a passer-by who turns away takes the place of whoever they hid.
"""


def assign(costs: Floats) -> dict[int, int]:
    """The column for each row that gets one, at the least total of costs below zero."""
    # lap corrupts its memory when given an empty matrix.
    if not costs.size:
        return {}
    columns = lap.lapjv(np.minimum(costs, 0, dtype=float), extend_cost=True)[1].tolist()
    return {row: at for row, at in enumerate(columns) if at >= 0 and costs[row, at] < 0}


def match_by_age(costs: Floats, ages_s: Sequence[float]) -> dict[int, int]:
    """The detection (column) for each track (row) that gets one."""
    costs = costs.copy()
    ages = np.array(ages_s)
    matches: dict[int, int] = {}
    for age_s in np.unique(ages[(costs < 0).any(axis=1)]):
        handicap = np.where(ages > age_s, PRIORITY_NATS, 0.0)
        for row, column in assign(costs + handicap[:, None]).items():
            if ages[row] == age_s:
                matches[row] = column
                costs[:, column] = np.inf
        costs[ages == age_s] = np.inf
    return matches
