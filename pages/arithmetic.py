"""Arithmetic: every number in one update, whole or a stage at a time."""

from typing import Any

import streamlit as st

from gdcore.formulas import stages
from gdcore.worked import usual_digits
from gdui import shell, state
from gdui.browser import panel
from gdui.player import player
from gdui.worked import worked_step

shell.enter(__file__)
run = shell.current_run()
rows = run.batches.size
window = 5 if state.visit().presenting else 10

with shell.tools():
    wanted = 1
    if rows > window:
        st.html("Rows from", width="content")
        wanted = st.number_input(
            "Rows from", 1, rows, step=window, key=f"rows-{rows}", label_visibility="collapsed", width=130
        )
    digits = st.selectbox(
        "Digits",
        [0, 4, 6, 9, 12],
        format_func=lambda digits: f"{digits} digits" if digits else "Auto digits",
        key="digits",
        label_visibility="collapsed",
        width=130,
        persist_state="session",
    )


def choose(place: Any) -> None:
    st.session_state.row = None if st.session_state.get("row") == place else place


@st.fragment
def body() -> None:
    with state.guard():
        choices = {0: ("All", "Show every stage")}
        choices |= {stage.number: (str(stage.number), stage.title) for stage in stages(run.step(0))}
        index, stage = player("arithmetic", run, choices)
        step = run.step(index)
        first = max(min(wanted - 1, len(step.y) - window), 0)
        shown = range(first, min(first + window, len(step.y)))
        row = st.session_state.get("row")
        markup = worked_step(
            step, shown, stage, row if row in shown else None, digits or usual_digits(len(run.problem.y))
        )
        panel("worked", markup, pick=choose)


body()
