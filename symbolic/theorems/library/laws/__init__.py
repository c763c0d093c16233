"""Divergences between laws on a finite space. Most lemmas are about tables, and `transfer` takes them to any law."""
