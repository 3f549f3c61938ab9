"""Heroscape cards, read from sheets."""
