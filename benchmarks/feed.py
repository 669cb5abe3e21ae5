"""Studying through the API, with the requests that the review page's `card_feed.js` makes."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from benchmarks.server import Client

FEW, LEAST_IN_RESERVE, MOST_IN_RESERVE = 2, 8, 16


class Feed:
    card: dict[str, Any]

    def __init__(self, client: Client, deck: str | None) -> None:
        self.client, self._selection, self._held = client, f"&deck={deck}" if deck else "", 0
        self.refresh()

    def answer(self, answer: Mapping[str, object]) -> str:
        """Returns the id of the request, once the server has acknowledged it."""
        request_id = str(uuid4())
        body = {"request_id": request_id, "card_id": self.card["id"], "seq": self.card["seq"], **answer}
        body |= {"duration_ms": 5_000, "answered_at": datetime.now(UTC).isoformat()}
        assert self.client.api("/study/answers", body)["event"]
        # An exercise has a page of its own, after which review starts afresh.
        self._held = 0 if self.card["question"] else self._held - 1
        return request_id

    def refresh(self) -> None:
        ahead = MOST_IN_RESERVE if self._held <= LEAST_IN_RESERVE else FEW
        reply = self.client.api(f"/study/next?ahead={ahead}{self._selection}")
        self.card, self._held = reply["card"], max(self._held, 1 + len(reply["upcoming"]))
