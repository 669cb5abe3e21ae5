"""Reading an assistant's reply: a deck file with chatter around it, and the liberties that chatbots take."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path

from ardoise_cards.exchange.assistant.tidying import FIELD, is_fence, tidied, without_citations
from ardoise_cards.exchange.fences import FENCE, split_reply
from ardoise_cards.exchange.messages import Skipped
from ardoise_cards.exchange.text import with_plain_breaks
from ardoise_cards.notes.course import consistent
from ardoise_cards.notes.deck_file import DeckFile, nearest_deck_name, parse_deck_file
from ardoise_cards.notes.deck_writer import Part, write_deck_file
from ardoise_messages import Message, RefusalError

MAX_CHARACTERS = 500_000
MAX_NOTES = 1000
# A reply has no folder, so no image can be found beside it.
_PATH = Path(__file__) / "reply"

_SIGNATURE = re.compile(r"""\bsource ?[=:] ?["“«']?\s?assistant\b""")
_DECK = re.compile(
    r"""(?:\+\+\+ )?(?:deck|paquet)\s?[=:]\s*+(?:["“«']\s?(.*?)\s?["”»'](?: source.*)?|(.+))""", re.I
)
_SETTING = re.compile(r"(?:source|title|titre|namespace|revised)[.\w]*\s?=.*|source:.*")
_RULE = re.compile(r"\+{2,}|-{3,}|\*{3,}|_{3,}")
_HEADING = re.compile(r"(?:\*\*)?(#{1,4}+)\s*+(.+)")
_BARE_ID = re.compile(r"[^\W\d]\w*+(?:[.-]\w++)++")
_END = re.compile(r"\W{0,4}(?:END|FIN)\W{0,4}")
_FAREWELL = re.compile(
    r"\W{0,4}(?:let me know|i hope|hope th|would you like|do you want|feel free|good luck"
    r"|if you(?:.d)? (?:want|like|need)|n.hésite|j.espère|(?:veux|souhaites)-tu|(?:voulez|souhaitez)-vous"
    r"|si (?:tu|vous) (?:le )?(?:veux|voulez|souhait)|dis-moi|dites-moi|bon courage|bonnes? révisions?)",
    re.IGNORECASE,
)
_CUT_SHORT = Message("The reply stops in this note, so it may be incomplete. Write it again, and the rest.")
_NO_END = Message("The reply lacks its last line, END. Check that this is how its last note should end.")
_CHATTER = Message("This text is in no note, so it is not imported.")


@dataclass(frozen=True)
class Reply:
    decks: list[DeckFile]
    """Faulty notes are in each deck's `invalid`."""
    names_a_deck: bool
    remarks: list[Skipped]


@dataclass
class _Note:
    heading: str
    deck: str
    lines: list[str] = field(default_factory=list)
    is_followed_by_end: bool = False


def follows_prompt(text: str) -> bool:
    """Whether the text has the header or the last line that the prompt asks for."""
    is_ended = "\n\nEND" in text[-100:] and text.rstrip("`~\n ").endswith("\nEND")
    return _is_signed(text) or (is_ended and _has_notes(text[:MAX_CHARACTERS].split("\n")))


def _is_signed(text: str) -> bool:
    return any(
        _SIGNATURE.search(line) and (_SETTING.fullmatch(line.strip()) or _DECK.fullmatch(line.strip()))
        for line in text[:MAX_CHARACTERS].split("\n", 200)[:200]
        if len(line) < 500
    )


def read_reply(text: str, default_deck: str) -> Reply:
    if len(text) > MAX_CHARACTERS:
        raise RefusalError("This reply is over %(most)s characters. Paste it in parts.", most=MAX_CHARACTERS)
    if "E(X^2) - E(X)^2}}" in text and re.search(
        r"^(?:The course notes|Les notes de cours)\s?:$", text, re.M
    ):
        raise RefusalError("This is the prompt. Paste it into your assistant, then paste its reply here.")
    whole = [line.rstrip() for line in without_citations(with_plain_breaks(text)).split("\n")]
    lines, is_cut_short = _unwrapped(whole)
    remarks: list[Skipped] = []
    notes = list(_notes(lines, remarks))
    if not notes:
        raise RefusalError(
            "This reply has no note. Each must begin with a line “## id”, then “Q:” or “Cloze:”."
        )
    if len(notes) > MAX_NOTES:
        raise RefusalError("This reply has over %(most)s notes. Paste it in parts.", most=MAX_NOTES)
    is_ended = notes[-1].is_followed_by_end
    if not is_ended and lines == whole:
        _drop_farewell(notes[-1], remarks)
    decks = parse_deck_file(_as_deck_file(notes, default_deck), _PATH, skip_invalid=True)
    if is_cut_short and not is_ended:
        decks[-1] = decks[-1].without([_CUT_SHORT.at(len(decks[-1].lines) - 1, _PATH)])
    elif not is_ended and _is_signed(text) and notes[-1].lines:
        remarks.append(Skipped(notes[-1].lines[-1][-200:], _NO_END))
    return Reply(consistent(decks, _PATH, skip_invalid=True), any(note.deck for note in notes), remarks)


