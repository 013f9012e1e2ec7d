"""The SSE after a fixed number of steps, against the rate."""

import altair as alt
import numpy as np

from gdcore.compare import Sweep
from gdcore.display import count, number
from gdcore.engine import Run
from gdcore.notation import COURSES
from gdui.charts.base import INK, Picture, axes, bounds, colour, expr, heading, layer, picture, x, y
from gdui.charts.history import least_line, sse_axis
from gdui.palette import COLOURS, DOWN


def _layers(name: str) -> list[alt.Chart]:
    marks, drop = layer("marks").encode(x()), alt.Y("drop:Q", scale=None)
    return [
        axes("rate", name, "log", "log"),
        *least_line(),
        marks.mark_rule(strokeDash=[5, 4]).encode(colour(), drop, y2=alt.value(expr("height"))),
        marks.mark_text(align="right", baseline="top", dx=-5).encode(drop, text="text:N"),
        layer("curve").mark_line(clip=True, color=COLOURS[1]).encode(x(), y()),
        *heading("meta.title", "meta.note"),
    ]


def sweep_picture(swept: Sweep, run: Run, least: float, big: bool) -> Picture:
    name, start = COURSES[run.settings.loss].sse, float(run.sse[0])
    ends, least_mark = sse_axis(
        np.append(start, np.minimum(swept.sse, 30 * start)), least, True, bool(run.settings.ridge)
    )
    limit = "sure to be stable up to" if run.batches.partial else "stable limit"
    marks = [(swept.limit, f"{limit} {number(swept.limit, 3)}", DOWN), (run.rate, f"your rate {number(run.rate)}", INK)]
    marks = [mark for mark in marks if swept.rates[0] <= mark[0] <= swept.rates[-1]]
    best = f"Lowest near rate {number(swept.rates[swept.sse.argmin()], 2)}."
    title = f"{name} after {count(swept.steps, 'step')}, by rate"
    return picture(
        _layers,
        (name,),
        big,
        f"Line chart of the {title}. {best}",
        {"title": title, "note": best, **least_mark, **bounds((swept.rates[0], swept.rates[-1]), ends)},
        curve={"x": swept.rates, "y": np.clip(swept.sse, ends[0], 1e4 * ends[1])},
        marks={
            **{name: [mark[place] for mark in marks] for place, name in enumerate(("x", "text", "colour"))},
            "drop": [2 + 32 * place for place in range(len(marks))],
        },
    )
