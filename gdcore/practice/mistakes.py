"""The new weights that each known mistake would give, and those that honest rounding would."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gdcore.arrays import Floats
from gdcore.rule import Rule, tally
from gdcore.settings import LOSSES, factor
from gdcore.step import Step
from gdcore.worked import course_of

BY_HAND = 500  # nobody works more rows than this one at a time
LOSS_NAMES = {
    "half_sse": "half the sum of squared errors",
    "sse": "the whole sum of squared errors",
    "half_mse": "half the mean squared error",
    "mse": "the mean squared error",
}


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str
    cause: str
    weights: Floats


def updated(step: Step, delta_sums: Floats, rule: Rule | None = None) -> Floats:
    """The weights that these δ sums lead to."""
    return step.weights + step.rate * (rule or step.rule).push(step.weights, delta_sums, step.last_push)


def _one_weight_at_a_time(step: Step) -> Floats:
    weights = step.weights.copy()
    for j in range(len(weights)):
        weights[j] = updated(step, tally(step.x, step.y, weights).delta_sums)[j]
    return weights


def _one_row_at_a_time(step: Step) -> Floats:
    weights, rule = step.weights, Rule.of(step.problem, step.settings, 1)
    for row in range(len(step.y)):
        sums = tally(step.x[row : row + 1], step.y[row : row + 1], weights).delta_sums
        weights = weights + step.rate * rule.push(weights, sums, step.last_push)
    return weights


def mistakes(step: Step) -> list[Mistake]:
    """Generated problems are chosen to tell these apart, so a new plain mistake would change what a seed gives."""
    loss, rule, sums, weights = step.settings.loss, step.rule, step.delta_sums, step.weights
    found = [
        Mistake(
            other,
            f"these are the weights for {LOSS_NAMES[other]}; this course uses {LOSS_NAMES[loss]}",
            updated(step, sums, replace(rule, factor=factor(other, len(step.y)))),
        )
        for other in LOSSES
        if other != loss
    ]
    way = "adds" if course_of(step).sign > 0 else "subtracts"
    found += [
        Mistake(
            "sign", f"the sign is reversed, so the weights went uphill; this course {way} δ", weights - step.change
        ),
        Mistake(
            "no feature",
            "the errors were not multiplied by the feature before they were added up",
            updated(step, np.full(len(sums), step.errors.sum())),
        ),
        Mistake("no rate", "the rate was left out of the update", weights + step.push),
    ]
    if step.problem.intercept:
        found.append(
            Mistake("no intercept", "the intercept was not updated", np.append(weights[0], step.new_weights[1:]))
        )
    if len(step.y) <= BY_HAND:
        found += [
            Mistake(
                "in place",
                "new weights were used inside the same step; every δ comes from the old weights",
                _one_weight_at_a_time(step),
            ),
            Mistake(
                "each row",
                "the weights were updated after each row; add up all the rows first",
                _one_row_at_a_time(step),
            ),
        ]
    if step.settings.ridge:
        found.append(
            Mistake("no penalty", "the ridge penalty was left out", updated(step, sums, replace(rule, ridge=None)))
        )
    if rule.ridge is not None and step.problem.intercept and step.problem.size > 1:
        everywhere = replace(rule, ridge=np.full(len(sums), rule.ridge[-1]))
        found.append(
            Mistake(
                "penalised intercept", "the penalty was applied to the intercept too", updated(step, sums, everywhere)
            )
        )
    if step.last_push.any():
        found.append(
            Mistake("no momentum", "the momentum was left out", updated(step, sums, replace(rule, momentum=0)))
        )
    return found


def _to_digits(values: Floats, digits: int) -> Floats:
    scale = 10.0 ** (np.floor(np.log10(np.abs(values) + 1e-290)) + 1 - digits)
    rounded: Floats = _to_places(values / scale, 0) * scale
    return rounded


def _to_places(values: Floats, places: int) -> Floats:
    """Halves round away from zero, as people round them."""
    rounded: Floats = np.sign(values) * np.floor(np.abs(values) * 10.0**places + 0.5 + 1e-9) / 10.0**places
    return rounded


def rounded_workings(step: Step) -> Iterator[dict[str, Floats]]:
    """Each stage's values, for each usual way of rounding along the way."""
    if len(step.y) > BY_HAND:
        return
    points = ("weights", "predictions", "errors", "products", "sums", "change")
    roundings: list[Callable[[Floats], Floats]] = [
        *(partial(_to_places, places=places) for places in range(7)),
        *(partial(_to_digits, digits=digits) for digits in range(3, 10)),
    ]
    for rounding in roundings:
        for chosen in (*((point,) for point in points), points[1:-1], points[1:], points):
            at = {point: rounding if point in chosen else np.asarray for point in points}
            weights = at["weights"](step.weights)
            predictions = at["predictions"](tally(step.x, step.y, weights).predictions)
            errors = at["errors"](step.y - predictions)
            sums = at["sums"](at["products"](errors[:, None] * step.x).sum(axis=0))
            new = weights + at["change"](updated(step, sums) - step.weights)
            sse = at["sums"](at["products"](errors**2).sum(keepdims=True))
            yield {"predictions": predictions, "errors": errors, "delta_sums": sums, "sse": sse, "new_weights": new}
