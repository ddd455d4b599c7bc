"""Starts Streamlit on the installed app."""

import os
import socket
from pathlib import Path

from spreccc_core.errors import InputError
from spreccc_core.resources import shipped
from spreccc_core.workspace import BANK_VARIABLE

LOOPBACK = "127.0.0.1"


def serves_network() -> bool:
    """Whether strangers can reach the app, however it was started. Then nothing can be saved."""
    from streamlit import get_option

    return get_option("server.address") not in (LOOPBACK, "localhost", "::1")


def check_port(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). "
            "Choose another with --port."
        ) from error


def launch(folder: Path, port: int, *, browser: bool = True) -> None:
    """Serve until Ctrl-C."""
    from streamlit.web import cli

    os.environ[BANK_VARIABLE] = str(folder.resolve())
    # Flags outrank any STREAMLIT_* variable that the user's shell holds.
    flags = [f"--server.address={LOOPBACK}", f"--server.port={port}"]
    flags.append("--browser.gatherUsageStats=false")
    if not browser:
        flags.append("--server.headless=true")
    cli.main(["run", str(shipped("app.py")), *flags], standalone_mode=False)
