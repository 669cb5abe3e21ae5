"""Judging a model: its errors, its fit, and how sure a measured rate is."""
