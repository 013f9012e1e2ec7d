"""Choosing a step to practise on, and setting it out without any of its answers."""

from dataclasses import replace
from typing import Any

import streamlit as st

from gdcore.display import count
from gdcore.export.document import MOST_ROWS
from gdcore.formulas import givens
from gdcore.practice.generate import Recipe, generate
from gdcore.settings import LARGEST_SEED
from gdcore.step import Step
from gdcore.worked import columns
from gdui import state
from gdui.browser import say, table, text
from gdui.controls import mirror
from gdui.worked import formula

SOURCES = ("My lesson", "A generated problem")


def _practise(code: str | None) -> None:
    """A generated problem is also in the address, so that a worksheet's link and a reload both open it."""
    state.visit().problem = code
    if code is None:
        st.query_params.pop("problem", None)
    elif st.query_params.get("problem") != code:
        st.query_params["problem"] = code


def _choose_source(source: str) -> None:
    _practise(None if source == SOURCES[0] else Recipe(loss=state.lesson().settings.loss).code)


def _another(recipe: Recipe) -> None:
    _practise(replace(recipe, seed=recipe.seed % LARGEST_SEED + 1, loss=state.lesson().settings.loss).code)


def choose_step() -> Step:
    _practise(code := st.query_params.get("problem", state.visit().problem))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        mirror(
            st.selectbox, "source", SOURCES[bool(code)], _choose_source, label="Practise on", options=SOURCES, width=200
        )
        if code:
            recipe = Recipe.from_code(code)
            st.button("Another problem", on_click=_another, args=(recipe,))
            say(f"Set {recipe.seed}, variant {recipe.variant}. The sidebar's table and rate do not apply.")
            return generate(recipe).step(0)
        run = state.run_with_progress()
        index = state.step_of(run)
        steps: dict[str, Any] = {"label": "From step", "min_value": 0, "max_value": run.updates, "width": 140}
        mirror(st.number_input, "practice-step", index, lambda step: state.change(step=step), **steps)
        return run.step(index)


def question(step: Step) -> None:
    given = [column for column in columns(step, slice(MOST_ROWS)) if not column.stage]
    head = ["row", *(f"{text(column.name)} {formula(column.symbol)}" for column in given)]
    rows = zip(map(str, step.rows[:MOST_ROWS] + 1), *(column.cells(12) for column in given), strict=True)
    lines = "".join(f"<p>{formula(line)}</p>" for line in givens(step))
    st.html(
        f'<div class="gd-kicker">From step {step.index} to step {step.index + 1}</div>'
        f'<div class="gd-text">{lines}</div>{table(head, rows, "The table")}'
    )
    say(step.problem.notes)
    if len(step.y) > MOST_ROWS:
        say(f"These are {MOST_ROWS} of {count(len(step.y), 'row')}. To work by hand, choose a generated problem.")
