"""Texts that went through a word processor or a message read as they did before."""

from pathlib import Path
from textwrap import indent

import pytest

from ardoise_cards.exchange.assistant.reply import read_reply
from ardoise_cards.exchange.banks import aiken
from ardoise_cards.exchange.tables.markdown import is_card_table, read_markdown
from ardoise_cards.notes.deck_file import parse_deck_file

DECK = '+++\ndeck = "d"\n+++\n\n## one\nQ: One?\nA: Un\n'
FIELDS = {"question": {"*": "One?"}, "answer": {"*": "Un"}}


def test_a_deck_file_may_be_indented_as_a_whole():
    [deck] = parse_deck_file(indent(DECK, "    "), Path("d.md"))
    assert [note.fields for note in deck.notes] == [FIELDS]


@pytest.mark.parametrize("soft_break", ["\v", "\u2028"])
def test_a_soft_break_ends_a_line(soft_break):
    text = soft_break.join(["Two?", "A. un", "B. deux", "ANSWER: B"])
    assert aiken.recognises(text)
    assert [answer.text.source for answer in aiken.read(text)[0].answers] == ["un", "deux"]
    [deck] = read_reply(DECK.replace("?\n", f"?{soft_break}"), "d").decks
    assert [note.fields for note in deck.notes] == [FIELDS]


def test_a_markdown_table_may_have_a_blank_line_after_each_row():
    text = "| Front | Back |\n\n|---|---|\n\n| One? | Un |\n\n| Two? | Deux |\n"
    assert is_card_table(text)
    assert [row.cells for row in read_markdown(text).rows[1:]] == [["One?", "Un"], ["Two?", "Deux"]]
