import pytest

from gdcore import limits
from gdcore.errors import InputError
from gdcore.table import (
    Table,
    add_column,
    blank_table,
    cell_texts,
    delete_column,
    edit_rows,
    rename_column,
    stray_notes,
)
from tests.table.reading import columns, read, said

SOURCE = "x,kind\n1,a\noops,b\n3,a\n"


def typed(table, name, *texts):
    return edit_rows(table, {row: {name: text} for row, text in enumerate(texts)}, [], [])


def test_typed_values_mean_what_was_meant():
    table = typed(blank_table(), "x", "7.9", "2e-8", "1,5", " ", None)
    assert columns(table) == {"x": [7.9, 2e-8, 1.5, None, None], "y": [None] * 5}
    assert not table.notes


def test_the_given_table_is_untouched():
    table = read(SOURCE)
    edit_rows(table, {0: {"x": "9", "kind": "z"}, 1: {"x": "2"}}, [], [])
    add_column(table, "z")
    assert table.digest == read(SOURCE).digest


def test_an_ambiguous_value_is_a_doubt_until_it_is_retyped():
    table = typed(blank_table(), "x", "1.234", "1,234")
    assert columns(table)["x"][:2] == [1.234, 1234]
    assert len(table.doubts) == 1 and said(table.doubts, "“x”", "row 2", "1,234")
    assert said(edit_rows(table, {}, [], [0]).doubts, "row 1")
    assert not edit_rows(table, {1: {"x": "1234"}}, [], []).doubts


def test_positions_refer_to_the_given_table():
    table = edit_rows(read(SOURCE), {2: {"x": "30"}}, [{"x": "5"}, {"kind": "c"}], [0], insert_at=1)
    assert columns(table) == {"x": [5, None, None, 30], "kind": [None, "c", "b", "a"]}
    assert table.strays == {(2, "x"): "oops"}
    assert said(stray_notes(table), "“oops” in row 3")
    assert list(table.frame.index) == [0, 1, 2, 3]


def test_a_stray_is_shown_until_it_is_mended():
    table = read(SOURCE)
    assert cell_texts(table, 1, 9).to_dict("index") == {1: {"x": "oops", "kind": "b"}, 2: {"x": "3", "kind": "a"}}
    assert not edit_rows(table, {1: {"x": "2"}}, [], []).notes


def test_the_kind_follows_the_cells():
    words = typed(read(SOURCE), "x", "one")
    assert columns(words)["x"] == ["one", "oops", "3"] and not words.strays
    assert typed(words, "x", "1").digest == read(SOURCE).digest
    assert columns(typed(blank_table(), "x", "red"))["x"][0] == "red"
    assert typed(read(SOURCE), "kind", "", "", "").frame["kind"].dtype == float


def test_every_row_can_go_and_come_back():
    empty = edit_rows(read(SOURCE), {}, [], [0, 1, 2])
    assert cell_texts(empty, 0, 9).shape == (0, 2) and empty.digest
    assert columns(edit_rows(empty, {}, [{"x": "1", "kind": "a"}], [])) == {"x": [1], "kind": ["a"]}


def test_notes_follow_their_column():
    table = rename_column(read("x\ty\n1,234\t1\noops\t2\n"), "x", " size ")
    assert said(table.doubts, "“size”") and table.strays == {(1, "size"): "oops"}
    assert not delete_column(table, "size").notes
    assert list(add_column(table, "z").frame) == ["size", "y", "z"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: add_column(table, "x"), "already"),
        (lambda table: add_column(table, " "), "needs a name"),
        (lambda table: rename_column(table, "x", "y"), "already"),
        (lambda table: rename_column(table, "z", "w"), "no column"),
        (lambda table: delete_column(delete_column(table, "x"), "y"), "at least one"),
        (lambda table: edit_rows(table, {}, [], [5]), "no row 6"),
        (lambda table: edit_rows(table, {}, [{}] * limits.ROWS, []), "500,000 rows"),
    ],
)
def test_refused_changes(change, cause):
    with pytest.raises(InputError, match=cause):
        change(blank_table())


def test_from_columns_keeps_text_as_text():
    table = Table.from_columns({"a": ["1", None, float("nan")], "b": [None, 2, 3]}, {(0, "b"): "oops"})
    assert columns(table) == {"a": ["1", None, None], "b": [None, 2, 3]}
    assert said(table.notes, "oops")


@pytest.mark.parametrize(
    "cells", [[1, "a"], [True], [[1]], [10**400], [float("inf")], ["\ud800"], "abc", None, {"a": 1}]
)
def test_from_columns_refuses_bad_cells(cells):
    with pytest.raises(InputError):
        Table.from_columns({"a": cells})


@pytest.mark.parametrize(
    ("given", "strays"),
    [
        ([], None),
        ({"": [1]}, None),
        ({"a": [1], "b": []}, None),
        ({"a": [1]}, {(0, "a"): "x"}),
        ({"a": [None]}, {(1, "a"): "x"}),
        ({"a": [None]}, {(0, "a"): 5}),
        ({"a": [None]}, ["x"]),
    ],
)
def test_from_columns_refuses_bad_shapes(given, strays):
    with pytest.raises(InputError):
        Table.from_columns(given, strays)


def test_the_digest_sees_every_difference():
    tables = [
        Table.from_columns({"a": ["ab", "c"]}),
        Table.from_columns({"a": ["a", "bc"]}),
        Table.from_columns({"b": ["a", "bc"]}),
        Table.from_columns({"a": [1, None]}),
        Table.from_columns({"a": [1, None]}, {(1, "a"): "x"}),
        Table.from_columns({"a": ["1", None]}),
    ]
    assert len({table.digest for table in tables}) == len(tables)
