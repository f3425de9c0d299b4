"""Accepting turns, over HTTPS and from producers' queue."""
