"""How large the rate may be."""

import numpy as np

from gdcore import limits
from gdcore.arrays import Floats
from gdcore.batches import Batches
from gdcore.display import round_down
from gdcore.problem import Problem
from gdcore.settings import Settings, factor


def spectrum(problem: Problem, ridge: float) -> tuple[Floats, Floats]:
    """The eigenvalues of XᵀX + λ, largest first, and its eigenvectors as rows.

    They come from singular values: forming XᵀX would lose the small ones.
    """
    stacked = np.vstack([problem.compact[0], np.diag(np.sqrt(ridge) * problem.penalised)])
    _, singular, directions = np.linalg.svd(stacked, full_matrices=False)
    return singular**2, directions


def steepest(problem: Problem, settings: Settings) -> float:
    """λ_max(H). With batches, a bound on it that holds for any batch of any shuffle."""
    rows = len(problem.y)
    whole = float(spectrum(problem, settings.ridge)[0][0])
    batches = Batches(rows, settings)
    if not batches.partial:
        return factor(settings.loss, rows) * whole
    longest = np.sort(np.einsum("ij,ij->i", problem.x, problem.x))
    return max(
        factor(settings.loss, size) * min(whole, float(longest[-size:].sum()) + settings.ridge * size / rows)
        for size in batches.sizes
    )


def rate_limit(problem: Problem, settings: Settings) -> float:
    """Descent is stable below this rate. Without batches it diverges above it; with them, it may."""
    curvature, beta = steepest(problem, settings), settings.momentum
    if curvature == 0:
        return np.inf
    if beta and settings.uses_batches(len(problem.y)):
        # Changing batches can pump momentum like a swing, unless it dies away faster than that.
        return 2 * (1 - beta) ** 2 / curvature
    return 2 * (1 + beta) / curvature


def safe_rate(problem: Problem, settings: Settings) -> float:
    """A round rate at which no plain step overshoots."""
    rate = rate_limit(problem, settings) / (2 * (1 + settings.momentum))
    return round_down(min(rate, limits.RATE)) if np.isfinite(rate) else 1.0


def first_rate(problem: Problem, settings: Settings) -> float:
    """The rate that a run starts with."""
    return settings.rate or safe_rate(problem, settings)
