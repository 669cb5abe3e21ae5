"""An exercise being typed, either as its full text or as a question and a number."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ardoise.errors import RefusalError
from ardoise_authoring import checking, definition, drawing, short_form
from ardoise_authoring.checking import Report
from ardoise_cards.notes.characters import plain_lines
from ardoise_cards.notes.draft import Draft, Fault, tidied
from ardoise_cards.notes.note import ANY_LANGUAGE, Fields, Kind, Translations, field_text
from ardoise_cards.notes.sections import definition_entries
from ardoise_engine.question import Question
from ardoise_messages import Message

_EMPTY = Message("This field is empty. Write something here.", code="empty")


@dataclass(frozen=True)
class Place:
    field: str
    language: str
    line: int


@dataclass(frozen=True)
class ExerciseDraft(Draft):
    """A draft whose one field is `definition`, with what it takes to show a fault where it was typed."""

    places: Sequence[Place] = ()
    """Where each line of the definition was typed."""
    unread: Sequence[Fault] = ()
    """What kept a question and a number from becoming a definition."""
    question: Translations | None = None
    """The question, if it was typed in a box of its own."""

    @property
    def text(self) -> str:
        return field_text(self.fields, "definition", ANY_LANGUAGE)

    def located(self, problem: Message) -> Fault:
        place = self.places[min(max(problem.line, 1), len(self.places)) - 1]
        return Fault(place.field, place.language, place.line, problem)


def as_draft(kind: Kind, fields: Fields, tags: Sequence[str], language: str) -> Draft:
    """Tidies a note of any kind. `language` decides how a typed number is read."""
    draft = tidied(kind, fields, tags)
    if kind is not Kind.EXERCISE or "family" in draft.fields:
        return draft
    if "definition" not in fields and {"question", "answer"} & set(fields):
        return _from_short_form(tidied(Kind.BASIC, fields, tags), language)
    typed = plain_lines(field_text(fields, "definition", ANY_LANGUAGE))
    # Tidying drops the blank lines at the start, which still count for the author.
    first = typed.count("\n", 0, len(typed) - len(typed.lstrip())) + 1
    lines = range(first, first + field_text(draft.fields, "definition", ANY_LANGUAGE).count("\n") + 1)
    return ExerciseDraft(
        kind, draft.fields, draft.tags, [Place("definition", ANY_LANGUAGE, n) for n in lines]
    )


def short_fields(kind: Kind, fields: Fields, language: str) -> Fields | None:
    """The `question` and the `answer` of an exercise that has nothing else."""
    if kind is not Kind.EXERCISE:
        return None
    return short_form.fields_of(field_text(fields, "definition", ANY_LANGUAGE), language)


def draw(text: str, seed: int) -> Question | Sequence[Message]:
    """Returns one question, or what is wrong."""
    try:
        return drawing.question(definition.read(definition_entries(text)), "", seed)
    except RefusalError as error:
        return error.messages


# The editor checks the same text again for each new sample, and once more to save it.
@lru_cache(maxsize=32)
def check(text: str) -> Report | Sequence[Message]:
    """Tries many draws, so no transaction may be open. Returns the report, or what is wrong."""
    try:
        return checking.check(definition.read(definition_entries(text)))
    except RefusalError as error:
        return error.messages


def _from_short_form(typed: Draft, language: str) -> ExerciseDraft:
    unread = [
        Fault(name, ANY_LANGUAGE, 1, _EMPTY) for name in ("question", "answer") if name not in typed.fields
    ]
    written, places = [], []
    for code, text in typed.fields.get("question", {ANY_LANGUAGE: ""}).items():
        written.append(short_form.written_question(code, text))
        count = written[-1].count("\n") + 1
        first = 1 if count == text.count("\n") + 1 else 0  # A quoted text starts on the second line.
        places += [Place("question", code, max(line, 1)) for line in range(first, first + count)]
    answer = "Answer: " + " ".join(field_text(typed.fields, "answer", language).split())
    try:
        if "answer" in typed.fields:
            answer = short_form.written_answer(typed.fields["answer"], language)
    except RefusalError as error:
        unread.append(Fault("answer", ANY_LANGUAGE, 1, error.message))
    fields = {"definition": {ANY_LANGUAGE: "\n".join([*written, answer])}}
    places.append(Place("answer", ANY_LANGUAGE, 1))
    return ExerciseDraft(Kind.EXERCISE, fields, typed.tags, places, unread, typed.fields.get("question"))