def _unwrapped(lines: list[str]) -> tuple[list[str], bool]:
    """The lines inside the reply's fences, and whether the last fence is left open."""
    fences = [index for index, line in enumerate(lines) if is_fence(line)]
    if not fences or not (first := FENCE.fullmatch(lines[fences[0]])) or _has_notes(lines[: fences[0]]):
        return lines, False
    fences = [index for index in fences if first[1] in lines[index]]
    reply = split_reply("\n".join(lines))
    if _has_notes(reply.chatter.split("\n")) or any(_ends_code(lines, index) for index in fences[2::2]):
        # A note's own code block has closed the fence around the notes, so that fence is made longer.
        lines, longer = list(lines), lines[fences[0]][: first.start(1)] + "`" * 20
        lines[fences[0]] = longer
        if len(fences) % 2 == 0 and not lines[fences[-1]].strip("`~ "):
            lines[fences[-1]] = longer
        reply = split_reply("\n".join(lines))
    blocks = [block.split("\n") for block in reply.blocks]
    wanted = (block for block in blocks if any(FIELD.fullmatch(x) or _DECK.fullmatch(x) for x in block))
    kept = [*filter(_DECK.fullmatch, reply.chatter.split("\n")), *chain.from_iterable(wanted)]
    return kept, reply.is_cut_short


def _ends_code(lines: list[str], index: int) -> bool:
    """Whether a fence that seems to open another block of the reply closes a note's code instead."""
    before, fence, after = [*lines[index - 1 : index + 2], ""][:3]
    is_introduced = not before or before.endswith(":")
    return not (fence.strip("`~ ") or is_introduced or after.startswith(("## ", "+++")))


def _has_notes(lines: Sequence[str]) -> bool:
    filled = list(filter(None, lines))
    return any(_heading(line, following) for line, following in pairwise(filled))


def _heading(line: str, following: str) -> str:
    """The id that this line gives to a note. A rendered reply has lost the “##” of its headings."""
    if not (found := FIELD.fullmatch(following)):
        return ""
    if marked := _HEADING.fullmatch(line):
        return marked[2]
    is_first_field = found["name"].capitalize() in ("Q", "Cloze", "Given", "Variables")
    return line if is_first_field and _BARE_ID.fullmatch(line.strip("*")) else ""


def _notes(lines: list[str], remarks: list[Skipped]) -> Iterator[_Note]:
    """Each note is yielded as it begins, and is complete once the iterator is exhausted."""
    note: _Note | None = None
    level = "##"
    deck, is_code, follows_rule, is_in_deck = "", False, False, False
    for line, following in zip(lines, _next_filled(lines), strict=True):
        marked = _HEADING.fullmatch(line)
        if is_code and not (line.startswith("## ") and FIELD.fullmatch(following)) and note:
            note.lines.append(line)
        elif heading := _heading(line, following):
            is_code, level = False, marked[1] if marked else "##"
            yield (note := _Note(heading, deck))
        elif marked and _HEADING.fullmatch(following):  # It titles a group of notes.
            note = None
        elif marked and marked[1] in ("##", level) and (note or is_in_deck):
            yield (note := _Note(marked[2], deck))
        elif (named := _DECK.fullmatch(line.strip())) and (
            follows_rule or not note or _SETTING.match(following)
        ):
            deck, note, is_in_deck = nearest_deck_name(named[1] or named[2] or ""), None, True
        elif _END.fullmatch(line) and (line.strip() == "END" or not following):
            if note:
                note.is_followed_by_end = True
            note, is_in_deck = None, False
        elif note:
            note.lines.append(line)
        elif FIELD.fullmatch(line) and not _SETTING.fullmatch(line):
            remarks.append(Skipped(line[:200], _CHATTER))
        is_code = bool(note) and is_code != is_fence(line)
        follows_rule = bool(_RULE.fullmatch(line)) if line else follows_rule


def _next_filled(lines: list[str]) -> list[str]:
    """For each line, the next one that is not blank."""
    following = [""] * len(lines)
    for index in reversed(range(len(lines) - 1)):
        following[index] = lines[index + 1] or following[index + 1]
    return following


def _drop_farewell(note: _Note, remarks: list[Skipped]) -> None:
    """With no fence and no END, the assistant's last words would be taken for part of the last note."""
    for index, line in enumerate(note.lines):
        if index and not note.lines[index - 1] and (_FAREWELL.match(line) or _RULE.fullmatch(line)):
            if any(map(FIELD.fullmatch, note.lines[index:])):
                break
            if said := " ".join(note.lines[index:]).strip(" -*_"):
                remarks.append(Skipped(said[:200], _CHATTER))
            del note.lines[index:]
            break


def _trim(lines: list[str]) -> list[str]:
    while lines and (not lines[-1] or _RULE.fullmatch(lines[-1])):
        lines.pop()
    return lines


def _as_deck_file(notes: Sequence[_Note], default_deck: str) -> str:
    """Any heading becomes an id, and a repeated id is numbered."""
    blocks, taken, deck = [], set[str](), None
    for number, note in enumerate(notes, 1):
        if note.deck != deck:
            deck = note.deck
            blocks.append(write_deck_file([Part(deck or default_deck, {}, None, [])]))
        name = "-".join(re.findall(r"\w[\w.-]*", note.heading))[:70] or "note"
        taken.add(name := f"{name}-{number}" if name in taken else name)
        blocks.append("\n".join([f"## {name}", *tidied(_trim(note.lines)), ""]))
    return "\n".join(blocks)
