"""Reads claims from the text that users type: plain text, LaTeX and Unicode. docs/claims.md is the manual."""

from symbolic.language.syntax.claims import check_layout, read_as, read_claim
from symbolic.language.syntax.source import Unreadable

__all__ = ["Unreadable", "check_layout", "read_as", "read_claim"]
