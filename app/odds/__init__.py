"""Exact odds, from the rules alone."""
