"""From table to problem: the target, the features, and the rows that had to be left out."""

import streamlit as st

from gdcore.errors import InputError
from gdcore.features import Feature, is_numeric
from gdcore.lesson import Lesson
from gdcore.problem import Problem
from gdcore.table import parse_number
from gdui import state
from gdui.browser import say, table, text
from gdui.controls import mirror

MENU = {"power": "Power", "log": "Natural log", "sqrt": "Square root", "product": "Product of two"}
MOST_DROPPED = 200


def _set_target(target: str) -> None:
    lesson = state.lesson()
    # A feature that becomes the target swaps with the old one, so that changing back restores it.
    swap = {Feature(target): Feature(lesson.target)} if lesson.target else {}
    swapped = (swap.get(feature, feature) for feature in lesson.features)
    features = tuple(feature for feature in swapped if target not in feature.columns)
    state.edit(lesson.revised(target=target, features=features))


def _add_feature() -> None:
    lesson, form = state.lesson(), st.session_state
    kind = form["made-kind"]
    other = form["made-other"] if kind == "product" else ""
    feature = Feature(form["made-column"], kind, other, parse_number(form["made-power"]) if kind == "power" else 2.0)
    if feature in lesson.features:
        raise InputError(f"“{feature.name}” is a feature already.")
    revised = lesson.revised(features=(*lesson.features, feature))
    revised.problem()  # a feature that some row cannot have is refused here
    state.edit(revised)


def _feature_menu(numeric: list[str]) -> None:
    with st.popover("Add a feature h(x)", icon=":material/function:", disabled=not numeric):
        kind = st.selectbox("Function", list(MENU), format_func=MENU.__getitem__, key="made-kind")
        st.selectbox("Of column", numeric, key="made-column")
        if kind == "power":
            st.text_input("To the power", "2", key="made-power")
        if kind == "product":
            st.selectbox("Times column", numeric, key="made-other")
        st.button("Add feature", on_click=state.action(_add_feature))


def choose_columns(lesson: Lesson) -> None:
    frame = lesson.table.frame
    numeric = [name for name in frame.columns if is_numeric(frame[name])]
    targets = [name for name in frame.columns if name in numeric or name == lesson.target]
    mirror(
        st.selectbox,
        "target",
        lesson.target,
        _set_target,
        label="Target",
        options=targets,
        placeholder="A column of numbers",
    )
    offered = dict.fromkeys([*(Feature(name) for name in frame.columns if name != lesson.target), *lesson.features])
    # The widget tells options apart by label, and a column can have the name of a made feature.
    by_label: dict[str, Feature] = {}
    for feature in offered:
        by_label[feature.name + " (made)" * (feature.name in by_label)] = feature
    labels = {feature: label for label, feature in by_label.items()}
    mirror(
        st.multiselect,
        "features",
        [labels[feature] for feature in lesson.features],
        lambda chosen: state.edit(state.lesson().revised(features=tuple(by_label[label] for label in chosen))),
        label="Features",
        options=list(by_label),
        wrap=True,
    )
    _feature_menu([name for name in numeric if name != lesson.target])


def left_out(lesson: Lesson, problem: Problem) -> None:
    say(problem.notes)
    if not len(problem.dropped):
        return
    with st.expander("Rows left out"):
        frame = lesson.table.frame[lesson.columns].iloc[problem.dropped[:MOST_DROPPED]]
        cells = frame.astype(object).where(frame.notna(), "gap").itertuples()
        rows = [[str(row + 1), *(text(value).removesuffix(".0") for value in values)] for row, *values in cells]
        st.html(table(["row", *map(text, frame.columns)], rows, "Rows left out"))
        if len(problem.dropped) > MOST_DROPPED:
            say(f"These are the first {MOST_DROPPED} of {len(problem.dropped):,}.")
