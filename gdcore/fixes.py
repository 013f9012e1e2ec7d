"""One-click remedies for a run that went badly. Each is offered only if its forecast is better."""

import math
from dataclasses import dataclass, replace

from gdcore.diagnose import Diagnosis, is_slow
from gdcore.display import listing, number, round_down, rounded
from gdcore.engine import most_steps, start_weights
from gdcore.forecast import Goal
from gdcore.lesson import Lesson, Trial
from gdcore.stability import first_rate, safe_rate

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


def _finishing(trial: Trial, needed: float) -> Trial:
    """The trial, run for long enough to converge if that is not very long."""
    settings = trial.settings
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
        # Only the rates that overshoot are replaced, so the history before a bad change is kept.
        most_rate = diagnosis.rate_limit / 2
        changes = [(at, rate if to > most_rate else to) for at, to in now.settings.rate_changes]
        mended = replace(now.settings, rate=None if run.rate > most_rate else now.settings.rate, rate_changes=changes)
        found.append(Fix("Use a safe rate", "", replace(now, settings=mended)))
    elif verdict != "noisy" and diagnosis.rate < rate / 4 and (needed := _forecast(lesson, safe)) <= FEW_STEPS:
        found.append(Fix("Raise the rate", "", _finishing(safe, needed)))

    whole = replace(safe, settings=replace(safe.settings, batch_size=None, shuffle_seed=None))
    if verdict == "noisy":
        found.append(
            Fix("Use every row", "Takes each step from the whole table.", _finishing(whole, _forecast(lesson, whole)))
        )
    if not (run.batches.partial or now.scaling.startswith("zscore")):
        standard = rescaled(lesson, whole, "zscore")
        needed = _forecast(lesson, standard)
        if needed < _forecast(lesson, whole) / 3 and not is_slow(needed, now.settings.steps):
            help_text = "Puts the features on one scale, with the same start predictions."
            found.append(Fix("Standardise", help_text, _finishing(standard, needed)))

    most, total = most_steps(problem, now.settings), run.updates + diagnosis.steps_needed
    if math.isfinite(total) and total <= most:
        steps = min(_enough(total), most)
        longer = replace(now, settings=replace(now.settings, steps=steps, tolerance=None))
        found.append(Fix("Run longer", "", longer))
    return [replace(fix, help=f"{fix.help} {_side_effects(lesson, fix.trial)}".strip()) for fix in found]


def _side_effects(lesson: Lesson, trial: Trial) -> str:
    """Every setting that a fix changes, so that none is a surprise."""
    old, new = lesson.settings, trial.settings
    rate = first_rate(lesson.problem(trial.scaling), new)
    changes = {
        f"sets the rate to {number(rate)}": rate != lesson.run().rate,
        f"{'mends' if new.rate_changes else 'clears'} the rate changes": new.rate_changes != old.rate_changes,
        f"runs {new.steps:,} steps": new.steps != old.steps,
        "turns the stop rule off": new.tolerance != old.tolerance,
        "lets λ act on the scaled weights, which changes the fit": trial.scaling != lesson.scaling and old.ridge,
    }
    made = listing(change for change, applies in changes.items() if applies)
    return made and f"It {made}."
