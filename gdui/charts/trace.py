"""A run, thinned for drawing."""

from dataclasses import dataclass

from gdcore.arrays import Floats, Ints
from gdcore.engine import Run
from gdcore.thin import drawn_steps, last_calm_step


@dataclass(frozen=True, eq=False)
class Trace:
    run: Run
    steps: Ints
    weights: Floats
    calm: int  # how many of the steps the axes make room for
    colour: str = ""
    label: str = ""

    @classmethod
    def of(cls, run: Run, colour: str = "", label: str = "", table_units: bool = False) -> "Trace":
        steps = drawn_steps(run)
        weights = run.problem.scaling.to_table_units(run.weights[steps]) if table_units else run.weights[steps]
        return cls(run, steps, weights, int((steps <= last_calm_step(run)).sum()), colour, label)

    @property
    def explodes(self) -> bool:
        return bool(self.calm < len(self.steps) or self.run.loss[-1] > 2 * self.run.loss[0])

    @property
    def sse(self) -> Floats:
        return self.run.sse[self.steps]


def in_view(traces: list[Trace]) -> list[tuple[Trace, slice]]:
    """The part of each trace that axes make room for. One that explodes must not flatten the others."""
    alone = all(trace.explodes for trace in traces)
    return [(trace, slice(trace.calm if alone or not trace.explodes else 1)) for trace in traces]
