"""A write that fails is refused with its cause, and its retry counts once."""

from contextlib import ExitStack, closing

import pytest
from sqlalchemy import event, text
from sqlalchemy.exc import DBAPIError

from ardoise.store import database, log

pytestmark = pytest.mark.every_case

ANSWERS = "/api/v1/study/answers"


def refused(user, card):
    """The message. The answer left no trace."""
    message = user.answer(card, 503, rating=3, request_id="r")["error"]["message"]
    with user.database.reading() as session:
        assert log.events_of(session, user.learner.id, [card["id"]]) == []
    return message


def check_that_the_retry_counts_once(user, card):
    for _ in range(2):
        assert user.answer(card, rating=3, request_id="r")["event"]["seq"] == 1
    assert user.sql("SELECT count(*) FROM events WHERE card_id = ?", card["id"]) == [(1,)]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.05)


def test_a_locked_database_says_so_and_the_retry_counts_once(impatient, ardoise):
    card = ardoise.next()
    with ardoise.database.writer().begin():
        message = refused(ardoise, card)
    assert "is locked by an import or another program, so nothing was saved" in message
    assert ardoise.database.name in message
    check_that_the_retry_counts_once(ardoise, card)


@pytest.mark.sqlite
def test_a_write_behind_a_long_one_is_refused_and_the_line_moves_on(impatient, ardoise):
    card = ardoise.next()
    with ardoise.database.writing() as session:
        session.connection()
        assert "is locked" in refused(ardoise, card)
    check_that_the_retry_counts_once(ardoise, card)


def test_with_accounts_the_cause_goes_to_the_log_and_not_to_the_visitor(impatient, admin, caplog):
    card = admin.next()
    with admin.database.writer().begin():
        message, page = refused(admin, card), admin.submit_form("/account/sign-out", 503).text
    assert message.endswith("Details: see the server’s log.")
    assert "is locked" in page
    assert admin.database.name not in page
    assert admin.database.name in caplog.text


def on_each_connection(ardoise, statement):
    """Until the function that it returns is called."""

    def run(connection, _record):
        connection.execute(statement)
        connection.commit()

    def undo():
        event.remove(ardoise.database.engine, "connect", run)
        ardoise.database.close()

    event.listen(ardoise.database.engine, "connect", run)
    ardoise.database.close()
    return undo


def test_a_read_only_database_says_so_and_the_retry_counts_once(ardoise):
    card = ardoise.next()
    statement = (
        "PRAGMA query_only = ON" if ardoise.database.path else "SET default_transaction_read_only = on"
    )
    undo = on_each_connection(ardoise, statement)
    assert "is read-only" in refused(ardoise, card)
    undo()
    check_that_the_retry_counts_once(ardoise, card)


@pytest.mark.sqlite
def test_a_database_that_cannot_grow_says_so_and_the_retry_counts_once(ardoise):
    with closing(ardoise.database.engine.raw_connection()) as connection:
        connection.execute("VACUUM")
    undo = on_each_connection(ardoise, "PRAGMA max_page_count = 1")
    cards = [
        card | {"seq": 0} for card in ardoise.get("/cards", limit=200)["cards"] if card["kind"] == "basic"
    ]
    for saved, card in enumerate(cards):  # Until the pages in use are full.
        body = {"request_id": str(saved), "card_id": card["id"], "seq": 0, "rating": 3}
        if (reply := ardoise.client.post(ANSWERS, json=body)).status_code != 200:
            break
    assert (reply.status_code, ardoise.sql("SELECT count(*) FROM events")) == (503, [(saved,)])
    assert "The disk is full" in reply.json["error"]["message"]
    undo()
    check_that_the_retry_counts_once(ardoise, card)


def at_commit(ardoise, statement):
    body = f"BEGIN {statement}; RETURN NULL; END"
    ardoise.sql(f"CREATE FUNCTION mishap() RETURNS trigger LANGUAGE plpgsql AS $$ {body} $$")
    ardoise.sql(
        "CREATE CONSTRAINT TRIGGER mishap AFTER INSERT ON events INITIALLY DEFERRED "
        "FOR EACH ROW EXECUTE FUNCTION mishap()"
    )


@pytest.mark.postgresql
@pytest.mark.parametrize(
    ("mishap", "said", "is_certain"),
    [
        (
            "PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(9)",
            "may or may not have been saved",
            False,
        ),
        ("RAISE disk_full", "The disk is full", True),
    ],
)
def test_a_failed_commit_claims_only_what_is_known(ardoise, mishap, said, is_certain):
    card = ardoise.next()
    at_commit(ardoise, mishap)
    message = refused(ardoise, card)
    assert (said in message, "nothing was saved" in message) == (True, is_certain)
    ardoise.sql("DROP FUNCTION mishap CASCADE")
    check_that_the_retry_counts_once(ardoise, card)


def test_running_out_of_connections_says_so(ardoise, monkeypatch):
    card, engine = ardoise.next(), ardoise.database.engine
    monkeypatch.setattr(engine.pool, "_timeout", 0.05)
    with ExitStack() as held:
        for _ in range(engine.pool.size() + engine.pool._max_overflow):
            held.enter_context(engine.connect())
        assert "Every connection" in ardoise.answer(card, 503, rating=3)["error"]["message"]
    check_that_the_retry_counts_once(ardoise, card)


@pytest.mark.parametrize(
    "statement",
    [
        "SELEC 1",
        "SELECT * FROM nowhere",
        "SELECT abs(-9223372036854775807 - 1)",
        "UPDATE users SET id = NULL",
    ],
)
@pytest.mark.parametrize("transaction", ["reading", "writing"])
def test_a_fault_in_the_program_does_not_pose_as_one_of_the_storage(ardoise, transaction, statement):
    with pytest.raises(DBAPIError), getattr(ardoise.database, transaction)() as session:
        session.execute(text(statement))
