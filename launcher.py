"""The `logitlab` command. Streamlit's own flags are passed on, and override the address."""

import sys
import threading
from importlib import import_module
from pathlib import Path


def main() -> None:
    from streamlit.web import cli

    threading.Thread(target=_load_ahead, daemon=True).start()
    app = Path(__file__).with_name("streamlit_app.py")
    # Streamlit would otherwise listen on every network interface.
    cli.main(["run", str(app), "--server.address", "127.0.0.1", *sys.argv[1:]], prog_name="logitlab")


def _load_ahead() -> None:
    """While the server starts and the browser loads its code. Each page imports the shell first, and so waits."""
    import_module("pandas")
    import_module("logitlab.ui.shell")


if __name__ == "__main__":
    main()
