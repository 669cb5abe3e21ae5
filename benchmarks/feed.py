"""Studying through the API, with the requests that the review page's `card_feed.js` and `outbox.js` make."""

from collections import deque
from datetime import UTC, datetime
from random import Random
from typing import Any, Protocol
from urllib.parse import urlencode
from uuid import uuid4

BATCH_SIZES = (4, 5, 6)
"""A batch leaves 15 to 30 seconds after its first answer, and a card takes 5 seconds."""
_GOOD, _DAY_SECONDS = 3, 86_400


class Api(Protocol):
    def api(self, path: str, body: object) -> Any: ...


class Feed:
    """Rates every card Good. A card in its learning steps comes back after the others."""

    def __init__(self, client: Api, deck: str | None, seed: int = 0) -> None:
        self.client, self._query = client, urlencode({"deck": deck} if deck else {})
        self.acknowledged: list[str] = []
        self._version: str | None = None
        self._cards: dict[int, dict[str, Any]] = {}
        self._waiting: list[dict[str, object]] = []
        self._rng = Random(seed)
        self._batch_size = self._rng.choice(BATCH_SIZES)
        self.refresh()

    @property
    def card(self) -> dict[str, Any]:
        return self._cards[self._queue[0]]

    def rate(self) -> None:
        card, request_id = self._cards[self._queue.popleft()], str(uuid4())
        outcomes = card["stages"][card["stage"]]["outcomes"]
        self._waiting.append(
            {
                "request_id": request_id,
                "duration_ms": 5_000,
                "answered_at": datetime.now(UTC).isoformat(),
                "action": "answer",
                "card_id": card["id"],
                "seq": card["seq"],
                "after": card["after"],
                "rating": _GOOD,
                "shown_days": [outcome["seconds"] // _DAY_SECONDS for outcome in outcomes],
            }
        )
        card.update(after=[*card["after"], request_id], stage=outcomes[_GOOD - 1]["next"])
        if card["stage"] is not None:
            self._queue.append(card["id"])
        if not self._queue:
            self.refresh()
        elif len(self._waiting) >= self._batch_size:
            self.send()

    def note_marked(self, request_id: str, comes_back: bool) -> None:
        """The server has marked the exercise on screen."""
        self.acknowledged.append(request_id)
        self._queue.popleft()
        if comes_back or not self._queue:
            self.refresh()

    def send(self) -> None:
        if self._waiting:
            results = self.client.api("/study/actions", {"actions": self._waiting})["results"]
            self.acknowledged += [str(action["request_id"]) for action in self._waiting]
            self._waiting, self._batch_size = [], self._rng.choice(BATCH_SIZES)
            if not all(result["event"] for result in results):
                raise OSError(f"An answer was refused: {results}")

    def refresh(self) -> None:
        self.send()
        is_complete = False
        while not is_complete:
            held = [[key, card["seq"] + len(card["after"])] for key, card in self._cards.items()]
            reply = self.client.api(f"/study/day?{self._query}", {"version": self._version, "held": held})
            self._version, is_complete = reply["version"], reply["is_complete"]
            for key in reply["dropped"]:
                del self._cards[key]
            self._cards |= {card["id"]: card | {"stage": 0, "after": []} for card in reply["cards"]}
        [today] = reply["days"]
        listed = today["reviews"] + today["new"] + today["learning"]
        self._queue: deque[int] = deque(key for key in listed if key in self._cards)
