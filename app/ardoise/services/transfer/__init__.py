"""Import and export, in every format."""
