"""One learner of a class, who makes the requests that Chromium makes on the real pages.

| The learner | The requests |
|---|---|
| Rates a card | `POST /study/actions`, for each of the day's first 10 answers and then for every 7 |
| Types a part of an exercise | `POST /questions/ID/readings` |
| Checks the answer | `GET /settings` as a sign of life, the form's post, and the page with the result |
| Continues | `POST /study/day`, and the next exercise's page |

Static files and the service worker are not asked for, since a browser keeps them. No draft is sent either:
that takes a pause of three seconds between typing and checking.
"""

import re
from collections.abc import Mapping
from urllib.parse import urlencode

from ardoise_engine.question import Part
from benchmarks.browser import Browser
from benchmarks.feed import SENT_SINGLY, Feed
from benchmarks.seats import Seat

SINGLY_MEASURED = 5
"""With the batch that follows them, these answers fill a minute."""
_REQUEST_ID = re.compile(rb'name="request_id" value="([^"]+)"')
_FORM = "Content-Type: application/x-www-form-urlencoded\r\n"


class Pupil:
    def __init__(self, seat: Seat, port: int) -> None:
        self.browser, self._seat = Browser(seat), seat
        self.browser.port = port
        self.feed = Feed(self.browser, seat.deck)
        self.does_exercises = seat.deck is not None
        self.parts_by_question: Mapping[int, list[Part]] = {}
        self._request_id = ""

    def arrive(self, port: int) -> None:
        """Joins a day's review while its answers are still sent singly, on a device that holds its cards."""
        self.browser.close()
        self.browser.port, self.feed.given = port, SENT_SINGLY - SINGLY_MEASURED
        self.go_on()

    def go_on(self) -> None:
        self.feed.refresh()
        if self.does_exercises:
            request_id, *_ = _REQUEST_ID.findall(self.browser.fetch("GET", self._address()))
            self._request_id = request_id.decode()

    def to_type(self) -> list[Part]:
        return [part for part in self._parts if not part.options] if self.does_exercises else []

    def type(self, part: Part) -> None:
        cells = _cells(part)
        body = {"part": part.id, "typed": cells if len(cells) > 1 else cells[0]}
        self.browser.api(f"/questions/{self._question_id}/readings", body)

    def answer(self) -> None:
        """An exercise is solved at the first try, and this returns once the next one is on screen."""
        if not self.does_exercises:
            return self.feed.rate()
        self.browser.fetch("GET", "/api/v1/settings?lang=fr")
        typed = [(f"part-{part.id}", text) for part in self._parts for text in _cells(part)]
        fields = [("made_for", self._seat.namespace), ("request_id", self._request_id), ("duration_ms", 5000)]
        form = urlencode([*fields, *typed]).encode()
        self.browser.fetch("POST", self._address("/answer"), form, _FORM, status=303)
        if b'id="continue"' not in self.browser.fetch("GET", self._address()):
            raise OSError(f"The keys of question {self._question_id} did not finish it.")
        self.feed.acknowledged.append(self._request_id)
        return self.go_on()

    @property
    def _question_id(self) -> int:
        return int(self.feed.card["exercise"]["id"])

    @property
    def _parts(self) -> list[Part]:
        return self.parts_by_question[self._question_id]

    def _address(self, action: str = "") -> str:
        return f"/questions/{self._question_id}{action}?deck={self._seat.deck}"


def _cells(part: Part) -> list[str]:
    return [part.expected.key] if part.options else [box.expected.key for box in part.boxes]
