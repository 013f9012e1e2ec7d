"""How to descend: the rate, the loss convention and the update rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from gdcore import limits
from gdcore.display import listing, number, rounded
from gdcore.errors import InputError

# loss = k × SSE, where k is this multiple, divided by the number of rows for a mean.
LOSSES = {"half_sse": (0.5, False), "sse": (1.0, False), "half_mse": (0.5, True), "mse": (1.0, True)}
LARGEST_SEED = 2**32 - 1


def factor(loss: str, rows: int) -> float:
    """c = 2k, in w ← w + rate × c × δ."""
    multiple, mean = LOSSES[loss]
    return 2 * multiple / (rows if mean else 1)


def equivalent_rate(rate: float, loss: str, other: str, rows: int) -> float:
    """The rate that takes the same steps under the `other` convention."""
    return rounded(rate * factor(loss, rows) / factor(other, rows), 15)


def random_start(seed: int, size: int) -> tuple[float, ...]:
    """Three-decimal weights from −0.2 to 0.2. NumPy keeps RandomState's stream the same for good."""
    draws = np.random.RandomState(whole(seed, "The seed", 0, LARGEST_SEED)).uniform(-0.2, 0.2, size)
    return tuple(round(float(draw), 3) for draw in draws)


@dataclass(frozen=True)
class Settings:
    rate: float | None = None  # None: a round rate that is safe for the problem
    steps: int = 100  # the most updates to make
    start: Sequence[float] | None = None  # None: zeros
    loss: str = "half_sse"
    tolerance: float | None = None  # stop after an update whose gradient's norm was below this
    ridge: float = 0.0
    momentum: float = 0.0
    batch_size: int | None = None  # None: every row in every step
    shuffle_seed: int | None = None  # None: batches go in table order
    rate_changes: Sequence[tuple[int, float]] = ()  # (step, the rate from that step on)

    def __post_init__(self) -> None:
        if not isinstance(self.loss, str) or self.loss not in LOSSES:
            raise InputError(f"The loss must be {listing(LOSSES, last='or')}.")
        try:
            pairs = dict(self.rate_changes or ())
            start = None if self.start is None else list(self.start)
        except (TypeError, ValueError):
            raise InputError(
                "The start must be a list of weights, and the rate changes pairs of a step and a rate."
            ) from None
        if len(pairs) > limits.RATE_CHANGES:
            raise InputError(f"A run can change its rate {limits.RATE_CHANGES} times at most.")
        changes = {whole(at, "A rate change's step", 1, limits.STEPS): _rate(to) for at, to in pairs.items()}
        checked: dict[str, object] = {
            "steps": whole(self.steps, "The number of steps", 0, limits.STEPS),
            "ridge": real(self.ridge, "The ridge penalty λ", 0),
            "momentum": real(self.momentum, "The momentum β", 0, 0.9999),
            "rate_changes": tuple(sorted(changes.items())),
        }
        if self.rate is not None:
            checked["rate"] = _rate(self.rate)
        if start is not None:
            checked["start"] = tuple(real(weight, "A start weight") for weight in start)
        if self.tolerance is not None:
            checked["tolerance"] = real(self.tolerance, "The tolerance", 0)
        if self.batch_size is not None:
            checked["batch_size"] = whole(self.batch_size, "The batch size", 1, limits.ROWS)
        if self.shuffle_seed is not None:
            checked["shuffle_seed"] = whole(self.shuffle_seed, "The shuffle seed", 0, LARGEST_SEED)
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def uses_batches(self, rows: int) -> bool:
        """Whether a step sees only some of a table's `rows`."""
        return self.batch_rows(rows) < rows

    def batch_rows(self, rows: int) -> int:
        """How many of a table's `rows` a full batch holds."""
        return min(self.batch_size or rows, rows)


def real(value: Any, what: str, low: float = -limits.MAGNITUDE, high: float = limits.MAGNITUDE) -> float:
    if not (_is_number(value) and low <= value <= high):
        raise InputError(f"{what} must be a number from {number(low)} to {number(high)}.")
    return float(value)


def whole(value: Any, what: str, low: int, high: int) -> int:
    if not (_is_number(value) and low <= value <= high and value == int(value)):
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}.")
    return int(value)


def _rate(value: Any) -> float:
    if _is_number(value) and value <= 0:
        raise InputError("The rate must be above 0.")
    return real(value, "The rate", 1e-300, limits.RATE)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
