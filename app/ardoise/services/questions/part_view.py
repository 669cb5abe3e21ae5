"""One part of a question as a page shows it: its boxes, what was typed in them, and its mark."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from html import escape

from ardoise.errors import RefusalError
from ardoise.services.questions import attempts
from ardoise.services.questions.attempts import Answers
from ardoise.services.questions.wording import Writer
from ardoise.store.tables import AttemptRow
from ardoise_cards.exchange.anki.templates import plain_text
from ardoise_cards.notes.linear import formulas_in_line
from ardoise_cards.notes.markup import as_mathml
from ardoise_cards.notes.spans import Span
from ardoise_engine import choices
from ardoise_engine.answers import instructions, messages
from ardoise_engine.answers.display import grid_tex
from ardoise_engine.answers.specification import Typed, read_key
from ardoise_engine.answers.tree import Node
from ardoise_engine.answers.verdict import Status, judge, said_of, wrong_unit
from ardoise_engine.marking import Mark, is_filled, read_part
from ardoise_engine.question import Part
from ardoise_engine.text import Text
from ardoise_messages import Message

_FOLLOWED = Message("Not the expected value, but it follows correctly from your earlier result.")
_ENTRY = Text(fr="Composante {}", en="Entry {}")
_CELL = Text(fr="Ligne {}, colonne {}", en="Row {}, column {}")
_SEMICOLON = Text(fr="\u00a0; ", en="; ")


@dataclass(frozen=True)
class BoxView:
    name: str
    """The box's label as HTML or, if it has none, its position."""
    status: Status | None


@dataclass(frozen=True)
class PartView:
    """Labels, options, the reading, the message and the forms of the key are HTML."""

    id: str
    label: str
    shape: tuple[int, ...]
    cell_labels: list[str]
    options: list[str]
    variables: list[str]
    form: str
    step: bool
    constructed: bool
    multiple: bool
    """The options are check boxes. They have no shape, which would tell how many are right."""
    unit: str
    """This is plain text, like the instruction. It is empty if the learner must supply the unit."""
    instruction: str
    requires_unit: bool
    states_precision: bool
    _write_key: Callable[[], Sequence[str]] = field(compare=False)
    typed: Typed = ""
    status: Status | None = None
    followed: bool = False
    has_wrong_unit: bool = False
    message: str = ""
    reading: str = ""
    boxes: Sequence[BoxView] = ()
    """The mark of each box, given only when the boxes do not all have the same mark."""

    @cached_property
    def key(self) -> Sequence[str]:
        """It is empty while the question is open. A page shows none beside a right answer, so it waits."""
        return self._write_key()

    @property
    def is_incomplete(self) -> bool:
        """Whether it is blank, or cannot be read for want of one of its boxes."""
        filled = [
            bool(cell.strip()) for cell in ([self.typed] if isinstance(self.typed, str) else self.typed)
        ]
        return not any(filled) or (self.status is Status.INVALID and not all(filled))

    @property
    def option_names(self) -> list[str]:
        """The options as plain text, since a screen reader may take no name from a formula."""
        return [plain_text(formulas_in_line(option)).strip() for option in self.options]

    @property
    def picked(self) -> list[str]:
        """The indices of the options that are picked."""
        return choices.indices_in(self.typed)


@dataclass(frozen=True)
class Reading:
    """How typed text was parsed, or why it could not be. A reading never says whether it is right."""

    reading: str = ""
    message: str = ""


def blank(part: Part, with_key: bool, writer: Writer) -> PartView:
    return PartView(
        id=part.id,
        label=writer.phrase(part.label),
        shape=() if part.options else part.expected.shape,
        cell_labels=[writer.phrase(label) for label in part.cell_labels],
        options=[writer.phrase(option) for option in part.options],
        variables=list(part.expected.domains),
        form="choice" if part.options else part.expected.form,
        step=part.step,
        constructed=part.is_constructed,
        multiple=part.is_multiple,
        unit=instructions.printed_unit(part.expected, writer.language),
        instruction=instructions.instruction(part.expected, writer.language),
        requires_unit=part.expected.requires_unit,
        states_precision=part.expected.states_precision,
        # A lambda could not come back from a child process, in the preview of an import.
        _write_key=partial(_shown_key, part, writer) if with_key else tuple,
    )


def _shown_key(part: Part, writer: Writer) -> list[str]:
    if part.options:
        return [_listed(part, choices.right_options(part), writer)]
    return list(map(_typeset, _key_forms(part, writer.language)))


def _listed(part: Part, indices: Sequence[int], writer: Writer) -> str:
    return _SEMICOLON[writer.language].join(writer.phrase(part.options[index]) for index in indices)


