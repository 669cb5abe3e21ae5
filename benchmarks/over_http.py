"""The same collection behind the real server: its start, its pages and its memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from ardoise.config import Config
from benchmarks import collection
from benchmarks.feed import BATCH_SIZES, Feed
from benchmarks.measuring import median_ms, milliseconds
from benchmarks.server import Client, serving

_DECK = f"deck={collection.ROOT_DECK}"
_PATHS = {
    "Today": "/",
    "Review": f"/review?{_DECK}",
    "Done": "/review/done",
    "A deck's settings": f"/deck?{_DECK}",
    "Cards": "/cards",
    "Cards, a rare word": "/cards?" + urlencode({"q": collection.RARE_WORD}),
    "Cards, a common word": "/cards?" + urlencode({"q": collection.COMMON_WORD}),
    "Cards, those due": "/cards?state=due",
    "A card": "/cards/300",
    "Editor": "/notes/300",
    "My decks": "/decks",
    "Statistics": "/statistics",
    "Personal parameters": "/settings/parameters",
    "Settings": "/settings",
    "Quiz": "/quiz",
    "Lessons": "/course",
    "Import": "/import",
    "Export": "/export",
    "API: deck list": "/api/v1/decks",
    "API: next to cram": f"/api/v1/study/cram?since=0&{_DECK}",
}


def measure(folder: Path, cards: int, runs: int) -> Iterator[tuple[str, float]]:
    """`folder` is as `beside_anki` left it. It gains `imported`, which holds the collection unstudied."""
    config, starts = Config(folder / "ardoise"), []
    for _ in range(runs):
        with serving(config) as server:
            starts.append(1000 * server.seconds_to_first_page)
    yield "Start to first page, ms", median(starts)
    with serving(config) as server:
        client = Client(server.port)
        client.fetch("/worksheet?length=8&seed=1")  # Whoever studies meets an exercise, which loads sympy.
        yield "The day's cards, ms", median_ms(partial(Feed, client, collection.ROOT_DECK), runs)
        batch = partial(_send_a_batch, Feed(client, collection.ROOT_DECK))
        yield f"A batch of {min(BATCH_SIZES)} answers, ms", median_ms(batch, min(5 * runs, cards // 1000 + 1))
        for name, path in _PATHS.items():
            yield f"{name}, ms", median_ms(partial(client.fetch, path), 2 * runs)
        yield "Peak memory after all that, MB", server.peak_megabytes()
        yield (
            "Export with progress, ms",
            milliseconds(lambda: client.fetch(f"/api/v1/export?with_progress=1&{_DECK}")),
        )
    with serving(Config(folder / "imported")) as server:
        package = (folder / "collection.apkg").read_bytes()
        yield (
            "Import with history, ms",
            milliseconds(lambda: Client(server.port).fetch("/api/v1/imports?name=a.apkg", package)),
        )


def _send_a_batch(feed: Feed) -> None:
    for _ in range(min(BATCH_SIZES)):
        feed.rate()
    feed.send()
