"""Changes to a table. Each returns a new one, so undo is keeping the old."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from gdcore.errors import InputError
from gdcore.table.columns import Column, is_numbers, text_column, two_readings
from gdcore.table.model import Remark, Table, arrow_texts, check_names, check_size, is_numeric
from gdcore.table.numbers import TEXT_GAPS, Numbers, holds_numbers, marked, trimmed, without
from gdcore.table.wording import quoted

Row = Mapping[str, str | None]


def blank_table() -> Table:
    return Table.from_columns({"x": [None] * 5, "y": [None] * 5})


def edit_rows(
    table: Table, edited: Mapping[int, Row], added: Sequence[Row], deleted: Sequence[int], insert_at: int | None = None
) -> Table:
    """Apply typed cells, new rows and deletions. All positions refer to the given table.

    New rows go before row `insert_at`, or at the end.
    """
    count = len(table.frame)
    at = count if insert_at is None else min(max(insert_at, 0), count)
    for row in (*edited, *deleted):
        if not 0 <= row < count:
            raise InputError(f"The table has no row {row + 1}.")
    # The old position of each new row. Added rows are numbered on from the end.
    order = np.r_[0:at, count : count + len(added), at:count]
    order = order[~np.isin(order, deleted)]
    check_size(len(order), table.frame.shape[1])
    moved = np.full(count + len(added), -1)
    moved[order] = np.arange(len(order))

    typed: dict[str, dict[int, str | None]] = {name: {} for name in table.frame.columns}
    for row, cells in (*edited.items(), *enumerate(added, count)):
        for name, text in cells.items():
            _check_column(table, name)
            if moved[row] >= 0:
                typed[name][int(moved[row])] = None if text is None else str(text)
    old_strays: dict[str, dict[int, str]] = {name: {} for name in typed}
    for (row, name), text in table.strays.items():
        if moved[row] >= 0:
            old_strays[name][int(moved[row])] = text

    frame = table.frame.reindex(order).reset_index(drop=True) if added or deleted else table.frame.copy(False)
    remarks = [r if r.row is None else replace(r, row=int(moved[r.row])) for r in table.remarks]
    remarks = [r for r in remarks if r.row != -1 and not _retyped(r, typed)]
    strays: dict[tuple[int, str], str] = {}
    for name, texts in typed.items():
        column = Column(frame[name], old_strays[name])
        if texts or deleted:
            column = _edit_column(column, texts)
            if is_numeric(column.values) != is_numeric(frame[name]) or column.values.isna().all():
                remarks = [remark for remark in remarks if remark.column != name]
            frame[name] = column.values
        strays |= {(row, name): text for row, text in column.strays.items()}
        remarks += [replace(remark, column=name) for remark in column.remarks]
    return replace(table, frame=frame, strays=strays, remarks=tuple(remarks))


def add_column(table: Table, name: str) -> Table:
    name = name.strip()
    check_names([*table.frame.columns, name])
    check_size(len(table.frame), table.frame.shape[1] + 1)
    frame = table.frame.copy(deep=False)
    frame[name] = np.nan
    return replace(table, frame=frame)


def rename_column(table: Table, old: str, new: str) -> Table:
    _check_column(table, old)
    new = new.strip()
    check_names(new if name == old else name for name in table.frame.columns)
    return replace(
        table,
        frame=table.frame.rename(columns={old: new}),
        strays={(row, new if name == old else name): text for (row, name), text in table.strays.items()},
        remarks=tuple(replace(r, column=new) if r.column == old else r for r in table.remarks),
    )


def delete_column(table: Table, name: str) -> Table:
    _check_column(table, name)
    if table.frame.shape[1] == 1:
        raise InputError("A table needs at least one column.")
    return replace(
        table,
        frame=table.frame.drop(columns=name),
        strays={place: text for place, text in table.strays.items() if place[1] != name},
        remarks=tuple(remark for remark in table.remarks if remark.column != name),
    )


def _check_column(table: Table, name: str) -> None:
    if name not in table.frame.columns:
        raise InputError(f"The table has no column {quoted(name)}.")


def _retyped(remark: Remark, typed: Mapping[str, Mapping[int, str | None]]) -> bool:
    return any(remark.row in cells for name, cells in typed.items() if remark.column in (None, name))


def _edit_column(column: Column, typed: Mapping[int, str | None]) -> Column:
    rows = np.array(list(typed), dtype=np.int64)
    cells = trimmed(pa.array(list(typed.values()), pa.string()))
    if is_numeric(column.values):
        column = _put_numbers(column, rows, Numbers(cells))
        if holds_numbers(int(column.values.count()), len(column.strays)):
            return column
        texts = text_column(arrow_texts(column.values))
        texts.iloc[list(column.strays)] = list(column.strays.values())
        return Column(texts)
    texts = column.values.copy()
    texts.iloc[rows] = text_column(without(cells, marked(cells, TEXT_GAPS))).array
    whole = Numbers(arrow_texts(texts))
    if not is_numbers(whole):
        return Column(texts)
    return _put_numbers(Column(pd.Series(np.nan, texts.index)), np.arange(len(texts)), whole)


def _put_numbers(column: Column, rows: np.ndarray, cells: Numbers) -> Column:
    # The editor shows decimal points, so a typed 1.234 is a decimal unless decimal commas came with it.
    mark = "," if cells.marks == {","} else "."
    values = column.values.to_numpy(copy=True)
    values[rows] = cells.values(mark)
    retyped = set(rows.tolist())
    strays = {row: text for row, text in column.strays.items() if row not in retyped}
    strays |= zip(rows[cells.is_word].tolist(), cells.source.filter(cells.is_word).to_pylist(), strict=True)
    unsure = zip(rows[cells.ambiguous].tolist(), cells.source.filter(cells.ambiguous).to_pylist(), strict=True)
    doubtful = [(row, cell) for row, cell in unsure if mark == "," or "," in cell]
    remarks = [
        Remark(f"{two_readings(cell, mark)}. To settle it, type it with no comma.", doubt=True, row=row)
        for row, cell in doubtful[:5]
    ]
    return Column(pd.Series(values), strays, remarks)
