"""Joint distributions of named random variables that break a claim, or meet its givens."""
