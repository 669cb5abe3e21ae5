"""Markdown with maths, as HTML. Authors' own HTML is shown as text."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType

from ardoise_cards.notes.maths import fault, to_mathml
from ardoise_cards.notes.prose_in_tex import ends_in_comment
from ardoise_cards.notes.spans import Span, find_spans, prose
from ardoise_cards.notes.thread_safety import shared
from ardoise_messages import Message, RefusalError

Typesetter = Callable[[Span], str]
Illustrator = Callable[[str, str], str]
"""A function that makes HTML from an image's source and description."""

# Rare punctuation stands in for each formula while Markdown runs: emphasis treats it as it would `$`.
_OPEN, _CLOSE = "\u2e00", "\u2e01"
_PLACEHOLDER = re.compile(rf"{_OPEN}([0-9]{{1,9}}){_CLOSE}")
_PLACEHOLDER_WITH_PUNCTUATION = re.compile(rf"(\(?){_PLACEHOLDER.pattern}([.,)]*(?:\u00a0?[:;?!])?)")
# These marks stand for a gap while Markdown runs. A gap may enclose a displayed formula.
_GAP_START, _GAP_END = re.compile("^(?:\u2e02(?:[0-9]+\u2e04)?)+"), "\u2e03"
_LONE_FIGURE = re.compile(r"<p>(<figure(?:(?!</figure>).)*</figure>)</p>", re.DOTALL)
# Most fields are one line whose only Markdown is bold words. Parsing them would take most of an export.
_PLAIN = r"[^\0\n\r\\`*_~&<\[]"
_PLAIN_LINE = re.compile(
    rf"(?=[^\W\d]|[*{_OPEN}\u2e02]) (?: {_PLAIN}++ | (?<!\S) \*\* (?=\w) {_PLAIN}++ (?<=\w) \*\* )++ (?<!\s)",
    re.VERBOSE,
)
# French sets a space before these marks, where a line must not break.
_FRENCH_SPACE = re.compile(" (?=[?!:;»%€])")
_STRAY_TEX = re.compile(r"\\[a-zA-Z]{2,}|\$\$|\\[(\[]")
_LONGEST_REMEMBERED_TEXT, _LONGEST_REMEMBERED_FORMULA = 2000, 100
_PERCENT = Message(
    "In a formula, %% hides the rest of the line. Write \\%% for a percent sign.", code="tex.percent"
)


def as_mathml(formula: Span) -> str:
    """A formula that fails shows its source, so that the card still opens."""
    convert = _remembered_mathml if len(formula.content) <= _LONGEST_REMEMBERED_FORMULA else to_mathml
    try:
        mathml = convert(formula.content, formula.kind == "display")
    except RefusalError:
        return as_source(formula.content)
    return f'<span class="maths {formula.kind}">{mathml}</span>'


def as_source(tex: str) -> str:
    return f'<code class="bad-maths">{escape(tex)}</code>'


def as_description(_source: str, description: str) -> str:
    return escape(description)


def render(
    text: str,
    typeset: Typesetter = as_mathml,
    illustrate: Illustrator = as_description,
    *,
    inline: bool = False,
) -> str:
    if not text:
        return ""
    if "$" not in text and _OPEN not in text and _PLAIN_LINE.fullmatch(text):
        return _plain_line(text, inline)
    formulas = [span for span in find_spans(text) if span.kind != "code"]
    pieces, position = [], 0
    for index, formula in enumerate(formulas):
        pieces += [text[position : formula.start], f"{_OPEN}{index}{_CLOSE}"]
        position = formula.end

    def typeset_in_place(found: re.Match[str]) -> str:
        before, index, after = found.groups()
        if int(index) >= len(formulas):
            return found[0]
        formula = formulas[int(index)]
        html = before + typeset(formula) + after
        glued = typeset is as_mathml and formula.kind == "inline" and (before or after)
        return f'<span class="unbroken">{html}</span>' if glued else html

    def source(found: re.Match[str]) -> str:
        if (index := int(found[1])) >= len(formulas):
            return found[0]
        return escape(text[formulas[index].start : formulas[index].end])

    marked = "".join([*pieces, text[position:]])
    if _PLAIN_LINE.fullmatch(marked):
        html = _with_formulas(_plain_line(marked, inline), typeset_in_place)
    else:
        displayed = tuple(f"{_OPEN}{n}{_CLOSE}" for n, each in enumerate(formulas) if each.kind == "display")
        env = {"typeset": typeset_in_place, "illustrate": illustrate, "displayed": displayed}
        parse = _remembered_tokens if formulas and len(marked) <= _LONGEST_REMEMBERED_TEXT else _tokens
        html = _MARKDOWN.renderer.render(parse(marked, inline), _MARKDOWN.options, env)
        # HTML allows no figure in a paragraph.
        html = _LONE_FIGURE.sub(r"\1", html)
    # Any placeholder that is left is in an attribute or an indented code block, where no markup may go.
    return (_PLACEHOLDER.sub(source, html) if _OPEN in html else html).strip()


