"""One reader and one writer of spreadsheets, for every game."""
