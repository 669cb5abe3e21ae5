"""The longest that another learner waits, over HTTP, during someone's import, undo, export or fit."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from uuid import uuid4

from ardoise.config import Config
from ardoise.services.core import settings
from ardoise.services.maintenance import startup
from ardoise_cards.scheduling import fitting
from benchmarks import collection, server
from benchmarks.measuring import milliseconds
from benchmarks.programs import now
from benchmarks.seats import PASSWORD, new_learner

HEADER = ("Work", "Takes, s", "Worst read, ms", "Worst answer, ms", "Worst `/health`, ms", "Errors")
_IMPORTER, _NEIGHBOUR = "importer", "neighbour"
_PAUSE_SECONDS = 0.1
_NEIGHBOURS_CARDS = 3000


class _User:
    """Signed in as a browser is, since a fit has a page and no route in the API."""

    def __init__(self, port: int, name: str) -> None:
        self._origin = f"http://127.0.0.1:{port}"
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.fetch("/sign-in", urlencode({"name": name, "password": PASSWORD}).encode())

    def fetch(self, path: str, body: bytes | None = None, method: str | None = None) -> bytes:
        headers = {"Content-Type": "application/json"} if path.startswith("/api/") else {}
        with self._opener.open(Request(self._origin + path, body, headers, method=method)) as reply:
            return bytes(reply.read())

    def api(self, path: str, body: bytes | None = None) -> Any:
        return json.loads(self.fetch(f"/api/v1{path}", body))

    def bring(self, path: Path, is_preview: bool = False) -> None:
        query = urlencode({"name": path.name, "dry_run": is_preview})
        counts = self.api(f"/imports?{query}", path.read_bytes())
        assert counts["notes"] or counts["updated"]

    def undo(self) -> None:
        self.fetch(f"/api/v1/imports/{self.api('/imports')['imports'][0]['id']}", method="DELETE")

    def answer(self) -> float:
        """The milliseconds of the answer alone."""
        card = self.api("/study/next?deck=own")["card"]
        body = {"request_id": str(uuid4()), "card_id": card["id"], "seq": card["seq"], "rating": 4}
        return milliseconds(lambda: self.api("/study/answers", json.dumps(body).encode()))

    def read(self, path: str) -> float:
        return milliseconds(lambda: self.fetch(path))


def measure(config: Config, cards: int) -> Iterator[Sequence[object]]:
    with closing(startup.open_data(config, now())) as database:
        new_learner(database, _IMPORTER, "en")
        unlimited = settings.Settings(new_per_day=_NEIGHBOURS_CARDS, reviews_per_day=_NEIGHBOURS_CARDS)
        settings.change(database, new_learner(database, _NEIGHBOUR, "en"), unlimited)
    with server.serving(config) as served:
        importer, neighbour = _User(served.port, _IMPORTER), _User(served.port, _NEIGHBOUR)
        neighbour.bring(_table(config.folder / "own.csv", _NEIGHBOURS_CARDS, "own"))
        probes = (partial(neighbour.read, "/cards"), neighbour.answer, partial(neighbour.read, "/health"))
        for probe in probes:
            probe()  # The first request of a kind is slower.
        for name, work in _works(config, importer, cards):
            yield name, *_beside(work, probes)


def _works(config: Config, importer: _User, cards: int) -> Iterator[tuple[str, Callable[[], object]]]:
    table, package = config.folder / "table.csv", config.folder / "package.apkg"
    collection.write_package(cards, package)
    _table(table, cards, "first")
    yield "Nothing", lambda: time.sleep(2)
    yield "Preview of a table", lambda: importer.bring(table, is_preview=True)
    yield "Its import", lambda: importer.bring(table)
    _table(table, cards, "corrected")
    yield "Its import with every row corrected", lambda: importer.bring(table)
    yield "Undo of the corrections", importer.undo
    yield "Undo of the table", importer.undo
    yield "Preview of an Anki package", lambda: importer.bring(package, is_preview=True)
    yield "Import of the package", lambda: importer.bring(package)
    if fitting.is_available():
        yield "Fit to its reviews", lambda: importer.fetch("/settings/parameters/fit", b"")
    yield (
        "Its export",
        lambda: importer.fetch(f"/api/v1/export?deck={collection.ROOT_DECK}&with_progress=true"),
    )
    yield "Undo of the package", importer.undo

    def command(*arguments: str | Path) -> None:
        line = [server.SCRIPTS / "ardoise", *arguments, "--user", _IMPORTER]
        subprocess.run(line, env=server.environment(config), stdout=subprocess.DEVNULL, check=True)

    yield "`ardoise import` of the package", lambda: command("import", package)
    yield "`ardoise undo-import`", lambda: command("undo-import")


def _table(path: Path, rows: int, edition: str) -> Path:
    lines = (
        f"What does term {n} of this course mean?,The {edition} definition of term {n}\n" for n in range(rows)
    )
    path.write_text("question,answer\n" + "".join(lines), "utf-8")
    return path


def _beside(work: Callable[[], object], probes: Sequence[Callable[[], float]]) -> Sequence[object]:
    """The seconds that the work takes, the worst wait of each probe meanwhile, and how many probes failed."""
    is_done = Event()
    errors: list[OSError] = []

    def worst_ms(probe: Callable[[], float]) -> float:
        worst = 0.0
        while not is_done.wait(_PAUSE_SECONDS):
            try:
                worst = max(worst, probe())
            except OSError as error:
                errors.append(error)
        return worst

    with ThreadPoolExecutor(len(probes)) as threads:
        waits = threads.map(worst_ms, probes)
        try:
            seconds = milliseconds(work) / 1000
        finally:
            is_done.set()
    return seconds, *waits, len(errors)
