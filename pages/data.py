"""Data: bring a table, edit it, and choose what to predict from what."""

import streamlit as st

from gdcore.table import stray_notes
from gdui import shell, state
from gdui.browser import say
from gdui.data.choose import choose_columns, left_out
from gdui.data.editor import editor
from gdui.data.predict import predict
from gdui.data.source import bring_a_table, reading_options

shell.enter(__file__)
lesson = state.lesson()
warnings = [*lesson.table.doubts, *stray_notes(lesson.table)]

bring_a_table()
with st.container():
    say(warnings, "warning")
    say(note for note in lesson.table.notes if note not in warnings)
    reading_options()

left, right = st.columns([8, 7], gap="medium")
with left:
    editor()
with right:
    choose_columns(lesson)
    with state.guard():
        if lesson.table.frame.count().any():
            left_out(lesson, lesson.problem())
        else:
            say("Type or paste some rows to begin.", "aside")
    if lesson.usable:
        with st.container(border=True), state.guard():
            predict(state.run_with_progress())
