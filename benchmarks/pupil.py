"""One learner of a class, who makes the requests that Chromium makes on the real pages.

| The learner | The requests |
|---|---|
| Rates a card | `POST /study/actions`, for each batch |
| Is shown an exercise | None: the device has it |
| Types a part of it | `POST /questions/ID/readings` |
| Checks the answer | The form's post, whose reply has the marks or the second try |
| Has missed it | `POST /study/day`, for its new numbers |

No draft is sent: that takes a pause of three seconds between typing and checking.
"""

from collections.abc import Mapping
from random import Random
from urllib.parse import urlencode
from uuid import uuid4

from ardoise_engine.question import Part
from benchmarks.browser import Browser
from benchmarks.feed import Feed
from benchmarks.seats import Seat

_SHARE_OF_WRONG_TRIES = 0.25
_WRONG = "98765"
_FORM = "Content-Type: application/x-www-form-urlencoded\r\nArdoise-Panel: 1\r\n"


class Pupil:
    def __init__(self, seat: Seat, port: int) -> None:
        self.browser, self._seat, self._rng = Browser(seat), seat, Random(seat.number)
        self.browser.port = port
        self.feed = Feed(self.browser, seat.deck, seat.number)
        self.does_exercises = seat.deck is not None
        self.parts_by_question: Mapping[int, list[Part]] = {}

    def arrive(self, port: int) -> None:
        """Starts a day's review, on a device that holds its cards."""
        self.browser.close()
        self.browser.port = port
        self.feed.refresh()

    def to_type(self) -> list[Part]:
        return [part for part in self._parts if not part.options] if self.does_exercises else []

    def type(self, part: Part) -> None:
        cells = _cells(part)
        body = {"part": part.id, "typed": cells if len(cells) > 1 else cells[0]}
        self.browser.api(f"/questions/{self._question_id}/readings", body)

    def answer(self) -> None:
        """Gives one rating or one try. It returns once the learner can go on."""
        if not self.does_exercises:
            return self.feed.rate()
        is_wrong, request_id = self._rng.random() < _SHARE_OF_WRONG_TRIES, str(uuid4())
        typed = [
            (f"part-{part.id}", _WRONG if is_wrong and not part.options else text)
            for part in self._parts
            for text in _cells(part)
        ]
        fields = [("made_for", self._seat.namespace), ("request_id", request_id), ("duration_ms", 5000)]
        address = f"/questions/{self._question_id}/answer?deck={self._seat.deck}"
        panel = self.browser.fetch("POST", address, urlencode([*fields, *typed]).encode(), _FORM)
        if b"data-event" in panel:
            return self.feed.note_marked(request_id, comes_back=b"data-comes-back" in panel)
        if not is_wrong:
            raise OSError(f"The keys of question {self._question_id} did not finish it.")
        return None

    @property
    def _question_id(self) -> int:
        return int(self.feed.card["exercise"]["id"])

    @property
    def _parts(self) -> list[Part]:
        return self.parts_by_question[self._question_id]


def _cells(part: Part) -> list[str]:
    return [part.expected.key] if part.options else [box.expected.key for box in part.boxes]
