"""A learner's line breaks are kept. Those that only wrap the course's source are not."""

import io
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.app.own_notes import add, basic

pytestmark = pytest.mark.sqlite


def exported(ardoise, tmp_path, deck):
    package = ZipFile(io.BytesIO(ardoise.client.get("/api/v1/export", query_string={"deck": deck}).data))
    name = max(name for name in package.namelist() if name.startswith("collection"))
    with closing(sqlite3.connect(package.extract(name, tmp_path))) as collection:
        return "".join(fields for (fields,) in collection.execute("SELECT flds FROM notes"))


def test_a_typed_line_break_shows_in_review_and_in_anki(ardoise, tmp_path):
    add(ardoise, basic("ligne un\nligne deux"))
    assert ardoise.next(deck="mine")["front"] == "<p>ligne un<br>ligne deux</p>"
    assert "ligne un<br>ligne deux" in exported(ardoise, tmp_path, "mine")


def test_an_exercise_wrapped_in_its_source_flows_on_the_page_and_in_anki(ardoise, tmp_path):
    assert "the same nonzero gain" in str(ardoise.quiz("build-error-tie"))
    assert "the same nonzero gain" in exported(ardoise, tmp_path, "ml::arbres")
