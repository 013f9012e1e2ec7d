"""Problems, and an exact-fraction oracle that shares no code with the engine."""

from fractions import Fraction

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import gdcore as gd

LOSSES = ["half_sse", "sse", "half_mse", "mse"]
seeds = st.integers(0, 10**6)


def problem_of(rows, intercept=True, scaling="none"):
    """The last column is the target."""
    names = [f"x{j}" for j in range(1, len(rows[0]))]
    return gd.Problem(pd.DataFrame(rows, columns=[*names, "y"]), "y", names, intercept, scaling)


def random_problem(seed, kind="plain", scaling="none"):
    draw = np.random.default_rng(seed)
    rows, features = int(draw.choice([3, 8, 40, 300])), int(draw.integers(1, 5))
    x = draw.normal(size=(rows, features)) + draw.normal(size=features)
    if kind == "unscaled":
        x = (x + 3) * 10.0 ** draw.integers(-1, 4, features)
    if kind == "deficient":
        x = np.column_stack([x, 2 * x[:, 0]])
    y = x @ draw.normal(size=x.shape[1]) + 2 + draw.normal(size=rows) * (1e-7 if kind == "near-perfect" else 1)
    return problem_of(np.column_stack([x, y]), intercept=bool(draw.integers(4)), scaling=scaling)


@st.composite
def small_tables(draw):
    width = draw(st.integers(2, 4))
    return draw(st.lists(st.lists(st.integers(-9, 9), min_size=width, max_size=width), min_size=1, max_size=6))


def oracle(rows, intercept, start, rate, steps, loss, ridge=0, momentum=0, batch_size=None):
    """The weights after each step, by the textbook's loops in exact fractions."""
    table = [([1] * intercept + row[:-1], row[-1]) for row in rows]
    size = batch_size or len(table)
    batches = [table[first : first + size] for first in range(0, len(table), size)]
    w, v = [Fraction(weight) for weight in start], [0] * len(start)
    history = [w]
    for step in range(steps):
        batch = batches[step % len(batches)]
        n = len(batch)
        k = {"half_sse": Fraction(1, 2), "sse": 1, "half_mse": Fraction(1, 2 * n), "mse": Fraction(1, n)}[loss]
        misses = [sum(a * b for a, b in zip(w, x, strict=True)) - y for x, y in batch]
        for j in range(len(w)):
            slope = 2 * sum(miss * x[j] for miss, (x, _) in zip(misses, batch, strict=True))
            if j or not intercept:
                slope += 2 * Fraction(ridge) * Fraction(n, len(table)) * w[j]
            v[j] = Fraction(momentum) * v[j] + k * slope
        w = [weight - Fraction(rate) * speed for weight, speed in zip(w, v, strict=True)]
        history.append(w)
    return np.array(history, dtype=float)
