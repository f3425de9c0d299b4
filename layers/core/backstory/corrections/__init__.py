"""Correcting turns and facts with `update_memory`, and keeping replies to erased turns out of prompts."""
