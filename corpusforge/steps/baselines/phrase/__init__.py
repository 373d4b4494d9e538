"""Simplification as phrase-based translation, in the manner of Moses, which PUSIM used."""
