"""Heroscape: YACE, and the features of a fitted formula."""
