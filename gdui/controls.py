"""Widgets that mirror the lesson: they show its value, and pass a change on. They keep nothing themselves."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gdcore.display import typed
from gdcore.table import parse_number
from gdui import state


def mirror(
    widget: Callable[..., object],
    key: str,
    value: object,
    apply: Callable[[Any], object],
    place: str = "page",
    **options: Any,
) -> None:
    # Setting the same value again would wipe what is being typed.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(key=key, on_change=state.action(lambda: apply(st.session_state[key]), place), **options)


def number_box(
    key: str,
    value: float | None,
    apply: Callable[[float | None], object],
    place: str,
    offered: bool = False,
    **options: Any,
) -> None:
    """A text box, since a number box can neither show 7e-12 nor take 1,5. Empty means None.

    An `offered` value ends in a space, so that typing the very same number still counts as choosing it.
    """
    shown = "" if value is None else typed(value) + " " * offered
    mirror(
        st.text_input, key, shown, lambda text: apply(parse_number(text) if text.strip() else None), place, **options
    )
