"""Made-up tables, a timer, and the report's rows."""

import statistics
import time
from collections.abc import Callable

import numpy as np
import pandas as pd


def made_up(rows: int, features: int, seed: int = 0) -> pd.DataFrame:
    """Unscaled features x1, x2, … and a noisy linear target y."""
    draw = np.random.default_rng(seed)
    x = (draw.normal(3, 1, (rows, features)) * 10.0 ** draw.integers(0, 3, features)).round(2)
    y = (x @ draw.normal(size=features) + draw.normal(size=rows)).round(2)
    return pd.DataFrame({**{f"x{j + 1}": x[:, j] for j in range(features)}, "y": y})


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median time."""
    times = []
    for _ in range(repeats):
        begun = time.perf_counter()
        work()
        times.append(time.perf_counter() - begun)
    return statistics.median(times)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def ms(time_taken: float) -> str:
    return f"{1000 * time_taken:,.{1 if time_taken < 0.02 else 0}f} ms"


def versus(work: str, ours: float, baseline: float, target: float, note: str = "") -> None:
    """`target` is the least ratio of the baseline's time to ours that is wanted."""
    ratio = baseline / ours
    row(
        work,
        ms(ours) + note,
        ms(baseline),
        f"{ratio:.{2 if ratio < 2 else 1}f}×",
        f"{target:.3g}×",
        "met" if ratio >= target else "**missed**",
    )


def versus_head() -> None:
    head("work", "Descent Lab", "baseline", "ratio", "target", "result")
