"""Deleting for good: finding what a selector takes, erasing it from every kind, and the audit log."""
