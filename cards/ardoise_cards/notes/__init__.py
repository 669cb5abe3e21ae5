"""Notes, deck files, and how their text is rendered."""
