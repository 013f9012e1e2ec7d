"""Bringing a table in: upload, paste or blank, and the few choices that settle how a file is read."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from gdcore import limits, share
from gdcore.errors import InputError
from gdcore.examples import example_name
from gdcore.features import Feature
from gdcore.lesson import Lesson
from gdcore.table import blank_table, guess_columns, read_table
from gdui import state
from gdui.controls import mirror

DECIMALS = {None: "Work it out", ".": "Point (1,234.5)", ",": "Comma (1.234,5)"}


@dataclass
class Source:
    """A file is kept so that it can be read again another way."""

    data: bytes
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)  # each reading's options, by digest


def _bring(data: bytes) -> None:
    # Even a file that fails is kept, since naming its header row or sheet may be all that it needs.
    st.session_state.failed_file = Source(data)
    _read(st.session_state.failed_file, {})


def _read(source: Source, options: dict[str, Any]) -> None:
    with st.spinner("Reading the table…"):
        table, lesson = read_table(source.data, **options), state.lesson()
    if guess_columns(table)[0] is None:
        raise InputError("No column of numbers was found in that file, so there is nothing to predict.")
    # The same file again, or a new version of it, keeps the choices made for it.
    names, read_again = list(table.frame.columns), lesson.table.digest in source.tables
    same = read_again or table.digest == lesson.table.digest or not (example_name(lesson.table) or names[0] == "col1")
    if same and lesson.target and names == list(lesson.table.frame.columns):
        (state.edit if read_again else state.open_lesson)(lesson.with_table(table))
    else:
        state.open_lesson(Lesson.guessed(table, lesson.settings.loss))
    source.tables[table.digest] = options
    st.session_state.update(file=source, failed_file=None)


def _upload(key: str) -> None:
    if file := st.session_state[key]:
        st.session_state.uploads += 1  # an empty uploader, ready for the same file again
        if file.name.lower().endswith(".gdlab"):
            state.open_lesson(share.from_file(file.getvalue()))
        else:
            _bring(file.getvalue())


def _paste() -> None:
    if not st.session_state.pasted.strip():
        raise InputError("There is nothing in the box. Paste some cells first.")
    _bring(st.session_state.pasted.encode(errors="replace"))


def _blank() -> None:
    state.open_lesson(
        replace(Lesson.guessed(blank_table(), state.lesson().settings.loss), target="y", features=(Feature("x"),))
    )


def bring_a_table() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        key = f"upload-{st.session_state.setdefault('uploads', 0)}"
        st.file_uploader(
            "Upload a table (CSV, text, Excel or ODS) or a lesson file",
            key=key,
            on_change=state.action(_upload),
            args=(key,),
            max_upload_size=limits.FILE_BYTES // 2**20,
        )
        with st.popover("Paste", icon=":material/content_paste:"), st.form("paste", border=False, width=420):
            st.text_area("Cells from a spreadsheet, a CSV or a Markdown table", key="pasted", height=180)
            st.form_submit_button("Use this table", on_click=state.action(_paste))
        st.button("Blank table", icon=":material/add:", on_click=_blank)


def reading_options() -> None:
    """Offered while the table is still as it was read: reading again would discard edits."""
    table = state.lesson().table
    source: Source | None = st.session_state.get("failed_file") or st.session_state.get("file")
    failed = bool(st.session_state.get("failed_file"))
    if source is None or not (failed or table.digest in source.tables):
        return
    options = source.tables.get(table.digest, {})

    def option(
        widget: Any, name: str, label: str, shown: object, parse: Any = lambda value: value, **more: Any
    ) -> None:
        mirror(
            widget,
            f"read-{name}",
            shown,
            lambda value: _read(source, options | {name: parse(value)}),
            label=label,
            **more,
        )

    title = "Try reading that file another way" if failed else "How the file is read"
    with (
        st.expander(title, expanded=bool(table.doubts or options) or len(table.sheets) > 1),
        st.container(horizontal=True),
    ):
        if len(table.sheets) > 1 and not failed:
            option(st.selectbox, "sheet", "Sheet", table.sheet, options=table.sheets)
        rows = {"min_value": 0, "max_value": limits.ROWS, "placeholder": "Work it out", "help": "0 means no header."}
        option(st.number_input, "header_row", "Header row", options.get("header_row"), **rows)
        marks = {name: mark for mark, name in DECIMALS.items()}
        option(
            st.selectbox, "decimal", "Decimal mark", DECIMALS[options.get("decimal")], marks.get, options=list(marks)
        )
        missing = " ".join(options.get("missing", ()))
        option(st.text_input, "missing", "Also means missing", missing, str.split, placeholder="such as -200")
