"""Runs the parts that are named, by default all."""

import argparse
import os
import platform
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from ardoise.config import Config
from benchmarks import (
    beside_anki,
    classroom,
    engine,
    exam,
    exam_dates,
    homework,
    over_http,
    results,
    review,
    stalls,
)
from benchmarks.measuring import print_table

PARTS = ("collection", "review", "stalls", "class", "exam", "homework", "results", "engine")


def main(asked: argparse.Namespace, folder: Path) -> None:
    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, "
        f"anki {version('anki')}, math-verify {version('math-verify')}"
    )
    parts = asked.only or PARTS
    if "collection" in parts:
        _collection(folder, asked.cards, asked.runs)
    if "review" in parts:
        review.report(folder, asked.cards // 20)
    if "stalls" in parts:
        _stalls(folder, asked.postgresql, asked.cards * 3 // 10)
    if "class" in parts:
        rows = classroom.measure(folder / "class", asked.postgresql, asked.seats, asked.seconds)
        print_table(f"A class of {asked.seats} for {asked.seconds} s", classroom.HEADER, rows)
    if "exam" in parts:
        rows = _sittings(exam.measure, folder / "exam", asked.postgresql, asked.students, asked.questions)
        print_table(
            f"{asked.students} students end an exam of {asked.questions} questions", exam.HEADER, rows
        )
    if "homework" in parts:
        rows = _sittings(
            homework.measure, folder / "homework", asked.postgresql, asked.learners, asked.questions
        )
        title = f"{asked.learners} students do a timed assignment of {asked.questions} questions"
        print_table(title, homework.HEADER, rows)
    if "results" in parts:
        rows = results.measure(folder / "results", 1 + 2 * asked.runs, asked.questions)
        print_table(f"Results pages of {asked.questions} questions", results.HEADER, rows)
    if "engine" in parts:
        engine.report(asked.seeds, asked.runs)


def _sittings(
    measure: Callable[[Config, int, int], Sequence[object]],
    folder: Path,
    postgresql: str | None,
    size: int,
    length: int,
) -> Iterator[Sequence[object]]:
    for name, url in [("SQLite", None), *([("PostgreSQL", postgresql)] if postgresql else [])]:
        yield name, *measure(Config(Path(f"{folder} on {name}"), url, has_accounts=True), size, length)


def _stalls(folder: Path, postgresql: str | None, cards: int) -> None:
    for name, url in [("SQLite", None), *([("PostgreSQL", postgresql)] if postgresql else [])]:
        rows = stalls.measure(Config(folder / f"stalls on {name}", url, has_accounts=True), cards)
        print_table(f"Another learner's waits beside {cards:,} cards, on {name}", stalls.HEADER, rows)


def _collection(folder: Path, cards: int, runs: int) -> None:
    sizes = (cards // 10, cards)
    small = dict(beside_anki.measure(folder / str(sizes[0]), sizes[0], runs))
    header = ("Work", "Anki, ms", "Ardoise, ms", "Ratio", f"Ardoise on {sizes[0]:,} cards, ms", "Growth")

    def beside() -> Iterator[Sequence[object]]:
        for work, (anki, ardoise) in beside_anki.measure(folder / str(cards), cards, runs):
            yield work, anki, ardoise, ardoise / anki, small[work][1], ardoise / small[work][1]

    print_table(f"Beside Anki, on {cards:,} cards", header, beside())
    few, many = (dict(over_http.measure(folder / str(size), size, runs)) for size in sizes)
    rows = ((work, few[work], many[work]) for work in many)
    print_table("Over HTTP", ("Work", *(f"{size:,} cards" for size in sizes)), rows)
    exam_dates.report(folder / str(cards) / "imported", cards, runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--cards", type=int, default=100_000, help="a multiple of 100, from 1,000 up")
    parser.add_argument("--runs", type=int, default=3, help="of the longest work; the shorter gets more")
    parser.add_argument("--learners", type=int, default=200, help="who do the homework")
    parser.add_argument("--seats", type=int, default=600, help="of the class")
    parser.add_argument("--seconds", type=int, default=60, help="for which the class answers")
    parser.add_argument("--students", type=int, default=60, help="who sit the exam")
    parser.add_argument("--questions", type=int, default=20, help="of the exam, the homework and the results")
    parser.add_argument(
        "--postgresql", metavar="URL", help="an empty database, for the parts with several learners"
    )
    parser.add_argument("--seeds", type=int, default=200, help="questions to draw from each family")
    with TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
