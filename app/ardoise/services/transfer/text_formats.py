"""Recognising a text by its content, whether it is a file, pasted, or wrapped in a chat reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.transfer import (
    bank_import,
    course_notes_import,
    deck_import,
    reply_import,
    table_import,
)
from ardoise.services.transfer.import_job import Report, Request
from ardoise.store.database import Database
from ardoise_cards.exchange.assistant.reply import follows_prompt
from ardoise_cards.exchange.banks import aiken, gift, moodle_xml
from ardoise_cards.exchange.card_lists import reader as card_lists
from ardoise_cards.exchange.chatter import makes_drafts, speaks_of_cards
from ardoise_cards.exchange.course_notes.proposals import is_deck_file
from ardoise_cards.exchange.fences import split_reply
from ardoise_cards.exchange.messages import Skipped
from ardoise_cards.exchange.tables import sheet
from ardoise_cards.exchange.tables.delimited import has_only_bare_commas, has_preamble, is_table
from ardoise_cards.exchange.tables.reader import holds_cards
from ardoise_cards.notes import deck_file
from ardoise_cards.notes.characters import plain_lines
from ardoise_messages import Message

MAX_CHATTER_CHARACTERS = 3000
MAX_FENCES = 100
_OTHER_BLOCK = Message("This block of the reply is in another format, so it is not read. Paste it by itself.")
_AS_BEFORE = Message(
    "You imported this text as course notes before, so it is read that way again. "
    "To read it in its own format, delete those cards first."
)
_CUT_SHORT = Message("The reply stops inside its code block, so it may have been cut short. Check its end.")


@dataclass(frozen=True)
class TextFormat:
    name: str
    """What the user gives as `format` to overrule the guess."""
    label: Message
    recognises: Callable[[str], bool]
    import_text: Callable[[Database, Learner, str, Request], Report]
    most_bytes: int = deck_file.MAX_FILE_BYTES


def _is_list(text: str) -> bool:
    """A table may have `::` or labels in its cells, and a list may have dashes or pipes in its cards."""
    if not card_lists.is_card_list(text):
        return False
    if not is_table(text, with_term_lists=False):
        return True
    return has_only_bare_commas(text) and card_lists.outweighs_commas(text)


def _is_gift(text: str) -> bool:
    """A table or a list is one paragraph, in which a formula such as `n{=}3` looks like GIFT's answers."""
    if not gift.recognises(text):
        return False
    is_rows = is_table(text, with_term_lists=False) or card_lists.is_card_list(text)
    return not is_rows or gift.marks_most_lines(text)


def _import_list(database: Database, learner: Learner, text: str, request: Request) -> Report:
    found = card_lists.read_card_list(text)
    report = table_import.import_sheets(database, learner, [card_lists.as_sheet(found.cards)], request)
    return replace(report, skipped=[*report.skipped, *found.skipped], table=None)


def _import_deck(database: Database, learner: Learner, text: str, request: Request) -> Report:
    return deck_import.import_decks(database, learner, request.path or Path(request.file_name), request, text)


TABLE = TextFormat("table", Message("A table"), holds_cards, table_import.import_text, sheet.MAX_BYTES)
LIST = TextFormat("list", Message("A list of cards"), _is_list, _import_list, card_lists.MAX_BYTES)
REPLY = TextFormat(
    "reply", Message("An assistant’s reply to Ardoise’s prompt"), follows_prompt, reply_import.import_text
)
DECK = TextFormat("deck", Message("A deck file"), is_deck_file, _import_deck)
NOTES = TextFormat("notes", Message("Course notes"), lambda _text: False, course_notes_import.import_text)
MOODLE_XML = TextFormat(
    "moodle",
    Message("A Moodle XML question bank"),
    moodle_xml.recognises,
    partial(bank_import.import_text, moodle_xml.read),
    moodle_xml.MAX_BYTES,
)
GIFT = TextFormat(
    "gift", Message("A GIFT question bank"), _is_gift, partial(bank_import.import_text, gift.read)
)
# The first format that recognises a text reads it, so the formats with the surest signs come first.
FORMATS = (
    REPLY,
    DECK,
    MOODLE_XML,
    GIFT,
    TextFormat(
        "aiken",
        Message("An Aiken question bank"),
        aiken.recognises,
        partial(bank_import.import_text, aiken.read),
    ),
    LIST,
    TABLE,
    NOTES,
)


@dataclass(frozen=True)
class Recognised:
    format: TextFormat | None
    """None if the text has the signs of no format."""
    text: str
    """The text to read, without any chatter and fences around it."""
    skipped: Sequence[Skipped] = ()


def named(name: str) -> TextFormat:
    for each in FORMATS:
        if each.name == name:
            return each
    names = ", ".join(each.name for each in FORMATS)
    raise RefusalError("The format “%(name)s” is unknown. Choose one of: %(names)s.", name=name, names=names)


def recognise(text: str, chosen: TextFormat | None = None, suffix: str = "") -> Recognised:
    """A reply to Ardoise's prompt keeps its fences, which tell its reader where it ends."""
    text = plain_lines(text)
    if chosen in (None, TABLE) and has_preamble(text):
        return Recognised(TABLE, text)  # Its cells, and Anki's random guids, may hold any format's signs.
    if chosen == REPLY or (chosen is None and REPLY.recognises(text)):
        return Recognised(REPLY, text)
    found = _unwrapped(text) or Recognised(_format_of(text), text)
    if found.format == LIST and suffix == ".csv" and is_table(found.text, with_term_lists=False):
        return replace(found, format=TABLE)  # Only the name tells "Foo::bar,A method" from "big::grand,gros".
    is_markdown = suffix in (".md", ".markdown")
    # A Markdown file with a broken header is a deck file to repair. A deck with a namespace has its own ids.
    is_from_chat = found.text != text or not (is_markdown or text.lstrip().startswith("+++"))
    if chosen is None and found.format in (DECK, REPLY) and is_from_chat and "\nnamespace =" not in text:
        return Recognised(REPLY, text)
    return found


def for_learner(database: Database, learner: Learner, found: Recognised) -> Recognised:
    """A text that was once imported as course notes still is. Another reader would add its cards again."""
    if found.format in (None, DECK, REPLY):
        return found
    if not course_notes_import.was_imported(database, learner, found.text):
        return found
    remark = Skipped(found.text.strip().split("\n")[0][:80], _AS_BEFORE)
    return Recognised(NOTES, found.text, [remark, *found.skipped])


def _format_of(text: str) -> TextFormat | None:
    return next((each for each in FORMATS if each.recognises(text)), None)


def _unwrapped(text: str) -> Recognised | None:
    """The content of a chat reply's fences, or None if they are only part of a text, as in a lecture."""
    if "```" not in text and "~~~" not in text:
        return None
    reply = split_reply(text)
    is_short = len(reply.chatter) <= MAX_CHATTER_CHARACTERS and 0 < len(reply.blocks) <= MAX_FENCES
    if not is_short or _format_of(reply.chatter):
        return None
    blocks = [(block, _format_of(block)) for block in reply.blocks]
    _, found = max(blocks, key=lambda pair: (pair[1] is not None, len(pair[0])))
    if makes_drafts(reply.chatter) and not (found and speaks_of_cards(reply.chatter)):
        return None
    skipped = [Skipped(block.split("\n")[0][:80], _OTHER_BLOCK) for block, its in blocks if its != found]
    if reply.is_cut_short:
        skipped.append(Skipped(reply.blocks[-1].split("\n")[-1][:80], _CUT_SHORT))
    return Recognised(found, "\n\n".join(block for block, its in blocks if its == found) + "\n", skipped)
