"""Starts Streamlit on the installed app."""

import os
import socket
from pathlib import Path

from spreccc_core.errors import InputError
from spreccc_core.resources import shipped
from spreccc_core.workspace import BANK_VARIABLE

LOOPBACK = "127.0.0.1"
_THIS_MACHINE = (LOOPBACK, "localhost")
_EVERY_INTERFACE = "0.0.0.0"


def serves_network() -> bool:
    """Whether others can reach the app, however it was started. Then nothing can be saved."""
    from streamlit import get_option

    return get_option("server.address") not in _THIS_MACHINE


def check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}:{port}: {cause}. Change --port or --host."
        ) from error


def launch(folder: Path, host: str, port: int, *, browser: bool = True) -> None:
    """Serve until Ctrl-C."""
    from streamlit import net_util
    from streamlit.web import cli

    # Streamlit would ask an outside service for this machine's address, to vet foreign pages.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    os.environ[BANK_VARIABLE] = str(folder.resolve())
    # Flags outrank any STREAMLIT_* variable that the user's shell holds.
    flags = {"server.address": host, "server.port": port, "browser.gatherUsageStats": "false"}
    if not browser:
        flags["server.headless"] = "true"
    if host not in _THIS_MACHINE:
        everywhere = host == _EVERY_INTERFACE
        flags["server.allowedHosts"] = "*" if everywhere else host
        flags["browser.serverAddress"] = socket.gethostname() if everywhere else host
        flags["client.showErrorDetails"] = "none"
    arguments = [f"--{name}={value}" for name, value in flags.items()]
    cli.main(["run", str(shipped("app.py")), *arguments], standalone_mode=False)
