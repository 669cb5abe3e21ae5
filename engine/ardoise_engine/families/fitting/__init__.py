"""Overfitting, and the penalties that restrain it."""
