"""Check my answer, and the quick round."""

from dataclasses import dataclass

import streamlit as st

from gdcore.explain import explain
from gdcore.practice.check import Marking, cell_name, check_answer
from gdcore.step import Step
from gdcore.worked import course_of, usual_digits
from gdui import film, state
from gdui.browser import named, say
from gdui.worked import worked_step

ROWS_BY_HAND = 12
MARKS = {"right": "✓ right", "follows": "✓ follows on", "vague": "? more digits", "wrong": "✗ wrong", "blank": ""}
DIRECTIONS = {"Up": 1, "Down": -1, "Stays": 0}


@dataclass
class Attempt:
    key: str
    marking: Marking | None = None
    help_given: int = 0  # 1: the hint. 2: the solution as well.


def _attempt(step: Step) -> Attempt:
    key = f"{film.run_id(step.run)}-{step.index}"
    if "attempt" not in st.session_state or st.session_state.attempt.key != key:
        st.session_state.attempt = Attempt(key)
    attempt: Attempt = st.session_state.attempt
    return attempt


def _check(step: Step, attempt: Attempt, cells: dict[str, int]) -> None:
    attempt.marking = None
    typed = {
        stage: [st.session_state[f"{attempt.key}-{stage}-{at}"] for at in range(size)] for stage, size in cells.items()
    }
    attempt.marking = check_answer(step, sse=typed.pop("sse", [None])[0], course_signs=True, **typed)


def check_my_answer(step: Step) -> None:
    attempt, size = _attempt(step), step.problem.size
    cells = {"new_weights": size}
    if st.toggle("Type every stage", key="every-stage", persist_state="session"):
        rows = len(step.y) if len(step.y) <= ROWS_BY_HAND else 0
        cells = {"predictions": rows, "errors": rows} if rows else {}
        cells |= {"delta_sums": size, "sse": 1, "new_weights": size}
    with st.form("answer", border=False):
        for stage, number in cells.items():
            with st.container(horizontal=True, gap="xsmall"):
                for place in range(number):
                    with st.container(width=140, gap=None):
                        name = cell_name(step, stage, place).removeprefix("the ")
                        label = name if stage == "delta_sums" else name[0].upper() + name[1:]
                        st.text_input(
                            label, key=f"{attempt.key}-{stage}-{place}", autocomplete="off", persist_state="session"
                        )
                        if attempt.marking and (mark := attempt.marking.marks[stage][place]) != "blank":
                            say(MARKS[mark], f"mark gd-{mark}")
        st.form_submit_button(
            "Check", type="primary", on_click=state.action(_check, "answer"), args=(step, attempt, cells)
        )
    state.notice("answer")
    if marking := attempt.marking:
        say(marking.message, "success" if marking.correct else "warning")
    _help(step, attempt)


def _help(step: Step, attempt: Attempt) -> None:
    marking = attempt.marking or check_answer(step)
    if marking.correct:
        return
    if attempt.help_given:
        say(f"Hint: {marking.hint}", "aside")
    if attempt.help_given < 2:
        label = "Show the solution" if attempt.help_given else "Give me a hint"
        st.button(label, on_click=lambda: setattr(attempt, "help_given", attempt.help_given + 1))


def solution_if_asked(step: Step) -> None:
    if _attempt(step).help_given == 2:
        shown = range(min(len(step.y), ROWS_BY_HAND))
        st.html(worked_step(step, shown, 0, 0, usual_digits(len(step.y))))


def quick_round(step: Step) -> None:
    key, titles = _attempt(step).key, course_of(step).weight_titles(step.problem)
    with st.form("quick", border=False):
        say("Will each weight go up or down?", "kicker")
        guesses = [
            st.segmented_control(options=list(DIRECTIONS), key=f"{key}-guess-{j}", **named(title))
            for j, title in enumerate(titles)
        ]
        checked = st.form_submit_button("Check", type="primary")
    if checked and None in guesses:
        say("Choose an answer for every weight first.", "warning")
    elif checked:
        for guess, reason in zip(guesses, explain(step), strict=True):
            right = DIRECTIONS[guess] == reason.direction
            say(f"{'✓ Right.' if right else '✗ Not so.'} {reason.sentence}", "success" if right else "warning")
