"""The game itself: no clock, no randomness and no I/O."""
