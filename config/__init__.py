"""The shipped tables."""
