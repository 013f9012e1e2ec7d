"""The arithmetic of one step. Every number in the product comes from these two functions.

Both take one set of weights, or many with one set a row.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdcore.arrays import Floats
from gdcore.problem import Problem
from gdcore.settings import Settings, factor


class Tally(NamedTuple):
    predictions: Floats
    errors: Floats
    delta_sums: Floats

    @property
    def sse(self) -> Floats:
        sse: Floats = np.einsum("...i,...i->...", self.errors, self.errors)
        return sse


def tally(x: Floats, y: Floats, weights: Floats) -> Tally:
    """ŷ = Σ w x, then e = y − ŷ, then δ = Σ e x."""
    # Transposed so that, for many sets of weights, NumPy's inner loops run along the long side.
    predictions = (x @ weights.T).T
    errors = y - predictions
    return Tally(predictions, errors, (x.T @ errors.T).T)


@dataclass(frozen=True, eq=False)
class Rule:
    """The update for a batch of a given size. A weight changes by rate × push."""

    factor: float  # c
    ridge: Floats | None  # each weight's λ, times the batch's share of the table
    momentum: float

    @classmethod
    def of(cls, problem: Problem, settings: Settings, rows: int) -> "Rule":
        ridge = settings.ridge * (rows / len(problem.y)) * problem.penalised if settings.ridge else None
        return cls(factor(settings.loss, rows), ridge, settings.momentum)

    def downhill(self, weights: Floats, delta_sums: Floats) -> Floats:
        """Minus the loss's gradient: c × (δ − λw)."""
        return self.factor * (delta_sums if self.ridge is None else delta_sums - self.ridge * weights)

    def push(self, weights: Floats, delta_sums: Floats, last_push: Floats) -> Floats:
        """Momentum as PyTorch defines it, where push = −v."""
        downhill = self.downhill(weights, delta_sums)
        return downhill + self.momentum * last_push if self.momentum else downhill

    def curvature(self, x: Floats) -> Floats:
        """H = c × (XᵀX + λ): how fast `downhill` falls as the weights rise."""
        return self.factor * (x.T @ x if self.ridge is None else x.T @ x + np.diag(self.ridge))
