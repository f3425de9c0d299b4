"""Listening on loopback, unless the user names another address for the API."""

import errno
import os
import socket
from ipaddress import ip_address

from backstory_local.errors import StartupError

HOST = "127.0.0.1"


def listen(port: int, option: str, host: str = HOST) -> socket.socket:
    """Take a port, or any free one for 0. `option` is how the user would choose another."""
    if not 0 <= port <= 65535:
        raise StartupError(f"{option} must be between 0 and 65535, not {port}.")
    try:
        address = ip_address(HOST if host == "localhost" else host)
    except ValueError:
        raise StartupError(f"--host must be an IP address of this machine, or 0.0.0.0, not {host!r}.") from None
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        listener = socket.create_server((str(address), port), family=family, backlog=1024)
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        if host != HOST and error.errno != errno.EADDRINUSE:
            raise StartupError(f"Cannot listen on {host}, port {port}: {reason}. Check --host and {option}.") from error
        raise StartupError(f"Cannot listen on port {port}: {reason}. Choose another with {option}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def own_url(host: str, port: int) -> str:
    """Where this machine reaches a listener with that address."""
    host = {"0.0.0.0": HOST, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
