"""Moodle's four formats of text, as Markdown."""

import re
from html import escape

import nh3
from markdown_it import MarkdownIt

from ardoise_cards.exchange.banks.model import Text
from ardoise_cards.notes.spans import find_spans
from ardoise_cards.notes.thread_safety import shared

_TAGS = "|".join(sorted({*nh3.ALLOWED_TAGS, "audio", "font", "iframe", "script", "source", "style", "video"}))
_NOT_A_TAG = re.compile(rf"<(?!!--|/?(?:{_TAGS})(?:\s*/?>|\s+[\w-]+\s*=))", re.IGNORECASE)
_LONE_DOLLAR = re.compile(r"(?<!\$)\$(?!\$)")
_FORMULA = re.compile("\u2e0e([0-9]+)\u2e0f")
_MARKDOWN = shared(MarkdownIt("commonmark").enable("table"))


def as_markdown(text: Text, *, inline: bool = False, has_dollar_maths: bool = False) -> str:
    """With `inline`, no `$$` formula is displayed, even on a line of its own."""
    # BeautifulSoup is slow to import, and a start does not need it.
    from ardoise_cards.exchange.banks import editors
    from ardoise_cards.exchange.html import to_markdown

    match text.format:
        case "html":
            html = text.source
        case "markdown":
            html = _from_markdown(text.source, has_dollar_maths)
        case "moodle_auto_format":
            html = _NOT_A_TAG.sub("&lt;", text.source)
        case _:
            html = escape(text.source, quote=False)
    if text.format == "typed":
        return to_markdown(html, keep_lines=True)
    keep_lines = text.format not in ("html", "markdown")
    html = editors.without_filters(html if has_dollar_maths else _LONE_DOLLAR.sub("&#36;", html))
    return _with_inline_formulas(to_markdown(html, keep_lines=keep_lines, prepare=editors.simplify), inline)


def _from_markdown(source: str, has_dollar_maths: bool) -> str:
    """Moodle's Markdown may hold HTML, and its line breaks are spaces, so it goes through HTML."""
    formulas: list[str] = []
    pieces, position = [], 0
    for span in find_spans(source if has_dollar_maths else _LONE_DOLLAR.sub(" ", source)):
        if span.kind != "code":
            pieces += [source[position : span.start], f"\u2e0e{len(formulas)}\u2e0f"]
            formulas.append(source[span.start : span.end].replace("<", "&lt;"))
            position = span.end
    html: str = _MARKDOWN.render("".join(pieces) + source[position:])
    by_number = {str(place): formula for place, formula in enumerate(formulas)}
    return _FORMULA.sub(lambda found: by_number.get(found[1], ""), html)


def _with_inline_formulas(markdown: str, always: bool) -> str:
    """French banks write `$$` inside sentences."""
    pieces, position = [], 0
    for span in find_spans(markdown):
        if span.kind == "display" and markdown[span.start] == "$":
            before, after = markdown[span.start - 1 : span.start], markdown[span.end : span.end + 1]
            if always or (before + after).strip("\n"):
                pieces += [markdown[position : span.start], rf"\({span.content}\)"]
                position = span.end
    return "".join(pieces) + markdown[position:]
