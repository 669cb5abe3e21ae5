"""One collection in Anki's backend and in Ardoise's services. The two take turns, so noise falls on both."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from unittest.mock import patch

from ardoise.config import Config
from ardoise.store.tokenizer import tokenize
from benchmarks import collection
from benchmarks.measuring import milliseconds
from benchmarks.programs import Anki, Ardoise, ServedArdoise
from benchmarks.server import Client, serving

Program = Anki | Ardoise
Times = tuple[float, float]
"""Anki's and Ardoise's, in milliseconds."""

REVIEW_STEP, IMPORT, EXPORT = (
    "Answer, then fetch and render the next",
    "Import with history",
    "Export with progress",
)


def measure(folder: Path, cards: int, runs: int) -> Iterator[tuple[str, Times]]:
    """Leaves the package in `folder`, and Ardoise's data in its `ardoise`."""
    package = folder / "collection.apkg"
    folder.mkdir()
    collection.write_package(cards, package)
    imports = []
    for run in range(runs):
        both: tuple[Anki, Ardoise] = Anki(folder / "anki"), Ardoise(folder / "ardoise")
        imports.append([milliseconds(partial(_bring, each, package, cards)) for each in both])
        for each in both if run < runs - 1 else ():
            each.close()
            shutil.rmtree(each.folder)
    yield IMPORT, _medians(imports)

    def in_turn(
        work: Callable[[Program], object], count: int, first: Callable[[Program], object] = id
    ) -> Times:
        def once(program: Program) -> float:
            first(program)
            return milliseconds(lambda: work(program))

        return _medians([[once(both[0]), once(both[1])] for _ in range(count)])

    yield EXPORT, in_turn(lambda each: each.export(), runs)
    yield f"{EXPORT}, Markdown notes", _export_markdown(both[0], folder, package, cards)
    yield (
        "First card after opening",
        in_turn(lambda each: each.next_card(), 3 * runs, lambda each: each.reopen()),
    )
    steps = min(40 * runs, cards // 100 + 1)
    commits: list[float] = []
    with patch.object(
        dialect := both[1].database.engine.dialect, "do_commit", _timed(dialect.do_commit, commits)
    ):
        yield REVIEW_STEP, (step := in_turn(_step, steps))
    # Each step ends two transactions, of which the write is the longer.
    yield "Of that step, Ardoise's commit", (step[0], median(sorted(commits)[-steps:]))
    both[1].close()
    with serving(Config(both[1].folder)) as server:
        yield from _over_http(both[0], ServedArdoise(Client(server.port), collection.ROOT_DECK), 5 * runs)
    both[0].close()


def _over_http(anki: Anki, ardoise: ServedArdoise, count: int) -> Iterator[tuple[str, Times]]:
    """Each list of decks follows an answer. Each search is for a new word, so its cards are not cached."""
    both = anki, ardoise
    for each in both:
        each.next_card()
        each.search(collection.RARE_WORD)  # A process's first search loads sympy.

    def listing(program: Anki | ServedArdoise) -> float:
        _step(program)
        return milliseconds(program.list_decks)

    def searching(word: str) -> list[float]:
        totals: list[int] = []

        def search(program: Anki | ServedArdoise) -> None:
            totals.append(program.search(word))

        times = [milliseconds(partial(search, each)) for each in both]
        assert totals[0] == totals[1], word
        return times

    yield (
        "Deck list with counts, over HTTP",
        _medians([[listing(anki), listing(ardoise)] for _ in range(count)]),
    )
    words = collection.rare_words()
    yield "Search for a rare word, over HTTP", _medians([searching(next(words)) for _ in range(count)])
    plain = (tokenize(word)[0] for word in words)
    yield "The same, ignoring accents", _medians([searching(next(plain)) for _ in range(count // 3)])


def _bring(program: Program, path: Path, cards: int) -> None:
    assert program.bring(path) == cards


def _step(program: Program | ServedArdoise) -> None:
    program.answer()
    assert program.next_card()


def _export_markdown(anki: Anki, folder: Path, package: Path, cards: int) -> Times:
    collection.write_deck_files(cards, folder / "decks")
    ardoise = Ardoise(folder / "markdown")
    _bring(ardoise, folder / "decks", cards)
    ardoise.bring_history(package)
    times = milliseconds(anki.export), milliseconds(ardoise.export)
    ardoise.close()
    return times


def _timed(function: Callable[..., None], times: list[float]) -> Callable[..., None]:
    def timed(*arguments: object) -> None:
        start = perf_counter()
        function(*arguments)
        times.append(1000 * (perf_counter() - start))

    return timed


def _medians(pairs: list[list[float]]) -> Times:
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)
