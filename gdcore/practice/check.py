"""Mark a hand calculation of one step."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gdcore.arrays import Floats
from gdcore.display import count, number
from gdcore.errors import InputError
from gdcore.formulas import stages
from gdcore.markup import to_text
from gdcore.notation import subscripts
from gdcore.practice.answer import Typed, read_answer
from gdcore.practice.mistakes import Mistake, mistakes, rounded_workings, updated
from gdcore.step import Step
from gdcore.worked import course_of

Answers = Sequence[float | str | None] | Floats | None
# follows: wrong, but right given an earlier slip. vague: too few digits to tell.
Mark = Literal["right", "follows", "vague", "wrong", "blank"]
STAGES = {"predictions": 1, "errors": 2, "delta_sums": 6, "sse": 7, "new_weights": 8}
DRIFT = 0.02  # how far rounding along the way may move a value, as a share of what was to be found


@dataclass(frozen=True)
class Marking:
    correct: bool
    message: str
    marks: dict[str, list[Mark]]  # by argument name
    causes: tuple[str, ...]  # the names of the known mistakes that fit
    hint: str


def check_answer(
    step: Step,
    new_weights: Answers = None,
    *,
    predictions: Answers = None,
    errors: Answers = None,
    delta_sums: Answers = None,
    sse: float | str | None = None,
    course_signs: bool = False,
) -> Marking:
    """Values are numbers or text such as "7/20" or "0,35". None or "" leaves a cell out.

    Errors and δ sums are target − prediction, as on `Step`, unless `course_signs` takes the course's sign.
    """
    paper = _Paper(step, course_of(step).sign if course_signs else 1)
    with np.errstate(all="ignore"):
        for name, answers in zip(STAGES, (predictions, errors, delta_sums, [sse], new_weights), strict=True):
            paper.mark(name, answers)
        return paper.result()


def cell_name(step: Step, stage: str, place: int) -> str:
    if stage == "sse":
        return f"the {course_of(step).sse}"
    if stage == "new_weights":
        return f"the new {course_of(step).weight_labels(step.problem)[place]}"
    if stage == "delta_sums":
        return to_text(f"δ_{{{subscripts(step.problem)[place]}}}")
    return f"row {step.rows[place] + 1}'s {stage.removesuffix('s')}"


class _Paper:
    """Marks the stages in order, carrying the student's own values forward."""

    def __init__(self, step: Step, sign: int) -> None:
        self.step, self.sign = step, sign
        self.exact: dict[str, Floats] = {stage: np.atleast_1d(getattr(step, stage)) for stage in STAGES}
        noises: tuple[float | Floats, ...] = (
            step.error_noise,
            step.error_noise,
            step.delta_noise,
            step.sse_noise,
            step.weight_noise,
        )
        self.noise = {stage: noise + 0 * self.exact[stage] for stage, noise in zip(STAGES, noises, strict=True)}
        self.own: dict[str, Floats] = {}
        self.typed: dict[str, dict[int, Typed]] = {}
        self.marks: dict[str, list[Mark]] = {}

    @cached_property
    def workings(self) -> list[dict[str, Floats]]:
        return list(rounded_workings(self.step))

    def _carried(self, stage: str) -> Floats:
        """What the student's earlier cells lead to."""
        step, own = self.step, self.own
        match stage:
            case "errors":
                return step.y - own["predictions"]
            case "delta_sums":
                return own["errors"] @ step.x
            case "sse":
                return np.array([own["errors"] @ own["errors"]])
            case "new_weights":
                return updated(step, own["delta_sums"])
        return step.predictions

    def mark(self, stage: str, answers: Answers) -> None:
        exact, carried = self.exact[stage], self._carried(stage)
        self.own[stage], self.typed[stage] = carried.copy(), {}
        self.marks[stage] = ["blank"] * len(exact)
        if answers is not None and len(answers) != len(exact):
            raise InputError(
                f"This step has {count(len(exact), 'value')} for {stage.replace('_', ' ')}, not {len(answers)}."
            )
        sign = self.sign if stage in ("errors", "delta_sums") else 1
        for place, answer in enumerate(() if answers is None else answers):
            if answer is not None and str(answer).strip():
                try:
                    typed = read_answer(answer, exact[place])
                except InputError as error:
                    raise InputError(f"For {cell_name(self.step, stage, place)}: {error}") from None
                typed = self.typed[stage][place] = Typed(sign * typed.value, typed.digits, typed.unit)
                self.marks[stage][place] = self._judge(stage, place, typed, carried[place])
                self.own[stage][place] = typed.value

    def _judge(self, stage: str, place: int, typed: Typed, carried: float) -> Mark:
        exact = self.exact[stage][place]
        noise = float(self.noise[stage][place])
        old = self.step.weights[place] if stage == "new_weights" else 0.0
        size = abs(exact - old)
        unmoved = typed.agrees(old, 0) and abs(typed.value - old) < abs(typed.value - exact)
        if stage == "new_weights" and min(size, abs(carried - old)) > noise and unmoved:
            # The old weight again: too few digits if the move was slight, a mistake if it was plain to see.
            slight = typed.unit < 1 or size < 0.05 * max(abs(old), 1)
            return "vague" if size < typed.unit and slight else "wrong"
        slipped = any("wrong" in self.marks[earlier] for earlier in self.marks if earlier not in (stage, "sse"))
        if slipped and typed.equals(carried) and not typed.equals(exact):
            return "follows"
        if typed.agrees(exact, size, noise):
            return "right"
        if typed.agrees(carried, carried - old, noise):
            return "follows" if slipped else "right" if abs(carried - exact) <= 0.15 * size + noise else "vague"
        rounded = (working[stage][place] for working in self.workings)
        if any(abs(value - exact) <= DRIFT * size and typed.agrees(value, size, noise) for value in rounded):
            return "right"
        return "vague" if typed.rounds(exact) else "wrong"

    def _fitting(self) -> list[Mistake]:
        """The mistakes that give all the typed weights, and that do not give the right ones."""
        step, typed = self.step, self.typed["new_weights"]

        def gives(cell: Typed, weight: float, old: float) -> bool:
            # A wrong answer is explained by any mistake that rounds to it, unless it is only whole numbers.
            loose = cell.unit < 1 and "wrong" in self.marks["new_weights"]
            return cell.rounds(weight) if loose else cell.agrees(weight, weight - old)

        def to_the_digit(weights: Floats) -> bool:
            return all(cell.equals(weights[j]) for j, cell in typed.items())

        if len(typed) < len(step.weights) or to_the_digit(step.new_weights):
            return []
        fitting = [
            mistake
            for mistake in mistakes(step)
            if all(gives(cell, mistake.weights[j], step.weights[j]) for j, cell in typed.items())
            and any(
                abs(mistake.weights[j] - step.new_weights[j]) > DRIFT * abs(step.change[j]) + step.weight_noise[j]
                for j in typed
            )
        ]
        return [mistake for mistake in fitting if to_the_digit(mistake.weights)] or fitting

    def _first(self, mark: Mark) -> tuple[str, int] | None:
        return next(((stage, marks.index(mark)) for stage, marks in self.marks.items() if mark in marks), None)

    def result(self) -> Marking:
        step, fitting = self.step, self._fitting()
        wrong, vague = self._first("wrong"), self._first("vague")
        causes = [mistake.cause for mistake in fitting]
        correct, focus = False, wrong or vague or ("new_weights", 0)
        if wrong:
            message = f"The first wrong value is {cell_name(step, *wrong)}."
            message += " Later cells that follow from it are credited." * bool(self._first("follows"))
            # A slip before the δ sums is a cause of its own, whatever weights it happened to lead to.
            causes = self._other_causes(wrong[0]) or causes * (wrong[0] in ("delta_sums", "new_weights"))
            if causes:
                message += f" {'Likely cause' if len(causes) == 1 else 'Several causes fit'}: {'. Or '.join(causes)}."
        elif vague:
            message = f"Give more digits for {cell_name(step, *vague)}: as typed, it does not show the result."
            message += f" If you meant it exactly, {causes[0]}." if causes else ""
        elif not any(self.typed.values()):
            message = "There is nothing to mark yet."
        elif "blank" in self.marks["new_weights"]:
            message = (
                f"Right so far. Go on to {cell_name(step, 'new_weights', self.marks['new_weights'].index('blank'))}."
            )
        elif causes:
            message = "Give more digits: at this precision, a common mistake gives the same weights."
        else:
            correct, message = True, "Correct."
        return Marking(
            correct,
            message,
            self.marks,
            tuple(mistake.name for mistake in fitting),
            "" if correct else _hint(step, *focus),
        )

    def _other_causes(self, stage: str) -> list[str]:
        typed, exact, course = self.typed[stage], self.exact[stage], course_of(self.step)

        def fits(multiple: float) -> bool:
            return all(cell.agrees(multiple * exact[place], multiple * exact[place]) for place, cell in typed.items())

        if stage in ("errors", "delta_sums") and fits(-1):
            error = course.error if self.sign == course.sign else f"{course.target} − {course.prediction}"
            return [f"the sign is reversed; the error here is {to_text(error)}"]
        if stage == "sse" and any(fits(1 / divisor) for divisor in (2, len(self.step.y), 2 * len(self.step.y))):
            return [f"that is halved or averaged; the {course.sse} is the plain sum of the squared errors"]
        return []


def _hint(step: Step, stage: str, place: int) -> str:
    about = next(each for each in stages(step) if each.number == STAGES[stage])
    hint = f"{to_text(about.formula)}. {about.why}"
    if stage in ("delta_sums", "new_weights"):
        error = number(course_of(step).sign * step.errors[0], 9, step.error_noise)
        hint += f" To check your start, row {step.rows[0] + 1}'s error is {error}."
    return hint
