"""Reads the text that users type, plain, LaTeX or Unicode, into phrases. docs/language.md is the manual."""

from symbolic.language.syntax.declarations import parse_header
from symbolic.language.syntax.parsing import check_layout, parse_claim, parse_term
from symbolic.language.syntax.source import Unreadable

__all__ = ["Unreadable", "check_layout", "parse_claim", "parse_header", "parse_term"]
