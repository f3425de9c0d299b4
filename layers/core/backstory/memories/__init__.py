"""Turns and facts in searchable form, with the messages that they came from."""
