"""Searching all of a namespace's actors at once."""
