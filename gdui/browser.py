"""The few parts that must run in the browser, and HTML in which users' text stays text."""

import html
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from gdcore.export.markdown import escape
from gdui.charts.base import Picture


@cache
def asset(name: str) -> str:
    return (Path(__file__).with_name("web") / name).read_text(encoding="utf-8")


def mount(script: str, key: str, data: object = None, markup: str = "", **handlers: Callable[[Any], object]) -> Any:
    """Run web/<script>.js. Each handler is called with the value that the script sends under its name."""
    key = key if markup else f"{key}-unseen"  # the style sheet hides these

    def callback(name: str) -> Callable[[], object]:
        return lambda: handlers[name](st.session_state[key][name])

    component = st.components.v2.component(
        f"gd_{key.partition('-')[0]}", html=markup or None, js=asset(f"{script}.js"), isolate_styles=False
    )
    callbacks: dict[str, Any] = {f"on_{name}_change": callback(name) for name in handlers}
    return component(key=key, data=data, **callbacks)


def panel(name: str, markup: str, run_id: str = "", pick: Callable[[Any], object] | None = None) -> None:
    """HTML whose `data-text` slots follow the player, and whose `data-pick` rows can be clicked."""
    handlers = {"pick": pick} if pick else {}
    mount("panel", f"panel-{name}", {"html": markup, "run": run_id}, '<div class="gd-panel"></div>', **handlers)


def chart(name: str, picture: Picture) -> None:
    """The height only makes the container a fixed one: the style sheet sets the real height."""
    with st.container(key=f"chart-{name}", height=300, border=False):
        spec = {**picture.spec, "datasets": picture.datasets}
        st.vega_lite_chart(spec=spec, width="stretch", height="stretch", alt=picture.alt)


def text(value: object) -> str:
    return html.escape(str(value))


def say(sentences: str | Iterable[str], kind: str = "note") -> None:
    """Show plain sentences. Streamlit's own messages would read a column's name as Markdown."""
    if lines := [sentences] if isinstance(sentences, str) else list(sentences):
        role = ' role="alert"' if kind == "error" else ""
        st.html(f'<div class="gd-{kind}"{role}>{"".join(f"<p>{text(line)}</p>" for line in lines)}</div>')


def named(name: str) -> dict[str, Any]:
    """Label arguments for a field that is named by the user: shown as text, and kept for screen readers."""
    say(name, "label")
    return {"label": escape(name), "label_visibility": "collapsed"}


def table(head: Iterable[str], rows: Iterable[Iterable[str]], label: str) -> str:
    """A plain table. The cells are HTML already."""
    top = "".join(f'<th scope="col">{cell}</th>' for cell in head)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return scrolling(
        f'<table class="gd-table gd-plain"><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table>', label
    )


def scrolling(markup: str, label: str) -> str:
    return f'<div class="gd-scroll" tabindex="0" role="region" aria-label="{text(label)}">{markup}</div>'


def swatch(colour: str) -> str:
    return f'<i class="gd-swatch" style="--own: {colour}"></i>'
