"""Linear classifiers and their losses."""
