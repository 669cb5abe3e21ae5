"""Reading GIFT, Moodle's text format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice, pairwise

from ardoise_cards.exchange.banks import gift_escapes, model
from ardoise_cards.exchange.banks.model import CATCH_ALL, FULL_MARKS, Answer, Question, Text, number
from ardoise_messages import Message, RefusalError

_CATEGORY = "$CATEGORY:"
_FORMAT = re.compile(r"\[(html|markdown|plain|moodle)\]")
_FORMATS = {"plain": "plain_text", "moodle": "moodle_auto_format"}
_WEIGHT = re.compile(r"\s*%(-?[0-9]+(?:[.,][0-9]*)?)%")
_TRUTH = re.compile(r"\s*([TFV]|(?i:true|false|vrai|faux))\s*(?:#|$)")
_ANSWERS = re.compile(
    r"\{\s*(?:[=~]|#\s*[-+=.0-9]|####|(?:TRUE|FALSE|VRAI|FAUX)\s*[#}])|(?<![\w}^])\{[TF][#}]"
)
_LINE_START = re.compile(r"\s*(?:[=~{}]|::|//|\$CATEGORY:)")
_LEADING_MARK = re.compile(r"(?m)^ *(?:~ *=|[=~])")
_ATTACHED_MARK = re.compile(r"(?<!\S)(?:~=|[=~])(?=\S)|[=~](?=%-?[0-9.,]+%|\s*->)")
# An option may begin with #, as in #include, or name the language C#.
_NO_FEEDBACK = re.compile(r"\A(\s*)#|\b([CF])#(?=\s*(?:\Z|#)|,| [a-z])")
_COMMA_OF_EITHER_KIND = re.compile(r"(?<![0-9])(?<![0-9][., ])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")
_CODE_MARK = re.compile(r"```|</?pre\b")
_BLOCKS_SAMPLED = 50
_BRACES = Message(
    "The braces of this question do not enclose one list of answers. "
    "Leave a blank line between questions, and write \\{ and \\} for braces in the text."
)
_AMBIGUOUS = Message(
    "An = or a ~ may be part of an answer here. Put each answer on its own line, or write \\= and \\~."
)


@dataclass(frozen=True)
class _Piece:
    """A stretch of a question. `signs` is the same stretch with everything but GIFT's own signs masked."""

    raw: str
    signs: str
    is_doubled: bool

    def __getitem__(self, part: slice) -> "_Piece":
        return _Piece(self.raw[part], self.signs[part], self.is_doubled)

    def partition(self, sign: str) -> tuple["_Piece", "_Piece"]:
        at = self.signs.find(sign) if sign in self.signs else len(self.signs)
        return self[:at], self[at + len(sign) :]

    def text(self, default_format: str) -> Text:
        raw = self.raw.strip()
        if named := _FORMAT.match(raw):
            raw, default_format = raw[named.end() :], _FORMATS.get(named[1], named[1])
        return Text(gift_escapes.unescaped(raw, self.is_doubled).strip(), default_format)


def recognises(text: str) -> bool:
    """Whether at least half of the paragraphs are GIFT's, so that notes which quote a question are not."""
    blocks = [block[:5000] for _, block in islice(_blocks(text[:200_000]), _BLOCKS_SAMPLED)]
    signs = [_piece(block).signs for block in blocks]
    answered = [bool(_ANSWERS.search(each)) for each in signs]
    titled = [bool(re.match(r"::.*::|\$CATEGORY:", each)) for each in signs]
    return any(answered) and 2 * sum(map(max, answered, titled)) >= len(blocks)


def marks_most_lines(text: str) -> bool:
    """Whether GIFT's signs are on at least half of the lines, and not just in a few rows of a table."""
    lines = [line[:5000] for line in text[:200_000].split("\n") if line.strip()]
    return 2 * sum(bool(_LINE_START.match(line) or _ANSWERS.search(line)) for line in lines) >= len(lines)


