"""Tables as people have them: reading, a first guess at the problem, editing and writing.

bytes → text or workbook → Grid → header, body → columns → Table
"""

from gdcore.table.edit import add_column, blank_table, delete_column, edit_rows, rename_column
from gdcore.table.guess import guess_columns
from gdcore.table.model import Table, stray_notes
from gdcore.table.numbers import parse_number
from gdcore.table.read import read_table
from gdcore.table.write import cell_texts, to_csv

__all__ = [
    "Table",
    "add_column",
    "blank_table",
    "cell_texts",
    "delete_column",
    "edit_rows",
    "guess_columns",
    "parse_number",
    "read_table",
    "rename_column",
    "stray_notes",
    "to_csv",
]