def written_key(part: Part, language: str) -> list[str]:
    """The key as Markdown, in each useful form."""
    if part.options:
        right = (part.options[index][language] for index in choices.right_options(part))
        return [_SEMICOLON[language].join(right)]
    return [rf"\({form}\)" for form in _key_forms(part, language)]


def _key_forms(part: Part, language: str) -> list[str]:
    """An example stays exact, as rounding may spoil it."""
    if part.is_constructed:
        return [grid_tex(read_key(part.expected.key), language)]
    return instructions.key_forms(part.expected, language)


def _typeset(tex: str) -> str:
    return as_mathml(Span("inline", 0, len(tex), tex))


def can_be_read(part: Part, typed: Typed, language: str) -> bool:
    """For a caller that does not show the reading, which is slow to typeset."""
    with suppress(RefusalError):
        choices.picked(part, typed) if part.options else read_part(part, typed, language)
        return True
    return False


def reading_of(part: Part, typed: Typed, language: str, writer: Writer) -> Reading:
    """`language` is the one in which the answer was typed."""
    try:
        if part.options:
            return Reading(reading=_listed(part, choices.picked(part, typed), writer))
        answer = read_part(part, typed, language)
    except RefusalError as error:
        return Reading(message=error.text(writer.language))
    formula = instructions.answer_tex(part.expected, answer, writer.language)
    return Reading(reading=_typeset(formula))


def with_answer(
    part: Part, closed: bool, attempt: AttemptRow | None, draft: Answers | None, writer: Writer
) -> PartView:
    shown = blank(part, closed, writer)
    typed = draft.by_part.get(part.id, "") if draft else ""
    if draft and (attempt is None or (typed != attempt.typed and not closed)):
        understood = reading_of(part, typed, draft.language, writer) if is_filled(typed) else Reading()
        return replace(shown, typed=typed, message=escape(understood.message), reading=understood.reading)
    if attempt is None:
        return shown
    mark = attempts.mark_of(attempt)
    understood = reading_of(part, attempt.typed, attempt.language, writer)
    boxes = [BoxView(_box_name(part, index, writer), box.status) for index, box in enumerate(mark.boxes)]
    cells = _cells(part, attempt)
    if boxes:
        message = _message_by_box(part, attempt, cells, boxes, writer)
    else:
        message = escape(understood.message) or _message(part, attempt.typed, cells, mark, writer)
    return replace(
        shown,
        typed=attempt.typed,
        status=mark.status,
        followed=mark.followed,
        has_wrong_unit=mark.status is Status.INCORRECT and wrong_unit(cells) is not None,
        message=message,
        reading=understood.reading,
        boxes=boxes,
    )


def _cells(part: Part, attempt: AttemptRow) -> Sequence[Node]:
    """What was typed is read again only if a unit in it could explain the mark."""
    with suppress(RefusalError):
        return read_part(part, attempt.typed, attempt.language).cells if part.expected.unit else ()
    return ()


def _message(part: Part, typed: Typed, cells: Sequence[Node], mark: Mark, writer: Writer) -> str:
    language = writer.language
    if mark.status is Status.INVALID:
        return escape(judge(part.expected, typed, language).message)
    # The conditions on an example are in the statement, so naming the one that fails gives nothing away.
    for mistake in part.mistakes:
        if mistake.unless and mistake.name == mark.mistake:
            return writer.phrase(mistake.explanation)
    if mark.followed:
        return escape(_FOLLOWED.text(language))
    return escape(said_of(mark.status, part.expected, cells, language).text(language)) if mark.status else ""


def _message_by_box(
    part: Part, attempt: AttemptRow, cells: Sequence[Node], boxes: Sequence[BoxView], writer: Writer
) -> str:
    """Names the boxes that are not right, grouping those that get the same message."""
    language = writer.language
    names: dict[str, list[str]] = {}
    for index, mark in enumerate(attempts.mark_of(attempt).boxes):
        if not mark.is_read:
            why = reading_of(part.boxes[index], attempt.typed[index], attempt.language, writer).message
            names.setdefault(escape(why or messages.SEVERAL_VALUES.text(language)), []).append(
                boxes[index].name
            )
        elif mark.status is not Status.CORRECT:
            said = _message(part, attempt.typed, cells[index : index + 1], mark, writer)
            names.setdefault(said, []).append(boxes[index].name)
    colon = "\u00a0: " if language == "fr" else ": "
    return " ".join(_SEMICOLON[language].join(each) + colon + message for message, each in names.items())


def _box_name(part: Part, index: int, writer: Writer) -> str:
    if part.cell_labels:
        return writer.phrase(part.cell_labels[index])
    if len(part.expected.shape) == 1:
        return _ENTRY[writer.language].format(index + 1)
    row, column = divmod(index, part.expected.shape[1])
    return _CELL[writer.language].format(row + 1, column + 1)
