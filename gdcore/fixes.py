"""One-click remedies for a run that went badly. Each is offered only if its forecast is better."""

import math
from dataclasses import dataclass, replace

from gdcore.diagnose import Diagnosis, is_slow
from gdcore.display import number, round_down, rounded
from gdcore.engine import most_steps, start_weights
from gdcore.forecast import Goal
from gdcore.lesson import Lesson, Trial
from gdcore.stability import safe_rate

FEW_STEPS = 5000  # a fix lengthens the run by itself if this many will do


@dataclass(frozen=True)
class Fix:
    label: str
    help: str
    trial: Trial


def rescaled(lesson: Lesson, trial: Trial, scaling: str) -> Trial:
    """The same start predictions under another scaling, at a safe rate."""
    before, after = lesson.problem(trial.scaling), lesson.problem(scaling)
    in_table_units = before.scaling.to_table_units(start_weights(before, trial.settings))
    start = [rounded(weight, 9) for weight in after.scaling.from_table_units(in_table_units)]
    return Trial(trial.data, scaling, replace(trial.settings, start=start, rate=None, rate_changes=()))


def _enough(needed: float) -> int:
    """A round number of steps with some to spare."""
    return int(round_down(3 * max(needed, 4)))


def _forecast(lesson: Lesson, trial: Trial) -> float:
    problem, settings = lesson.problem(trial.scaling), trial.settings
    start = start_weights(problem, settings)
    return Goal(problem, settings, start).steps_needed(start, safe_rate(problem, settings))


def _finishing(lesson: Lesson, trial: Trial) -> Trial:
    """The trial, run for long enough to converge if that is not very long."""
    needed, settings = _forecast(lesson, trial), trial.settings
    if settings.batch_size or needed > FEW_STEPS:
        return trial
    return replace(trial, settings=replace(settings, steps=max(settings.steps, _enough(needed)), tolerance=None))


def fixes(lesson: Lesson, diagnosis: Diagnosis) -> list[Fix]:
    verdict, run, now = diagnosis.verdict, lesson.run(), lesson.trial()
    if verdict == "converged":
        return []
    problem, found = run.problem, []
    safe = replace(now, settings=replace(now.settings, rate=None, rate_changes=()))
    rate = safe_rate(problem, now.settings)
    if verdict in ("diverging", "zigzag"):
        found.append(Fix("Use a safe rate", f"Sets the rate to {number(rate)}.", safe))
    elif verdict != "noisy" and diagnosis.rate < rate / 4 and _forecast(lesson, safe) <= FEW_STEPS:
        found.append(
            Fix("Raise the rate", f"Sets the rate to {number(rate)}, which is safe.", _finishing(lesson, safe))
        )

    whole = replace(safe, settings=replace(safe.settings, batch_size=None, shuffle_seed=None))
    if verdict == "noisy":
        found.append(Fix("Use every row", "Takes each step from the whole table.", _finishing(lesson, whole)))
    if not (run.batches.partial or now.scaling.startswith("zscore")):
        standard = rescaled(lesson, whole, "zscore")
        needed = _forecast(lesson, standard)
        if needed < _forecast(lesson, whole) / 3 and not is_slow(needed, now.settings.steps):
            help_text = "Puts the features on one scale, with the same start predictions and a safe rate."
            found.append(Fix("Standardise", help_text, _finishing(lesson, standard)))

    most, total = most_steps(problem, now.settings), run.updates + diagnosis.steps_needed
    if math.isfinite(total) and total <= most:
        steps = min(_enough(total), most)
        stop = " and turns the stop rule off" if now.settings.tolerance else ""
        longer = replace(now, settings=replace(now.settings, steps=steps, tolerance=None))
        found.append(Fix("Run longer", f"Runs {steps:,} steps{stop}.", longer))
    return found
