"""A learner in Chromium, on the real pages of one version of Ardoise. The clocks skip the thinking."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import Page

from ardoise.store.packed_questions import unpacked
from benchmarks.server import Client

CARD_SECONDS, EXERCISE_SECONDS = 5, 60
_SHARES_OF_RATINGS = (10, 10, 75, 5)
_COUNT_FETCHES = """{
    const send = fetch;
    window.fetching = 0;
    window.fetch = (...given) => (fetching++, send(...given).finally(() => fetching--));
}"""
_ON_SCREEN = """() => !window.fetching && document.readyState === "complete" && (
    location.pathname === "/review/done" ? "done"
    : document.querySelector("#answer") ? "exercise"
    : document.querySelector("#review[aria-busy=false]") && "card")"""
_REVEAL = """() => {
    const press = () => document.body.dispatchEvent(new KeyboardEvent("keydown", {key: " ", bubbles: true}));
    for (let links = 0; document.getElementById("grades").hidden && links < 50; links++) press();
}"""


@dataclass
class ClockedServer:
    folder: Path
    port: int
    _process: subprocess.Popen[str]
    ahead_seconds: float = 0
    requests: list[tuple[str, float]] = field(default_factory=list)
    """Each path, with the processor seconds that the server had used before it."""

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def skip(self, seconds: float = 0) -> float:
        """Returns the processor seconds that the server has used."""
        assert self._process.stdin
        assert self._process.stdout
        self.ahead_seconds += seconds
        print(self.ahead_seconds, file=self._process.stdin, flush=True)
        reply = json.loads(self._process.stdout.readline())
        self.requests += map(tuple, reply["requests"])
        return float(reply["seconds"])

    def send(self, method: str, path: str, body: object) -> None:
        with closing(Client(self.port)) as client:
            client.fetch(f"/api/v1{path}", json.dumps(body).encode(), method)

    def submit(self, path: str, form: Mapping[str, str]) -> None:
        build_opener(ProxyHandler({})).open(self.url + path, urlencode(form).encode()).close()

    def column(self, query: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.folder / "ardoise.sqlite3")) as database:
            return [value for (value,) in database.execute(query, values)]


@contextmanager
def serving(source: Path, folder: Path) -> Iterator[ClockedServer]:
    """`source` holds the code of a version."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ARDOISE_")} | {
        "ARDOISE_DATA": str(folder),
        "PYTHONPATH": os.pathsep.join(str(source / part) for part in ("app", "cards", "engine")),
    }
    command = [sys.executable, "-P", str(Path(__file__).with_name("clocked_serve.py"))]
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout
            [port] = re.findall(r"http://\S+:(\d+)/", process.stdout.readline())
            yield ClockedServer(folder, int(port), process)
        finally:
            process.terminate()


def rating(rng: Random) -> int:
    return rng.choices((1, 2, 3, 4), _SHARES_OF_RATINGS)[0]


def reveal(page: Page) -> None:
    page.evaluate(_REVEAL)


class Sitting:
    def __init__(self, page: Page, server: ClockedServer) -> None:
        self._page, self.server = page, server
        page.clock.install()
        page.add_init_script(_COUNT_FETCHES)

    def skip(self, seconds: int) -> None:
        self.server.skip(seconds)
        self._page.clock.fast_forward(1000 * seconds)

    def study_a_day(self, rng: Random) -> Iterator[None]:
        """From Today to the page at the end, with all that they fetch. It pauses after each answer."""
        self._page.goto(self.server.url)
        self._until_quiet()
        self._page.goto(f"{self.server.url}/review")
        while (shown := self._on_screen()) != "done":
            self._solve() if shown == "exercise" else self._rate(rating(rng))
            yield
        self._until_quiet()
        self._page.goto("about:blank")

    def _on_screen(self) -> str:
        self._page.wait_for_timeout(20)  # A reply may lead to another request.
        return str(self._page.wait_for_function(_ON_SCREEN, polling=10).json_value())

    def _until_quiet(self) -> None:
        """The service worker's requests count too, so the server is the one to ask."""
        seen = -1
        while seen < len(self.server.requests) or self._page.evaluate("fetching"):
            seen = len(self.server.requests)
            self._page.wait_for_timeout(1500)
            self.server.skip()

    def _rate(self, grade: int) -> None:
        self.skip(CARD_SECONDS)
        self._page.wait_for_function("() => !fetching", polling=10)  # A batch may have fallen due.
        reveal(self._page)
        self._page.keyboard.press(f"Digit{grade}")

    def _solve(self) -> None:
        question_id = self._page.get_attribute("#answer", "data-question")
        [content] = self.server.column("SELECT content FROM questions WHERE id = ?", question_id)
        for part in (part for part in unpacked(json.loads(content))["parts"] if not part["step"]):
            key = part["expected"]["key"]
            if part["options"]:
                self._page.check(f"#{part['id']}-{key}")
                continue
            for place, cell in enumerate(re.sub(r"[][]", "", key).split(",")):
                self._page.fill(f"#{part['id']}-{place}", cell)
        self.skip(EXERCISE_SECONDS)
        self._on_screen()
        self._page.click("#check")
        self._page.click("#continue")
