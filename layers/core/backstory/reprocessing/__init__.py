"""Redoing work: after a failure, on request, or because a namespace's settings changed."""
