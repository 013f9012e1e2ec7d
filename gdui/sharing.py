"""The Share dialog: a link and its QR code, or a file when the lesson is too large for a link."""

from typing import Literal
from urllib.parse import urlencode

import streamlit as st

from gdcore import share
from gdcore.display import listing
from gdcore.examples import example_name
from gdcore.export.html import qr_code
from gdcore.lesson import Lesson
from gdui import state
from gdui.browser import say

SCANNABLE = 2900  # the most characters that a QR code holds


def app_address() -> str:
    """Where the visitor's browser found the app, with a final slash."""
    address = (st.context.url or "http://localhost:8501").rstrip("/")
    root, _, last = address.rpartition("/")
    on_a_page = last == st.session_state.get("page-path") and root.count("/") >= 2
    return f"{root if on_a_page else address}/"


def warn_if_local() -> None:
    if app_address().startswith(("http://localhost", "http://127.")):
        say("Links to this address work only on this computer. To reach a class, host the app and use it there.")


def lesson_file_button(lesson: Lesson, key: str, kind: Literal["secondary", "tertiary"] = "secondary") -> None:
    st.download_button(
        "Save a lesson file",
        lambda: share.to_text(lesson),
        "lesson.gdlab",
        "application/octet-stream",
        key=key,
        on_click="ignore",
        type=kind,
        icon=":material/save:",
        help="The columns in use, the settings, the pinned runs and the step. The Data page opens it.",
    )


@st.dialog("Share this lesson", width="medium")
def share_dialog(path: str) -> None:
    lesson, address = state.lesson(), app_address()
    link = share.to_link(lesson, address + path)
    if path == "practice" and (problem := st.query_params.get("problem")):
        link = f"{address}{path}?{urlencode({'problem': problem})}"
        say("The link opens this practice problem.", "text")
    elif link is None:
        say("This lesson is too large for a link. Send the file instead; the Data page opens it.", "text")
    else:
        table = f"contains your columns {listing(lesson.columns, 20)}, so anyone who has it can read them"
        if example_name(lesson.table):
            table = "names the example"
        say(
            f"The link opens this page at step {lesson.step:,}, with these settings and pinned runs. It {table}.",
            "text",
        )
    if link and path == "why" and st.session_state.get("guess"):
        link += "&guess=true"
    if link:
        st.code(link, language=None)
        if len(link) <= SCANNABLE:
            code = qr_code(link).svg_data_uri(light="white", border=3, omitsize=True)
            st.html(f'<img class="gd-qr" src="{code}" alt="QR code of the link">')
        else:
            say("The link is too long for a QR code.")
        warn_if_local()
    lesson_file_button(lesson, "share-file")
