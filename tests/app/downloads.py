"""Reading a user's download, to search it for what it must not hold."""

import json
import sqlite3
from contextlib import closing

from ardoise.store.packed_questions import unpacked


def is_download(data):
    return data.startswith(b"SQLite format") and b"alembic_version" in data


def all_text(download):
    """Its questions are compressed, so the file's own bytes show nothing of them."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(download)
        rows = database.execute("SELECT content FROM questions").fetchall()
    return download.decode(errors="ignore") + str([unpacked(json.loads(content)) for (content,) in rows])
