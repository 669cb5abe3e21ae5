"""A question as a bank states it, whatever the file's format. The types have Moodle's names."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice

from ardoise_cards.notes.spans import find_spans
from ardoise_messages import Message, RefusalError

MAX_QUESTIONS = 10_000
MAX_QUESTION_CHARACTERS = 100_000
MAX_PARTS = 200
FULL_MARKS = Decimal(100)
CATCH_ALL = "*"
TOO_LONG = Message(
    "This question is over %(most)s characters, without its images. Shorten it.", most=MAX_QUESTION_CHARACTERS
)

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"(?<=[0-9])[ \xa0\u202f](?=[0-9]{3}(?![0-9]))")
_TEX = re.compile(r"\\[a-zA-Z]{2}|\^\\?\{|_\\?\{|[\w)]\^\w")


@dataclass(frozen=True)
class Text:
    source: str = ""
    format: str = "plain_text"
    """One of Moodle's four, or "typed": plain text in which `$` may enclose a formula."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The attached files in base64, by name."""


@dataclass(frozen=True)
class Answer:
    text: Text
    fraction: Decimal = Decimal(0)
    """The share of the marks, in percent."""
    feedback: Text = Text()
    tolerance: Decimal = Decimal(0)
    tolerance_type: str = "absolute"
    """One of absolute, relative and geometric."""
    rounding: str = ""
    """How a computed option is printed, such as "2 decimals"."""


@dataclass(frozen=True)
class Dataset:
    """The values of one name of a calculated question, as they are written."""

    name: str
    items: Mapping[int, str]
    minimum: str
    maximum: str
    decimals: str


@dataclass(frozen=True)
class Question:
    type: str
    name: str = ""
    text: Text = Text()
    category: tuple[str, ...] = ()
    id_number: str = ""
    tags: tuple[str, ...] = ()
    answers: tuple[Answer, ...] = ()
    """For true or false, the answer “true” comes first."""
    is_single: bool = True
    is_shuffled: bool = True
    pairs: tuple[tuple[Text, Text], ...] = ()
    solution: tuple[Text, ...] = ()
    hints: tuple[Text, ...] = ()
    units: tuple[tuple[str, Decimal], ...] = ()
    """Each unit with its multiplier."""
    requires_unit: bool = False
    datasets: tuple[Dataset, ...] = ()
    has_dollar_maths: bool = False
    """Whether a single `$` encloses formulas in the question's bank, as it does on some sites."""
    problem: Message | None = None
    """Why the question could not be read."""

    @property
    def label(self) -> str:
        """What the question is called in a report."""
        words = self.name or re.sub(r"<[^<>]*>", " ", self.text.source[:1000])
        return f"{' '.join(words.split())[:80]} ({self.type[:40]})".strip()


def number(text: str) -> Decimal:
    """Teachers write a decimal point or a decimal comma, and spaces between thousands."""
    plain = _THOUSANDS.sub("", text.strip()).replace("−", "-").replace(",", ".")
    if not _NUMBER.fullmatch(plain):
        raise RefusalError("“%(text)s” stands where a number is expected.", text=text.strip()[:40])
    return Decimal(plain)


def has_tex_between_dollars(text: str) -> bool:
    """Whether single dollars enclose what can only be TeX, unlike those of prices or of a shell's names."""
    if "$" not in text or len(text) > MAX_QUESTION_CHARACTERS:
        return False
    prose = re.sub(r"(?is)<(pre|code)\b.*?(?:</\1>|\Z)", " ", text)
    return any(
        prose[span.start] == "$" and span.kind != "display" and _TEX.search(span.content)
        for span in find_spans(prose)
    )


def require_few(count: int) -> None:
    if count > MAX_PARTS:
        raise RefusalError(
            "This question has over %(most)s answers, gaps or datasets. Split it.", most=MAX_PARTS
        )


def category_path(text: str) -> tuple[str, ...]:
    levels = [level.replace("//", "/").strip() for level in re.findall(r"(?://|[^/])+", text[:1000].strip())]
    for dropped in (r"\$\w+\$", "top"):
        levels = levels[1:] if levels and re.fullmatch(dropped, levels[0]) else levels
    return tuple(filter(None, levels))


def require_few_questions(questions: Iterable[object]) -> None:
    """A reader first passes something that is quicker to count than its questions are to read."""
    if sum(1 for _ in islice(questions, MAX_QUESTIONS + 1)) > MAX_QUESTIONS:
        raise RefusalError(
            "This bank has over %(most)s questions. Export one category at a time.", most=MAX_QUESTIONS
        )


def listed(questions: Iterable[Question]) -> list[Question]:
    found = list(islice(questions, MAX_QUESTIONS + 1))
    require_few_questions(found)
    if not found:
        raise RefusalError("This bank holds no question.")
    texts = (text for each in found for text in (each.text, *(answer.text for answer in each.answers)))
    if any(has_tex_between_dollars(text.source) for text in texts):
        return [replace(each, has_dollar_maths=True) for each in found]
    return found
