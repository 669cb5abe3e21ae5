"""A real server keeps what it acknowledged, once, though it is killed or runs out of room."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from itertools import cycle
from random import Random

import pytest

from ardoise.services.access import credentials
from ardoise.store import log
from ardoise_cards.scheduling.state import replay
from tests.running import exchange, limit_files, serving, wait_until

pytestmark = pytest.mark.crash

ANSWERS = "/api/v1/study/answers"


class Client:
    """Answers its cards in turn. As a page does, it sends an answer again until it has a reply."""

    def __init__(self, name, user, card_ids):
        self.name, self.user_id, self.rng = name, user.learner.id, Random(name)
        token = credentials.make_token(user.database, user.learner, name, user.now)
        self.headers = {"Authorization": f"Bearer {token}"}
        self.seqs, self.turns = dict.fromkeys(card_ids, 0), cycle(card_ids)
        self.acknowledged, self.pending = {}, self.draw()

    def draw(self):
        card_id, request_id = next(self.turns), f"{self.name} {sum(self.seqs.values())}"
        rating = self.rng.randint(1, 4)
        return {"request_id": request_id, "card_id": card_id, "seq": self.seqs[card_id], "rating": rating}

    def send(self, service, body):
        status, reply = exchange(service.connect(), "POST", ANSWERS, body, self.headers)
        return json.loads(reply)["event"] if status == 200 else (status, reply)

    def answer(self, service):
        body = self.pending
        receipt = self.send(service, body)
        if isinstance(receipt, dict):
            row = (receipt["event_id"], self.user_id, body["card_id"], body["seq"] + 1, body["rating"])
            self.acknowledged[body["request_id"]] = row
            self.seqs[body["card_id"]] += 1
            self.last, self.pending = (body, receipt), self.draw()
        return receipt

    def answer_until_cut_off(self, service):
        try:
            while True:
                assert isinstance(reply := self.answer(service), dict), reply
        except (OSError, HTTPException):
            return


@pytest.fixture
def clients(admin):
    """Three users, each on two devices."""
    users = [admin, admin.invited("lecturer"), admin.invited("student")]
    cards = [card["id"] for card in admin.get("/cards", limit=40)["cards"] if card["kind"] != "exercise"]
    return [Client(f"{user.name} {n}", user, cards[n:12:2]) for user in users for n in range(2)]


def count(clients):
    return sum(len(client.acknowledged) for client in clients)


def check_the_log(admin, clients):
    """Besides what was acknowledged, it may hold only the answers whose reply was lost."""
    rows = admin.sql("SELECT request_id, id, user_id, card_id, seq, rating FROM events")
    unanswered = {client.pending["request_id"] for client in clients}
    expected = [(key, *row) for client in clients for key, row in client.acknowledged.items()]
    assert sorted(row for row in rows if row[0] not in unanswered) == sorted(expected)
    with admin.database.reading() as session:
        for client in clients:
            for card_id in client.seqs:
                history = list(map(log.logged, log.events_of(session, client.user_id, [card_id])))
                assert log.current(session, client.user_id, card_id) == (len(history), replay(history))
    admin.database.close()  # So that the server alone holds the file, and recovers it.
    return len(rows)


def test_every_acknowledged_answer_outlives_sigkill_exactly_once(admin, clients):
    rng = Random(9)
    with ThreadPoolExecutor(len(clients)) as threads, serving(admin) as service:
        for _ in range(4):
            goal = count(clients) + rng.randint(10, 50)
            running = [threads.submit(client.answer_until_cut_off, service) for client in clients]
            wait_until(lambda goal=goal: count(clients) >= goal)
            time.sleep(rng.uniform(0, 0.05))
            service.kill()
            for each in running:
                each.result()
            service.start()
            check_the_log(admin, clients)
            for client in clients:
                assert isinstance(client.answer(service), dict)
            assert check_the_log(admin, clients) == count(clients)
        for client in clients:
            body, receipt = client.last
            assert client.send(service, body) == receipt
    assert check_the_log(admin, clients) == count(clients)


@pytest.mark.postgresql
def test_every_acknowledged_answer_outlives_killed_connections_exactly_once(admin, clients):
    rng, refusals, is_over = Random(5), set(), False

    def keep_answering(client):
        while not is_over:
            if not isinstance(reply := client.answer(service), dict):
                refusals.add((reply[0], json.loads(reply[1])["error"]["message"].split(".")[0]))

    with serving(admin) as service, ThreadPoolExecutor(len(clients)) as threads:
        running = [threads.submit(keep_answering, client) for client in clients]
        try:
            for _ in range(10):
                goal = count(clients) + rng.randint(3, 12)
                wait_until(lambda goal=goal: count(clients) >= goal)
                admin.sql(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                    "WHERE datname = current_database() AND pid <> pg_backend_pid()"
                )
        finally:
            is_over = True
        for each, client in zip(running, clients, strict=True):
            each.result()
            wait_until(lambda client=client: isinstance(client.answer(service), dict))
    assert check_the_log(admin, clients) == count(clients)
    assert refusals
    for status, sentence in refusals:
        assert status == 503
        assert "cannot be reached" in sentence or "may or may not have been saved" in sentence


@pytest.mark.sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_server_with_no_room_says_so_for_answers_uploads_and_exports_then_recovers(admin, clients):
    client = clients[0]
    small, large = b"front,back\n" * 20_000, b"front,back\n" * 100_000  # waitress spools the second itself.
    with serving(admin) as service:
        client.answer(service)
        limit_files(service, 30_000)
        replies = [client.answer(service)]
        for method, path, body in [
            ("POST", "/api/v1/imports?name=a.csv", small),
            ("POST", "/api/v1/imports?name=a.csv", large),
            ("GET", "/api/v1/export?format=csv", None),
        ]:
            replies.append(exchange(service.connect(), method, path, body, client.headers))
        cookie = {"Cookie": f"ardoise={admin.client.get_cookie('ardoise').value}"}
        _, lines = exchange(service.connect(), "POST", "/import?name=a.csv", large, cookie)
        assert "The disk is full" in json.loads(lines)["refusal"]
        assert [(status, "The disk is full" in reply) for status, reply in replies] == [(503, True)] * 4
        assert check_the_log(admin, clients) == 1
        limit_files(service)
        assert client.answer(service) == client.send(service, client.last[0])
    assert check_the_log(admin, clients) == count(clients) == 2
