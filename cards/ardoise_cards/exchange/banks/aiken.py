"""Reading Aiken: a question, its lettered options, then `ANSWER: B`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from ardoise_cards.exchange.banks import model
from ardoise_cards.exchange.banks.model import FULL_MARKS, Answer, Question, Text
from ardoise_cards.exchange.text import with_plain_breaks
from ardoise_messages import Message

_OPTION = re.compile(r"(?:[-*•] +)?(?:\((?=.\)))?([A-Za-z])[.)]\s*(\S.*)")
_KEY = re.compile(
    r"(?:(?:correct|right|bonnes?) )?(?:answers?|r[ée]ponses?)(?: (?:correcte|juste|exacte)s?)?\s?:\s*(.*)",
    re.IGNORECASE,
)
_LETTERS = re.compile(
    r"\(?([A-Z](?:(?:\s?[,;]\s*|\s+(?:and|et)\s+)[A-Z])*)(?:[.)].*|\s+[(–—].*)?", re.IGNORECASE
)
_EXPLANATION = re.compile(
    r"(?:explanation|explication|feedback|justification|rationale|commentaire)\s?:\s*(.*)", re.IGNORECASE
)
_NUMBERING = re.compile(r"[0-9]{1,4}[.)]\s+|(?:Question |Q)[0-9]{1,4}(?:\s?[.:)]\s+|\n|$)")
# A chatbot decorates its questions with Markdown, and may tick the right option.
_HEADING = re.compile(r"#{1,6} +(?=(?:\*\*)?(?:Question |Q)?[0-9])")
_BOLD = re.compile(r"\A([-*•] +)?\*\*(.+?)\*\*|\A([^*]*[:.)] )\*\*([^*]+)\*\*\Z")
_TICK = re.compile(r"(?<=\S) ?[✅✓✔]\ufe0f?\Z")
_LONGEST_TITLE = 120
_NO_KEY = Message("This question needs lettered options, then a line such as “ANSWER: B” that names one.")


@dataclass
class _Block:
    statement: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    key: str = ""
    explanation: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Line:
    text: str
    follows_a_blank: bool
    precedes_options: bool
    """Whether the line's paragraph has an option further down, or the next paragraph begins with one."""


def recognises(text: str) -> bool:
    """Whether most lines belong to whole questions, so that notes which end in a quiz are not taken."""
    blocks = list(_blocks(text[:200_000]))
    whole = sum(len(each.options) + 2 for each in blocks if len(each.options) > 1 and _right_options(each))
    return whole > 0 and 2 * whole > sum(len(each.statement) + len(each.options) + 1 for each in blocks)


def read(text: str) -> list[Question]:
    lines = (line[0].strip() for line in re.finditer(r"[^\r\n]+", text))
    model.require_few_questions(line for line in lines if _KEY.fullmatch(line))
    return model.listed(map(_question, _blocks(text)))


def _lines(text: str) -> list[_Line]:
    written = [""]
    for line in map(str.strip, re.split(r"\r\n?|\n", with_plain_breaks(text))):
        line = _BOLD.sub(r"\1\2\3\4", line[heading.end() :] if (heading := _HEADING.match(line)) else line)
        written.append("" if re.fullmatch("---+", line) else line.strip())
    lines, precedes_options, next_is_option = [], False, False
    for above, line in reversed(list(pairwise(written))):
        if not line:
            precedes_options = next_is_option
            continue
        lines.append(_Line(line, not above, precedes_options))
        next_is_option = bool(_OPTION.fullmatch(line))
        precedes_options |= next_is_option
    return lines[::-1]


def _blocks(text: str) -> Iterator[_Block]:
    block, lines = _Block(), _lines(text)
    if _begins_with_a_title(lines):
        yield _Block([lines.pop(0).text])
    # These lines go on with the option above them, or else begin a question after one that has no key.
    waiting: list[_Line] = []
    for line in lines:
        if block.key:
            if explanation := _EXPLANATION.fullmatch(line.text):
                block.explanation.append(explanation[1])
                continue
            if block.explanation and not (line.follows_a_blank or line.precedes_options):
                block.explanation.append(line.text)
                continue
            yield block
            block = _Block()
        option, key = _OPTION.fullmatch(line.text), _KEY.fullmatch(line.text)
        place = ord(option[1].upper()) - ord("A") if option else -1
        if place == 0 and waiting:
            yield block
            # What stands just under the options may be a key that was not understood.
            start = next((at for at, each in enumerate(waiting) if each.follows_a_blank), 0)
            block, waiting = _Block([each.text for each in waiting[start:]]), []
        if key or (block.statement and place == len(block.options)):
            rest = [each.text for each in waiting]
            block.options[-1:] = ["\n".join([last, *rest]) for last in block.options[-1:]]
            waiting = []
            block.key = (key[1] or "?") if key else ""
            block.options += [option[2]] if option else []
        elif block.options:
            waiting.append(line)
        else:
            block.statement.append(line.text)
    last = _Block([each.text for each in waiting])
    yield from (each for each in (block, last) if each.statement or each.key)


def _begins_with_a_title(lines: list[_Line]) -> bool:
    """A short line that is no sentence, set apart above a numbered question and not above a numbered list."""
    if len(lines) < 3 or len(lines[0].text) > _LONGEST_TITLE or lines[0].text.endswith((".", "?")):
        return False
    is_numbered = [bool(_NUMBERING.match(line.text)) for line in lines[:3]]
    return lines[1].follows_a_blank and is_numbered == [False, True, False]


def _right_options(block: _Block) -> set[int]:
    found = _LETTERS.fullmatch(block.key)
    places = {
        ord(letter) - ord("A") for letter in re.findall(r"\b[A-Z]\b", found[1].upper() if found else "")
    }
    return places if places <= set(range(len(block.options))) else set()


def _question(block: _Block) -> Question:
    statement, right = "\n".join(block.statement), _right_options(block)
    if not (block.options or block.key):
        return Question(type="description", text=Text(statement))
    if numbering := _NUMBERING.match(statement):
        statement = statement[numbering.end() :]
    # A letter that was skipped or repeated leaves an option inside the one above it.
    is_misnumbered = any(re.search(r"\n[A-Z][.)] ", option) for option in block.options)
    ticked = {place for place, option in enumerate(block.options) if _TICK.search(option)}
    options = [_TICK.sub("", option) for option in block.options] if ticked == right else block.options
    return Question(
        type="multichoice",
        text=Text(statement, "typed"),
        answers=tuple(
            Answer(Text(option, "typed"), FULL_MARKS if place in right else Decimal(0))
            for place, option in enumerate(options)
        ),
        is_single=len(right) == 1,
        solution=(Text("\n".join(block.explanation).strip(), "typed"),),
        problem=_NO_KEY if is_misnumbered or not right else None,
    )
