"""Looks for counterexamples: points, tables and learning problems. Only the kernel says that one is."""
