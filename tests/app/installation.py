import re
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random
from types import SimpleNamespace
from uuid import uuid4

from ardoise.config import Config
from ardoise.services.access import administration
from ardoise.services.maintenance import startup
from ardoise.services.transfer import imports
from ardoise.services.transfer.import_job import Request
from ardoise.store import log
from ardoise.store.base import as_json
from ardoise.store.database import Database
from ardoise.store.tables import QuestionRow
from ardoise_cards.scheduling.state import State, replay
from tests.reuse import app_for

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
PASSWORD = "craie et éponge"


class Installation:
    """A data folder and its service, with a clock that the test moves.

    `is_copy` says that the data is a copy of what `set_up` left, so that a start would find nothing to do.
    """

    def __init__(self, folder, database_url=None, is_copy=False, **config):
        self.folder, self._clock, self.name = folder, SimpleNamespace(now=START), None
        folder.mkdir(exist_ok=True)
        self.config = Config(folder, database_url, **config)
        self.database = (
            Database(folder, database_url) if is_copy else startup.open_data(self.config, self.now)
        )
        self.app = app_for(self.config, self.database, lambda: self.now, Random(1))
        self.client = self.app.test_client()

    @property
    def now(self):
        return self._clock.now

    @now.setter
    def now(self, moment):
        self._clock.now = moment

    @property
    def learner(self):
        return administration.learner_named(self.database, self.name)

    def with_accounts(self, **config):
        """The same data with accounts on, in the browser of the solo learner, who is now "admin"."""
        admin = copy(self)
        admin.config = replace(self.config, has_accounts=True, **config)
        admin.app = app_for(admin.config, self.database, lambda: self.now, Random(1))
        secret = administration.reset_link(self.database, self.learner, self.learner.id, self.now)
        return admin.visitor().join(secret, "admin")

    def visitor(self):
        """Another browser."""
        other = copy(self)
        other.client, other.name = self.app.test_client(), None
        return other

    def join(self, secret, name):
        self.submit_form(f"/join/{secret}", name=name, password=PASSWORD)
        self.name = name
        self.settle(time_zone="UTC")
        return self

    def invited(self, name):
        return self.visitor().join(
            administration.invite(self.database, self.learner, name, 1, self.now), name
        )

    def wait(self, **duration):
        self.now += timedelta(**duration)

    def get(self, path, **query):
        reply = self.client.get(f"/api/v1{path}", query_string=query)
        assert reply.status_code == 200, reply.text
        return reply.json

    def post(self, path, status=200, **body):
        reply = self.client.post(f"/api/v1{path}", json={"request_id": str(uuid4()), **body})
        assert reply.status_code == status, reply.text
        return reply.json

    def next(self, **query):
        return self.get("/study/next", **query)["card"]

    def answer(self, card, status=200, **body):
        return self.post("/study/answers", status, card_id=card["id"], seq=card["seq"], **body)

    def parts(self, question):
        """From the database: the API keeps keys and mistakes to itself."""
        with self.database.reading() as session:
            return {part["id"]: part for part in session.get(QuestionRow, question["id"]).content["parts"]}

    def keys(self, question):
        parts = self.parts(question)
        return {name: part["expected"]["key"] for name, part in parts.items() if not part["step"]}

    def quiz(self, *families, status=201, **body):
        return self.post("/quizzes", status, **{"families": families, "length": len(families) or 4, **body})

    def save(self, question, answers, status=204, **query):
        path = f"/api/v1/questions/{question['id']}/draft"
        reply = self.client.put(path, json={"answers": answers}, query_string=query)
        assert reply.status_code == status, reply.text

    def submit(self, question, answers, status=200):
        return self.post(f"/questions/{question['id']}/answers", status, answers=answers)

    def solve(self, question):
        return self.submit(question, self.keys(question))

    def give_up(self, question):
        return self.post(f"/questions/{question['id']}/solution")

    def grade(self, card, rating):
        """Any card: an exercise is solved, or given up for Again."""
        if card["kind"] != "exercise":
            return self.answer(card, rating=rating)
        if rating == 1:
            return self.give_up(card["question"])
        return self.answer(card, answers=self.keys(card["question"]))

    def reach_exercise(self):
        while (card := self.next())["kind"] != "exercise":
            self.answer(card, rating=4)
        return card

    def study_day(self, rating=4, **query):
        seen = []
        while card := self.next(ahead=0, **query):
            seen.append(card)
            self.grade(card, rating)
        return seen

    def settle(self, status=204, **settings):
        reply = self.client.patch("/api/v1/settings", json=settings)
        assert reply.status_code == status, reply.text
        return reply

    def submit_form(self, path, status=303, **fields):
        reply = self.client.post(path, data={"request_id": str(uuid4()), **fields})
        assert reply.status_code == status, reply.text
        return reply

    def change(self, change, *cards, status=200, **body):
        return self.post("/study/changes", status, change=change, card_ids=[c["id"] for c in cards], **body)

    def state(self, card):
        with self.database.reading() as session:
            return log.current(session, self.learner.id, card["id"])[1]

    def own_deck(self, name, count, note="Q: {n}\nA: a"):
        sections = "".join(
            f"## {name.replace(':', '')}.{n}\n{note.replace('{n}', str(n))}\n" for n in range(count)
        )
        file = self.folder / "own.md"
        file.write_text(f'+++\ndeck = "{name}"\n+++\n{sections}', "utf-8")
        self.bring(file)

    def bring(self, path, **options):
        return imports.import_file(self.database, self.learner, path, Request(path.name, self.now, **options))

    def package(self, **query):
        with self.client.get("/api/v1/export", query_string=query) as reply:
            assert reply.status_code == 200, reply.text
            return reply.data

    def saved_package(self, **query):
        path = self.folder / "saved.apkg"
        path.write_bytes(self.package(**query))
        return path

    def agrees_with_its_log(self):
        card_ids, user_id = [each for (each,) in self.sql("SELECT id FROM cards")], self.learner.id
        owned = "SELECT cards.id, is_started FROM cards JOIN notes ON notes.id = note_id WHERE owner_id = ?"
        own = dict(self.sql(owned, user_id))
        started = {card_id for card_id, is_started in own.items() if is_started}
        histories = {card_id: [] for card_id in card_ids}
        with self.database.reading() as session:
            versions = log.versions(session, user_id, card_ids)
            for event in log.events_of(session, user_id, card_ids):
                histories[event.card_id].append(log.logged(event))
        for card_id, history in histories.items():
            state = replay(history)
            assert (len(history), state) == versions.get(card_id, (0, State()))
            assert (card_id in started) == (card_id in own and state.is_started)

    def restart(self):
        """Forgets what the process held in memory about this database, such as its cached queues."""
        self.database.close()
        self.database = Database(self.folder, self.config.database_url)
        self.app = app_for(self.config, self.database, lambda: self.now, Random(1))
        self.client = self.app.test_client()

    def sql(self, statement, *values):
        """A change to rows discards the cached queues, as the service's own writes do. Nothing else does."""
        if self.config.database_url:
            statement = statement.replace("%", "%%").replace("?", "%s")
        changes_rows = re.search(r"^(WITH .*)?(INSERT|UPDATE|DELETE) ", statement)
        with self.database.writing(keep_queue_cache=not changes_rows) as session:
            result = session.connection().exec_driver_sql(statement, values)
            return [tuple(map(_as_on_sqlite, row)) for row in result] if result.returns_rows else None


def set_up(folder, database_url=None):
    installation = Installation(folder, database_url)
    installation.sql("UPDATE users SET time_zone = 'UTC'")
    installation.database.close()


def _as_on_sqlite(value):
    return as_json(value) if isinstance(value, dict | list) else value
