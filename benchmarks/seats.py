"""The learners' accounts."""

from dataclasses import dataclass
from itertools import cycle, islice

from flask.sessions import SecureCookieSessionInterface
from sqlalchemy import select

from ardoise.config import Config
from ardoise.services.access import accounts, administration, credentials, passwords
from ardoise.services.core import learners, settings
from ardoise.services.core.card_events import Action
from ardoise.services.core.learners import Learner
from ardoise.services.studying import study
from ardoise.services.transfer import imports
from ardoise.services.transfer.import_job import Request
from ardoise.store.database import ACCOUNTS, Database
from ardoise.store.tables import CardRow, NoteRow
from ardoise.web.app import create_app
from ardoise_cards.scheduling.state import EventKind
from ardoise_engine.families import catalogue
from benchmarks.programs import now

PASSWORD = "craie et éponge"
_EXERCISE_DECK = "exercises"


@dataclass(frozen=True)
class Seat:
    number: int
    namespace: str
    cookie: str
    deck: str | None
    """The deck of a learner who does exercises. The others study the course's flashcards."""


def fill(config: Config, database: Database, size: int, cards_each: int) -> list[Seat]:
    """Signs in a whole class, with one password hash. Every fifth learner gets a deck of exercises."""
    signer = SecureCookieSessionInterface().get_signing_serializer(create_app(config, database))
    assert signer
    password_hash, signed_in = passwords.hash_password(PASSWORD), []
    with database.writing(ACCOUNTS) as session:
        for number in range(size):
            user = accounts.create(session, f"learner {number}", password_hash, now())
            user.language, user.time_zone, user.new_per_day = "fr", "UTC", cards_each
            signed_in.append((learners.from_row(user), credentials.open_session(session, user.id, now())))
        exercises = session.scalars(select(CardRow.id).join(CardRow.note).where(NoteRow.kind == "exercise"))
        of_the_course = exercises.all()
    seats = []
    for number, (learner, secret) in enumerate(signed_in):
        if number % 5:
            study.change(database, learner, of_the_course, EventKind.SUSPEND, Action(None, now()))
        else:
            _give_exercises(config, database, learner, range(number, number + cards_each))
        cookie = signer.dumps({"secret": secret, "learner": learner.namespace})
        seats.append(
            Seat(number, learner.namespace, f"ardoise={cookie}", None if number % 5 else _EXERCISE_DECK)
        )
    return seats


def _give_exercises(config: Config, database: Database, learner: Learner, places: range) -> None:
    families = islice(cycle(catalogue()), places.start, places.stop)
    notes = "".join(f"## n{place}\nExercise: {family}\n" for place, family in enumerate(families))
    path = config.folder.parent / "own.md"
    path.write_text(f'+++\ndeck = "{_EXERCISE_DECK}"\n+++\n{notes}', "utf-8")
    imports.import_file(database, learner, path, Request(path.name, now()))


def new_learner(database: Database, name: str, language: str) -> Learner:
    invitation = administration.invite(database, administration.first_admin(database), name, 1, now())
    accounts.follow_link(database, invitation, name, PASSWORD, now())
    learner = administration.learner_named(database, name)
    settings.change(database, learner, settings.Settings(language, "UTC"))
    return learner
