"""When a card comes back. No clock: the time is always an argument."""
