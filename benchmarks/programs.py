"""The same work asked of each program."""

from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import cast
from urllib.parse import urlencode
from uuid import uuid4

from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest
from anki.scheduler.v3 import CardAnswer, Scheduler
from sqlalchemy import select

from ardoise.config import Config
from ardoise.services.browsing import card_search
from ardoise.services.core import learners
from ardoise.services.core.card_events import Action
from ardoise.services.maintenance import startup
from ardoise.services.studying import next_cards, study
from ardoise.services.studying.queue import Selection
from ardoise.services.transfer import anki_export, import_job, imports
from ardoise.services.transfer.import_job import Request
from ardoise.store import review_history
from ardoise.store.tables import CardRow, NoteRow
from ardoise_cards.exchange.anki.reader import open_package
from benchmarks import collection
from benchmarks.server import Client


def now() -> datetime:
    return datetime.now(UTC)


class Anki:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder, self._anki = folder, Collection(str(folder / "collection.anki2"))
        self._anki.set_config("fsrs", True)
        self._anki.load_browser_card_columns()

    def bring(self, package: Path) -> int:
        options = ImportAnkiPackageOptions(with_scheduling=True)
        self._anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(package), options=options))
        return int(self._anki.card_count())

    def export(self) -> None:
        collection.export(self._anki, self.folder / "out.apkg")

    def reopen(self) -> None:
        deck_id = self._anki.decks.id(collection.ROOT_DECK)
        assert deck_id is not None
        self._anki.decks.select(deck_id)
        self.close()
        self._anki.reopen()
        self._anki.load_browser_card_columns()

    def close(self) -> None:
        self._anki.close()

    def next_card(self) -> str:
        """Both sides, and the labels of the four buttons."""
        scheduler = cast(Scheduler, self._anki.sched)
        [queued] = scheduler.get_queued_cards().cards
        self._card, self._states = self._anki.get_card(queued.card.id), queued.states
        self._card.start_timer()
        scheduler.describe_next_states(queued.states)
        return self._card.question() + self._card.answer()

    def answer(self) -> None:
        scheduler = cast(Scheduler, self._anki.sched)
        scheduler.answer_card(
            scheduler.build_answer(card=self._card, states=self._states, rating=CardAnswer.GOOD)
        )

    def list_decks(self) -> object:
        return self._anki.sched.deck_due_tree()

    def search(self, word: str) -> int:
        """Without accents, a word needs Anki's slower kind of search."""
        found = self._anki.find_cards(f"nc:{word}" if word.isascii() else word)
        for card_id in found[: card_search.PAGE_SIZE]:
            self._anki.browser_row_for_id(card_id)
        return len(found)


class Ardoise:
    def __init__(self, folder: Path) -> None:
        self.folder, self.database = folder, startup.open_data(Config(folder), now())
        self._learner = learners.solo(self.database)

    def bring(self, path: Path) -> int:
        return imports.import_file(self.database, self._learner, path, Request(path.name, now())).cards_added

    def bring_history(self, package: Path) -> None:
        """For the deck files' notes, which no package can name."""
        learner, request = self._learner, Request(package.name, now())
        cards = select(NoteRow.permanent_id, CardRow.id).join(NoteRow.cards).order_by(CardRow.id)
        with open_package(package) as opened, import_job.running(self.database, learner, request) as job:
            ids: dict[str, list[int]] = {}
            for name, card_id in job.session.execute(cards):
                ids.setdefault(name, []).append(card_id)
            by_card = {
                card_id: review_history.Addition(card.reviews, card.state)
                for note in opened.notes(learner.policy, now(), True)
                for card_id, card in zip(ids[note.guid], note.cards, strict=True)
                if card.state
            }
            review_history.add(job.plan, by_card, learner.policy, now())
            job.report.schedules_added = len(by_card)

    def export(self) -> None:
        with (self.folder / "out.apkg").open("wb") as target:
            anki_export.export(self.database, self._learner, target, collection.ROOT_DECK, now(), True)

    def reopen(self) -> None:
        self.close()
        self.database = startup.open_data(Config(self.folder), now())

    def close(self) -> None:
        self.database.close()

    def next_card(self) -> str:
        selection = Selection(collection.ROOT_DECK)
        card = next_cards.in_review(self.database, self._learner, selection, now(), Random(), ahead=0).card
        assert card is not None
        self._card = card
        return card.front + card.back

    def answer(self) -> None:
        study.rate(
            self.database, self._learner, self._card.id, self._card.seq, 3, Action(str(uuid4()), now())
        )


class ServedArdoise:
    """Through the API of a running server."""

    def __init__(self, client: Client, deck: str | None = None) -> None:
        self._client, self._within = client, {"deck": deck} if deck else {}

    def next_card(self) -> str:
        self._card = self._client.api(f"/study/next?{urlencode(self._within)}")["card"]
        return str(self._card["front"] + self._card["back"])

    def answer(self) -> None:
        rating = {"card_id": self._card["id"], "seq": self._card["seq"], "rating": 3}
        self._client.api("/study/answers", {"request_id": str(uuid4()), **rating})

    def list_decks(self) -> object:
        return self._client.api("/decks")

    def search(self, word: str) -> int:
        query = urlencode({"q": word, "limit": card_search.PAGE_SIZE})
        return int(self._client.api(f"/cards?{query}")["total"])
