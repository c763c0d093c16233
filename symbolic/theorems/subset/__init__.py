"""The claims of the random-subset paper."""
