"""The table itself, and what is said about it."""

import hashlib
import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gdcore import limits
from gdcore.display import count
from gdcore.errors import InputError
from gdcore.table.wording import listed, quoted


@dataclass(frozen=True)
class Remark:
    """A sentence about a table. Its place is kept apart so that it can follow edits."""

    text: str
    doubt: bool = False
    column: str | None = None
    row: int | None = None

    def __str__(self) -> str:
        place = [] if self.column is None else [f"Column {quoted(self.column)}"]
        if self.row is not None:
            place.append(f"{'row' if place else 'Row'} {self.row + 1}")
        return f"{', '.join(place)}: {self.text}" if place else self.text


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of finite float64 or of text, with NaN for gaps. Treat `frame` as read-only.

    `strays` holds the text of each non-number in a numeric column by (row from 0, column).
    """

    frame: pd.DataFrame
    strays: Mapping[tuple[int, str], str] = field(default_factory=dict)
    remarks: tuple[Remark, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Everything that was skipped or assumed, doubts and strays included."""
        return (*map(str, self.remarks), *stray_notes(self))

    @property
    def doubts(self) -> tuple[str, ...]:
        """The notes that the user should settle."""
        return tuple(str(remark) for remark in self.remarks if remark.doubt)

    @cached_property
    def digest(self) -> str:
        """A hash of every name, cell and stray."""
        kinds = [(name, is_numeric(column)) for name, column in self.frame.items()]
        digest = hashlib.sha256(json.dumps([len(self.frame), kinds, sorted(self.strays.items())]).encode())
        for _, column in self.frame.items():
            if is_numeric(column):
                # NaN has many bit patterns.
                digest.update(np.where(column.isna(), np.nan, column).tobytes())
            else:
                cells = arrow_texts(column)
                digest.update(pc.binary_length(cells).fill_null(-1).to_numpy().tobytes())
                whole = pa.ListArray.from_arrays([0, len(cells)], cells.fill_null(""))
                digest.update(pc.binary_join(whole, "")[0].as_buffer())
        return digest.hexdigest()

    @classmethod
    def from_columns(
        cls, columns: Mapping[str, Sequence[float | str | None]], strays: Mapping[tuple[int, str], str] | None = None
    ) -> "Table":
        """A table from untrusted values. Text stays text."""
        if not isinstance(columns, Mapping) or not columns:
            raise InputError("A table needs at least one named column.")
        if not all(isinstance(cells, list | tuple) for cells in columns.values()):
            raise InputError("Each column must be a list of cells.")
        lengths = {len(cells) for cells in columns.values()}
        if len(lengths) > 1:
            raise InputError("The columns differ in length.")
        check_size(lengths.pop(), len(columns))
        check_names(columns)
        frame = pd.DataFrame({name: _checked_column(name, cells) for name, cells in columns.items()})
        gaps = {name: column.isna().to_numpy() for name, column in frame.items() if is_numeric(column)}
        if not isinstance(strays or {}, Mapping):
            raise InputError("The strays must be a mapping from places to text.")
        for place, text in (strays or {}).items():
            match place:
                case (int(row), str(name)) if name in gaps and 0 <= row < len(frame):
                    if type(row) is int and gaps[name][row] and _is_text(text) and text:
                        continue
            raise InputError("A stray must be text that stands in a gap of a numeric column.")
        return cls(frame, dict(strays or {}))


def stray_notes(table: Table) -> tuple[str, ...]:
    """One sentence for each numeric column that holds non-numbers."""
    rows: dict[str, list[int]] = {}
    for row, name in sorted(table.strays):
        rows.setdefault(name, []).append(row)
    return tuple(
        f"Column {quoted(name)} holds numbers, so text counts as a gap in {count(len(found), 'cell')}: "
        f"{listed((f'{quoted(table.strays[row, name])} in row {row + 1}' for row in found), len(found))}."
        for name, found in rows.items()
    )


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind == "f"


def arrow_texts(column: pd.Series) -> pa.Array:
    """A column as one Arrow array of text: numbers in their shortest exact form, gaps as null."""
    return pa.chunked_array(pa.array(column, from_pandas=True)).cast(pa.string()).combine_chunks()


def check_size(rows: int, columns: int) -> None:
    for amount, most, noun in (
        (rows, limits.ROWS, "rows"),
        (columns, limits.COLUMNS, "columns"),
        (rows * columns, limits.CELLS, "cells"),
    ):
        if amount > most:
            raise InputError(f"The table has more than {most:,} {noun}, which is the limit.")


def check_names(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if not _is_text(name) or not name.strip():
            raise InputError("A column needs a name.")
        if len(name) > limits.NAME_LENGTH:
            raise InputError(f"The name {quoted(name)} is longer than {limits.NAME_LENGTH} characters.")
        if name in seen:
            raise InputError(f"There is already a column named {quoted(name)}.")
        seen.add(name)


def _is_text(value: object) -> bool:
    # JSON can carry half a surrogate pair, which nothing downstream can encode.
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= sys.float_info.max


def _checked_column(name: str, cells: Sequence[float | str | None]) -> pd.Series:
    filled = [cell for cell in cells if not (cell is None or (isinstance(cell, float) and math.isnan(cell)))]
    if all(map(_is_number, filled)):
        return pd.Series(np.array(cells, dtype=float))
    if all(map(_is_text, filled)):
        return pd.Series(pd.array([cell or None for cell in cells], dtype="str"))
    raise InputError(f"Column {quoted(name)} must hold either finite numbers or text.")
