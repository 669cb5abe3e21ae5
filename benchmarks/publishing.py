"""How long a learner's answer waits while a large deck is published: `python -m benchmarks.publishing [URL]`.

The learner answers from a process of their own, as behind gunicorn. URL names an empty PostgreSQL database.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from sqlalchemy import select

from ardoise.config import Config
from ardoise.services.core import learners
from ardoise.services.core.card_events import Action
from ardoise.services.core.learners import Learner
from ardoise.services.maintenance import startup
from ardoise.services.publishing import publications
from ardoise.services.studying import study
from ardoise.store import new_notes, saving
from ardoise.store.database import ACCOUNTS, Database
from ardoise.store.tables import CardRow, NoteRow
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import Fields, Kind

_PAUSE_SECONDS = 0.02


def main(url: str | None) -> None:
    now, rng = datetime.now(UTC), Random(1)
    words = ["".join(rng.choices("abcdefghilmnoprstu", k=7)) for _ in range(5000)]

    def fields() -> Fields:
        return {name: {"*": " ".join(rng.choices(words, k=15))} for name in ("question", "answer")}

    with TemporaryDirectory() as name, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        folder = Path(name)
        database = startup.open_data(Config(folder, url), now)
        author = learners.solo(database)
        with database.writing(ACCOUNTS) as session:
            session.add(user := learners.new_user(now, is_admin=False))
        with database.writing(author.id) as session, saving.at_once(session, author.id) as plan:
            deck_id = plan.deck("large").id
            drafts = (Draft(Kind.BASIC, fields(), (f"week{n % 12}",)) for n in range(publications.MAX_CARDS))
            added = [new_notes.NewNote(author.namespace, f"n{n}", d, deck_id) for n, d in enumerate(drafts)]
            new_notes.add(plan, added, now)
        for label, corrected in (("first", 0), ("50 corrected", 50), ("all corrected", len(added))):
            with database.writing(author.id) as session:
                for row in session.scalars(select(NoteRow).filter_by(owner_id=author.id).limit(corrected)):
                    row.fields = dict(fields())
            answering = pool.submit(_answer, folder, url, learners.from_row(user))
            while not ((folder / "answering").exists() or answering.done()):
                sleep(_PAUSE_SECONDS)
            start = perf_counter()
            publications.publish(database, author, "large", now)
            seconds = perf_counter() - start
            (folder / "answering").unlink(missing_ok=True)
            waits_ms = answering.result()
            print(
                f"{label}: published in {seconds:.1f} s; an answer took {median(waits_ms):.0f} ms, "
                f"and {max(waits_ms):.0f} ms at worst"
            )
        database.close()


def _answer(folder: Path, url: str | None, learner: Learner) -> list[float]:
    """Answers until the file `answering` is removed, and returns the milliseconds that each answer took."""
    database, waits_ms = Database(folder, url), []
    with database.reading() as session:
        card_id = session.scalars(select(CardRow.id).order_by(CardRow.id)).first()
    assert card_id
    for number in count():
        start = perf_counter()
        study.cram(database, learner, card_id, 3, Action(None, datetime.now(UTC)))
        if number == 0:  # The first answer only warms the process up.
            (folder / "answering").touch()
            continue
        waits_ms.append(1000 * (perf_counter() - start))
        if not (folder / "answering").exists():
            break
        sleep(_PAUSE_SECONDS)
    database.close()
    return waits_ms


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
