"""A learner who has done some of everything, and ways to see all that a database holds."""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import datetime

import psycopg
from anki.collection import Collection

from tests.app.following import set_goal
from tests.app.own_notes import PNG, add, basic, edit, upload
from tests.real_anki import add_note, answer, export_package


def populate(ardoise, word):
    """Every text and file of theirs holds the word. Returns their image's name."""
    first = ardoise.next()
    ardoise.answer(first, rating=3)
    ardoise.answer(ardoise.next(), rating=1)
    ardoise.post("/study/undo")
    ardoise.wait(minutes=1)
    note = ardoise.get(f"/notes/{first['note_id']}")
    edit(
        ardoise, note, fields=note["fields"] | {"question": {"*": f"{word} overlay"}}, tags=[f"{word}::over"]
    )
    image = upload(ardoise, PNG + word.encode())["name"]
    add(ardoise, basic(f"{word} drawn ![]({image})"), deck=f"{word} deck", tags=[f"{word}::own"])
    ardoise.answer(ardoise.next(deck=f"{word} deck"), rating=4)
    ardoise.own_deck(
        f"{word}file", 2, f"Q: {word} {{n}}\nA: a\n## lesson.{word}{{n}}\nTitle: T\nLesson: {word}"
    )
    ardoise.bring(_package(ardoise.folder.parent / f"anki-{word}", word))
    question = ardoise.quiz("split-gain", "gd-step")["questions"][0]
    ardoise.solve(question)
    ardoise.submit_form(f"/deck?deck={word}file", new_per_day="7", reviews_per_day="", exam_day="")
    set_goal(ardoise, 30)
    ardoise.settle(retention=0.85)
    ardoise.sql(
        "INSERT INTO fits (user_id, at, parameters, trained_on, held_out, loss_in_force, loss_fitted) "
        "VALUES (?, '2027-03-01 09:00:00.000000', '[0.5]', 400, 100, 0.4, 0.3)",
        ardoise.learner.id,
    )
    return image


def _package(folder, word):
    folder.mkdir()
    with closing(Collection(str(folder / "collection.anki2"))) as anki:
        name = anki.media.write_data(f"{word}.png", PNG + f"anki {word}".encode())
        note = add_note(anki, f'{word} imported <img src="{name}">', "back", deck=f"{word} anki", tags=[word])
        answer(anki, note.card_ids()[0], 3)
        return export_package(anki)


def gunzipped(backup, folder):
    file = folder / backup.stem
    file.write_bytes(gzip.decompress(backup.read_bytes()))
    return file


def contents(where):
    """Each table's rows, read by the driver alone from a SQLite path or a PostgreSQL URL, in one form."""
    is_url = isinstance(where, str)
    listing = (
        "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        if is_url
        else "SELECT name FROM sqlite_master "
        "WHERE type = 'table' AND name NOT GLOB 'note_words_*' AND name != 'sqlite_sequence'"
    )
    with closing(psycopg.connect(where) if is_url else sqlite3.connect(where)) as connection:
        return {name: _rows(connection, name) for (name,) in connection.execute(listing).fetchall()}


def held(ardoise):
    return contents(ardoise.config.database_url or ardoise.database.path)


def _rows(connection, table):
    found = connection.execute(f"SELECT {'rowid, words' if table == 'note_words' else '*'} FROM {table}")
    names, encoded = [column[0] for column in found.description], ()
    if isinstance(connection, sqlite3.Connection):  # PostgreSQL's driver decodes JSON by itself.
        encoded = [row[1] for row in connection.execute(f"PRAGMA table_info({table})") if row[2] == "JSON"]
    # `stamp` is the cache version. Each write draws it at random, so it holds nothing of anyone's.
    rows = (sorted(cell for cell in zip(names, row, strict=True) if cell[0] != "stamp") for row in found)
    return sorted(({name: _plain(value, name in encoded) for name, value in row} for row in rows), key=repr)


def _plain(value, is_encoded):
    if isinstance(value, datetime):
        return value.isoformat(" ", "microseconds")
    if is_encoded and value is not None:
        return json.loads(value)
    return int(value) if isinstance(value, bool) else value
