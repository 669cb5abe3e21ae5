"""The full-text index: FTS5 on SQLite, and a GIN index on PostgreSQL. Both hold the same words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    Text,
    and_,
    cast,
    column,
    false,
    or_,
    select,
    table,
    true,
    union_all,
)
from sqlalchemy.orm import Session

from ardoise.store import bulk, overlays
from ardoise.store.overlays import Wording
from ardoise.store.tables import CardRow, NoteRow
from ardoise.store.thread_safety import shared, shared_alias
from ardoise.store.tokenizer import tokenize
from ardoise_cards.exchange.anki.templates import plain_text
from ardoise_cards.notes import definitions
from ardoise_cards.notes.note import field_text

# A row's id is its note's, plus this many times the id of the learner who owns the note or the overlay.
_PER_USER = 2**32
# PostgreSQL indexes at most a megabyte of one row.
_MAX_CHARACTERS = 200_000
_WORDS_TO_RECOGNISE = 12

INDEX = shared(table("note_words", column("rowid", BigInteger), column("words", Text)))
_CARD = shared_alias(CardRow)
_Key = TypeVar("_Key")
_CREATION = {
    "sqlite": ["CREATE VIRTUAL TABLE note_words USING fts5(words, tokenize = ascii, columnsize = 0)"],
    "postgresql": [
        "CREATE TABLE note_words (rowid bigint PRIMARY KEY, words text NOT NULL, lexemes tsvector "
        "GENERATED ALWAYS AS (array_to_tsvector(string_to_array(words, ' '))) STORED)",
        # With a list of pending entries, the planner shuns the index after an import, until a vacuum.
        "CREATE INDEX ix_note_words_lexemes ON note_words USING gin (lexemes) WITH (fastupdate = off)",
    ],
}


@dataclass(frozen=True)
class _Term:
    """A note matches a term if it holds the phrase and the signs, or if it names one of the families."""

    phrase: str
    signs: Sequence[str]
    families: Sequence[str]
    is_whole: bool = False
    """If false, the phrase's last word may be the start of a longer word."""


@dataclass(frozen=True)
class Title(Generic[_Key]):
    """The title of a family or a deck, as `tokenize` reads it."""

    key: _Key
    words: str
    signs: Sequence[str]

    def holds(self, phrase: str, signs: Sequence[str] = ()) -> bool:
        return f" {phrase}" in f" {self.words}" and set(signs).issubset(self.signs)


def create(connection: Connection) -> None:
    for statement in _CREATION[connection.dialect.name]:
        connection.exec_driver_sql(statement)


def index(connection: Connection, wordings: Sequence[Wording], texts: Sequence[str] | None = None) -> None:
    """`texts` holds the `text_of` each wording, if that was worked out before the write."""
    keys = (row_id(each.user_id, each.note_id) for each in wordings)
    # FTS5 writes fastest in the order of its ids.
    by_id = dict(sorted(zip(keys, texts or map(text_of, wordings), strict=True)))
    connection.execute(INDEX.delete().where(INDEX.c.rowid.in_(by_id)))
    bulk.insert(connection, INDEX, ({"rowid": key, "words": text} for key, text in by_id.items()))


def unindex(connection: Connection, user_id: int, note_ids: Sequence[int]) -> None:
    connection.execute(INDEX.delete().where(INDEX.c.rowid.in_([row_id(user_id, key) for key in note_ids])))


def rows_of(note_ids: Select[int], user_id: int | None) -> ColumnElement[bool]:
    """The condition for a user's rows of the index or, with no user, for the rows of these shared notes."""
    return INDEX.c.rowid.in_(note_ids) if user_id is None else _belongs_to(user_id)


