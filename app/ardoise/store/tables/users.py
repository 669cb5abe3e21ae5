"""Learners, their settings, and the imports they made."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, ForeignKey, false
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.store.base import Base


class UserRow(Base):
    """A null setting takes the default value. The default language and time zone are the machine's."""

    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[datetime]
    # A random namespace for notes whose file names none, so that two people's "q1" do not collide in Anki.
    namespace: Mapped[str] = mapped_column(unique=True)
    # A random value that changes at every write except an answer. A change discards the cached queue.
    cache_version: Mapped[str | None] = mapped_column("stamp")
    # Null until the solo learner takes an account. The key is the name without case or accents.
    name: Mapped[str | None]
    name_key: Mapped[str | None] = mapped_column(unique=True, index=True)
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(server_default=false())
    is_teacher: Mapped[bool] = mapped_column(server_default=false())
    language: Mapped[str | None]
    time_zone: Mapped[str | None]
    rollover_hour: Mapped[int | None]
    retention: Mapped[float | None]
    new_per_day: Mapped[int | None]
    reviews_per_day: Mapped[int | None]
    max_interval_days: Mapped[int | None]
    fsrs_parameters: Mapped[list[Any] | None]
    # "Study more today": on that day, no limit holds until this many have been answered.
    more_day: Mapped[date | None]
    more_new_until: Mapped[int | None]
    more_reviews_until: Mapped[int | None]
    catch_up_minutes: Mapped[int | None]
    catch_up_last_day: Mapped[date | None]
    is_course_away: Mapped[bool] = mapped_column(server_default=false())
    # A shared deck with a greater id is announced as new. Null means all of the course, but no publication.
    course_seen_until: Mapped[int | None]
    # Earlier releases wrote this. It counts for a publication until `readers` has a figure of its own.
    published_seen_until: Mapped[int | None]
    # The course's cards with a greater id came after the learner had set a date, and wait through that day.
    additions_after_card_id: Mapped[int | None]
    additions_wait_until: Mapped[date | None]
    # The import that is being saved or undone in turns, or that a crash left half done. See `store/turns.py`.
    unfinished_import_id: Mapped[int | None]

    @hybrid_property
    def may_teach(self) -> bool:
        return self.is_teacher or self.is_admin

    @may_teach.inplace.expression
    @classmethod
    def _may_teach_in_sql(cls) -> ColumnElement[bool]:
        return cls.is_teacher | cls.is_admin


class DeckSettingRow(Base):
    """A learner's settings for a deck. They go by origin and name, since a level may not be a deck."""

    __tablename__ = "deck_settings"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    origin: Mapped[str] = mapped_column(primary_key=True)
    deck: Mapped[str] = mapped_column(primary_key=True)
    new_per_day: Mapped[int | None]
    reviews_per_day: Mapped[int | None]
    is_off: Mapped[bool]
    exam_day: Mapped[date | None]
    revision_day: Mapped[date | None]
    # The course's newest deck when the exam's date was set. Later ones are not part of that exam.
    last_course_deck_id: Mapped[int | None]


class GoalRow(Base):
    __tablename__ = "goals"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    day: Mapped[date]
    revision_day: Mapped[date]
    # The path of each deck that was covered when the goal was set.
    decks: Mapped[list[Any]]


class ImportRow(Base):
    """Every row that an import added carries its id, so that it can be undone."""

    __tablename__ = "imports"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    file_name: Mapped[str]
    created_at: Mapped[datetime]
    # The latest revision date that the import gave a note. A later date shows an edit by the learner.
    revised_until: Mapped[datetime | None]
    counts: Mapped[dict[str, Any] | None]
    # The values that the import overwrote, by table, row and column.
    replaced: Mapped[dict[str, Any] | None]
    # For each note drafted from course notes, the passage that it came from. A later import compares with it.
    origins: Mapped[dict[str, Any] | None]
