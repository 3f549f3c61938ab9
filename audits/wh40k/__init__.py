"""Warhammer 40,000: exact dice, what a datasheet can do, and what that costs."""
