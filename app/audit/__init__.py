"""The audit: capture, checks and report."""
