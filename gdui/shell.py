"""What surrounds every page: navigation, the sidebar, the toolbar, links and messages."""

from contextvars import ContextVar
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gdcore import share
from gdcore.engine import Run
from gdcore.errors import InputError
from gdcore.examples import EXAMPLES, example_name
from gdui import state
from gdui.browser import asset, say, text
from gdui.exporting import export_dialog
from gdui.keeper import keeper, warn_if_not_kept
from gdui.sharing import share_dialog
from gdui.sidebar import sidebar

# A page's address is its file's name, which is also how a fresh server finds it.
PAGES = ("descend", "arithmetic", "why", "data", "compare", "practice")
PROJECTED = ("descend", "arithmetic", "why", "compare")
_tools: ContextVar[DeltaGenerator | None] = ContextVar("tools", default=None)


def _pages(folder: Path) -> dict[str, st.Page]:
    # No icons: Streamlit would fetch one from the internet as the tab's icon.
    return {name: st.Page(folder / f"{name}.py", title=name.title(), default=name == PAGES[0]) for name in PAGES}


def enter(page_file: str) -> None:
    """Each page calls this first. A fresh server runs a deep link's page without app.py."""
    if _tools.get() is None:
        st.navigation(list(_pages(Path(page_file).parent).values()), position="hidden")
        st.rerun()


def tools() -> DeltaGenerator:
    """The page's own part of the toolbar."""
    return _tools.get() or st.container()


def current_run() -> Run:
    """The lesson's run, after saying all that was dropped, recoded, scaled or left in doubt."""
    lesson = state.lesson()
    with st.container(key="notes", gap=None):
        say(lesson.table.doubts, "warning")
        say(" ".join(lesson.problem().notes) or ())
        return state.run_with_progress()


def _open_link() -> None:
    """Only as a session starts: after that the lesson is the visitor's, whatever the address says."""
    if "visit" in st.session_state:
        return
    visit = state.visit()
    try:
        visit.link = share.from_query(st.query_params.to_dict())
        visit.lesson = visit.link or visit.lesson
    except InputError as error:
        visit.link = visit.notices["page"] = str(error)


def _present(on: bool) -> None:
    state.visit().presenting = on


def _toolbar(pages: dict[str, st.Page], name: str, presenting: bool) -> DeltaGenerator:
    lesson = state.lesson()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        known = EXAMPLES.get(example_name(lesson.table) or "")
        title, point = (known.title, known.point) if known else ("Your table", "")
        if name == "practice" and (state.visit().problem or "problem" in st.query_params):
            title, point = "A generated problem", ""
        st.html(f'<div class="gd-title"><h1>{text(title)}</h1><span>{text(point)}</span></div>')
        if presenting:
            for other in PROJECTED:
                st.page_link(pages[other])
        own = st.container(horizontal=True, width="content", gap="xsmall", vertical_alignment="center")
        if st.button("Share", icon=":material/qr_code_2:"):
            share_dialog(pages[name].url_path)
        if presenting:
            st.toggle("Settings", key="peek", help="Show the sidebar")
            st.button("Exit", on_click=_present, args=(False,), help="Leave presenter mode")
        elif name in PROJECTED:
            if st.button("Export", icon=":material/download:"):
                export_dialog()
            st.button("Present", icon=":material/fullscreen:", on_click=_present, args=(True,), key="present")
    return own


def main(app_file: str) -> None:
    pages = _pages(Path(app_file).with_name("pages"))
    page = st.navigation(list(pages.values()), position="top")
    name = page.url_path or "descend"
    st.session_state["page-path"] = page.url_path
    st.set_page_config(f"{page.title} · Descent Lab", asset("icon.svg"), "wide", initial_sidebar_state=280)
    _open_link()
    presenting = state.visit().presenting and name in PROJECTED
    st.html(f"<style>{asset('style.css')}{asset('presenter.css') * presenting}</style>")

    sidebar()
    # On a phone Streamlit hides the pages in the sidebar, which then stays open over the one chosen.
    if "Mobi" in st.context.headers.get("User-Agent", "") and not presenting:
        with st.container(horizontal=True, gap=None, key="links"):
            for other in pages.values():
                st.page_link(other)
    mark = _tools.set(_toolbar(pages, name, presenting))
    state.notice()
    with st.empty():
        warn_if_not_kept()
    try:
        with st.container(key=f"page-{name}"), state.guard():
            page.run()
    finally:
        _tools.reset(mark)
    keeper()
