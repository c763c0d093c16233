"""Reads a whole printed statement back as its claim. Nothing is implied: the claim says just what the lines say."""

from symbolic.language.statements.lines import is_of_statement, is_statement
from symbolic.language.statements.reading import read_statement, scope_of

__all__ = ["is_of_statement", "is_statement", "read_statement", "scope_of"]
