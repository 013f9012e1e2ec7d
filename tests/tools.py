"""Programs that some tests need. CI installs them all, so there a missing one is a failure."""

import os
import shutil

import pytest

AWKWARD_NAMES = ["sq_ft", "a.b", "it's", "price ($)", ":red[x]", "<b>x</b>", "面積", "intercept"]


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    return found
