"""Full-batch descent, many steps at a time.

One step is z ← z + move(z), and `move` is linear in z with slope J. So k steps are z + S_k move(z),
where S_1 = I and S_2k = 2 S_k + S_k J S_k. Applying S_k to the last k states gives the next k.
"""

from collections.abc import Iterator

import numpy as np

from gdcore.arrays import Floats
from gdcore.problem import Problem
from gdcore.rule import Rule, tally
from gdcore.settings import Settings

LONGEST = 512  # longer blocks leave the processor's cache, and are slower
LARGEST = 1e100  # S grows without bound when a run diverges, and must stay finite


def leaps(problem: Problem, settings: Settings, rate: float, state: Floats, steps: range) -> Iterator[Floats]:
    """The states after each of `steps`, in blocks. A state is the weights, then any last push."""
    x, y = problem.compact
    size = problem.size
    rule = Rule.of(problem, settings, len(problem.y))

    def move(states: Floats) -> Floats:
        weights, last_push = states[:, :size], states[:, size:]
        push = rule.push(weights, tally(x, y, weights).delta_sums, last_push)
        return np.hstack([rate * push, push - last_push]) if rule.momentum else rate * push

    curvature, beta, identity = rule.curvature(x), rule.momentum, np.eye(size)
    slope = -rate * curvature
    if beta:
        slope = np.block([[slope, rate * beta * identity], [-curvature, (beta - 1) * identity]])

    leap, latest, left = np.eye(len(state)), state[None, :], len(steps)
    while left > 0:
        block = latest + (leap @ move(latest).T).T
        yield block[:left]
        left -= len(block)
        if len(block) < LONGEST and np.abs(longer := 2 * leap + leap @ slope @ leap).max() < LARGEST:
            leap, latest = longer, np.asfortranarray(np.vstack([latest, block]))
        else:
            latest = block
