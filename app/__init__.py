"""Fairjack: a provably fair blackjack server."""
