"""A namespace's feed of changes: reading it, and publishing it to EventBridge."""