def _plain_line(line: str, inline: bool) -> str:
    html = _escaped(line)
    if "**" in html:
        runs = html.split("**")
        runs[1::2] = map("<strong>{}</strong>".format, runs[1::2])
        html = "".join(runs)
    return html if inline else f"<p>{html}</p>"


def _tokens(marked: str, inline: bool) -> Sequence[Token]:
    return _MARKDOWN.parseInline(marked) if inline else _MARKDOWN.parse(marked)


# Once their formulas are set aside, the draws of an exercise are mostly the same Markdown.
_remembered_tokens = lru_cache(maxsize=256)(_tokens)
# Most formulas are a letter or a small number, which a page shows many times.
_remembered_mathml = lru_cache(maxsize=2048)(to_mathml)


def problems(text: str) -> list[Message]:
    """Find what will not render as the author meant. Each message has its offset in the text."""
    found: list[Message] = []
    for span in find_spans(text):
        if span.kind != "code":
            if ends_in_comment(span.content):
                found.append(_PERCENT.at(offset=span.start))
            elif problem := fault(span.content, span.kind == "display"):
                found.append(problem.at(offset=span.start))
    if _STRAY_TEX.search(text) and (stray := _STRAY_TEX.search(prose(text))):
        problem = Message(
            "%(tex)s stands outside any formula. Put it between $ signs, with no space just inside them, "
            "or between backticks if it is code.",
            code="tex.stray",
            tex=stray[0],
        )
        found.append(problem.at(offset=stray.start()))
    return found


def _break_rule(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, env: EnvType) -> str:
    """A line break is kept, but a displayed formula has its own line already: a second would be blank."""
    before = tokens[index - 1].content.rstrip(_GAP_END)
    after = _GAP_START.sub("", tokens[index + 1].content) if index + 1 < len(tokens) else ""
    return "\n" if before.endswith(env["displayed"]) or after.startswith(env["displayed"]) else "<br>"


def _text_rule(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, env: EnvType) -> str:
    return _with_formulas(_escaped(tokens[index].content), env["typeset"])


def _escaped(words: str) -> str:
    return escape(_FRENCH_SPACE.sub("\u00a0", words).replace("« ", "«\u00a0"), quote=False)


def _with_formulas(html: str, typeset: Callable[[re.Match[str]], str]) -> str:
    if (first := html.find(_OPEN)) < 0:
        return html
    start = max(0, first - 1)  # The pattern is slow to cross prose.
    return html[:start] + _PLACEHOLDER_WITH_PUNCTUATION.sub(typeset, html[start:])


def _image_rule(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, env: EnvType) -> str:
    illustrate: Illustrator = env["illustrate"]
    return illustrate(str(tokens[index].attrs["src"]), tokens[index].content)


_MARKDOWN = shared(MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]))
_MARKDOWN.add_render_rule("image", _image_rule)
_MARKDOWN.add_render_rule("softbreak", _break_rule)
_MARKDOWN.add_render_rule("text", _text_rule)
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="table"><table>\n')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>\n")
