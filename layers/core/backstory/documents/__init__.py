"""Documents and notes, which are replaced by id."""
