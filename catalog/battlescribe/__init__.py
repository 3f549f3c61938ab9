"""One reader of BattleScribe and New Recruit data, for every game."""
