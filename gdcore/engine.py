"""Run gradient descent and keep its history."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gdcore import limits
from gdcore.arrays import Floats, read_only
from gdcore.batches import Batches, batch_steps
from gdcore.display import count, listing
from gdcore.errors import InputError
from gdcore.leap import leaps
from gdcore.problem import Problem
from gdcore.rule import Rule, tally
from gdcore.settings import Settings, whole
from gdcore.stability import first_rate
from gdcore.step import Step

Ending = Literal["steps", "tolerance", "overflow"]


@dataclass(frozen=True, eq=False)
class Run:
    """Step t means "after t updates", so each history has one more entry than there were updates."""

    problem: Problem
    settings: Settings
    rate: float  # at step 0, whether chosen or worked out
    weights: Floats  # in the space that was descended
    pushes: Floats  # the push that led to each step; no columns without momentum
    sse: Floats
    loss: Floats
    ending: Ending

    @property
    def updates(self) -> int:
        return len(self.sse) - 1

    @cached_property
    def batches(self) -> Batches:
        return Batches(len(self.problem.y), self.settings)

    @cached_property
    def exploded(self) -> bool:
        """Whether the last pass has an SSE far above any that the data or the start would explain."""
        y = self.problem.compact[1]
        return bool(self.sse[-self.batches.per_pass :].max() > 100 * max(self.sse[0], y @ y))

    def rate_at(self, index: int) -> float:
        """The rate of the update from step `index` to the next."""
        return next((rate for at, rate in reversed(self.settings.rate_changes) if at <= index), self.rate)

    def step(self, index: int) -> Step:
        """The arithmetic from step `index` to the next. Negative numbers count from the end."""
        index = whole(index, "The step", -len(self.sse), self.updates)
        with np.errstate(over="ignore", invalid="ignore"):
            return Step(self, index % len(self.sse))


def most_steps(problem: Problem, settings: Settings) -> int:
    """The longest run that is allowed for this problem and update rule."""
    width = problem.size * (2 if settings.momentum else 1)
    most = min(limits.STEPS, limits.HISTORY_CELLS // width)
    if settings.uses_batches(len(problem.y)):
        rows = settings.batch_rows(len(problem.y))
        most = min(most, limits.BATCH_STEPS, limits.BATCH_WORK // (rows * (problem.size + 4)))
    return most


def start_weights(problem: Problem, settings: Settings) -> Floats:
    if settings.start is None:
        return np.zeros(problem.size)
    if len(settings.start) != problem.size:
        raise InputError(
            f"The start has {count(len(settings.start), 'weight')}, but {problem.size} are needed: "
            f"{listing(problem.names)}."
        )
    return np.array(settings.start)


def check_work(problem: Problem, settings: Settings) -> None:
    if settings.steps > (most := most_steps(problem, settings)):
        raise InputError(f"{settings.steps:,} steps is too many. The limit for this table and update rule is {most:,}.")


def descend(
    problem: Problem, settings: Settings | None = None, progress: Callable[[float], object] | None = None
) -> Run:
    """Make up to `settings.steps` updates. `progress` is called with the share done so far."""
    settings = settings or Settings()
    check_work(problem, settings)
    size, rate = problem.size, first_rate(problem, settings)
    rule = Rule.of(problem, settings, len(problem.y))
    states = np.zeros((settings.steps + 1, size * (2 if settings.momentum else 1)), order="F")
    states[0, :size] = start_weights(problem, settings)
    sse, loss = np.empty(len(states)), np.empty(len(states))

    kept, end = 0, len(states)
    ending: Ending = "steps"
    with np.errstate(over="ignore", invalid="ignore"):
        for block in _history(problem, settings, rate, states[0].copy()):
            weights, here = block[:, :size], slice(kept, kept + len(block))
            sums = tally(*problem.compact, weights)
            states[here], sse[here] = block, sums.sse
            penalty = 0.0 if rule.ridge is None else weights**2 @ rule.ridge
            loss[here] = rule.factor / 2 * (sse[here] + penalty)
            if settings.tolerance:
                flat = np.linalg.norm(rule.downhill(weights, sums.delta_sums), axis=1) < settings.tolerance
                # The update that measured the small gradient is still made.
                if flat.any() and ending == "steps" and (stop := kept + int(flat.argmax()) + 2) <= end:
                    end, ending = stop, "tolerance"
            finite = np.isfinite(loss[here])
            if not finite.all() and (stop := kept + int(finite.argmin())) < end:
                end, ending = stop, "overflow"
            kept = here.stop
            if kept >= end:
                break
            if progress:
                progress(kept / len(states))
    if end == 0:
        raise InputError("The start weights are so large that the SSE overflows. Start nearer to 0.")
    if end < len(states):  # let go of the room that was not used
        states, sse, loss = states[:end].copy(order="F"), sse[:end].copy(), loss[:end].copy()
    read_only(states)
    return Run(problem, settings, rate, states[:, :size], states[:, size:], read_only(sse), read_only(loss), ending)


def _history(problem: Problem, settings: Settings, rate: float, state: Floats) -> Iterator[Floats]:
    """Blocks of states from step 0 on, with one stretch for each rate."""
    advance = batch_steps if settings.uses_batches(len(problem.y)) else leaps
    rates = {0: rate, **{at: to for at, to in settings.rate_changes if at < settings.steps}}
    block = state[None, :]
    yield block
    for first, last in zip(rates, [*list(rates)[1:], settings.steps], strict=True):
        stretch = advance(problem, settings, rates[first], block[-1], range(first, last))
        for block in stretch:
            yield block
