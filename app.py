"""Descent Lab. Start it with `gdlab`, or with `streamlit run app.py`."""

from gdui import shell

shell.main(__file__)
