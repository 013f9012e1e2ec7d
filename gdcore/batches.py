"""Row by row and mini-batch descent."""

from collections.abc import Iterator
from threading import Lock

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.problem import Problem
from gdcore.rule import Rule, tally
from gdcore.settings import Settings

BLOCK = 1024


class Batches:
    """Which rows each step uses. A pass's order depends only on the seed and the pass's number."""

    def __init__(self, rows: int, settings: Settings) -> None:
        self.rows = rows
        self.size = settings.batch_rows(rows)
        self.partial = settings.uses_batches(rows)
        self.per_pass = -(-rows // self.size)
        self.seed = settings.shuffle_seed if self.partial else None
        # Re-seeding one generator is many times quicker than making one for each pass.
        self._generator = None if self.seed is None else np.random.RandomState(0)
        self._lock = Lock()
        self._latest: tuple[int, Ints] = (-1, np.empty(0, dtype=np.intp))

    @property
    def sizes(self) -> set[int]:
        """The last batch of a pass takes the rows that are left."""
        return {self.size, self.rows % self.size or self.size}

    def __getitem__(self, step: int) -> slice | Ints:
        lap, place = divmod(step, self.per_pass)
        rows = slice(place * self.size, min((place + 1) * self.size, self.rows))
        if self._generator is None or self.seed is None:
            return rows
        with self._lock:
            if self._latest[0] != lap:
                self._generator.seed([self.seed, lap])
                self._latest = (lap, self._generator.permutation(self.rows))
            return self._latest[1][rows]


def batch_steps(problem: Problem, settings: Settings, rate: float, state: Floats, steps: range) -> Iterator[Floats]:
    """The states after each of `steps`, in blocks. A state is the weights, then any last push."""
    batches = Batches(len(problem.y), settings)
    rules = {size: Rule.of(problem, settings, size) for size in batches.sizes}
    weights, push = state[: problem.size], state[problem.size :]
    for first in range(0, len(steps), BLOCK):
        part = steps[first : first + BLOCK]
        block = np.empty((len(part), 2, problem.size))
        for place, step in enumerate(part):
            rows = batches[step]
            y = problem.y[rows]
            push = rules[len(y)].push(weights, tally(problem.x[rows], y, weights).delta_sums, push)
            weights = weights + rate * push
            block[place, 0], block[place, 1] = weights, push
        yield block.reshape(len(part), -1)[:, : len(state)]
