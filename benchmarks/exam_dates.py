"""The collection with an exam date or a goal over all of it, and as one deck of many tags. Over HTTP."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import median

from sqlalchemy import select, update

from ardoise.config import Config
from ardoise.services.core import deck_settings, learners
from ardoise.services.studying import goals
from ardoise.store import overlays, tags
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, DeckRow, NoteRow
from benchmarks import collection
from benchmarks.feed import Feed
from benchmarks.measuring import median_ms, milliseconds, print_table
from benchmarks.programs import ServedArdoise, now
from benchmarks.server import Client, serving

_TAGS = 5000
# The cached queue follows fewer answers than this, so Today has to build it again.
_ANSWERS = 21
_PAGES = {"The goal's page": "/goal", "The map": "/map", "The deck list": "/api/v1/decks"}
_HEADER = ("Exam", "Cards for today", "Today", "The day's first fetch", "A review step", *_PAGES)
# For each date: whether it is the goal, the days since it was set, and the days left.
_DATES = {
    "A deck's, in 30 days": (False, 0, 30),
    "A deck's, in 2 days": (False, 0, 2),
    "A goal, in 30 days": (True, 0, 30),
    "A goal, in 2 days": (True, 0, 2),
    "The same, set 28 days ago": (True, 28, 2),
    "The same, on its eve": (True, 29, 1),
}


def report(folder: Path, cards: int, runs: int) -> None:
    """`folder` is a data folder that holds the collection, which is changed."""
    with serving(Config(folder)) as server:
        client, database = Client(server.port), Database(folder)
        for path in ("/worksheet?length=8&seed=1", *_PAGES.values()):
            client.fetch(path)  # These load sympy and the templates.
        rows = ((name, *_with_date(client, database, cards, runs, *date)) for name, date in _DATES.items())
        print_table(f"An exam over {cards:,} cards, ms", _HEADER, rows)
        goals.remove(database, learners.solo(database), now())
        deck = f"/map/decks/{_as_one_deck(database)}"
        paths = {"The map": "/map", "The deck's skills": deck, "A skill": f"{deck}/skill?key=tag7"}
        times = ((name, median_ms(partial(client.fetch, path), runs)) for name, path in paths.items())
        print_table(f"One deck of {cards:,} cards and up to {_TAGS:,} tags", ("Page", "ms"), times)
        database.close()


def _with_date(
    client: Client, database: Database, cards: int, runs: int, is_goal: bool, days_ago: int, days_left: int
) -> Sequence[float]:
    _set_date(database, is_goal, days_ago, days_left)
    first_fetch = milliseconds(partial(client.api, "/study/day", {"days": 3}))
    feed, program = Feed(client, None), ServedArdoise(client)

    def today() -> float:
        for _ in range(min(_ANSWERS, cards // 1000)):
            feed.rate()
        feed.send()
        return milliseconds(partial(client.fetch, "/"))

    def step() -> None:
        program.answer()
        program.next_card()

    todays = median(today() for _ in range(runs))
    left = client.api("/study/next")["progress"]["remaining"]
    program.next_card()
    pages = (milliseconds(partial(client.fetch, path)) for path in _PAGES.values())
    return left, todays, first_fetch, median_ms(step, runs), *pages


def _set_date(database: Database, is_goal: bool, days_ago: int, days_left: int) -> None:
    learner, then = learners.solo(database), now() - timedelta(days_ago)
    day = learner.policy.day(now()) + timedelta(days_left)
    limits = {"new_per_day": None, "reviews_per_day": None, "is_off": None}
    deck_settings.change(
        database, learner, collection.ROOT_DECK, then, **limits, exam_day=None if is_goal else day
    )
    goals.remove(database, learner, then)
    if is_goal:
        goals.choose(
            database, learner, day, goals.decks_under(database, learner, [collection.ROOT_DECK], then), then
        )


def _as_one_deck(database: Database) -> int:
    with database.writing() as session:
        deck_ids = session.scalars(select(DeckRow.id).where(DeckRow.owner_id.is_not(None))).all()
        deck_id = session.scalars(select(CardRow.deck_id).where(CardRow.deck_id.in_(deck_ids)).limit(1)).one()
        session.execute(update(CardRow).where(CardRow.deck_id.in_(deck_ids)).values(deck_id=deck_id))
        notes = session.execute(select(NoteRow.id, NoteRow.owner_id).where(NoteRow.owner_id.is_not(None)))
        wordings = [
            overlays.Wording(key, owner, {}, [f"tag{place % _TAGS}"], now())
            for place, (key, owner) in enumerate(notes)
        ]
        session.execute(update(NoteRow), [{"id": each.note_id, "tags": each.tags} for each in wordings])
        tags.index(session.connection(), wordings)
    return deck_id
