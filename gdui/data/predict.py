"""Predict for a new row: at the current step, beside the exact fit."""

import streamlit as st

from gdcore.display import typed
from gdcore.engine import Run
from gdcore.formulas import Line, prediction_lines
from gdcore.table import parse_number
from gdui import state
from gdui.browser import named, say, text
from gdui.worked import formula_lines, section


def predict(run: Run) -> None:
    problem, step = run.problem, run.step(state.step_of(run))
    say("Predict a new row", "kicker")
    entered: dict[str, str] = {}
    with st.container(horizontal=True):
        for name in problem.inputs:
            with st.container(width=125):
                if name in problem.levels:
                    entered[name] = st.selectbox(
                        options=problem.levels[name], key=f"level-{name}", persist_state="session", **named(name)
                    )
                else:
                    first = typed(problem.frame[name].iloc[0])
                    entered[name] = st.text_input(
                        value=first, key=f"value-{name}-{first}", persist_state="session", **named(name)
                    )
    values = {name: value if name in problem.levels else parse_number(value) for name, value in entered.items()}

    diagnosis = state.diagnosis(run)
    scaled, (now, best) = prediction_lines(step, values, diagnosis.best_weights)
    exact = "The exact fit" if diagnosis.unique else "An exact fit (one of many, which can disagree)"
    parts: dict[str, list[Line]] = {
        "Scaled as in the run": scaled,
        f"{problem.target} at step {step.index}": [now],
        exact: [best],
    }
    sections = (section(text(title), formula_lines(step, lines)) for title, lines in parts.items() if lines)
    st.html(f'<div class="gd-workings">{"".join(sections)}</div>')
