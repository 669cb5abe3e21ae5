"""What a card shows to a learner."""

from functools import partial
from html import escape

from sqlalchemy.orm import Session

from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver, pictures
from ardoise.services.library.exercise_resolver import MissingExercise
from ardoise.services.library.face_cache import FaceCache
from ardoise.store import anki_notes, overlays
from ardoise.store.overlays import Wording
from ardoise.store.tables import CardRow, NoteRow
from ardoise_cards.exchange.anki import display, templates
from ardoise_cards.notes.faces import Faces, faces
from ardoise_cards.notes.note import Fields, Kind

# This holds about 1,500 cards with formulas, in at most 12 MB.
_RENDERED = FaceCache(most_characters=3_000_000)


def card_faces(session: Session, learner: Learner, card: CardRow, wording: Wording | None = None) -> Faces:
    # Only Anki's templates can show the deck, which may take a query to load.
    deck = card.deck.name if card.note.kind == Kind.ANKI else ""
    return note_faces(session, learner, card.note, card.slot, deck, wording)


def note_faces(
    session: Session, learner: Learner, note: NoteRow, slot: str, deck: str, wording: Wording | None
) -> Faces:
    """Outside a review, an exercise shows its title, or says that it is missing."""
    language = learner.language
    if note.kind == Kind.EXERCISE:
        exercise = exercise_resolver.resolve(note)
        text = (
            exercise.message.text(language)
            if isinstance(exercise, MissingExercise)
            else exercise.title[language]
        )
        return Faces(f"<p>{escape(text)}</p>", "")
    if note.kind == Kind.ANKI:
        return anki_faces(session, note, note.fields, slot, deck)
    fields = (wording or overlays.seen_by(session, learner.id, note)).fields
    content = Kind(note.kind), fields, slot, language
    return _RENDERED.faces(content, lambda _locate: faces(*content, pictures.in_pages(language)))


def anki_faces(session: Session, note: NoteRow, fields: Fields, slot: str, deck: str) -> Faces:
    def locate(name: str) -> str | None:
        stored = anki_notes.stored_name(session, note, name)
        return stored and pictures.MEDIA_PATH + stored

    own_type = anki_notes.note_type(session, note)
    texts = anki_notes.texts(own_type, fields)
    card = templates.Card(own_type, texts, slot, note.tags, deck)
    content = own_type.digest, texts, slot, note.tags, deck
    return _RENDERED.faces(content, partial(display.faces, card), locate)
