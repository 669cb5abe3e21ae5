"""The same collection behind the real server: its start, its pages and its memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from ardoise.config import Config
from benchmarks import collection
from benchmarks.measuring import median_ms, milliseconds
from benchmarks.server import Client, serving

AHEAD = 12
"""As the review page asks."""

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
    """`folder` is as `beside_anki` left it."""
    config, starts = Config(folder / "ardoise"), []
    for _ in range(runs):
        with serving(config) as server:
            starts.append(1000 * server.seconds_to_first_page)
    yield "Start to first page, ms", median(starts)
    with serving(config) as server:
        client = Client(server.port)
        client.fetch("/worksheet?length=8&seed=1")  # Whoever studies meets an exercise, which loads sympy.
        for ahead in (0, AHEAD):
            yield (
                f"Answer, then the next card and {ahead} more, ms",
                _step_ms(client, ahead, min(10 * runs, cards // 400 + 1)),
            )
        for name, path in _PATHS.items():
            yield f"{name}, ms", median_ms(partial(client.fetch, path), 2 * runs)
        yield "Peak memory after all that, MB", server.peak_megabytes()
        yield (
            "Export with progress, ms",
            milliseconds(lambda: client.fetch(f"/api/v1/export?with_progress=1&{_DECK}")),
        )
        yield "Peak memory after the export, MB", server.peak_megabytes()
    with serving(Config(folder / "empty")) as server:
        package = (folder / "collection.apkg").read_bytes()
        yield (
            "Import with history, ms",
            milliseconds(lambda: Client(server.port).fetch("/api/v1/imports?name=a.apkg", package)),
        )
        yield "Peak memory after the import, MB", server.peak_megabytes()


def _step_ms(client: Client, ahead: int, steps: int) -> float:
    path = f"/study/next?{_DECK}&ahead={ahead}"
    shown: list[dict[str, Any]] = [client.api(path)["card"]]

    def step() -> None:
        card = shown.pop()
        client.api(
            "/study/answers",
            {"request_id": str(uuid4()), "card_id": card["id"], "seq": card["seq"], "rating": 3},
        )
        shown.append(client.api(path)["card"])

    return median_ms(step, steps)
