"""Storing a plan, in steps between which a long write may pause."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from itertools import compress
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select
from sqlalchemy.orm import Session

from ardoise.store import bulk, decks, log, search, tags
from ardoise.store.overlays import Wording
from ardoise.store.plan import CHANGEABLE, Plan, Values
from ardoise.store.tables import (
    CardRow,
    DeckRow,
    EventRow,
    MediaNameRow,
    MediaRow,
    NoteRow,
    NoteTypeRow,
    PassageRow,
    StateRow,
    TagRow,
)
from ardoise_cards.notes.note import Kind

Steps = Iterator[None]
"""Work that is done as it is iterated. Each step is short."""

# Stored rows are changed between these: one may move to a new deck, or free the slot that a new card takes.
_FIRST = [each.__table__ for each in (DeckRow, NoteTypeRow, MediaNameRow)]
_THEN = [NoteRow.__table__, search.INDEX, *(each.__table__ for each in (TagRow, CardRow, EventRow, StateRow))]
# The columns that may hold a provisional id, and the table of that id.
_LINKS = {
    "import_id": "imports",
    "deck_id": "decks",
    "note_type_id": "note_types",
    "note_id": "notes",
    "rowid": "notes",
    "card_id": "cards",
}
_INDEXED = {"fields", "tags", "kind"}
_WORDINGS = select(
    NoteRow.id, NoteRow.owner_id, NoteRow.fields, NoteRow.tags, NoteRow.revised_at, NoteRow.kind
).where(NoteRow.id.in_(bindparam("ids")))
_ROWS_TO_ANALYZE = 1000


@contextmanager
def at_once(session: Session, owner_id: int | None) -> Iterator[Plan]:
    """Yields a plan, and saves it in the session's own transaction."""
    session.flush()
    with closing(Plan(session, owner_id)) as plan:
        with session.no_autoflush:
            yield plan
            plan.finish()
        for row in list(session.new):
            session.expunge(row)
        for row in list(session.dirty):
            session.expire(row)
        for _ in steps(session, plan):
            pass


def count_steps(plan: Plan) -> int:
    return plan.count_batches() + count_change_steps(plan.changes)


def count_change_steps(values: Values) -> int:
    return sum(-(-len(rows) // bulk.ROWS_AT_ONCE) for rows in values.values())


def steps(session: Session, plan: Plan, import_id: int | None = None) -> Steps:
    """Settings are deleted after the last pause, since an undo could not bring them back."""
    ids: dict[str, list[int]] = {table: [] for table in _LINKS.values()}
    ids["imports"] += [import_id] if import_id else []
    flagged: set[int] = set()
    for table in _FIRST:
        yield from _insert(session, plan, table, ids, flagged)
    for file in plan.batches(MediaRow.__tablename__):
        session.connection().execute(
            insert(MediaRow), file | {"owner_id": plan.owner_id, "import_id": import_id}
        )
        yield
    linked = partial(_with_real_ids, ids)
    changes = {table: {key: linked(row) for key, row in rows.items()} for table, rows in plan.changes.items()}
    yield from change(session, changes)
    for table in _THEN:
        yield from _insert(session, plan, table, ids, flagged)
    _replace_lessons(session, plan, ids["decks"])
    if plan.owner_id is not None:
        decks.delete_settings(session, plan.owner_id, plan.stale_settings)


def change(session: Session, values: Values) -> Steps:
    """Gives stored rows these values, with the indexes in step. Doing it twice does no harm."""
    # Two cards may swap their slots, so each passes through a slot of its own.
    moved = [key for key, row in values.get(CardRow.__tablename__, {}).items() if "slot" in row]
    for some in log.batches(moved, bulk.ROWS_AT_ONCE):
        bulk.update(session.connection(), CardRow.__table__, ({"id": n, "slot": f"moving {n}"} for n in some))
        yield
    for table in CHANGEABLE:
        rows = values.get(table.__tablename__, {})
        for some in log.batches(list(rows), bulk.ROWS_AT_ONCE):
            bulk.update(session.connection(), table.__table__, ({"id": key, **rows[key]} for key in some))
            if table is NoteRow:
                _index_again(session.connection(), {key: rows[key] for key in some})
            yield


def _insert(session: Session, plan: Plan, table: Any, ids: dict[str, list[int]], flagged: set[int]) -> Steps:
    """`flagged` holds the cards that were inserted as started, until their first state is."""
    for batch in plan.batches(table.name):
        for name in _LINKS.keys() & batch.keys():
            real = ids[_LINKS[name]]
            batch[name] = [real[~key] if key and key < 0 else key for key in batch[name]]
        if table is search.INDEX:
            batch["rowid"] = [search.row_id(plan.owner_id, key) for key in batch["rowid"]]
        is_state = table is StateRow.__table__
        added = bulk.insert_batch(
            session.connection(), table, batch, with_ids=table.name in ids, replace=is_state
        )
        ids.get(table.name, []).extend(added)
        if table is CardRow.__table__:
            flagged.update(compress(added, batch.get("is_started", ())))
        if is_state and plan.owner_id is not None:
            log.mark_started(session, plan.owner_id, [key for key in batch["card_id"] if key not in flagged])
            flagged.difference_update(batch["card_id"])
        yield
    # Without new statistics, PostgreSQL plans its queries as if the new rows did not exist.
    if plan.row_counts[table.name] >= _ROWS_TO_ANALYZE and session.get_bind().dialect.name == "postgresql":
        session.connection().exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {table.name}")


def _with_real_ids(ids: Mapping[str, list[int]], row: dict[str, Any]) -> dict[str, Any]:
    provisional = (name for name in _LINKS.keys() & row.keys() if (row[name] or 0) < 0)
    return row | {name: ids[_LINKS[name]][~row[name]] for name in provisional}


def _index_again(connection: Connection, changes: Mapping[int, Mapping[str, Any]]) -> None:
    if reworded := [key for key, row in changes.items() if not _INDEXED.isdisjoint(row)]:
        wordings = [
            Wording(key, owner_id, fields, tag_list, revised_at, is_html=kind == Kind.ANKI)
            for key, owner_id, fields, tag_list, revised_at, kind in connection.execute(
                _WORDINGS, {"ids": reworded}
            )
        ]
        search.index(connection, wordings)
        tags.index(connection, [each for each in wordings if "tags" in changes[each.note_id]])


def _replace_lessons(session: Session, plan: Plan, deck_ids: list[int]) -> None:
    if lessons := {deck_ids[~key] if key < 0 else key: lesson for key, lesson in plan.lessons.items()}:
        decks.delete_lessons(session, lessons)
        rows = (
            {"deck_id": key, "position": place, "anchor": part.id, "fields": part.fields, "tags": part.tags}
            for key, lesson in lessons.items()
            for place, part in enumerate(lesson)
        )
        bulk.insert(session.connection(), PassageRow.__table__, rows)
