"""Keeping Python's collector of reference cycles from stopping every request at once."""

import gc

# A request makes a few thousand objects, and nearly all are freed without the collector.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_less() -> None:
    """Call it once the application is built. What exists by then lasts, so it need never be gone through."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
