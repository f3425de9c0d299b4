"""Plain text: folding it, cutting it and turning it into keyword terms."""
