"""Finite learning problems: their learners, and their files."""
