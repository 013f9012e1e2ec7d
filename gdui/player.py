"""The server's side of the player."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from gdcore.engine import Run
from gdcore.settings import whole
from gdui import film, state
from gdui.browser import asset, mount

Stages = Mapping[int, tuple[str, str]]  # value: (label, tooltip). 0 means "all at once".


def _moved(at: Any) -> None:
    visit = state.visit()
    if not at or at["seek"] != visit.seek:  # sent before the server last set the step
        return
    run = state.run()
    step = min(whole(at["step"], "The step", 0, 10**9), state.last_reachable(run))
    if step > run.updates:
        # Doubling means that the axes do not move at every press.
        state.change(steps=min(max(step, 2 * run.updates), state.last_reachable(run)))
    visit.lesson = replace(visit.lesson, step=step)


def player(page: str, run: Run, stages: Stages | None = None, paced: bool = True) -> tuple[int, int]:
    """Draw the player inside a fragment, and give the step and the stage to show.

    A paced page is drawn by the server at each step. Otherwise the browser plays `send_film`'s frames.
    """
    if state.run().settings != run.settings:  # Step went past the end, so the whole page has a longer run
        st.rerun()
    stages, key = stages or {}, f"player-{page}"
    index = state.step_of(run)
    stage = (st.session_state.get(key, {}).get("at") or {}).get("stage")
    stage = stage if stage in stages else next(iter(stages), 0)
    data = {
        **{"run": film.run_id(run), "seek": state.visit().seek, "step": index, "stage": stage, "paced": paced},
        "last": run.updates,
        "most": state.last_reachable(run),
        "nearby": [] if paced else film.nearby(run, index),
        "stages": [{"value": value, "label": label, "title": title} for value, (label, title) in stages.items()],
    }
    mount("player", key, data, asset("player.html"), at=state.action(_moved))
    return index, int(stage or 0)


def send_film(run: Run) -> None:
    mount("player", "film", {"film": film.film(run)})
