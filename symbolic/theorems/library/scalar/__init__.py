"""Lemmas that the claims of both papers share."""
