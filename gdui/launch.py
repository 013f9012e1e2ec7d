"""The `gdlab` command. Its options are those of `streamlit run`."""

import os
import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    package = Path(__file__).parent
    # A checkout has app.py beside the package; a wheel carries it inside.
    checkout = (package.parent / "pyproject.toml").exists()
    app = (package.parent if checkout else package / "_app") / "app.py"
    # Set here and not in config.toml, which hosts read too. A flag or the variable overrides it.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    cli.main(["run", str(app), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
