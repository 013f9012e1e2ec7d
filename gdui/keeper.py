"""Keep the visitor's lessons in their browser tab, so that a reload or a restart loses nothing."""

from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from gdcore import share
from gdcore.cache import remember
from gdcore.errors import InputError
from gdcore.examples import example_name
from gdcore.lesson import Lesson, Trial
from gdcore.settings import Settings
from gdcore.table import Table
from gdui import state
from gdui.browser import mount, say
from gdui.sharing import lesson_file_button

# Browsers allow a tab about five million characters.
MOST_CELLS, MOST_CHARACTERS = 500_000, 4_000_000
LOST = "Your table was too large for the browser to keep. Open it, or its lesson file, again on the Data page."


def _packed(table: Table) -> str:
    return remember(table.digest, "packed", lambda: share.pack(share.table_document(table)))


def _slot(lesson: Lesson, fits: bool) -> dict[str, str | None]:
    name = example_name(lesson.table)
    choices = share.choices_document(lesson) | ({"example": name} if name else {})
    choices["waiting"] = [asdict(pin) for pin in lesson.pins if pin not in lesson.live_pins()]
    return {"choices": share.pack(choices), "table": lesson.table.digest if fits and not name else None}


def _unpacked(slot: dict[str, Any]) -> Lesson | None:
    document = share.unpack(slot["choices"]) | (share.unpack(slot["table"]) if slot["table"] else {})
    if "example" not in document and "columns" not in document:
        return None
    waiting = [Trial(str(pin["data"]), pin["scaling"], Settings(**pin["settings"])) for pin in document["waiting"]]
    return share.from_document(document).with_pins(waiting)


def _restore(saved: Any) -> None:
    if st.session_state.get("restored"):
        return
    st.session_state.restored = st.session_state.redraw = True
    visit = state.visit()
    try:
        current, *shelf = [_unpacked(slot) for slot in saved["lessons"][: state.SHELF + 1]]
        for lesson in reversed(shelf):
            if lesson:
                state.shelve(lesson)
        # A link that was just followed wins. After a reload or a lost connection, the tab's own work does.
        if current and isinstance(visit.link, Lesson) and saved["arrived"]:
            state.shelve(current)
            state.open_lesson(visit.lesson.with_pins(current.pins))
            visit.undo[-1] = (current, True)
        elif current:
            state.update(replace(current, step=saved["step"]))
            visit.presenting = bool(saved["presenting"])
        elif not (visit.link and saved["arrived"]):
            raise InputError(LOST)
        if isinstance(visit.link, str) and saved["arrived"]:
            raise InputError(visit.link)
    except (TypeError, LookupError, AttributeError):
        raise InputError(share.DAMAGED) from None


def _too_large() -> set[str]:
    """The digests of tables that turned out not to fit."""
    digests: set[str] = st.session_state.setdefault("too-large", set())
    return digests


def _fits(table: Table) -> bool:
    return table.frame.size <= MOST_CELLS and table.digest not in _too_large()


def _refuse(tables: list[Table]) -> None:
    _too_large().update(table.digest for table in tables)
    st.session_state.redraw = True


def warn_if_not_kept() -> None:
    lesson = state.lesson()
    if not (_fits(lesson.table) or example_name(lesson.table)):
        with st.container(horizontal=True, vertical_alignment="center"):
            say("This browser tab cannot keep this table, so a reload would lose it.")
            lesson_file_button(lesson, "keep-file", "tertiary")


@st.fragment
def keeper() -> None:
    visit = state.visit()
    lessons = [visit.lesson, *visit.shelf]
    wanted, tables, room = st.session_state.pop("wanted", []), {}, MOST_CHARACTERS
    for table in (lesson.table for lesson in lessons if lesson.table.digest in wanted):
        tables[table.digest] = _packed(table)
        if (room := room - len(tables[table.digest])) < 0:
            _refuse([table])
    if st.session_state.pop("redraw", False):
        st.rerun()

    def refused(_: object) -> None:
        # Earlier tables make way first.
        own = [lesson.table for lesson in lessons if _fits(lesson.table) and not example_name(lesson.table)]
        _refuse(own[-1:])

    slots = [_slot(lesson, _fits(lesson.table)) for lesson in lessons]
    mount(
        "keeper",
        "keeper",
        {
            "session": visit.id,
            "restored": st.session_state.get("restored", False),
            "seek": visit.seek,
            "lessons": slots,
            "tables": tables,
            "step": visit.lesson.step,
            "presenting": visit.presenting,
        },
        restore=state.action(_restore),
        want=lambda digests: st.session_state.update(wanted=digests if isinstance(digests, list) else []),
        refused=refused,
    )
