"""Putting turns and facts right with `update_memory`, and keeping replies to erased turns out of prompts."""
