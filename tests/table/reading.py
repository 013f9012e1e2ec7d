"""Shorthand for the table tests."""

from gdcore.table import read_table


def read(text, **overrides):
    return read_table(text.encode(), **overrides)


def columns(table):
    """The cells as plain lists, with None for gaps."""
    return {name: [None if cell != cell else cell for cell in column] for name, column in table.frame.items()}


def said(sentences, *parts):
    return any(all(part in sentence for part in parts) for sentence in sentences)
