"""A small document model, so that a worked step is laid out once for Markdown, LaTeX and HTML."""

from dataclasses import dataclass

from gdcore.display import count
from gdcore.explain import explain
from gdcore.formulas import givens, loss_line, update_lines
from gdcore.step import Step
from gdcore.worked import Column, columns, usual_digits

MOST_ROWS, MOST_COLUMNS = 30, 12


@dataclass(frozen=True)
class Heading:
    text: str
    new_page: bool = False


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Formulas:
    lines: list[str]
    room: bool = False  # leave space under each line to write in


@dataclass(frozen=True)
class Grid:
    """`names` are plain text. Symbols and cells are formulas, and the last row holds the sums."""

    names: list[str]
    symbols: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Link:
    text: str
    address: str


Block = Heading | Text | Formulas | Grid | Link


def worked_grids(step: Step, blank: bool = False) -> list[Block]:
    """The worked table, in as many parts as it needs to fit a page. `blank` leaves the working out."""
    digits, worked = usual_digits(len(step.y)), columns(step, slice(MOST_ROWS))
    numbers = [*(str(row + 1) for row in step.rows[:MOST_ROWS]), "sum"]

    def cells(column: Column) -> list[str]:
        return [""] * len(numbers) if blank and column.stage else [*column.cells(digits), column.total_text(digits)]

    blocks: list[Block] = []
    for first in range(0, len(worked), MOST_COLUMNS):
        part = worked[first : first + MOST_COLUMNS]
        rows = [list(row) for row in zip(numbers, *map(cells, part), strict=True)]
        blocks.append(Grid(["row", *(column.name for column in part)], ["", *(column.symbol for column in part)], rows))
    if len(step.y) > MOST_ROWS:
        blocks.append(
            Text(f"These are the first {MOST_ROWS} of {count(len(step.y), 'row')}; the sums cover all of them.")
        )
    return blocks


def solution(step: Step) -> list[Block]:
    digits = usual_digits(len(step.y))
    return [
        Formulas(givens(step)),
        *map(Text, step.problem.notes),
        *worked_grids(step),
        Formulas([line.formula for line in (loss_line(step, digits), *update_lines(step, digits))]),
        *(Text(reason.sentence) for reason in explain(step)),
    ]


def worked_step(step: Step) -> list[Block]:
    return [Heading(f"From step {step.index} to step {step.index + 1}"), *solution(step)]
