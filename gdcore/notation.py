"""The four courses: four ways to write one computation."""

from dataclasses import dataclass

from gdcore.markup import to_text
from gdcore.problem import Problem
from gdcore.settings import LOSSES


@dataclass(frozen=True)
class Course:
    """Symbols are formulas, as `markup` describes."""

    title: str
    loss: str
    sign: int  # +1: the error is target − prediction, and the update adds. −1: both are reversed.
    target: str
    prediction: str
    feature: str  # with {} for the index
    rate: str
    rows: str
    sse: str
    loss_name: str
    loss_formula: str
    intercept: str = "w_{0}"

    @property
    def error(self) -> str:
        return " − ".join([self.target, self.prediction][:: self.sign])

    def factor(self, rows: int | str, times: str = " × ") -> str:
        """c as it is written before δ, with its times sign; empty when c is 1."""
        multiple, mean = LOSSES[self.loss]
        twice = round(2 * multiple)
        return f"({twice}/{rows}){times}" if mean else f"2{times}" if twice == 2 else ""

    def feature_symbol(self, index: int | str) -> str:
        return self.feature.format(f"_{{{index}}}")

    def weight_symbol(self, index: int | str) -> str:
        return self.intercept if index == 0 else f"w_{{{index}}}"

    def weight_labels(self, problem: Problem) -> list[str]:
        """Each weight's symbol as plain text."""
        return [to_text(self.weight_symbol(index)) for index in subscripts(problem)]

    def weight_titles(self, problem: Problem) -> list[str]:
        """Each weight's symbol and name, as plain text."""
        return [" ".join(pair) for pair in zip(self.weight_labels(problem), problem.names, strict=True)]


def subscripts(problem: Problem) -> range:
    """Features count from 1, with or without an intercept."""
    first = 0 if problem.intercept else 1
    return range(first, first + problem.size)


COURSES = {
    course.loss: course
    for course in (
        Course("Worked example (½ SSE)", "half_sse", 1, "t", "M_{w}(d)", "d{}", "α", "n", "SSE", "loss", "½ SSE"),
        Course("Lecture (RSS)", "sse", 1, "y", "ŷ", "h{}(x)", "η", "N", "RSS", "loss", "RSS"),
        Course("Ng (SSE / 2m)", "half_mse", -1, "y", "f(x)", "x{}", "α", "m", "SSE", "J", "SSE / 2m", "b"),
        Course("MSE (SSE / n)", "mse", -1, "y", "ŷ", "x{}", "η", "n", "SSE", "MSE", "SSE / n"),
    )
}
