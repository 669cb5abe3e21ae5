"""Turning the bytes of a text file into text."""

from ardoise_messages import Message, RefusalError

NOT_TEXT = Message("This file is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8.")


def with_plain_breaks(text: str) -> str:
    """Word processors break a line inside a paragraph with a vertical tab or a Unicode separator."""
    return text.replace("\v", "\n").replace("\u2028", "\n").replace("\u2029", "\n")


def read_text(content: bytes) -> str:
    """Decode the bytes and drop any byte order mark. Line endings are left as they are."""
    from charset_normalizer import from_bytes  # Slow to import, and a start does not need it.

    # charset_normalizer takes formulas and signs such as √ for decoding errors. These settings turn off its
    # scoring, so that it picks an encoding that decodes the whole file, and prefers Unicode.
    best = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100.0,
        language_threshold=1.1,
        preemptive_behaviour=False,
    ).best()
    if best is None:
        raise RefusalError(NOT_TEXT)
    return str(best)
