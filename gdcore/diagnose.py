"""What became of a run, and why."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdcore.arrays import Floats
from gdcore.display import about, count, listing, number
from gdcore.engine import Run
from gdcore.exact import exact_fit
from gdcore.forecast import Goal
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
        causes=(*_causes(run, verdict, rate), *_why_not_unique(run, goal)),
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
    """Whether the loss of the last pass is far above any that the data or the start would explain."""
    y = run.problem.compact[1]
    return bool(run.sse[-run.batches.per_pass :].max() > 100 * max(run.sse[0], y @ y))


def _summary(run: Run, goal: Goal, verdict: Verdict, rate: float, limit: float, needed: float) -> str:
    sse = COURSES[run.settings.loss].sse
    after = f"after {count(run.updates, 'step')}"
    if run.ending == "tolerance":
        after = f"when the stop rule ends it at step {run.updates:,}"
    rest = (
        f"it needs about {about(needed)} more step{'s' * (needed > 1)}"
        if math.isfinite(needed)
        else "it would never get there"
    )
    if verdict == "diverging":
        end = f" The numbers overflow after step {run.updates:,}." if run.ending == "overflow" else ""
        too_large = max(run.rate_at(at) for at in (0, *dict(run.settings.rate_changes)) if at <= run.updates)
        rate = rate if rate >= limit else too_large
        bound = "the rate that is sure to be stable," if run.batches.partial else "the stable limit of"
        return f"The rate {number(rate)} is {'at' if rate == limit else 'above'} {bound} {number(limit)}.{end}"
    if verdict == "converged":
        return f"The weights match {'the' if goal.fit.unique else 'an'} exact fit {after}."
    if verdict == "zigzag":
        return f"The rate is over half the stable limit, so steps overshoot and swing back; {after} {rest}."
    standing = f"The {sse} is {number(run.sse[-1], 4)} {after}, and the exact fit's is {number(goal.fit.sse, 4)}"
    if verdict == "noisy":
        return f"{standing}. Each batch pulls its own way."
    if abs(run.sse[-1] - goal.fit.sse) < 0.01 * goal.fit.sse:
        standing = f"The {sse} is within 1% of the exact fit's {after}, but the weights have not arrived"
    return f"{standing}; {rest}."


def _causes(run: Run, verdict: Verdict, rate: float) -> list[str]:
    if verdict == "converged":
        return []
    problem, causes = run.problem, []
    safe = safe_rate(problem, run.settings)
    if rate < safe / 4:
        causes.append(f"The rate is small: {number(safe)}, {about(safe / rate)} times as much, is still safe.")

    sizes = np.where(problem.norms > 0, problem.norms, np.nan)
    features = sizes * np.where(problem.penalised > 0, 1, np.nan)
    if np.isfinite(features).any():
        large, small = int(np.nanargmax(features)), int(np.nanargmin(features))
        if (ratio := sizes[large] / sizes[small]) >= 10:
            causes.append(
                f"“{problem.names[large]}” is about {about(ratio)} times larger than “{problem.names[small]}”. "
                "A rate small enough for the larger barely moves the weight of the smaller."
            )
        if problem.intercept and (ratio := sizes[large] / sizes[0]) >= 10:
            causes.append(
                f"The intercept seems stuck because it multiplies 1, while “{problem.names[large]}” "
                f"is about {about(ratio)} in size and sets the rate."
            )
    return causes + _overlaps(run)


def _overlaps(run: Run) -> list[str]:
    """The two columns that are most alike, if they are alike enough to make a narrow valley."""
    problem = run.problem
    unit = problem.compact[0] / np.where(problem.norms > 0, problem.norms, 1)
    likeness = np.triu(np.abs(unit.T @ unit), 1)
    likeness[likeness > 1 - 1e-14] = 0  # exact copies make no valley; they are named elsewhere
    first, second = np.unravel_index(likeness.argmax(), likeness.shape)
    if likeness[first, second] < 0.95:
        return []
    if problem.intercept and first == 0:
        return [
            f"“{problem.names[second]}” varies little for its size, so it and the intercept do nearly the same job."
        ]
    return [
        f"“{problem.names[first]}” and “{problem.names[second]}” are nearly proportional, "
        "so their weights can trade off along a narrow valley."
    ]


def _why_not_unique(run: Run, goal: Goal) -> list[str]:
    problem = run.problem
    if goal.fit.unique:
        return []
    if problem.size > len(problem.y):
        cause = f"There are more weights ({problem.size}) than rows ({len(problem.y)})"
    else:
        shares = np.abs(goal.fit.free) * np.where(problem.norms > 0, problem.norms, 1)
        involved = (shares > 1e-6 * shares.max(axis=1, keepdims=True)).any(axis=0) & (problem.penalised > 0)
        names = [f"“{problem.names[j]}”" for j in np.flatnonzero(involved)]
        cause = f"{listing(names)} carry the same information"
        if (np.ptp(problem.raw[:, involved], axis=0) == 0).all():
            cause = f"{listing(names)} never {'varies' if len(names) == 1 else 'vary'}"
    return [f"{cause}, so no single fit is best. The start weights decide which one descent reaches."]