def read(text: str) -> list[Question]:
    model.require_few_questions(block for _, block in _blocks(text) if not block.startswith(_CATEGORY))
    return model.listed(_questions(text))


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """Each question or category, after its comments. People forget blank lines, or add too many."""
    comments: list[str] = []
    own: list[str] = []
    lines: list[str] = []
    has_ended = is_open = is_code = False
    for written in re.split(r"\r\n?|\n", text):
        if (line := written.strip()).startswith("//"):
            comments.append(line)
        elif not line:
            has_ended = True
        else:
            starts = line.startswith(("::", _CATEGORY)) or (has_ended and not (is_open and line[0] in "=~#}"))
            if lines and starts:
                yield " ".join(own), "\n".join(lines)
                lines, own, is_open, is_code = [], [], False, False
            own += comments
            lines.append(written.rstrip() if is_code else line)
            is_code ^= len(_CODE_MARK.findall(line)) % 2 == 1
            comments, has_ended = [], line.startswith(_CATEGORY)
            if braces := re.findall(r"(?<!\\)[{}]", line):
                is_open = braces[-1] == "{"
    if lines:
        yield " ".join(own), "\n".join(lines)


def _questions(text: str) -> Iterator[Question]:
    category: tuple[str, ...] = ()
    for comments, block in _blocks(text):
        if block.startswith(_CATEGORY):
            category = model.category_path(block.removeprefix(_CATEGORY))
            continue
        labels = re.findall(r"\[(id|tag):((?:\\\]|[^][]){1,200})\]", comments)
        question = Question(
            type="GIFT",
            text=Text(block[:200]),
            category=category,
            id_number=next((value.strip() for key, value in labels if key == "id"), ""),
            tags=tuple(value.replace(r"\]", "]") for key, value in labels if key == "tag"),
        )
        try:
            if len(block) > model.MAX_QUESTION_CHARACTERS:
                raise RefusalError(model.TOO_LONG)
            body = _piece(block)
            if body.signs.startswith("::") and "::" in body.signs[2:]:
                title, body = body[2:].partition("::")
                question = replace(question, name=title.text("").source)
            yield _completed(question, body)
        except RefusalError as error:
            yield replace(question, problem=error.message)


def _piece(block: str) -> _Piece:
    """The signs inside a formula are the formula's, unless the answers themselves stand in one."""
    doubled = gift_escapes.is_doubled(block)
    signs = gift_escapes.masked(block, gift_escapes.formulas(block, doubled))
    if not re.search(r"\{[^{}]*\}", signs) and re.search(r"\{[=~#]", bare := gift_escapes.masked(block, [])):
        signs = bare
    return _Piece(block, signs, doubled)


def _completed(question: Question, body: _Piece) -> Question:
    braces = "".join(re.findall("[{}]", body.signs))
    if not braces:
        return replace(question, type="description", text=body.text("moodle_auto_format"))
    if braces != "{}":
        raise RefusalError(_BRACES)
    before, rest = body.partition("{")
    block, after = rest.partition("}")
    statement = before.raw + ("_____" + after.raw if after.raw.strip() else "")
    text = replace(body, raw=statement).text("moodle_auto_format")
    block, solution = block.partition("####")
    question = replace(question, text=text, solution=(solution.text(text.format),))
    signs = block.signs.strip()
    if not signs:
        return replace(question, type="essay")
    if signs.startswith("#"):
        items = _items(block.partition("#")[1])
        return replace(question, type="numerical", answers=tuple(_numerical(*each, text) for each in items))
    items = _items(block, "~" if "~" in signs else "=")
    if "~" in signs:
        answers = tuple(_answer(mark, _option(item), text.format, text) for mark, item in items)
        is_single = any(mark == "=" for mark, _ in items) or any(a.fraction == FULL_MARKS for a in answers)
        return replace(question, type="multichoice", answers=answers, is_single=is_single)
    if "=" in signs and "->" in signs:
        if not all("->" in item.signs for _, item in items):
            raise RefusalError("Each pair of a matching question needs an arrow, as in “=France -> Paris”.")
        halves = (item.partition("->") for _, item in items)
        pairs = tuple((left.text(text.format), right.text("moodle_auto_format")) for left, right in halves)
        return replace(question, type="matching", pairs=pairs)
    if truth := _TRUTH.match(signs):
        if_wrong, if_right = (each.text(text.format) for each in block.partition("#")[1].partition("#"))
        answers = (Answer(Text(), FULL_MARKS, if_right), Answer(Text(), feedback=if_wrong))
        return replace(question, type="truefalse", answers=answers[:: -1 if truth[1][0] in "Ff" else 1])
    answers = tuple(_answer(mark, item, "plain_text", text) for mark, item in items)
    return replace(question, type="shortanswer", answers=answers)


