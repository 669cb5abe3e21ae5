"""Typed answers: notation, grammar, exact value, verdict."""
