"""Warhammer 40,000 datasheets, from BattleScribe files and from sheets."""
