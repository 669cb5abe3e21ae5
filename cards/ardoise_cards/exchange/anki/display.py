"""An Anki card as Ardoise shows it: no script, nothing remote, maths as MathML."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from html import escape
from pathlib import PurePosixPath

import nh3

from ardoise_cards.exchange.anki import hiding, media, note_types, templates
from ardoise_cards.notes import macros, prose_in_tex
from ardoise_cards.notes.characters import unescape
from ardoise_cards.notes.faces import Faces
from ardoise_cards.notes.images import MEDIA_TYPES, SOUND_TYPES
from ardoise_cards.notes.markup import Typesetter, as_mathml, as_source
from ardoise_cards.notes.spans import Span
from ardoise_messages import RefusalError

Locator = Callable[[str], str | None]
"""A function that gives a media file's URL in Ardoise from its name in Anki."""

# A browser's parsing time grows with the square of the nesting depth.
_MAX_TAGS = 20_000
# If one of these tags has attributes and is left open, an HTML parser reopens it in every later paragraph.
_REOPENED = re.compile(r"<(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/]", re.IGNORECASE)
_MAX_REOPENED_TIMES_TAGS, _TAGS_ALWAYS_SHOWN = 1_000_000, 1000
# A macro makes a few characters stand for thousands.
_MAX_TEX_CHARACTERS = 100_000
_STYLES = {
    "display",
    "font-style",
    "font-weight",
    "text-align",
    "text-decoration",
    "vertical-align",
    "visibility",
    "white-space",
}
# A page that was pasted into Anki brings its own background, which highlights nothing.
_NO_HIGHLIGHT = re.compile(
    r"white|#f{3,8}|rgba?\(255, ?255, ?255.*|rgba\(.*, ?0\)|transparent|none|in\w+|unset"
)
_NUMBERED = re.compile(r"(\\(?:begin|end)\s*\{(?:align|equation|gather|multline))\}")
_HARMLESS_VALUE = re.compile(r"[\w #%.,-]+|(?:rgb|hsl)a?\([\d %.,/]+\)")
_INLINE_IMAGE = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=\s]+", re.ASCII)
_SPEECH = re.compile(r"\[anki:tts(?:(?!\[anki:tts).)*?\[/anki:tts\]", re.DOTALL)
_NEVER_SHOWN = re.compile(r"<(?:svg|math|canvas|iframe|object)", re.IGNORECASE)
_SOUND_TAG = re.compile(
    r"""<(?:audio|video|source)\b(?=[^<>]*+>)[^<>]*?\ssrc=["']([^"'<>]+)[^<>]*>""", re.IGNORECASE
)
_FONT_COLOUR = re.compile(r"""<font\b(?=[^<>]*+>)[^<>]*?\scolor=["']?([\w#]+)[^<>]*>""", re.IGNORECASE)
_TAG = re.compile(r"<[^>]*>")
_TABLE = re.compile(r"<table\b[^>]*>")
_LINE_BREAK = re.compile(r"<br>|</?(?:div|p)\b[^>]*>")
_INLINE = prose_in_tex.up_to_delimiter(r"\\[^()]|[^\\]++")
# Once cleaned, no attribute holds a bracket or a backslash, so only images match inside a tag.
_SPECIAL = re.compile(
    rf"""
    (?= [<\\\[] ) (?:  # Trying each kind at every character of prose would take most of the time.
      (?P<image> <img [^>]*> )
    | <(?P<verbatim>pre|code)\b (?:(?!<(?P=verbatim)\b|<img).)*? </(?P=verbatim)>
    | \\\( (?P<inline> {_INLINE} ) \\\)
    | \\\[ (?P<display> (?:\\[^\[\]]|[^\\])* ) \\\]
    | (?P<environment>
        \\begin\{{(?P<name> (?:equation|align(?:ed|at)?|gather|multline|array|cases|[pbv]?matrix) \*? )\}}
        (?:(?!\\begin\{{(?P=name)\}}).)*? \\end\{{(?P=name)\}} )
    | (?P<sound> \[sound:[^\[\]<>]{{1,500}}\] )
    | (?P<latex> \[(?P<sign>latex|\$\$?)\] (?:(?!\[(?P=sign)\]).)+? \[/(?P=sign)\] )
    )
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


def faces(card: templates.Card, locate: Locator) -> Faces:
    """An Anki card's back is a whole side, so it replaces the front."""
    fields = note_types.with_one_variant(card.note_type, card.fields)
    front, back = templates.sides(card if fields is card.fields else replace(card, fields=fields))
    header = card.note_type.latex_header
    # The back hides nothing, since a script or a tap may be what reveals the answer in Anki.
    return Faces(
        SideRenderer(header, locate).render(front, _hiding_rules(card)),
        SideRenderer(header, locate).render(back),
    )


def _hiding_rules(card: templates.Card) -> tuple[hiding.Rule, ...]:
    template = card.note_type.template(card.slot)
    return hiding.styling(card.note_type.css, template.front).rules if template else ()


def repeats_front(front: str, back: str) -> bool:
    """Whether a rendered back shows the question again, as most of Anki's templates do."""
    asked, answered = (
        " ".join(templates.plain_text(side.replace("<hr", " <hr")).split()) for side in (front, back)
    )
    inside = front.removeprefix('<div class="anki">').removesuffix("</div>").strip()
    return f"{answered} ".startswith(f"{asked} ") if asked else inside in back


def loses_its_question(card: templates.Card) -> bool:
    """Whether sanitising leaves the front blank. Only the few cards at risk are rendered to find out."""
    template = card.note_type.template(card.slot)
    text = "".join([template.front if template else "", *card.fields])
    if "tts" not in text and not _NEVER_SHOWN.search(text):
        return False
    front = SideRenderer(card.note_type.latex_header, lambda _name: None).render(templates.front(card))
    return not templates.plain_text(front).strip()


class SideRenderer:
    def __init__(self, latex_header: str, locate: Locator, typeset: Typesetter = as_mathml) -> None:
        self._locate, self._typeset, self._tex_left = locate, typeset, _MAX_TEX_CHARACTERS
        # As in MathJax, a macro that one formula defines serves the following ones.
        self._macros = dict(header_macros(latex_header))

    def render(self, html: str, rules: tuple[hiding.Rule, ...] = ()) -> str:
        html = _FONT_COLOUR.sub(r'<font style="color:\1">', _SPEECH.sub("", html))
        html = _within_tag_limit(_SOUND_TAG.sub(r"[sound:\1]", html))
        html = hiding.applied(_CLEANER_WITH_NAMES.clean(html), rules) if rules else _CLEANER.clean(html)
        html = _SPECIAL.sub(self._replacement, html)
        html = _TABLE.sub('<div class="table"><table>', html)
        html = html.replace("</table>", "</table></div>")
        return f'<div class="anki">{html}</div>'

    def _replacement(self, found: re.Match[str]) -> str:
        if found["image"]:
            return self._image(found[0])
        if found["verbatim"]:
            return found[0]
        if found["sound"]:
            return self._sound(found[0].removesuffix("]").partition(":")[2])
        # Editors leave HTML tags inside formulas. The tags are moved after the formula, so they stay paired.
        tags = "".join(tag for tag in _TAG.findall(found[0]) if not tag.startswith(("<br", "<img")))
        if latex := found["latex"] and media.LATEX.fullmatch(found[0]):
            return self._latex(latex) + tags
        written = found["inline"] or found["display"] or found["environment"] or ""
        lines = _LINE_BREAK.sub("\n", written)
        tex = unescape(_TAG.sub("", lines)).replace("\u00a0", " ")
        return self._formula(tex, is_display=not found["inline"]) + tags

    def _formula(self, tex: str, is_display: bool) -> str:
        if self._tex_left < 0:
            return as_source(tex)
        try:
            tex = macros.expand(tex, self._macros)
        except RefusalError:
            self._tex_left -= macros.MAX_CHARACTERS // 10
        self._tex_left -= len(tex)
        tex = _NUMBERED.sub(r"\1*}", tex)  # Anki numbers no equation.
        return self._typeset(Span("display" if is_display else "inline", 0, 0, tex)) if tex.strip() else ""

    def _latex(self, found: re.Match[str]) -> str:
        """Typeset a LaTeX tag if possible. Otherwise show the image that Anki made, or the source."""
        source = media.latex_source(found)
        shown = as_source(source)
        if found[1].startswith("$"):
            shown = self._formula(source, is_display=found[1] == "$$")
        addresses = map(self._locate, media.latex_names(found)) if shown.startswith("<code") else ()
        address = next(filter(None, addresses), None)
        return f'<img class="latex" src="{escape(address)}" alt="{escape(source)}">' if address else shown

    def _image(self, tag: str) -> str:
        attributes = dict(re.findall(r' ([\w-]+)="([^"]*)"', tag))
        source = attributes.pop("src", "")
        address = source if _INLINE_IMAGE.fullmatch(source) else self._address(source, MEDIA_TYPES)
        if address is None:
            return _missing(attributes.get("alt") or source[:100])
        others = "".join(f' {name}="{value}"' for name, value in ({"alt": ""} | attributes).items())
        return f'<img src="{escape(address)}"{others}>'

    def _sound(self, name: str) -> str:
        address = self._address(name, SOUND_TYPES)
        if address is None:
            return _missing(name)
        element = SOUND_TYPES[PurePosixPath(address).suffix].partition("/")[0]
        return f'<{element} controls preload="none" src="{escape(address)}"></{element}>'

    def _address(self, written: str, types: dict[str, str]) -> str | None:
        addresses = filter(None, map(self._locate, media.spellings(written)))
        return next((address for address in addresses if PurePosixPath(address).suffix in types), None)


@lru_cache(maxsize=32)
def header_macros(latex_header: str) -> dict[str, macros.Macro]:
    defined: dict[str, macros.Macro] = {}
    with suppress(RefusalError):
        macros.expand(latex_header, defined)
    return defined


def _within_tag_limit(html: str) -> str:
    if html.count("<") <= _TAGS_ALWAYS_SHOWN:
        return html
    affordable = _MAX_REOPENED_TIMES_TAGS // (1 + len(_REOPENED.findall(html)))
    most = min(max(_TAGS_ALWAYS_SHOWN, affordable), _MAX_TAGS)
    return "<".join(html.split("<", most + 1)[: most + 1])


def _missing(html: str) -> str:
    return f'<span class="missing">{html}</span>'


def _safe_attribute(_element: str, name: str, value: str) -> str | None:
    if name == "style":
        return ";".join(filter(None, map(_safe_style, value.split(";")))) or None
    if name == "href" and not re.match(r"https?://|mailto:", value, re.IGNORECASE):
        return None
    unsafe = r"[<>]" if name == "src" else r"[<>\[\]\\]"
    return re.sub(unsafe, lambda sign: f"%{ord(sign[0]):X}" if name in ("src", "href") else " ", value)


def _safe_style(declaration: str) -> str | None:
    name, _, value = (part.strip().lower() for part in declaration.partition(":"))
    if not _HARMLESS_VALUE.fullmatch(value):
        return None
    if (name, value) in (("color", "transparent"), ("opacity", "0")):
        return "visibility:hidden"
    # The stylesheet makes a colour readable on the page's own background.
    if name in ("background", "background-color"):
        return None if _NO_HIGHLIGHT.fullmatch(value) else f"--own-background:{value}"
    return f"--own-colour:{value}" if name == "color" else f"{name}:{value}" if name in _STYLES else None


def _cleaner(*naming_attributes: str) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS - {"article", "aside", "area", "footer", "header", "map", "nav"}
        | {"font", "tfoot"},
        clean_content_tags={"script", "style", "title", "template", "noscript", "iframe", "object", "svg"},
        attributes={
            "*": {"style", "dir", "lang", "hidden", *naming_attributes},
            "a": {"href"},
            "img": {"src", "alt", "width"},
            "ol": {"start"},
            "details": {"open"},
            "td": {"colspan", "rowspan"},
            "th": {"colspan", "rowspan"},
        },
        attribute_filter=_safe_attribute,
        # An image's address is only ever looked up among the learner's files.
        url_schemes={"http", "https", "mailto", "data"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )


_CLEANER, _CLEANER_WITH_NAMES = _cleaner(), _cleaner("class", "id")
