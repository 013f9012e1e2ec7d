"""A visitor's state: their lesson, and the ways back to earlier ones. All else is derived."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, ParamSpec

import streamlit as st

from gdcore.cache import remember
from gdcore.diagnose import Diagnosis, diagnose
from gdcore.engine import Run, most_steps
from gdcore.errors import InputError
from gdcore.examples import DEFAULT, example, example_name
from gdcore.lesson import Lesson, Trial
from gdui.browser import say

P = ParamSpec("P")
SHELF = 3  # own tables kept while another is open
UNDO_STEPS, UNDO_CELLS = 50, 20_000_000


def token() -> str:
    return secrets.token_hex(6)


@dataclass
class Visit:
    lesson: Lesson
    id: str = field(default_factory=token)
    seek: str = field(default_factory=token)  # changes when the server, not the player, sets the step
    shelf: list[Lesson] = field(default_factory=list)
    undo: list[tuple[Lesson, bool]] = field(default_factory=list)  # and whether another lesson replaced it
    notices: dict[str, str] = field(default_factory=dict)  # by the place where each is shown
    link: Lesson | str | None = None  # what the address opened, or why it could not
    problem: str | None = None  # the code of the generated problem being practised
    presenting: bool = False


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = Visit(example(DEFAULT))
    current: Visit = st.session_state.visit
    return current


def lesson() -> Lesson:
    return visit().lesson


def update(new: Lesson) -> None:
    if new.step != lesson().step:
        visit().seek = token()
    visit().lesson = new


def change(**changes: Any) -> None:
    update(lesson().revised(**changes))


def edit(new: Lesson, replaces: bool = False) -> None:
    """A change that Undo can take back."""
    stack = visit().undo
    stack.append((lesson(), replaces))
    while len(stack) > UNDO_STEPS or (len(stack) > 1 and sum(old.table.frame.size for old, _ in stack) > UNDO_CELLS):
        del stack[0]
    update(new)


def undo() -> None:
    if not visit().undo:
        return
    old, replaced = visit().undo.pop()
    if replaced:
        shelve(lesson())
        _take_down(old)
        update(old.with_pins(lesson().pins))
    else:  # settings changed since the edit are not part of it
        start = tuple((dict(old.start) | dict(lesson().start)).items())
        change(table=old.table, target=old.target, features=old.features, start=start)


def shelve(old: Lesson) -> None:
    if not example_name(old.table):
        _take_down(old)
        visit().shelf = [old, *visit().shelf][: SHELF + 1]


def _take_down(taken: Lesson) -> None:
    visit().shelf = [kept for kept in visit().shelf if kept.table.digest != taken.table.digest]


def open_lesson(new: Lesson) -> None:
    """Switch to another lesson. The visitor's own table stays in the sidebar's list."""
    shelve(lesson())
    _take_down(new)
    del visit().shelf[SHELF:]
    edit(new.with_pins(lesson().pins), replaces=True)
    visit().seek = token()


def run() -> Run:
    return lesson().run()


def run_with_progress() -> Run:
    return runs_with_progress([lesson().trial()])[0]


def runs_with_progress(trials: list[Trial]) -> list[Run]:
    """The runs, with a bar for any wait that is long enough to notice."""
    slot, due = st.empty(), time.monotonic() + 0.4

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            slot.progress((len(runs) + share) / len(trials), "Descending…")
            due = time.monotonic() + 0.2

    runs: list[Run] = []
    for trial in trials:
        runs.append(lesson().run(trial, report))
    slot.empty()
    return runs


def diagnosis(of: Run) -> Diagnosis:
    return remember(of.problem, ("diagnosis", of.settings), lambda: diagnose(of))


def last_reachable(of: Run) -> int:
    """Step goes past the end by making the run longer, unless something other than its length ended it."""
    return most_steps(of.problem, of.settings) if of.ending == "steps" else of.updates


def step_of(of: Run) -> int:
    """The current step, brought back inside a run that has become shorter."""
    if lesson().step > of.updates:
        update(replace(lesson(), step=of.updates))
    return lesson().step


def action(function: Callable[P, object], place: str = "page") -> Callable[P, None]:
    """A callback whose bad input changes nothing, and leaves a message for `notice(place)`."""

    @wraps(function)
    def careful(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            function(*args, **kwargs)
        except InputError as error:
            visit().notices[place] = str(error)

    return careful


def notice(place: str = "page") -> None:
    """The slot is always there, so that a message does not make all that follows it start afresh."""
    with st.empty():
        if message := visit().notices.pop(place, None):
            say(message, "error")


@contextmanager
def guard() -> Iterator[None]:
    """Show bad input's message in place of whatever could not be drawn."""
    try:
        yield
    except InputError as error:
        say(str(error), "error")
