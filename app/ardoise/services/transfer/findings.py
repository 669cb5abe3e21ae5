"""What an import's report shows of its notes. It is gathered while planning, since a preview stores none."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from heapq import nsmallest
from operator import itemgetter
from typing import Any

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver, rendering
from ardoise.services.questions import samples
from ardoise.services.questions.samples import PrintedQuestion
from ardoise.services.transfer.bad_formulas import BadFormulas
from ardoise.store.plan import Columns, Plan
from ardoise.store.tables import CardRow, DeckRow, NoteRow
from ardoise_cards.notes.faces import Faces
from ardoise_cards.notes.note import Kind

MAX_EXERCISES = 50
_SAMPLES = 3
_SHOWN = ("owner_id", "namespace", "permanent_id", "kind", "fields", "tags", "note_type_id")


class Findings:
    def __init__(self, plan: Plan, learner: Learner, media_names: Callable[[], dict[str, str]]) -> None:
        self._plan, self._learner, self._media_names = plan, learner, media_names
        self.formulas = BadFormulas(plan.session, lambda name: media_names().get(name))
        self.last_revision: datetime | None = None
        self._cards_by_deck: Counter[int] = Counter()
        self._exercises: list[Columns] = []
        self._latest_notes: Mapping[int, Columns] = {}
        self._first_cards: list[tuple[int, Columns, Columns]] = []
        plan.on_add = self._see

    def decks(self) -> dict[str, int]:
        """How many cards are added to each deck."""
        return dict(sorted((self._deck_name(key), count) for key, count in self._cards_by_deck.items()))

    def added(self) -> list[Faces]:
        return [self._faces(note, card["slot"], card["deck_id"]) for _, note, card in self._first_cards]

    def changed(self, notes: Sequence[NoteRow]) -> list[Faces]:
        shown = (note for note in notes[:_SAMPLES] if note.kind != Kind.EXERCISE)
        firsts = (next((card for card in note.cards if not card.retired_at), None) for note in shown)
        in_order = sorted(filter(None, firsts), key=lambda card: card.position)
        return [self._faces(_columns(card.note), card.slot, card.deck_id) for card in in_order]

    def exercises(self, changed: Iterable[NoteRow]) -> list[PrintedQuestion]:
        """A question from each added or changed exercise."""
        notes = [*(note for note in changed if note.kind == Kind.EXERCISE), *map(self._row, self._exercises)]
        questions = []
        for note in notes[:MAX_EXERCISES]:
            if isinstance(exercise := exercise_resolver.resolve(note), exercise_resolver.Exercise):
                with suppress(RefusalError):  # An exercise from an Anki package has not been checked.
                    questions.append(samples.printed(exercise.draw(1), self._learner.language))
        return questions

    def _see(self, table: Any, ids: Sequence[int], rows: Sequence[Columns]) -> None:
        if table is NoteRow.__table__:
            self._see_notes(ids, rows)
        elif table is CardRow.__table__:
            self._see_cards(rows)

    def _see_notes(self, ids: Sequence[int], rows: Sequence[Columns]) -> None:
        self._latest_notes = dict(zip(ids, rows, strict=True))
        dates = (self.last_revision, *map(itemgetter("revised_at"), rows))
        self.last_revision = max(filter(None, dates), default=None)
        for row in rows:
            self.formulas.look_at(row["kind"], row["fields"], row.get("note_type_id"))
            if row["kind"] == Kind.EXERCISE and len(self._exercises) < MAX_EXERCISES:
                self._exercises.append(row)

    def _see_cards(self, rows: Sequence[Columns]) -> None:
        """A new note's cards are planned straight after it."""
        self._cards_by_deck.update(map(itemgetter("deck_id"), rows))
        first_of_note = {row["note_id"]: row for row in reversed(rows)}
        firsts = [(card["position"], self._note(key), card) for key, card in reversed(first_of_note.items())]
        shown = (each for each in firsts if each[1]["kind"] != Kind.EXERCISE)
        self._first_cards = nsmallest(_SAMPLES, [*self._first_cards, *shown], key=itemgetter(0))

    def _note(self, note_id: int) -> Columns:
        return self._latest_notes.get(note_id) or _columns(self._plan.session.get_one(NoteRow, note_id))

    def _faces(self, note: Columns, slot: str, deck_id: int) -> Faces:
        card = CardRow(note=self._row(note), slot=slot, deck=DeckRow(name=self._deck_name(deck_id)))
        faces = rendering.card_faces(self._plan.session, self._learner, card)
        # The back of these kinds would repeat the front.
        return Faces(faces.front, "") if note["kind"] in (Kind.ANKI, Kind.CLOZE) else faces

    def _row(self, note: Columns) -> NoteRow:
        """A note that is in no session, and knows the files that the import brings."""
        return NoteRow(**{name: note.get(name) for name in _SHOWN}, media_names=self._media_names())

    def _deck_name(self, deck_id: int) -> str:
        plan = self._plan
        return (plan.new_decks[~deck_id] if deck_id < 0 else plan.session.get_one(DeckRow, deck_id)).name


def _columns(note: NoteRow) -> Columns:
    return {name: getattr(note, name) for name in _SHOWN}
