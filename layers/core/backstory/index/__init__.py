"""The search index of each actor's memories, which can be rebuilt while it serves."""
