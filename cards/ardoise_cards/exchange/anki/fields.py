"""Notes as the HTML fields that Anki stores."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from ardoise_cards.exchange.anki.note_types import VARIANT
from ardoise_cards.notes import cloze
from ardoise_cards.notes.faces import Renderer, chain_list, choice_lists
from ardoise_cards.notes.markup import Illustrator, as_description, render
from ardoise_cards.notes.maths import portable
from ardoise_cards.notes.note import Fields, Kind, in_language
from ardoise_cards.notes.spans import Span

# Rare punctuation stands for Anki's {{c, :: and }} while Markdown runs, to tell them from the text's own.
_OPEN, _SEPARATOR, _CLOSE = "\u2e02", "\u2e04", "\u2e03"
_CLOZE_SYNTAX = {_OPEN: "{{c", _SEPARATOR: "::", _CLOSE: "}}"}
_CLOZE_SIGN = re.compile(f"[{_OPEN}{_SEPARATOR}{_CLOSE}:}}]")
_ANKI_TAG = re.compile(r"\[(?=sound:|anki:|latex\]|\$+\])")


@dataclass(frozen=True)
class Variant:
    """One drawn question of an exercise, in Markdown. Its figures are HTML."""

    statement: str
    solution: str
    figure: str = ""
    solution_figure: str = ""


def text_fields(kind: str, fields: Fields, language: str, illustrate: Illustrator) -> dict[str, str]:
    def as_html(markdown: str) -> str:
        return _html(markdown, illustrate)

    def text(name: str) -> str:
        return in_language(fields[name], language) if name in fields else ""

    match kind:
        case Kind.CLOZE:
            own = {"Text": _cloze_html(text("text"), as_html)}
        case Kind.CHOICE:
            offered, judged = choice_lists(text("choices"), language, as_html)
            own = {"Question": as_html(text("question")), "Options": offered, "Answer": judged}
        case Kind.CHAIN:
            own = {"Prompt": as_html(text("question")), "Links": chain_list(text("chain"), as_html)}
        case _:
            own = {"Front": as_html(text("question")), "Back": as_html(text("answer"))}
    return {**own, "Extra": as_html(text("extra"))}


def exercise_fields(
    title: str, variants: Sequence[Variant], illustrate: Illustrator = as_description
) -> dict[str, str]:
    def as_html(text: str, figure: str) -> str:
        # Showing an image adds its file to the package, so such a text cannot come from the cache.
        html = _html(text, illustrate) if "![" in text else _cached_html(text)
        return f"{VARIANT}{html}{figure}</div>"

    return {
        "Title": escape(title),
        "Questions": "".join(as_html(each.statement, each.figure) for each in variants),
        "Solutions": "".join(as_html(each.solution, each.solution_figure) for each in variants),
    }


@lru_cache(maxsize=4096)
def _cached_html(text: str) -> str:
    """Every export of the course holds the same variants."""
    return _html(text)


def _as_mathjax(formula: Span) -> str:
    tex = escape(portable(formula.content), quote=False)
    return rf"\[{tex}\]" if formula.kind == "display" else rf"\({tex}\)"


def _html(markdown: str, illustrate: Illustrator = as_description) -> str:
    if not markdown:
        return ""
    # U+001F separates fields, and Anki would play or compile what looks like one of its own tags.
    html = render(markdown.replace("\x1f", " "), _as_mathjax, illustrate)
    return _ANKI_TAG.sub("&#91;", html) if "[" in html else html


def _cloze_html(markdown: str, as_html: Renderer) -> str:
    def mark(gap: cloze.Gap) -> str:
        marked = f"{_OPEN}{gap.number}{_SEPARATOR}{gap.text}{gap.hint and _SEPARATOR}{gap.hint}{_CLOSE}"
        return f"{{ {marked} }}" if gap.in_maths else marked

    depth = 0

    def translate(found: re.Match[str]) -> str:
        nonlocal depth
        sign = found[0]
        depth += (sign == _OPEN) - (sign == _CLOSE)
        # Inside a gap, Anki would take the text's own }} for the end and its :: for a hint.
        return _CLOZE_SYNTAX.get(sign) or (f"&#{ord(sign)};" if depth else sign)

    return _CLOZE_SIGN.sub(translate, as_html(cloze.rewrite(markdown, mark)))
