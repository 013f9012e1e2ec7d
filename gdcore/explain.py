"""Why each weight moves, in sentences that are true of this very step."""

from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Floats
from gdcore.display import listing
from gdcore.features import INTERCEPT
from gdcore.notation import COURSES
from gdcore.rule import tally
from gdcore.step import Step


@dataclass(frozen=True)
class Reason:
    name: str
    direction: int  # +1, 0 or −1, as the weight moves
    sentence: str
    pull: int  # the sign of δ over this step's rows; 0 when it is only rounding


def explain(step: Step) -> list[Reason]:
    """One reason for each weight. Every claim holds with the other weights where they are."""
    problem = step.problem
    pulls = signs(step.delta_sums, step.delta_noise)
    pushes = signs(step.push, step.push_noise)
    moves = np.sign(step.new_weights - step.weights).tolist()
    scope, overall = "", pulls
    if step.run.batches.partial:
        scope = f"on row {step.rows[0] + 1:,}, " if len(step.rows) == 1 else "on this batch, "
        overall = signs(tally(*problem.compact, step.weights).delta_sums, step.delta_noise)

    reasons = []
    for j, symbol in enumerate(COURSES[step.settings.loss].weight_labels(problem)):
        pull, push = pulls[j], pushes[j]
        direction = push if push == moves[j] else 0
        text = scope + _finding(problem.names[j], problem.features[j] == INTERCEPT, pull)
        if push != pull:
            text += f", but {_other_forces(step, j, push or -pull)} {'wins' if push else 'cancels that'}"
        if direction:
            text += f", so {'increase' if direction > 0 else 'decrease'} {symbol}."
        elif push:
            text += f", yet the step is too small to change {symbol}."
        else:
            text += f", so {symbol} stays where it is."
        if pull * overall[j] < 0:
            text += f" The whole table pulls {symbol} {'up' if overall[j] > 0 else 'down'}."
        if not pull and step.is_lost(j):
            direction, text = 0, f"the pull on {symbol} is lost in rounding, because other numbers have grown so large."
        reasons.append(Reason(problem.names[j], direction, text[0].upper() + text[1:], pull))
    return reasons


def signs(values: Floats, noise: Floats) -> list[int]:
    return [(value > size) - (value < -size) for value, size in zip(values.tolist(), noise.tolist(), strict=True)]


def _finding(name: str, is_intercept: bool, pull: int) -> str:
    if is_intercept:
        return f"predictions are too {'low' if pull > 0 else 'high'} on average" if pull else "the errors are balanced"
    if pull:
        return f"the model is {'under' if pull > 0 else 'over'}estimating the impact of {name}"
    return f"the pulls on {name} are balanced"


def _other_forces(step: Step, j: int, way: int) -> str:
    """Whatever besides the data pushes weight j in that direction."""
    forces = {"the ridge penalty": -step.penalty[j], "momentum": step.last_push[j]}
    return listing((name for name, force in forces.items() if force * way > 0), last="with") or "rounding"
