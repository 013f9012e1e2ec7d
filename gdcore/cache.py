"""One store for everything that is derived, bounded in bytes and shared by all visitors.

Keys are digests of whole inputs, so a visitor can only reach what their own inputs would compute.
"""

import sys
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from threading import Condition
from typing import Any, TypeVar

from cachetools import LRUCache, cached

from gdcore import limits
from gdcore.problem import Problem

T = TypeVar("T")
FRAME_BYTES = 8000
Key = tuple[Hashable, Hashable]


def size_of(value: object) -> int:
    """Roughly the bytes that a value holds. A run's problem is stored, and counted, on its own."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes) + 128
    if isinstance(value, Problem):
        # Its DataFrame holds about as much again, and has a fixed cost.
        return FRAME_BYTES + size_of([value.raw, value.y, value.rows]) * 2 + (value.x is not value.raw) * value.x.nbytes
    if is_dataclass(value):
        parts = (getattr(value, field.name) for field in fields(value))
        return size_of([part for part in parts if not isinstance(part, Problem)])
    if isinstance(value, dict):
        return size_of(list(value.items()))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(size_of, value))
    return sys.getsizeof(value)


class Store(LRUCache[Key, Any]):
    def popitem(self) -> tuple[Key, Any]:
        """When a problem goes, so does all that was derived from it and would keep it alive."""
        key, value = super().popitem()
        if isinstance(value, Problem):
            for derived in [other for other in self if other[0] is value]:
                del self[derived]
        return key, value


store = Store(limits.CACHE_BYTES, lambda value: size_of(value) + 1024)


@cached(store, key=lambda scope, name, make: (scope, name), condition=Condition())
def _remember(scope: Hashable, name: Hashable, make: Callable[[], Any]) -> Any:
    return make()


def remember(scope: Hashable, name: Hashable, make: Callable[[], T]) -> T:
    """`make()`, worked out once for each scope (a problem, or a table's digest) and name."""
    value: T = _remember(scope, name, make)
    return value