def purge(connection: Connection) -> None:
    """Erases the words of deleted rows, which FTS5 otherwise keeps until it merges its segments."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("INSERT INTO note_words (note_words) VALUES ('optimize')")


def matches_query(
    session: Session,
    user_id: int,
    query: str,
    family_titles: Sequence[Title[str]],
    deck_titles: Sequence[Title[int]],
) -> ColumnElement[bool]:
    """True of a card whose note or deck title holds the beginning of every word of the query.

    The title of a family or a deck can change without its notes, so titles are matched here, not indexed.
    """
    # Only letters, digits and signs are left, so nothing typed can be read as an operator.
    terms = [
        _Term(
            phrase,
            signs,
            [_family_word(each.key) for each in family_titles if not signs and each.holds(phrase)],
        )
        for phrase, signs in dict.fromkeys(map(tokenize, query.split()))
        if phrase
    ]
    by_decks: dict[tuple[int, ...], list[_Term]] = {}
    for term in terms:
        deck_ids = tuple(each.key for each in deck_titles if each.holds(term.phrase, term.signs))
        by_decks.setdefault(deck_ids, []).append(term)
    conditions = []
    for deck_ids, group in by_decks.items():
        by_text = _matching_note_ids(session, user_id, [group])
        by_deck = select(_CARD.note_id).where(_CARD.deck_id.in_(deck_ids))
        conditions.append(CardRow.note_id.in_(union_all(by_text, by_deck) if deck_ids else by_text))
    return and_(*conditions) if terms else false()


def notes_with_any(session: Session, user_id: int, words: Sequence[str]) -> Select[int]:
    """Selects the notes that hold one of these words, which are given in lower case and without accents."""
    return _matching_note_ids(session, user_id, [[_Term(word, (), (), is_whole=True)] for word in words])


def may_contain(session: Session, user_id: int, texts: Sequence[str]) -> ColumnElement[bool]:
    """True of every note that has one of these texts as a field, and of few others."""
    # The index holds a note from Anki without its markup.
    readings = {tokenize(reading)[0] for text in texts for reading in (text, plain_text(text))}
    if "" in readings:
        return true()
    phrases = sorted({" ".join(words.split()[:_WORDS_TO_RECOGNISE]) for words in readings})
    choices = [[_Term(phrase, (), (), is_whole=True)] for phrase in phrases]
    return NoteRow.id.in_(_matching_note_ids(session, user_id, choices))


def _matching_note_ids(session: Session, user_id: int, choices: Sequence[Sequence[_Term]]) -> Select[int]:
    """Selects the notes that match every term of at least one choice, in this learner's wording."""
    if session.get_bind().dialect.name == "sqlite":
        matches = INDEX.c.words.match(" OR ".join(f"({_sqlite_query(terms)})" for terms in choices))
    else:
        matches = or_(*map(_postgresql_condition, choices))
    is_shared = (INDEX.c.rowid < _PER_USER) & INDEX.c.rowid.not_in(overlays.overlaid(user_id))
    return select(INDEX.c.rowid % _PER_USER).where(matches, _belongs_to(user_id) | is_shared)


def _belongs_to(user_id: int) -> ColumnElement[bool]:
    return INDEX.c.rowid.between(user_id * _PER_USER, (user_id + 1) * _PER_USER - 1)


def _sqlite_query(terms: Sequence[_Term]) -> str:
    def written(term: _Term) -> str:
        phrase = f'"{term.phrase}"' + ("" if term.is_whole else "*")
        in_text = " AND ".join([phrase, *(f'"{sign}"' for sign in term.signs)])
        return " OR ".join([f"({in_text})", *(f'"{family}"' for family in term.families)])

    return " AND ".join(f"({written(term)})" for term in terms)


def _postgresql_condition(terms: Sequence[_Term]) -> ColumnElement[bool]:
    """The index finds the words, and the text shows whether they follow each other."""
    from sqlalchemy.dialects.postgresql import TSQUERY

    def has(query: str) -> ColumnElement[bool]:
        return column("lexemes").bool_op("@@")(cast(query, TSQUERY))

    def found(term: _Term) -> ColumnElement[bool]:
        words = " & ".join(f"'{word}'" for word in [*term.signs, *term.phrase.split()])
        in_text = has(words if term.is_whole else f"{words}:*") & (" " + INDEX.c.words).contains(
            f" {term.phrase}"
        )
        return or_(in_text, *(has(f"'{family}'") for family in term.families))

    return and_(*map(found, terms))


def row_id(user_id: int | None, note_id: int) -> int:
    return (user_id or 0) * _PER_USER + note_id


def text_of(wording: Wording) -> str:
    text = "\n".join(text for texts in wording.fields.values() for text in texts.values())
    if "definition" in wording.fields and not wording.is_html:
        text = definitions.without_field_names(text)
    words, signs = tokenize("\n".join([*wording.tags, plain_text(text) if wording.is_html else text]))
    family = "" if wording.is_html else field_text(wording.fields, "family", "")
    parts = [words[:_MAX_CHARACTERS].rstrip(), *signs, family and _family_word(family)]
    return " ".join(filter(None, parts))


def _family_word(family: str) -> str:
    return "§" + re.sub(r"[\W_]", "·", family)
