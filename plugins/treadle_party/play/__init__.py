"""Playing a party: its rounds, the clock that runs them, moves, votes and bots."""
