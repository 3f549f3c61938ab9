"""Epic: stat notation, sheets and the NetEpic Gold army lists."""
