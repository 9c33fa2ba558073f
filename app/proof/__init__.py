"""What leaves the server, and how to check it."""
