"""Threads share tables, aliases and parsers. Each test has a process in which none has been used yet."""

import shutil
import subprocess
import sys

import pytest

# A thread can be set aside at any instruction. Here it always is, halfway through an index of columns.
TOGETHER = """
import sys, time, warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from sqlalchemy.exc import SAWarning
from sqlalchemy.sql.base import _ColumnMetrics
from tests.app.installation import Installation

def slowly(metrics):
    time.sleep(0.002)
    return id(metrics)

def left(place):
    time.sleep(0.004 * place)
    client = ardoise.app.test_client()
    reply = client.get("/api/v1/study/next")
    assert client.get("/").status_code == client.get("/api/v1/statistics").status_code == 200
    return reply.json["progress"]["remaining"]

ardoise = Installation(Path(sys.argv[1]))
warnings.simplefilter("error", SAWarning)
_ColumnMetrics.__hash__ = slowly
with ThreadPoolExecutor(6) as threads:
    print(*threads.map(left, range(6)), left(0))
"""
# markdown-it and mdurl build these tables at their first use, and another thread would find one half built.
PARSERS_WITH_TABLES_TO_BUILD = """
import gc
from markdown_it import MarkdownIt
from mdurl._decode import decode_cache
from mdurl._encode import encode_cache
import ardoise.web.pages.imports, ardoise.web.pages.question

def tables():
    parts = [part for each in parsers for part in (each.core, each.block, each.inline)]
    return [part.ruler.__cache__ is None for part in parts], len(encode_cache), len(decode_cache)

parsers = [each for each in gc.get_objects() if type(each) is MarkdownIt]
before = tables()
for parser in parsers:
    parser.parse("- ![a](b) <https://example.org/a>")
print(len(parsers), tables() == before)
"""
UNFINISHED = """
import gc, importlib, pkgutil
from sqlalchemy import CTE, Alias, Subquery, TableClause
import ardoise

for module in pkgutil.walk_packages(ardoise.__path__, "ardoise."):
    if module.name.startswith(("ardoise.store", "ardoise.services", "ardoise.web")):
        importlib.import_module(module.name)
gc.collect()
shared = [each for each in gc.get_objects() if issubclass(type(each), (Alias, CTE, Subquery, TableClause))]
assert len(shared) > 20
# SQLAlchemy's own description of PostgreSQL's catalogue serves migrations, which run in one thread.
print(*(each.description for each in shared if not each.c._proxy_index and each.schema != "pg_catalog"))
"""


def printed_by(script, *arguments, cwd):
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=cwd, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.long
def test_first_requests_that_arrive_together_all_get_the_days_twenty_cards(fresh_folder, tmp_path, request):
    folder = shutil.copytree(fresh_folder, tmp_path / "data")
    assert printed_by(TOGETHER, folder, cwd=request.config.rootpath) == ["20"] * 7


def test_no_table_alias_or_subquery_of_a_module_is_left_for_a_request_to_finish(request):
    assert printed_by(UNFINISHED, cwd=request.config.rootpath) == []


def test_no_markdown_parser_is_left_for_a_request_to_finish(request):
    assert printed_by(PARSERS_WITH_TABLES_TO_BUILD, cwd=request.config.rootpath) == ["3", "True"]
