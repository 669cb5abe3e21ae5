"""Filling Anki's card templates. The result is untrusted HTML, which `display` makes safe to show."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import takewhile

from ardoise_cards.exchange.anki import clozes
from ardoise_cards.exchange.anki.model import NoteType, ordinal
from ardoise_cards.notes.characters import unescape

_MAX_SIDE_CHARACTERS = 10_000_000
_MAX_FILTERS = 10
# A short template could otherwise have a field read thousands of times.
_MAX_GROWTH, _CHARACTERS_ALWAYS_READ = 20, 100_000
_MAX_CLOZE_NUMBER = 500  # Anki makes no card of its own for a higher one.
_ALTERNATIVE_DELIMITERS = "{{=<% %>=}}"
_TAG = re.compile(r"(?<!\{)\{\{+([^{}]*)\}\}")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MARKUP = re.compile(r"<(?:(script|style)\b.*?(?:</\1>|\Z)|[^<>]*>)", re.DOTALL | re.IGNORECASE)
_BREAK = re.compile(r"<(?=/?(?:br|div|p|li|t[dh]|img)\b)", re.IGNORECASE)
_EMPTY = re.compile(r"(?:\s|</?(?:br|div) ?/?>)*", re.IGNORECASE | re.ASCII)
_READING = re.compile(r" ?([^ >\[\]]{1,100}+)\[(?!sound:)([^\[\]]{1,100})\]")
_READING_FILTERS = {"furigana": r"<ruby>\1<rt>\2</rt></ruby>", "kanji": r"\1", "kana": r"\2"}
# The same names of decks, types and templates recur on every card of a package.
_escaped = lru_cache(maxsize=256)(escape)


@dataclass(frozen=True)
class Card:
    note_type: NoteType
    fields: Sequence[str]
    slot: str
    tags: Sequence[str] = ()
    deck: str = ""


@dataclass(frozen=True)
class _Side:
    values: Mapping[str, str]
    number: int
    hides_clozes: bool
    shows_typed: bool


def sides(card: Card) -> tuple[str, str]:
    """The front and the back. Anki would refuse a faulty template, but here it is filled where possible."""
    template = card.note_type.template(card.slot)
    if template is None:
        return "", ""
    values, number = _values(card), ordinal(card.slot) + 1
    asked = front_again = _fill(template.front, _Side(values, number, hides_clozes=True, shows_typed=False))
    if any(tag.startswith("type:") for tag in _pieces(template.front)[1::2]):
        # What would have been typed on the front is shown in its place on the back.
        front_again = _fill(template.front, _Side(values, number, hides_clozes=True, shows_typed=True))
    back = _Side({**values, "FrontSide": front_again}, number, hides_clozes=False, shows_typed=True)
    return asked, _fill(template.back, back)


def front(card: Card) -> str:
    template = card.note_type.template(card.slot)
    side = _Side(_values(card), ordinal(card.slot) + 1, hides_clozes=True, shows_typed=False)
    return _fill(template.front, side) if template else ""


def has_question(card: Card) -> bool:
    """Whether a field of the note shows on the front. For a cloze, whether its number is still in use."""
    for place in _always_asked(card.note_type, card.slot):
        if _is_filled(card.fields[place]):
            return True
    template = card.note_type.template(card.slot)
    if template is None:
        return False
    if card.note_type.is_cloze:
        return any(ordinal(card.slot) + 1 in clozes.numbers(text) for text in card.fields)
    values = _values(card)
    shown = (tag for is_tag, tag in _active_pieces(template.front, values) if is_tag)
    return any(_is_filled(values.get(tag.rpartition(":")[2], "")) for tag in shown)


def slots(note_type: NoteType, fields: Sequence[str]) -> list[str]:
    """The cards that Anki would make of a note."""
    if note_type.is_cloze:
        used = sorted(frozenset().union(*map(clozes.numbers, fields)))
        return [f"c{number}" for number in used if number <= _MAX_CLOZE_NUMBER]
    every = map(note_type.slot, range(len(note_type.templates)))
    return [slot for slot in every if has_question(Card(note_type, fields, slot))]


def without_markup(html: str) -> str:
    return _MARKUP.sub("", html)


def plain_text(html: str) -> str:
    """Strip the HTML. A tag that breaks a line separates words, while a styling tag does not."""
    return unescape(without_markup(_BREAK.sub(" <", html)) if "<" in html else html)


@lru_cache(maxsize=256)
def _always_asked(note_type: NoteType, slot: str) -> list[int]:
    """The places of the fields that the front shows before any condition. They settle most cards."""
    template = note_type.template(slot)
    if template is None or note_type.is_cloze:
        return []
    tags = takewhile(lambda tag: not tag.startswith(("#", "^", "/")), _pieces(template.front)[1::2])
    names = {tag.rpartition(":")[2] for tag in tags}
    return [place for place, field in enumerate(note_type.fields) if field.name in names]


def _values(card: Card) -> dict[str, str]:
    template = card.note_type.template(card.slot)
    about = {
        "Tags": " ".join(card.tags),
        "Type": card.note_type.name,
        "Deck": card.deck,
        "Subdeck": card.deck.rpartition("::")[2],
        "Card": template.name if template else "",
        f"c{ordinal(card.slot) + 1}": "1",
    }
    own = zip((field.name for field in card.note_type.fields), card.fields, strict=True)
    return {name: _escaped(text) for name, text in about.items()} | dict(own)


@lru_cache(maxsize=16)
def _is_filled(html: str) -> bool:
    """The result is cached, since a template may test one field thousands of times."""
    return not _EMPTY.fullmatch(html)


@lru_cache(maxsize=256)
def _pieces(template: str) -> list[str]:
    """Split a template into text, at the even indexes, and tags, at the odd ones."""
    if template.lstrip().startswith(_ALTERNATIVE_DELIMITERS):
        template = (
            template.lstrip().removeprefix(_ALTERNATIVE_DELIMITERS).replace("<%", "{{").replace("%>", "}}")
        )
    pieces = _TAG.split(_COMMENT.sub("", template))
    return [piece.strip() if place % 2 else piece for place, piece in enumerate(pieces)]


def _active_pieces(template: str, values: Mapping[str, str]) -> list[tuple[bool, str]]:
    """The pieces outside any conditional section that is off. Each comes with whether it is a tag."""
    active, is_on = [], [True]
    for place, piece in enumerate(_pieces(template)):
        sign = piece[:1] if place % 2 else ""
        if sign in ("#", "^"):
            is_on.append(is_on[-1] and _is_filled(values.get(piece[1:].strip(), "")) == (sign == "#"))
        elif sign == "/":
            del is_on[max(1, len(is_on) - 1) :]
        elif is_on[-1]:
            active.append((bool(place % 2), piece))
    return active


def _fill(template: str, side: _Side) -> str:
    own = len(template) + sum(map(len, side.values.values())) - len(side.values.get("FrontSide", ""))
    filled, left = [], min(_CHARACTERS_ALWAYS_READ + _MAX_GROWTH * own, _MAX_SIDE_CHARACTERS)
    for is_tag, piece in _active_pieces(template, side.values):
        filled.append(_replacement(piece, side) if is_tag else piece)
        # A filter may read a long field and output nothing, so what it reads is counted too.
        read = len(side.values.get(piece.rpartition(":")[2], "")) * piece.count(":") if is_tag else 0
        if (left := left - max(read, len(filled[-1]))) < 0:
            break
    return "".join(filled)


def _replacement(tag: str, side: _Side) -> str:
    *filters, name = tag.split(":")
    text = side.values.get(name, "")
    if filters[:1] == ["type"]:
        typed = clozes.only(text, side.number, hide=False) if "cloze" in filters else text
        return f"<div>{without_markup(typed)}</div>" if side.shows_typed else ""
    for each in reversed(dict.fromkeys(filters[:_MAX_FILTERS])):
        text = _filtered(each, text, name, side)
    return text


def _filtered(filter_name: str, text: str, field_name: str, side: _Side) -> str:
    """Apply one filter. An unknown filter, such as an add-on's, changes nothing."""
    match filter_name.split(" ")[0]:
        case "text":
            return without_markup(text)
        case "cloze":
            return clozes.shown(text, side.number, side.hides_clozes)
        case "cloze-only":
            return clozes.only(text, side.number, side.hides_clozes)
        case "hint" if text.strip():
            return f"<details><summary>{escape(field_name)}</summary>{text}</details>"
        case "tts" | "tts-voices":
            return ""
        case reading if reading in _READING_FILTERS:
            return _READING.sub(_READING_FILTERS[reading], text.replace("&nbsp;", " "))
    return text
