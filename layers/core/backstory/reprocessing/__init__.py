"""Having work done again: after a failure, on request, or because a namespace changed."""
