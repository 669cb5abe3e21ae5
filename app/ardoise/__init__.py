"""The Ardoise service."""
