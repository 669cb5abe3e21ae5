"""Zero-width spaces and byte order marks, which pasting and joining files leave at the start of a line."""

import re

import pytest

from ardoise.services.library import exercise_drafts
from ardoise_cards.notes import characters
from ardoise_cards.notes.note import Kind

pytestmark = pytest.mark.sqlite

EXERCISE = "Given: a = 2 to 9\nQ: What is twice <<a>>?\n\nAnswer: 2 * a\n"
FILES = {
    "deck.md": f'+++\ndeck = "d"\n+++\n\n## one\nQ: chat\nA: cat\n\n## two\n{EXERCISE}',
    "quoted.csv": 'Question,Answer\n"chat, chatte",cat\n\n"chien, chienne",dog\n',
    "piped.md": "| Question | Answer |\n|---|---|\n| chat | cat |\n| chien | dog |\n",
    "anki.txt": "#separator:tab\n#html:false\nchat\tcat\nchien\tdog\n",
    "bank.gift": "// Animals\n::one:: A chat is a {=cat ~dog}\n\n::two:: A chien is a {=dog ~cat}\n",
}


def marked(text):
    return "".join(f"\u200b\ufeff{line}" for line in text.splitlines(keepends=True))


@pytest.mark.parametrize("name", FILES)
def test_a_file_with_marks_gives_the_notes_of_a_clean_one(ardoise, name):
    path = ardoise.folder / name
    path.write_text(marked(FILES[name]), "utf-8")
    first = ardoise.bring(path)
    path.write_text(FILES[name], "utf-8")
    again = ardoise.bring(path)
    assert (first.notes_added, first.format, first.skipped) == (2, again.format, [])
    assert (again.notes_added, again.notes_updated, again.notes_unchanged) == (0, 0, 2)


@pytest.mark.parametrize(
    "text",
    [
        "Question,Answer\nchat,cat\n\u200b\u200bchien,dog\n",
        'Question,Answer\n"chat\n\u2060chatte","cat"\n\ufeff"chien","dog"\n',
        "Deck,Question,Answer\npets,chat,cat\n\u200bfarm,chien,dog\n",
        "chat :: cat\n\u200bchien :: dog\n",
        "#separator:tab\n#html:false\nchat\tcat\n\u200bchien\tdog\n",
        "#separator:tab\n#html:false\n#guid column:1\nabc\tchat\tcat\n\u200babd\tchien\tdog\n",
        '+++\ndeck = "d"\n+++\n\n## one\nQ: chat\n\u200bchatte\nA: cat\n\n## two\nQ: chien\nA: dog\n',
    ],
)
def test_a_file_finds_the_notes_that_it_made_when_marks_were_kept(ardoise, monkeypatch, text):
    path, cards = ardoise.folder / "words.txt", "SELECT id, note_id FROM cards WHERE retired_at IS NULL"
    path.write_text(text, "utf-8")
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(characters, "_ZERO_WIDTH", re.compile("(?!)"))
        assert ardoise.bring(path).notes_added == 2
    before = ardoise.sql(cards)
    ardoise.wait(minutes=1)
    assert ardoise.bring(path).skipped == []
    assert ardoise.bring(path).notes_unchanged == 2
    assert ardoise.sql(cards) == before


def test_an_exercise_pasted_with_marks_is_the_clean_one_and_keeps_its_line_numbers():
    def draft(text):
        return exercise_drafts.as_draft(Kind.EXERCISE, {"definition": {"*": text}}, [], "en")

    assert draft(marked("\n" + EXERCISE)) == draft("\n" + EXERCISE)
