"""The named mistakes and the wrong options that most students share.

They are counted from the marks. Only the few questions that serve as examples are opened.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.services.library import choice_cards
from ardoise.services.questions import attempts, part_view
from ardoise.services.questions.wording import Writer
from ardoise.services.teaching.class_work import Answer, Work
from ardoise.store.tables import MarkRow, QuestionRow
from ardoise_cards.notes import lists
from ardoise_cards.notes.note import Kind, field_text
from ardoise_engine.text import Text

_MOST_SHOWN, _MOST_EXAMPLES = 8, 3


@dataclass(frozen=True)
class Student:
    """Someone who made a mistake, and the latest question in which they made it."""

    name: str
    assignment_id: int
    question_id: int


@dataclass(frozen=True)
class Example:
    """Everything is HTML, except the student and what they typed."""

    student: Student
    statement: str
    label: str
    typed: str
    picked: str
    """The option that they picked, in a part that has options."""
    right: str
    explanation: str


@dataclass(frozen=True)
class CommonMistake:
    title: str
    students: Sequence[Student]
    examples: Sequence[Example]
    """There is at least one. An explanation may quote its own example's numbers."""


@dataclass(frozen=True)
class WrongOption:
    """The texts are HTML."""

    question: str
    option: str
    explanation: str
    right: str
    students: Sequence[Student]


@dataclass(frozen=True)
class _Occurrence:
    """A named mistake, in one part of one student's answer."""

    answer: Answer
    part_id: str
    name: str


def commonest(session: Session, work: Work, language: str) -> tuple[list[CommonMistake], list[WrongOption]]:
    """A student counts once for a mistake, however many parts, questions or assignments show it."""
    named: dict[tuple[str, str], dict[int, _Occurrence]] = defaultdict(dict)
    picked: dict[tuple[str, str], dict[int, _Occurrence]] = defaultdict(dict)
    for occurrence in _occurrences(session, work):
        item = occurrence.answer.item
        if item.kind != Kind.CHOICE:
            named[item.key, occurrence.name][occurrence.answer.user_id] = occurrence
        elif option := _option(occurrence, language):
            # Its text names it, since the options may have been reordered between two assignments.
            picked[item.key, option.text][occurrence.answer.user_id] = occurrence
    mistakes = (_mistake(session, work, by_student, language) for by_student in _by_size(named))
    options = (_wrong_option(work, by_student, language) for by_student in _by_size(picked))
    return list(islice(filter(None, mistakes), _MOST_SHOWN)), list(islice(filter(None, options), _MOST_SHOWN))


def _occurrences(session: Session, work: Work) -> Iterator[_Occurrence]:
    item_ids = [item.id for assignment in work.assignments for item in assignment.items]
    query = select(MarkRow.question_id, MarkRow.mistakes).where(MarkRow.item_id.in_(item_ids))
    made = dict(session.connection().execute(query).all())
    for answer in work.answers():
        # The first part that shows a mistake is where it was made. Later parts only carry it on.
        parts = {name: part_id for part_id, name in reversed(made.get(answer.question_id) or ())}
        yield from (_Occurrence(answer, part_id, name) for name, part_id in parts.items())


def _by_size(groups: Mapping[tuple[str, str], dict[int, _Occurrence]]) -> list[dict[int, _Occurrence]]:
    return [groups[key] for key in sorted(groups, key=lambda key: (-len(groups[key]), key))]


def _students(work: Work, by_student: Mapping[int, _Occurrence]) -> list[tuple[Student, _Occurrence]]:
    return [
        (Student(name, occurrence.answer.item.assignment_id, occurrence.answer.question_id), occurrence)
        for user_id, name in work.names.items()
        if (occurrence := by_student.get(user_id))
    ]


def _mistake(
    session: Session, work: Work, by_student: Mapping[int, _Occurrence], language: str
) -> CommonMistake | None:
    students = _students(work, by_student)
    found = (_example(session, student, occurrence, language) for student, occurrence in students)
    examples = list(islice(filter(None, found), _MOST_EXAMPLES))
    title = students[0][1].answer.item.title[language]
    return CommonMistake(title, [student for student, _ in students], examples) if examples else None


def _example(session: Session, student: Student, occurrence: _Occurrence, language: str) -> Example | None:
    """None if the question no longer has this mistake, which a correction may have removed."""
    row = session.get_one(QuestionRow, student.question_id)
    question = row.question
    part = next((part for part in question.parts if part.id == occurrence.part_id), None)
    mistake = next((each for each in part.mistakes if each.name == occurrence.name), None) if part else None
    if part is None or mistake is None:
        return None
    # Until its marks are released, a question that is handed in holds its answer as a draft.
    draft = attempts.draft_of(row)
    tries = (each.typed for each in row.attempts if (each.part_id, each.mistake) == (part.id, mistake.name))
    typed = next(tries, draft.by_part.get(part.id, "") if draft else "")
    writer = Writer.of(question, language)
    shown = part_view.blank(part, True, writer)
    return Example(
        student,
        writer.block(question.statement, question.figure),
        shown.label,
        typed if isinstance(typed, str) else " ; ".join(typed),
        part_view.reading_of(part, typed, language, writer).reading if part.options else "",
        shown.key[0],
        writer.phrase(mistake.explanation),
    )


def _options(occurrence: _Occurrence, language: str) -> Sequence[lists.Option]:
    return lists.options(field_text(occurrence.answer.item.fields, "choices", language))


def _option(occurrence: _Occurrence, language: str) -> lists.Option | None:
    options = enumerate(_options(occurrence, language))
    wrong = (each for place, each in options if choice_cards.mistake_name(place) == occurrence.name)
    return next((each for each in wrong if not each.is_right), None)


def _wrong_option(work: Work, by_student: Mapping[int, _Occurrence], language: str) -> WrongOption | None:
    students, writer = _students(work, by_student), Writer(language, is_authored=True)
    occurrence = students[0][1]
    option = _option(occurrence, language)
    if option is None:
        return None
    right = next(each for each in _options(occurrence, language) if each.is_right)
    question = field_text(occurrence.answer.item.fields, "question", language)
    return WrongOption(
        writer.block(Text(question, question)),
        writer.phrase(Text(option.text, option.text)),
        writer.phrase(Text(option.explanation, option.explanation)),
        writer.phrase(Text(right.text, right.text)),
        [student for student, _ in students],
    )
