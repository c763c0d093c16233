"""From a claim as typed to a verdict: reading, searching in a capped child, and replaying."""
