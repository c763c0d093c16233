"""Tactics and a library for statements about every finite learning problem. Nothing here is trusted."""
