"""Prints the expected values of lib/stats/paired.test.ts. It needs SciPy and statsmodels.

python tests/support/paired-reference.py > tests/support/paired-reference.json
"""

import json

import numpy as np
import scipy
import statsmodels
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar

# Both, gained, regressed, neither.
TABLES = [
    (10, 0, 0, 10), (3, 1, 0, 2), (0, 5, 0, 0), (0, 6, 0, 0), (20, 7, 7, 16), (40, 12, 3, 45),
    (31, 2, 11, 6), (210, 48, 29, 213), (9000, 1530, 1410, 8060),
]  # fmt: skip
# Each task's difference in its share of resolved runs.
REPEATS = [
    [1, 2 / 3, 1 / 3, 1 / 3, 0, 0, -1 / 3, 2 / 3, 1, 0, 1 / 3, -2 / 3],
    [0.2, 0.4, 0.2, 0.6, 1, 0.2, 0, 0, 0.8, -0.2, 0.4, 0.2, 0, 0.4],
    [-0.2, -0.5, 0.25, -1, 0, -0.4, -0.2, 0.5, -0.75, -1 / 3, 0, -0.6, 0.1],
]


def interval(differences):
    padded = np.array([*differences, -1, 1], dtype=float)
    found = stats.bootstrap((padded,), np.mean, n_resamples=40_000, batch=200, method="percentile", rng=0)
    return dict(zip(("low", "high"), found.confidence_interval))


def single(both, gained, regressed, neither):
    differences = [1] * gained + [-1] * regressed + [0] * (both + neither)
    p = mcnemar([[both, gained], [regressed, neither]], exact=True).pvalue
    return {"gained": gained, "regressed": regressed, "tasks": len(differences), "p": p, **interval(differences)}


def repeated(differences):
    found = stats.permutation_test((differences,), np.mean, permutation_type="samples", n_resamples=np.inf)
    return {"differences": differences, "p": found.pvalue, **interval(differences)}


expected = {
    "madeWith": f"SciPy {scipy.__version__}, statsmodels {statsmodels.__version__}",
    "single": [single(*table) for table in TABLES],
    "repeated": [repeated(differences) for differences in REPEATS],
}
print(json.dumps(expected))
