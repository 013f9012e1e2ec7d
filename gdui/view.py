"""Choices about what the charts show. They change no number."""

from dataclasses import dataclass

import streamlit as st

from gdcore.contours import busiest
from gdcore.notation import COURSES
from gdui import shell, state
from gdui.charts.trace import Trace


@dataclass(frozen=True)
class View:
    panels: list[str]
    lanes: list[int]
    pair: list[int]  # empty when there is only one weight
    log_sse: bool
    log_steps: bool


def choose_view(trace: Trace, page: str, panels: list[str], usual: list[str], log_sse: bool = False) -> View:
    """The toolbar's Charts menu. `usual` is the panels that presenter mode starts with."""
    problem = trace.run.problem
    labels = COURSES[trace.run.settings.loss].weight_titles(problem)
    calm, weights = trace.weights[: trace.calm], range(problem.size)
    most = 4 if state.visit().presenting else 5  # lanes that stay readable
    scope = hash(problem.names)  # choices of weights hold only while the weights are the same
    lanes, pair = list(weights), busiest(problem, calm, 2) if problem.size > 1 else []
    with shell.tools().popover("Charts", icon=":material/tune:"):
        if state.visit().presenting:
            panels = st.pills(
                "Panels",
                panels,
                selection_mode="multi",
                default=usual,
                key=f"panels-{page}-{len(usual)}",
                persist_state="session",
            )
        log_sse = st.toggle("Log SSE axis", log_sse, key=f"log-sse-{page}", persist_state="session")
        log_steps = st.toggle("Log step axis", key="log-steps", persist_state="session")
        if problem.size > most:
            chosen = st.multiselect(
                "Weights to draw",
                weights,
                format_func=labels.__getitem__,
                max_selections=most,
                placeholder="Those that move most",
                key=f"lanes-{scope}-{most}",
                persist_state="session",
            )
            lanes = sorted(chosen) or busiest(problem, calm, most - 1)
        if problem.size > 2:
            chosen = st.multiselect(
                "Two weights for the contours",
                weights,
                format_func=labels.__getitem__,
                max_selections=2,
                placeholder="Those that move most",
                key=f"pair-{scope}",
                persist_state="session",
            )
            pair = list(dict.fromkeys([*chosen, *pair]))[:2]
    return View(panels, lanes, pair, log_sse, log_steps)
