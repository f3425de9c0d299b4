"""Starting, reading, summarising and ending sessions."""
