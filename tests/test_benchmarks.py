"""The benchmark keeps working, at a tiny size. No time is asserted."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from ardoise_engine.families import catalogue

pytestmark = pytest.mark.benchmark


def report(options):
    command = [sys.executable, "-m", "benchmarks", "--runs", "1", *options.split()]
    return subprocess.check_output(command, cwd=Path(__file__).parents[1], encoding="utf-8")


@pytest.mark.sqlite
def test_the_engine_benchmark_covers_every_family_and_math_verify():
    table = report("--only engine --seeds 1")
    assert [family for family in catalogue() if f"| Draw `{family}` | 1 |" not in table] == []
    assert int(re.search(r"math-verify on those \| (\d+)", table)[1]) > 50
    assert int(re.search(r"Check an exercise of the gallery \| (\d+)", table)[1]) >= 12


@pytest.mark.sqlite
def test_the_collection_benchmark_times_both_programs_and_the_server():
    table = report("--only collection --cards 1000")
    assert re.search(r"\| Deck list with counts, over HTTP( \| [\d.,]+){5} \|", table)
    assert re.search(r"\| Statistics, ms( \| [\d.,]+){2} \|", table)
    assert re.search(r"\| A goal, in 2 days( \| [\d.,]+){7} \|", table)
    assert re.search(r"\| A skill \| [\d.,]+ \|", table)


@pytest.mark.sqlite
def test_the_stalls_benchmark_times_a_neighbour_who_meets_no_error():
    table = report("--only stalls --cards 1000")
    assert re.search(r"\| Undo of the package( \| [\d.,]+){4} \| 0 \|", table)


def test_a_small_class_meets_no_error_and_loses_nothing(new_database):
    url = new_database()
    table = report("--only class --seats 5 --seconds 1" + (f" --postgresql {url}" if url else ""))
    on_postgresql = ["PostgreSQL, 1 worker", "PostgreSQL, 2 workers"] if url else []
    for server in ["SQLite, `ardoise serve`", "SQLite, 2 workers", *on_postgresql]:
        assert f"| {server} | 5 | 0 | 0 |" in table


def test_a_small_exam_loses_no_answer(new_database):
    url = new_database()
    table = report("--only exam --students 2 --questions 3" + (f" --postgresql {url}" if url else ""))
    for server in ["SQLite", *(["PostgreSQL"] if url else [])]:
        assert f"| {server} | 6 | 0 | 0 |" in table


def test_a_small_assignment_loses_no_answer(new_database):
    url = new_database()
    table = report("--only homework --learners 2 --questions 3" + (f" --postgresql {url}" if url else ""))
    for server in ["SQLite", *(["PostgreSQL"] if url else [])]:
        assert f"| {server} | 6 | 0 | 0 |" in table


@pytest.mark.sqlite
def test_the_results_benchmark_opens_every_kind_of_page():
    assert len(re.findall(r"( \| [\d.,]+){3} \|\n", report("--only results --questions 2"))) == 7
