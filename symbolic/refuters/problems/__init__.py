"""Looks for a finite learning problem that breaks a relation."""
