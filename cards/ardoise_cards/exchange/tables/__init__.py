"""Cards in rows: CSV, TSV, Anki's text export and .xlsx."""
