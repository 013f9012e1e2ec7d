"""The record of one update, which every page, export and answer key reads."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gdcore.arrays import ROUNDING, Floats, Ints, column_norms
from gdcore.rule import Rule, Tally, tally

if TYPE_CHECKING:
    from gdcore.engine import Run


class Step:
    """The arithmetic from step `index` to the next, over the rows that this update uses.

    Errors are always target − prediction here; a course that writes them the other way round flips
    the sign for display. The sums cost the same for any size of table; rows are worked on request.
    """

    def __init__(self, run: "Run", index: int) -> None:
        problem = run.problem
        self.run, self.problem, self.settings, self.index = run, problem, run.settings, index
        self.rate = run.rate_at(index)
        self.weights: Floats = run.weights[index]
        self.last_push: Floats = run.pushes[index] if self.settings.momentum else np.zeros(problem.size)

        batch = run.batches[index]
        self.x: Floats = problem.x[batch]
        self.y: Floats = problem.y[batch]
        self.rows: Ints = problem.rows[batch]  # positions in the table
        x, y = (self.x, self.y) if run.batches.partial else problem.compact
        sums = tally(x, y, self.weights)
        self.delta_sums = sums.delta_sums
        self.sse = float(sums.sse)

        self.rule = Rule.of(problem, self.settings, len(self.y))
        self.push = self.rule.push(self.weights, self.delta_sums, self.last_push)
        self.change = self.rate * self.push
        self.new_weights: Floats = run.weights[index + 1] if index < run.updates else self.weights + self.change

        # Rounding in the errors grows with the numbers that were subtracted to make them.
        norms = column_norms(x) if run.batches.partial else problem.norms
        self.error_noise = ROUNDING * (math.sqrt(y @ y) + float(np.abs(self.weights) @ norms))
        self.delta_noise: Floats = self.error_noise * norms
        self.push_noise: Floats = self.delta_noise * (self.rule.factor / (1 - self.rule.momentum))

    def part(self, rows: slice | Ints) -> Tally:
        """Predictions and errors for some of this step's rows."""
        return tally(self.x[rows], self.y[rows], self.weights)

    @cached_property
    def _every_row(self) -> Tally:
        return self.part(slice(None))

    @property
    def predictions(self) -> Floats:
        return self._every_row.predictions

    @property
    def errors(self) -> Floats:
        return self._every_row.errors

    @property
    def deltas(self) -> Floats:
        """error × feature: a row for each row, a column for each weight."""
        return self.errors[:, None] * self.x

    @property
    def penalty(self) -> Floats:
        """λw, which ridge takes off each δ sum."""
        return self.weights * (0.0 if self.rule.ridge is None else self.rule.ridge)

    @property
    def sse_noise(self) -> float:
        return self.error_noise * (2 * math.sqrt(self.sse) + self.error_noise)

    @property
    def loss_noise(self) -> float:
        return self.sse_noise * self.rule.factor / 2

    @cached_property
    def weight_noise(self) -> Floats:
        """What rounding may have added to each weight, over all the updates so far."""
        gathered = self.rate * self.push_noise * (self.index + 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            noise: Floats = np.fmin(gathered, self.error_noise / self.problem.norms)
        return noise

    def is_lost(self, j: int) -> bool:
        """Whether other numbers have grown so large that rounding hides what happens to weight j."""
        if abs(self.delta_sums[j]) > self.delta_noise[j] or not self.delta_noise[j]:
            return False
        return bool(
            self.error_noise > 1e-9 * max(float(np.linalg.norm(self.problem.compact[1])), math.sqrt(self.run.sse[0]))
        )
