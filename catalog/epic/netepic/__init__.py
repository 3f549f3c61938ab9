"""The NetEpic Gold army lists, from their BattleScribe files."""
