"""What became of a run, and why."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdcore.arrays import Floats
from gdcore.causes import why_not_unique, why_unfinished
from gdcore.display import about, count, number
from gdcore.engine import Run
from gdcore.exact import exact_fit
from gdcore.forecast import HORIZONS, Goal
from gdcore.notation import COURSES
from gdcore.stability import rate_limit, safe_rate

Verdict = Literal["converged", "descending", "slow", "zigzag", "diverging", "noisy"]


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """All of it describes the run's last step."""

    verdict: Verdict
    summary: str
    causes: tuple[str, ...]
    rate: float
    rate_limit: float  # exact for full batches; with smaller ones, a rate below which any order is stable
    steps_needed: float  # more steps to converge; infinite when it never will, or batches make it unknown
    best_weights: Floats  # the exact fit that this run is heading for, in the space that was descended
    unique: bool
    best_sse: float  # at those weights
    least_sse: float  # at any weights; lower than that only under ridge
    rmse: float
    r_squared: float | None  # None when the target never varies


def diagnose(run: Run) -> Diagnosis:
    problem, settings = run.problem, run.settings
    goal = Goal(problem, settings, run.weights[0])
    rate, limit = run.rate_at(max(run.updates - 1, 0)), rate_limit(problem, settings)
    needed = math.inf
    if not run.batches.partial and rate < limit:
        needed = goal.steps_needed(run.weights[-1], rate, run.pushes[-1])
    verdict = _verdict(run, goal, rate, limit, needed)
    needed = 0.0 if verdict == "converged" else needed
    sse = float(run.sse[-1])
    return Diagnosis(
        verdict=verdict,
        summary=_summary(run, goal, verdict, rate, limit, needed),
        causes=(
            *([] if verdict == "converged" else why_unfinished(run, goal, rate, rate < limit)),
            *why_not_unique(problem, goal.fit),
        ),
        rate=rate,
        rate_limit=limit,
        steps_needed=needed,
        best_weights=goal.weights,
        unique=goal.fit.unique,
        best_sse=goal.fit.sse,
        least_sse=exact_fit(problem).sse if settings.ridge else goal.fit.sse,
        rmse=math.sqrt(sse / len(problem.y)),
        r_squared=1 - sse / problem.total_sse if problem.total_sse else None,
    )


def is_slow(needed: float, done: int) -> bool:
    return needed > max(10 * done, 2000)


def _verdict(run: Run, goal: Goal, rate: float, limit: float, needed: float) -> Verdict:
    reached = goal.reached(run.weights[-1])
    if run.ending == "overflow":
        return "diverging"
    if run.batches.partial:
        if reached:
            return "converged"
        return "diverging" if rate >= limit and _batches_grow(run) else "noisy"
    if rate >= limit:
        # Only a run that sits exactly on the fit is safe from a rate past the limit.
        return "converged" if reached and not run.step(-1).push.any() else "diverging"
    if reached and (needed == 0 or not run.settings.momentum):
        return "converged"
    if rate > limit / 2 * (1 + 1e-9):
        return "zigzag"
    return "slow" if is_slow(needed, run.updates) else "descending"


def _batches_grow(run: Run) -> bool:
    """Whether the loss has exploded, or rises faster and faster over the last passes."""
    passes = run.loss[:: 2 * run.batches.per_pass][-4:]  # every other one, since the growth swings from side to side
    quickening = len(passes) == 4 and (np.diff(passes) > 0).all() and (np.diff(passes, 2) > 0).all()
    return run.exploded or bool(quickening and passes[-1] > run.loss[0])


def _summary(run: Run, goal: Goal, verdict: Verdict, rate: float, limit: float, needed: float) -> str:
    sse = COURSES[run.settings.loss].sse
    fit = "exact ridge fit" if run.settings.ridge else "exact fit"
    after = f"after {count(run.updates, 'step')}"
    if run.ending == "tolerance":
        after = f"when the stop rule ends it at step {run.updates:,}"
    rest = f"it needs {steps_in_words(needed)} more step{'s' * (needed > 1)}"
    if verdict == "diverging":
        end = f" The numbers overflow after step {run.updates:,}." if run.ending == "overflow" else ""
        too_large = max(run.rate_at(at) for at in (0, *dict(run.settings.rate_changes)) if at <= run.updates)
        rate = rate if rate >= limit else too_large
        bound = "the rate that is sure to be stable," if run.batches.partial else "the stable limit of"
        return f"The rate {number(rate)} is {'at' if rate == limit else 'above'} {bound} {number(limit)}.{end}"
    if verdict == "converged":
        return f"The weights match {'the' if goal.fit.unique else 'an'} {fit} {after}."
    if verdict == "zigzag":
        return f"The rate is over half the stable limit, so steps overshoot where the loss is steepest; {after} {rest}."
    standing = f"The {sse} is {number(run.sse[-1], 4)} {after}, and the {fit}'s is {number(goal.fit.sse, 4)}"
    if verdict == "noisy":
        room = safe_rate(run.problem, run.settings) / rate
        return f"{standing}. " + (
            f"The rate could be {about(room)} times larger." if room > 4 else "Each step sees only some of the rows."
        )
    if abs(run.sse[-1] - goal.fit.sse) < 0.01 * goal.fit.sse:
        standing = f"The {sse} is within 1% of the {fit}'s {after}, but the weights have not arrived"
    return f"{standing}; {rest}."


def steps_in_words(needed: float) -> str:
    """For a stable run, which gets there in the end even if that is past the forecast's reach."""
    return f"about {about(needed)}" if math.isfinite(needed) else f"over {number(HORIZONS[-1], 1)}"
