"""Decks and what they hold. Those with no owner are shared: the bundled course, and publications."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ardoise.store.base import Base, index_where

# A unique constraint treats null owners as different, so shared rows need partial unique indexes.
_SHARED = "owner_id IS NULL"
_BUNDLED = f"{_SHARED} AND publication_id IS NULL"


class PublicationRow(Base):
    """The shared copy of a teacher's or an administrator's deck, with those below it."""

    __tablename__ = "publications"

    id: Mapped[int] = mapped_column(primary_key=True)
    # The publisher's namespace. It is not a foreign key, because the copy outlives the account.
    publisher: Mapped[str]
    name: Mapped[str]
    # The current name of the original deck.
    source: Mapped[str]
    # A hash of the published edition. It is null once another publication has taken cards from this one.
    digest: Mapped[str | None]
    published_at: Mapped[datetime]
    withdrawn_at: Mapped[datetime | None]
    # Otherwise it is for the classes in `audiences`.
    is_for_everyone: Mapped[bool] = mapped_column(server_default=true())
    exam_day: Mapped[date | None]
    # Each change takes a number above that of every publication. Readers' cache versions include it.
    revision: Mapped[int] = mapped_column(server_default="0")


class DeckRow(Base):
    __tablename__ = "decks"
    __table_args__ = (
        UniqueConstraint("owner_id", "name"),
        UniqueConstraint("publication_id", "name"),
        index_where(_BUNDLED, "uq_decks_bundled", "name", unique=True),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    publication_id: Mapped[int | None] = mapped_column(ForeignKey("publications.id"))
    name: Mapped[str]
    title: Mapped[dict[str, Any]]
    retired_at: Mapped[datetime | None]
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"))


class PassageRow(Base):
    """Part of a deck's lesson. Nothing refers to it, so a new lesson simply replaces the old."""

    __tablename__ = "passages"

    deck_id: Mapped[int] = mapped_column(ForeignKey("decks.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    anchor: Mapped[str]
    fields: Mapped[dict[str, Any]]
    tags: Mapped[list[Any]]


class MediaRow(Base):
    """An image or a sound, named by its hash. Being in the database, it is backed up with its notes."""

    __tablename__ = "media"
    __table_args__ = (
        UniqueConstraint("name", "owner_id"),
        UniqueConstraint("publication_id", "name"),
        index_where(_BUNDLED, "uq_media_bundled", "name", unique=True),
        index_where("import_id IS NOT NULL", "ix_media_imported", "import_id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    publication_id: Mapped[int | None] = mapped_column(ForeignKey("publications.id"))
    name: Mapped[str]
    content: Mapped[bytes]
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"))


class MediaNameRow(Base):
    """The name by which a learner's Anki notes know a file."""

    __tablename__ = "media_names"

    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    stored_name: Mapped[str]
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"))


class NoteTypeRow(Base):
    """The fields, templates and style of notes in Anki's HTML format."""

    __tablename__ = "note_types"

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    definition: Mapped[dict[str, Any]]
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"))


class NoteRow(Base):
    __tablename__ = "notes"
    __table_args__ = (
        UniqueConstraint("owner_id", "namespace", "permanent_id"),
        UniqueConstraint("owner_id", "anki_guid"),
        index_where("kind = 'exercise'", "ix_notes_exercises", "id"),
        index_where("kind = 'choice'", "ix_notes_choices", "owner_id"),
        index_where("kind = 'chain'", "ix_notes_chains", "owner_id"),
        index_where(_SHARED, "uq_notes_bundled", "namespace", "permanent_id", unique=True),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    namespace: Mapped[str]
    permanent_id: Mapped[str]
    # Only a note of the kind "anki" has these two columns. Its fields are HTML, while others are Markdown.
    note_type_id: Mapped[int | None] = mapped_column(ForeignKey("note_types.id"))
    anki_guid: Mapped[str | None]
    # A hash of the text as last imported, which tells which side has edited the note since.
    anki_digest: Mapped[str | None]
    # The earlier texts with which an import compares it. Null until the note first changes.
    bases: Mapped[dict[str, Any] | None]
    # For a learner's copy of a shared note, this is the original's identity, as "namespace/permanent id".
    copy_of: Mapped[str | None]
    # For a published note from Anki, this maps the file names in its text to their stored names.
    media_names: Mapped[dict[str, Any] | None]
    kind: Mapped[str]
    fields: Mapped[dict[str, Any]]
    tags: Mapped[list[Any]]
    needs: Mapped[list[Any]]
    revised_at: Mapped[datetime]
    # When the text last changed in Ardoise. A new tag changes only `revised_at`, which Anki reads.
    reworded_at: Mapped[datetime | None]
    retired_at: Mapped[datetime | None]
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"))

    cards: Mapped[list["CardRow"]] = relationship(
        back_populates="note", order_by="(CardRow.position, CardRow.id)"
    )


class OverlayRow(Base):
    """One user's edit of a note that is not theirs. Upgrades rewrite the note under it.

    A null column takes the note's value. A reverted edit keeps its row, so that its date is not lost.
    """

    __tablename__ = "overlays"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    note_id: Mapped[int] = mapped_column(ForeignKey("notes.id"), primary_key=True, index=True)
    fields: Mapped[dict[str, Any] | None]
    tags: Mapped[list[Any] | None]
    revised_at: Mapped[datetime]
    reworded_at: Mapped[datetime | None]


class TagRow(Base):
    """The index of tags: a row for each tag of a note or an overlay, and for each level above it."""

    __tablename__ = "tags"
    __table_args__ = (Index(None, "user_id", "tag", "note_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    note_id: Mapped[int] = mapped_column(ForeignKey("notes.id"), index=True)
    # The owner of the note or of the overlay.
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    tag: Mapped[str]


class CardRow(Base):
    __tablename__ = "cards"
    __table_args__ = (
        UniqueConstraint("note_id", "slot"),
        Index("ix_cards_by_deck", "deck_id", "retired_at", "is_started", "position"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    note_id: Mapped[int] = mapped_column(ForeignKey("notes.id"))
    slot: Mapped[str]
    deck_id: Mapped[int] = mapped_column(ForeignKey("decks.id"))
    # The order in which new cards arrive.
    position: Mapped[int] = mapped_column(index=True)
    # True once the card is not new to its owner, so that the search for new cards skips it. False if shared.
    is_started: Mapped[bool] = mapped_column(server_default=false())
    retired_at: Mapped[datetime | None]
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"))

    note: Mapped[NoteRow] = relationship(back_populates="cards")
    deck: Mapped[DeckRow] = relationship()

    @property
    def kind(self) -> str:
        return self.note.kind
