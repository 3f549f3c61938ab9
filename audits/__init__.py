"""Formulas, and everything that is done with their findings."""
