"""The record of what `context` put into prompts."""
