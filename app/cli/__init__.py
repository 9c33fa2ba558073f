"""The fairjack command."""
