"""Stored summaries and handoffs, each made from a range of a session's messages."""
