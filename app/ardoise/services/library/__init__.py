"""Decks, notes and lessons: showing, finding, editing and publishing them."""
