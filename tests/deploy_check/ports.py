"""Ports for servers that have to be told theirs."""

import socket

_reservations = []


def reserved_port():
    """No other program is given this port while we run. A server that sets SO_REUSEADDR can still listen on it."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    _reservations.append(reservation)
    return reservation.getsockname()[1]
