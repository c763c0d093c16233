"""Theorems about sums, means and information, which the kernel replays like any other."""
