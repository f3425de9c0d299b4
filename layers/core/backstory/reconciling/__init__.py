"""Bringing a session into line with the conversation that an application holds."""
