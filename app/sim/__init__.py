"""Monte Carlo on the real card algorithm."""
