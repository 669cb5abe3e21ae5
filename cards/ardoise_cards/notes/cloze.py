"""Gaps in a text: `{{1::hidden}}` or `{{1::hidden::hint}}`, in prose, code or formulas."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ardoise_cards.notes.spans import Span, find_spans
from ardoise_messages import Message, RefusalError

MAX_NUMBER = 499  # Anki makes no card for a higher number.
MAX_DEPTH = 8

GAP_START = re.compile(r"\{\{c?[0-9]+::")
# Each choice begins with a literal, which lets the search skip prose quickly.
_TOKEN = re.compile(r"\{\{c?(?P<number>[0-9]{1,9})::|\\.|::|\{|\}|\[|\]", re.DOTALL)


@dataclass(frozen=True)
class Gap:
    number: int
    text: str
    hint: str
    in_maths: bool


@dataclass
class _OpenGap:
    number: int
    start: int
    span: Span | None
    pieces: list[str] = field(default_factory=list)
    hint_from: int | None = None
    braces: int = 0
    brackets: int = 0

    def take(self, sign: str) -> None:
        # `X[::2]` and anything in a formula are content, not the start of a hint.
        in_maths = self.span is not None and self.span.kind != "code"
        if sign == "::" and not (self.brackets or self.braces or in_maths) and self.hint_from is None:
            self.hint_from = len(self.pieces)
        self.braces += (sign == "{") - (sign == "}")
        # A French interval such as ]0, 1] closes brackets that it never opened.
        self.brackets = max(0, self.brackets + (sign == "[") - (sign == "]"))
        self.pieces.append(sign)

    def gap(self) -> Gap:
        cut = len(self.pieces) if self.hint_from is None else self.hint_from
        text, hint = "".join(self.pieces[:cut]), "".join(self.pieces[cut + 1 :])
        if not text.strip():
            raise RefusalError(
                "Gap %(number)s is empty. Write the hidden text after “::”.",
                code="gap.empty",
                number=self.number,
            ).at(offset=self.start)
        return Gap(self.number, text, hint, self.span is not None and self.span.kind != "code")


def rewrite(text: str, fill: Callable[[Gap], str]) -> str:
    """Replace each gap, inner ones first. TeX braces are balanced, so `{{1::\\frac{1}{n}}}` works."""
    spans: list[Span | None] = [None] * len(text)
    for each in find_spans(text):
        spans[each.start : each.end] = [each] * (each.end - each.start)
    stack = [_OpenGap(0, 0, None)]
    position = 0
    while piece := _TOKEN.search(text, position):
        current, span = stack[-1], spans[piece.start()]
        current.pieces.append(text[position : piece.start()])
        position = piece.end()
        if piece["number"]:
            stack.append(_open(int(piece["number"]), piece.start(), span, len(stack)))
        elif span is not current.span:
            current.pieces.append(piece[0])
        elif len(stack) > 1 and not current.braces and text.startswith("}}", piece.start()):
            position += 1
            stack.pop()
            stack[-1].pieces.append(fill(current.gap()))
        else:
            current.take(piece[0])
    if len(stack) > 1:
        raise RefusalError(
            "Gap %(number)s is never closed. End it with }}, balance its braces, "
            "and keep it inside a formula or around a whole one.",
            code="gap.open",
            number=stack[-1].number,
        ).at(offset=stack[-1].start)
    return "".join(stack[0].pieces) + text[position:]


def numbers(text: str) -> list[int]:
    found = set()

    def record(gap: Gap) -> str:
        found.add(gap.number)
        return gap.text

    rewrite(text, record)
    return sorted(found)


def revealed(text: str) -> str:
    return rewrite(text, lambda gap: f"{{{gap.text}}}" if gap.in_maths else gap.text)


def _open(number: int, start: int, span: Span | None, depth: int) -> _OpenGap:
    if not 1 <= number <= MAX_NUMBER:
        problem = Message("Number the gaps from 1 to %(most)s.", code="gap.number", most=MAX_NUMBER)
        raise RefusalError(problem.at(offset=start))
    if depth > MAX_DEPTH:
        raise RefusalError(
            "Gaps nest at most %(most)s deep. Close the earlier ones with }}.",
            code="gap.depth",
            most=MAX_DEPTH,
        ).at(offset=start)
    return _OpenGap(number, start, span)
