"""The full-text index, on SQLite's FTS5. Texts and queries are cut into words here, not by SQLite."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Integer,
    LargeBinary,
    Select,
    Table,
    bindparam,
    column,
    false,
    func,
    select,
    table,
)

from ardoise.store import overlays
from ardoise.store.base import Base
from ardoise.store.overlays import Wording
from ardoise.store.tables import CardRow
from ardoise_cards.exchange.anki.templates import plain_text
from ardoise_cards.notes.images import STORED_NAME
from ardoise_cards.notes.note import field_text

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_NAMES = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK.split(), strict=True)) | {
    "∑": "sum",
    "∏": "prod",
    "∫": "int",
    "∇": "nabla",
    "∂": "partial",
    "√": "sqrt",
    "∞": "infty",
}
_SIGNS = {name: sign for sign, name in _NAMES.items()}
_COMMAND = re.compile(rf"\\(?:var)?({'|'.join(_SIGNS)})(?![a-z])")
_WORD = re.compile(rf"[{''.join(_NAMES)}]|[^\W\d_{''.join(_NAMES)}]+|\d+")
_UNREAD = re.compile(rf"[*`]|\{{\{{c?[0-9]+::|{STORED_NAME.pattern}")
_SPELLINGS = str.maketrans({"ʼ": "'", "œ": "oe", "æ": "ae"})

# A row's id is its note's, plus this many times the id of the learner whose overlay it holds.
_PER_USER = 2**32
_INDEX = table("note_words", column("rowid", Integer), column("words"))

# FTS5 makes these tables itself. Declared, they are not taken for leftovers when Alembic compares schemas.
Table("note_words", Base.metadata, Column("words"))
Table(
    "note_words_content", Base.metadata, Column("id", Integer, primary_key=True, nullable=True), Column("c0")
)
Table("note_words_config", Base.metadata, Column("k", primary_key=True), Column("v"))
Table(
    "note_words_data",
    Base.metadata,
    Column("id", Integer, primary_key=True, nullable=True),
    Column("block", LargeBinary),
)
Table(
    "note_words_idx",
    Base.metadata,
    Column("segid", primary_key=True),
    Column("term", primary_key=True),
    Column("pgno"),
)


def create(connection: Connection) -> None:
    connection.exec_driver_sql(
        "CREATE VIRTUAL TABLE note_words USING fts5(words, tokenize = ascii, columnsize = 0)"
    )


def index(connection: Connection, wordings: Sequence[Wording]) -> None:
    rows = [{"id": (w.user_id or 0) * _PER_USER + w.note_id, "text": _indexed_text(w)} for w in wordings]
    connection.execute(_INDEX.delete().where(_INDEX.c.rowid == bindparam("id")), rows)
    connection.execute(_INDEX.insert().values(rowid=bindparam("id"), words=bindparam("text")), rows)


def forget(connection: Connection, note_ids: Select[int]) -> None:
    connection.execute(_INDEX.delete().where(_INDEX.c.rowid.in_(note_ids)))


def holds(user_id: int, query: str, family_titles: Mapping[str, str]) -> ColumnElement[bool]:
    """True of a card whose note holds the beginning of every word of the query.

    Families' titles are code, which changes without the notes: they are matched here, and not indexed.
    """
    titles = {_family_word(family): f" {_cut(title)[0]}" for family, title in family_titles.items()}
    terms = []
    for phrase, signs in dict.fromkeys(map(_cut, query.split())):
        if phrase:
            # Only letters, digits and signs are left, so nothing typed can be read as an operator.
            in_text = " AND ".join([f'"{phrase}"*', *(f'"{sign}"' for sign in signs)])
            families = [f'"{family}"' for family, title in titles.items() if f" {phrase}" in title]
            terms.append(" OR ".join([f"({in_text})", *([] if signs else families)]))
    if not terms:
        return false()
    note_id, indexed_for = _INDEX.c.rowid % _PER_USER, func.nullif(_INDEX.c.rowid // _PER_USER, 0)
    matches = _INDEX.c.words.match(" AND ".join(f"({term})" for term in terms))
    return CardRow.note_id.in_(
        select(note_id).where(matches, overlays.applies(user_id, note_id, indexed_for))
    )


def _indexed_text(wording: Wording) -> str:
    text = "\n".join(text for texts in wording.fields.values() for text in texts.values())
    words, signs = _cut("\n".join([*wording.tags, plain_text(text) if wording.is_html else text]))
    family = "" if wording.is_html else field_text(wording.fields, "family", "")
    return " ".join([words, *signs, family and _family_word(family)])


def _cut(text: str) -> tuple[str, tuple[str, ...]]:
    """The words, without case or accents and with each sign spelt out; then the signs themselves.

    So `eta` finds η as well as « état », while `η` and `\\eta` find the letter alone.
    """
    letters = unicodedata.normalize("NFKD", _UNREAD.sub("", text)).casefold().translate(_SPELLINGS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = _WORD.findall(_COMMAND.sub(lambda command: _SIGNS[command[1]], plain))
    return " ".join(_NAMES.get(word, word) for word in words), tuple(sorted(_NAMES.keys() & words))


def _family_word(family: str) -> str:
    return "§" + re.sub(r"[\W_]", "·", family)
