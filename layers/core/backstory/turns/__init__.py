"""The only package that knows the shapes of vendors' messages."""
