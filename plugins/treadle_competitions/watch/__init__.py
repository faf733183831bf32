"""Following a competition: its board, results and replays."""
