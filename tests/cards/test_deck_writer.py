"""Whatever the editor accepts can be written as a deck file, and reads back the same."""

from datetime import UTC, datetime

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from ardoise_cards.notes.course import read_course
from ardoise_cards.notes.deck_file import deck_name
from ardoise_cards.notes.deck_writer import Part, write_deck_file
from ardoise_cards.notes.draft import faults, tidied
from ardoise_cards.notes.flaws import Known, flaws
from ardoise_cards.notes.note import Kind, Note

AWKWARD = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "    ",
        "\t",
        "\0",
        "\x0c",
        "\x85",
        "\u2028",
        "\xa0",
        "\ufeff",
        "\x7f",
    ),
    *("\n## id\n", "\nA: ", "\nq.fr : ", "\nTags: ", "\nFoo.en: ", '\n+++\ndeck = "x"\n+++\n', "+++"),
    *(
        "```",
        "\n```\n",
        "\n~~~",
        '"""',
        '\n"""\n',
        '\n""""\n',
        "$x_1$",
        "$5",
        "\\",
        "::",
        "#",
        "<b>",
        "%(a)s",
    ),
    *("e\u0301", "\u0301", "é", "🙂", "mot", "l’a", ",", ";"),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), min_size=1, max_size=6).map("".join)
SHAPES = {
    "question": "{}",
    "answer": "{}",
    "extra": "{}",
    "text": "{{{{1::gap}}}}{}",
    "choices": "- [x] a\n- [ ] b{}",
    "chain": "1. a\n2. b{}",
}
fields = st.fixed_dictionaries(
    {
        name: st.dictionaries(st.sampled_from(["*", "fr", "en"]), texts.map(shape.format), min_size=1)
        for name, shape in SHAPES.items()
    }
)
kinds = st.sampled_from([kind for kind in Kind if kind not in (Kind.EXERCISE, Kind.ANKI)])
drafts = st.builds(tidied, kinds, fields, st.lists(texts, max_size=2))
names = st.text(min_size=1, max_size=8).map(deck_name).filter(bool)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("written") / "deck.md"


@given(st.lists(st.tuples(names, texts, st.lists(drafts, min_size=1, max_size=2)), min_size=1, max_size=2))
@example(
    [("d", "t", [tidied(Kind.BASIC, {"question": {"*": '"""\n```'}, "answer": {"*": "## a"}}, ["```"])])]
)
@pytest.mark.long
def test_sound_drafts_read_back_from_their_deck_file_unchanged(file, decks):
    revised, parts = datetime(2027, 1, 2, 3, 4, 5, tzinfo=UTC), []
    for number, (name, title, typed) in enumerate(decks):
        sound = [draft for draft in typed if not any(faults(draft, Known(), str))]
        notes = [Note(f"n{i}", d.kind, d.fields, d.tags, (), revised) for i, d in enumerate(sound)]
        parts.append(Part(name, {"*": title}, f"space{number}", tuple(notes)))
    assume(any(part.items for part in parts))
    file.write_bytes(write_deck_file(parts).encode())
    read = read_course(file)
    assert [Part(deck.name, deck.title, deck.namespace, deck.notes) for deck in read] == parts
    assert flaws(read, Known()) == []


def test_ordinary_notes_are_written_as_one_would_by_hand():
    note = Note(
        "gini", Kind.REVERSED, {"answer": {"*": "$0$"}, "question": {"fr": "Pur ?", "en": "Pure?"}}, ("a",)
    )
    assert write_deck_file([Part("ml::trees", {}, None, [note])]) == (
        '+++\ndeck = "ml::trees"\n+++\n\n## gini\nTags: a\nReverse: yes\nQ.fr: Pur ?\nQ.en: Pure?\nA: $0$\n'
    )
