"""The settings, the same on every page."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from gdcore import limits
from gdcore.display import count, listing, number, rounded
from gdcore.examples import EXAMPLES, example, example_name
from gdcore.lesson import Lesson
from gdcore.markup import to_html
from gdcore.notation import COURSES
from gdcore.problem import Problem
from gdcore.scaling import SCALINGS
from gdcore.settings import LARGEST_SEED, equivalent_rate
from gdcore.stability import first_rate
from gdui import controls, state
from gdui.browser import named, say, table, text

mirror = partial(controls.mirror, place="sidebar")
number_box = partial(controls.number_box, place="sidebar")


def setting(name: str) -> Callable[[Any], None]:
    return lambda value: state.change(**{name: value})


def _seed_box(name: str, seed: int, label: str) -> None:
    mirror(st.number_input, name, seed, setting(name), label=label, min_value=0, max_value=LARGEST_SEED)


def sidebar() -> None:
    lesson = state.lesson()
    problem = lesson.problem() if lesson.usable else None  # if not, the page says why
    rate = first_rate(problem, lesson.settings) if problem else lesson.settings.rate
    with st.sidebar:
        _tables(lesson)
        _rate(lesson, rate)
        steps = lesson.settings.steps
        mirror(
            st.number_input,
            "steps",
            steps,
            setting("steps"),
            label="Steps",
            min_value=0,
            max_value=limits.STEPS,
            step=10,
        )
        state.notice("sidebar")
        with st.expander("Course"):
            _course(lesson, problem, rate)
        # Many boxes would slow every rerun, so they are drawn only while they are in view.
        many = problem is not None and problem.size > 8
        with st.expander("Start weights", key="start", on_change="rerun" if many else "ignore") as start:
            if problem and start.open is not False:
                _start(lesson, problem)
        with st.expander("Scaling and intercept"):
            _model(lesson)
        with st.expander("Update rule"):
            _rule(lesson)
        with st.expander("Stop rule"):
            number_box(
                "tolerance",
                lesson.settings.tolerance,
                setting("tolerance"),
                label="Stop when the gradient's norm is below",
                placeholder="never",
                help="The update that measured the small gradient is still made. The gradient is over all rows.",
            )


def _tables(lesson: Lesson) -> None:
    name = example_name(lesson.table)
    own = {kept.table.digest: kept for kept in [*([] if name else [lesson]), *state.visit().shelf]}
    titles = {key: entry.title for key, entry in EXAMPLES.items()}
    for key, kept in own.items():
        titles[key] = f"Your table ({count(len(kept.table.frame), 'row')}: {listing(kept.table.frame.columns, 3)})"
    alike = Counter(titles.values())
    titles = {key: title + f" #{key[:4]}" * (alike[title] > 1) for key, title in titles.items()}

    def choose(key: str) -> None:
        state.open_lesson(own[key] if key in own else example(key, state.lesson().settings.loss))

    chosen = name or lesson.table.digest
    mirror(st.selectbox, "example", chosen, choose, label="Example", options=list(titles), format_func=titles.get)
    say(EXAMPLES[name].credit if name else "Edit it on the Data page.")


def _set_rate(rate: float | None) -> None:
    state.change(rate=rate, own_rate=rate is not None)


def _scale_rate(multiple: float) -> None:
    lesson = state.lesson()
    _set_rate(rounded(first_rate(lesson.problem(), lesson.settings) * multiple, 12))


def _rate(lesson: Lesson, rate: float | None) -> None:
    label = f"Rate {COURSES[lesson.settings.loss].rate}" + " (safe default)" * (lesson.settings.rate is None)
    if changes := lesson.settings.rate_changes:
        label += f", until step {changes[0][0]:,}"
    number_box(
        "rate",
        rate,
        _set_rate,
        offered=lesson.settings.rate is None,
        label=label,
        help="Type 0.01 or 7e-12. Empty the box for a safe default.",
    )
    with st.container(horizontal=True, gap="xsmall", key="rate-buttons"):
        for name, multiple in (("÷10", 0.1), ("÷2", 0.5), ("×2", 2), ("×10", 10)):
            st.button(name, on_click=state.action(_scale_rate, "sidebar"), args=(multiple,), width="stretch")


def _course(lesson: Lesson, problem: Problem | None, rate: float | None) -> None:
    loss = lesson.settings.loss
    mirror(
        st.selectbox,
        "course",
        loss,
        setting("loss"),
        label="Course",
        options=list(COURSES),
        format_func=lambda key: COURSES[key].title,
        help="Sets the loss, the error's sign and the symbols.",
    )
    if problem and rate:
        rows = lesson.settings.batch_rows(len(problem.y))
        others = [
            (to_html(course.loss_formula), text(number(equivalent_rate(rate, loss, key, rows))))
            for key, course in COURSES.items()
            if key != loss
        ]
        st.html(table(["With loss", "the same rate is"], others, "Equivalent rates"))


def _start(lesson: Lesson, problem: Problem) -> None:
    def set_weight(j: int, value: float | None) -> None:
        weights = list(state.lesson().start_weights())
        weights[j] = value or 0.0
        state.update(state.lesson().starting_from(weights))

    seed = lesson.start_seed
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Zeros", on_click=lambda: state.change(start=(), start_seed=None), width="stretch")
        next_seed = (seed or 0) % LARGEST_SEED + 1
        st.button("Random", on_click=lambda: state.change(start_seed=next_seed), width="stretch")
    if seed is not None:
        _seed_box("start_seed", seed, "Seed")
    if lesson.scaling != "none":
        say("These multiply the scaled features.")
    titles = COURSES[lesson.settings.loss].weight_titles(problem)
    for j, weight in enumerate(lesson.start_weights()):
        number_box(f"start-{j}", weight, partial(set_weight, j), **named(titles[j]))


def _model(lesson: Lesson) -> None:
    help_text = "NumPy's standard deviation divides by n; Excel's, R's and Octave's by n − 1."
    mirror(
        st.selectbox,
        "scaling",
        lesson.scaling,
        setting("scaling"),
        label="Scaling",
        options=list(SCALINGS),
        format_func=SCALINGS.get,
        help=help_text,
    )
    mirror(st.toggle, "intercept", lesson.intercept, setting("intercept"), label="Intercept")


def _change_rate_here(rate: float | None) -> None:
    lesson = state.lesson()
    if rate is not None and lesson.step == 0:
        _set_rate(rate)
    elif rate is not None:
        earlier = [change for change in lesson.settings.rate_changes if change[0] < lesson.step]
        state.update(replace(lesson, settings=replace(lesson.settings, rate_changes=[*earlier, (lesson.step, rate)])))


def _rule(lesson: Lesson) -> None:
    settings = lesson.settings
    sizes = {"All rows": None, "Row by row": 1, "Mini-batch": max(2, min(32, len(lesson.table.frame) // 4))}
    kind = {None: "All rows", 1: "Row by row"}.get(settings.batch_size, "Mini-batch")
    mirror(
        st.selectbox,
        "rule",
        kind,
        lambda name: state.change(batch_size=sizes[name]),
        label="Each step uses",
        options=list(sizes),
    )
    if kind == "Mini-batch":
        mirror(
            st.number_input,
            "batch",
            settings.batch_size,
            setting("batch_size"),
            label="Batch size",
            min_value=2,
            max_value=limits.ROWS,
        )
    if settings.batch_size:
        seed = settings.shuffle_seed
        mirror(
            st.toggle,
            "shuffle",
            seed is not None,
            lambda on: state.change(shuffle_seed=1 if on else None),
            label="Shuffle each pass",
        )
        if seed is not None:
            _seed_box("shuffle_seed", seed, "Shuffle seed")
    number_box(
        "momentum",
        settings.momentum,
        lambda value: state.change(momentum=value or 0.0),
        label="Momentum β",
        help="As PyTorch has it: v ← βv + gradient, then w ← w − rate × v. Try 0.9.",
    )
    number_box(
        "ridge",
        settings.ridge,
        lambda value: state.change(ridge=value or 0.0),
        label="Ridge λ",
        help="Adds λ Σ w² to the SSE, the intercept left out. It is scikit-learn's alpha.",
    )
    number_box(
        "rate-here",
        None,
        _change_rate_here,
        label="New rate from the current step on",
        help="The steps so far are kept.",
    )
    if settings.rate_changes:
        say(f"Rate {number(rate)} from step {at:,}." for at, rate in settings.rate_changes)
        st.button("Clear rate changes", on_click=lambda: state.change(rate_changes=()))
