"""Practice."""

from gdui import shell

shell.enter(__file__)
