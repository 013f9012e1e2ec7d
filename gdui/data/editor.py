"""Editing the table in place.

Every cell is text that the app's own number reader parses, since the grid's number cells discard a
typed 2e-8 and turn a pasted 1,5 into 15.
"""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from gdcore.display import count
from gdcore.table import Table, add_column, cell_texts, delete_column, edit_rows, rename_column, to_csv
from gdui import state
from gdui.browser import say

WINDOW_ROWS, WINDOW_CELLS = 1000, 20_000


@dataclass
class Sheet:
    """The grid reports all its edits against the table that it was first given, so that one is kept."""

    base: Table
    first: int
    latest: Table
    key: str = field(default_factory=lambda: f"grid-{state.token()}")


def _apply(sheet: Sheet, rows: int) -> None:
    names = {f"c{place}": name for place, name in enumerate(sheet.base.frame.columns)}

    def cells(row: dict[str, Any]) -> dict[str, Any]:
        return {names[column]: value for column, value in row.items() if column in names}

    edits = st.session_state[sheet.key]
    table = edit_rows(
        sheet.base,
        {sheet.first + int(row): cells(typed) for row, typed in edits["edited_rows"].items()},
        [cells(row) for row in edits["added_rows"]],
        [sheet.first + row for row in edits["deleted_rows"]],
        insert_at=sheet.first + rows,
    )
    state.edit(state.lesson().with_table(table))
    # After a deletion the row numbers on show are stale, so the grid starts again.
    sheet.latest = sheet.base if edits["deleted_rows"] else table


def _grid(table: Table, first: int, window: int) -> None:
    sheet: Sheet | None = st.session_state.get("sheet")
    if not (sheet and sheet.latest is table and sheet.first == first and sheet.key in st.session_state):
        sheet = st.session_state.sheet = Sheet(table, first, table)
    texts = cell_texts(sheet.base, first, first + window)
    config = {f"c{place}": st.column_config.TextColumn(name) for place, name in enumerate(texts.columns)}
    shown = texts.set_axis(list(config), axis="columns").reset_index(drop=True)
    shown.insert(0, "row", (texts.index + 1).astype(str))
    st.data_editor(
        shown,
        key=sheet.key,
        on_change=state.action(_apply),
        args=(sheet, len(shown)),
        column_config={"row": st.column_config.TextColumn("row", disabled=True, width=55, pinned=True), **config},
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        height=35 * min(len(shown) + 4, 12) + 3,  # from the base table: a new height would make a new grid
        alt="The table. Double-click a cell to edit it.",
    )


def _columns_menu(table: Table) -> None:
    def change(kind: str) -> None:
        lesson, old, new = state.lesson(), st.session_state["column"], st.session_state["column-name"].strip()
        if kind == "Rename":
            state.edit(lesson.with_table(rename_column(lesson.table, old, new), (old, new)))
        else:
            state.edit(
                lesson.with_table(add_column(lesson.table, new) if kind == "Add" else delete_column(lesson.table, old))
            )

    with st.popover("Columns", icon=":material/view_column:"), st.form("columns", border=False, enter_to_submit=False):
        st.selectbox("Column to rename or delete", list(table.frame.columns), key="column")
        st.text_input("New name", key="column-name")
        with st.container(horizontal=True, gap="xsmall"):
            for kind in ("Add", "Rename", "Delete"):
                st.form_submit_button(kind, on_click=state.action(change), args=(kind,))


def editor() -> None:
    table = state.lesson().table
    rows, width = table.frame.shape
    window, first = min(WINDOW_ROWS, WINDOW_CELLS // width), 0
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _columns_menu(table)
        st.button("Undo", icon=":material/undo:", on_click=state.undo, disabled=not state.visit().undo)
        st.download_button(
            "Download", lambda: to_csv(table), "table.csv", "text/csv", icon=":material/download:", on_click="ignore"
        )
        say(f"{count(rows, 'row')} × {count(width, 'column')}")
    if rows > window:
        wanted = st.number_input(f"Show {window:,} rows from row", 1, None, step=window, key="first-row", width=220)
        first = min(wanted, rows) - 1
    _grid(table, first, window)
    say("To add a row, click under the last. To drop one, tick it and press Delete.")
