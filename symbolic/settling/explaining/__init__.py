"""What a replayed certificate shows, in words and values."""
