"""Seeds in, cards out."""
