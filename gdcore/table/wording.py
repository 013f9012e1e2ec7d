"""Small pieces of the sentences about a table."""

from collections.abc import Iterable
from itertools import islice


def quoted(text: str) -> str:
    """The text in quotation marks, on one line and cut short if it is long."""
    text = text.replace("\n", " ")
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"


def listed(items: Iterable[object], count: int) -> str:
    """The first few of `count` items, and how many more there are."""
    shown = ", ".join(map(str, islice(items, 5)))
    return shown if count <= 5 else f"{shown} and {count - 5:,} more"
