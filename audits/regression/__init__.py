"""One regression engine for every game."""