def _items(block: _Piece, unmarked: str = "=") -> list[tuple[str, _Piece]]:
    """Each answer after its `=` or `~`."""
    marks = _marks(block.signs)
    bounds = [(unmarked, 0, 0), *((mark[0][-1], *mark.span()) for mark in marks), ("", len(block.raw), 0)]
    items = [(mark, block[start:end]) for (mark, _, start), (_, end, _) in pairwise(bounds)]
    return [(mark, item) for mark, item in items if item.raw.strip()]


def _marks(signs: str) -> list[re.Match[str]]:
    """The signs that begin an answer. The layout tells them from those of `x = 2` or `X ~ N(0, 1)`."""
    every = list(re.finditer("[=~]", signs))
    leading, attached = list(_LEADING_MARK.finditer(signs)), list(_ATTACHED_MARK.finditer(signs))
    is_listed = signs.lstrip(" ").startswith("\n")

    def rights(marks: list[re.Match[str]]) -> int:
        return sum("=" in mark[0] or bool(_WEIGHT.match(signs, mark.end())) for mark in marks)

    if len(leading) > 1 and (rights(leading) or (is_listed and not rights(attached))):
        inside = _LEADING_MARK.sub("_", re.sub(r"(?m)^( *[=~]) *~", r"\1", signs))
        if not re.search(r"\s~\S|~%" if is_listed else "~", inside):
            return leading
    others = _ATTACHED_MARK.sub("_", signs)
    if "~" not in signs:
        is_spaced = others.count("=") == others.count(" = ") and others.lstrip().startswith("_")
        return attached if attached and is_spaced else every
    if "~" not in others and rights(attached) and not _LEADING_MARK.search(others):
        return attached
    if sum(mark[0] == "=" and not _WEIGHT.match(signs, mark.end()) for mark in every) > 1:
        raise RefusalError(_AMBIGUOUS)
    return every


def _option(item: _Piece) -> _Piece:
    return replace(item, signs=_NO_FEEDBACK.sub(r"\1\2_", item.signs))


def _answer(mark: str, item: _Piece, own_format: str, statement: Text) -> Answer:
    fraction = FULL_MARKS if mark == "=" else Decimal(0)
    if weight := _WEIGHT.match(item.signs):
        fraction, item = number(weight[1]), item[weight.end() :]
    text, feedback = item.partition("#")
    return Answer(text.text(own_format), fraction, feedback.text(statement.format))


def _numerical(mark: str, item: _Piece, statement: Text) -> Answer:
    answer = _answer(mark, item, "plain_text", statement)
    written = answer.text.source or CATCH_ALL
    if found := _COMMA_OF_EITHER_KIND.search(written):
        raise RefusalError(
            "The comma of %(number)s may mark decimals or thousands. Write a point, or remove the comma.",
            number=found[0],
        )
    if ".." in written:
        low, high = map(number, written.split("..", 1))
        return replace(answer, text=Text(str((low + high) / 2)), tolerance=abs(high - low) / 2)
    value, _, tolerance = written.partition(":")
    return replace(answer, text=Text(value.strip()), tolerance=abs(number(tolerance.strip() or "0")))
