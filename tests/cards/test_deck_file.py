import unicodedata
from datetime import UTC, datetime

import pytest

from ardoise_cards.notes.course import read_course, teaching_order
from ardoise_cards.notes.flaws import Known, flaws
from ardoise_cards.notes.note import Note, Passage, slots
from ardoise_messages import RefusalError

HEAD = '+++\ndeck = "d"\n+++\n'
DECK = r"""+++
deck = "ml::arbres"
title.fr = "Arbres"
revised = 2026-01-31
+++
A comment.

## été
Tags: a, b
Needs: gap
Q.fr: Où est $\frac12$ ?
Q.en: Where?
A: Two lines.

```python
## no note
Q: no field
```

## gap
Cloze: {{1::a}} and {{3::b}}
Revised: 2026-02-01

## both-ways
Q: a
A: b
Reverse: yes

## drill
Exercise: split-gain

## pick
Q: Which?
Choices:
- [ ] wrong
  > Not so.
- [x] right

## steps
Q: How?
Chain:
1. first
2. second

## intro
Tags: a
Title: Summer
Lesson: It is warm.
"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "deck.md").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_course(tmp_path / "deck.md")

    return read


def test_a_deck_file_gives_its_notes_with_their_tex_untouched(read):
    [deck] = read(DECK)
    assert (deck.name, deck.title) == ("ml::arbres", {"fr": "Arbres"})
    assert deck.notes[0] == Note(
        id="été",
        kind="basic",
        fields={
            "question": {"fr": r"Où est $\frac12$ ?", "en": "Where?"},
            "answer": {"*": "Two lines.\n\n```python\n## no note\nQ: no field\n```"},
        },
        tags=("a", "b"),
        needs=("gap",),
        revised=datetime(2026, 1, 31, tzinfo=UTC),
    )
    assert deck.notes[1].revised == datetime(2026, 2, 1, tzinfo=UTC)
    assert [slots(note) for note in deck.notes] == [
        ["forward"],
        ["c1", "c3"],
        ["forward", "reverse"],
        *[["forward"]] * 3,
    ]
    assert [note.kind for note in deck.notes[3:]] == ["exercise", "choice", "chain"]
    assert deck.lesson == (
        Passage("intro", {"title": {"*": "Summer"}, "lesson": {"*": "It is warm."}}, ("a",)),
    )


@pytest.mark.parametrize(
    "saved",
    [
        DECK.replace("\n", "\r\n"),
        DECK.replace("\n", "\r"),
        DECK.replace("\n", " \t\n"),
        "\ufeff" + DECK,
        DECK.replace("\n", "\n\ufeff"),
        "\u200b" + DECK.replace("\n", "\r\n\u200b\u200b"),
        "\n\n" + DECK.rstrip(),
        unicodedata.normalize("NFD", DECK),
        DECK.replace("Q.fr:", "q.FR\u00a0:").replace("Tags:", "tags :").replace("## gap", "##gap"),
        DECK.replace("Reverse: yes", "Reverse: Oui"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, saved):
    [deck], [clean] = read(saved), read(DECK)
    assert (deck.notes, deck.lesson) == (clean.notes, clean.lesson)


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ("", 1, "no front matter"),
        ('+++\ndeck = "d"\n', 1, "never closed"),
        ("+++\n\ndeck = d\n+++", 3, "straight quotes"),
        ('+++\ntitle = "t"\n+++', 1, "no name"),
        ('+++\ndeck = "a::"\n+++', 2, "A deck needs a name"),
        ('+++\ndeck = "d"\ntitel = "t"\n+++', 3, "Use title"),
        ('+++\ndeck = "d"\nrevised = "soon"\n+++', 3, "not a date"),
        (DECK.encode("cp1252"), 8, "UTF-8"),
        (DECK.encode("utf-16"), 1, "UTF-8"),
        (HEAD + "Q: a", 4, "belongs to no note"),
        (HEAD + "## a b\nQ: a\nA: b", 4, "not an id"),
        (HEAD + "## a\nQ: a", 4, "has no A"),
        (HEAD + "## a\nQ: a\nA:", 6, "is empty"),
        (HEAD + "## a\nQ: a\nA: b\nQ: c", 7, "repeats Q of line 5"),
        (HEAD + "## a\nQ: a\nA.de: b", 6, "Use .fr, .en"),
        (HEAD + "## a\nQ: a\nA.fr: b\nR.en: c", 7, "no field “R”"),
        (HEAD + "## a\nTags: t\n\nstray\nQ: a\nA: b", 7, "belongs to no field"),
        (HEAD + "## a\nQ: a\nA: b\n## a\nQ: a\nA: b", 7, "taken by line 4"),
        (HEAD + "## a\nQ: a\nA:\n```\n## b\nQ: a\nA: b", 7, "code block is never closed"),
        (HEAD + "## a\nQ: a\nCloze: {{1::b}}", 5, "Q does not go with Cloze"),
        (HEAD + "## a\nCloze: plain", 5, "Nothing is hidden"),
        (HEAD + "## a\nCloze: one\ntwo {{1::b}", 6, "never closed"),
        (HEAD + "## a\nCloze: {{0::b}}", 5, "from 1 to 499"),
        (HEAD + "## a\nCloze.fr: {{1::a}} {{2::b}}\nCloze.en: {{1::a}}", 6, "Add {{2::…}} here"),
        (HEAD + "## a\nQ: a\nA: " + "x" * 20_001, 6, "over 20000 characters"),
        (HEAD + "## a\nNeeds: a\nQ: a\nA: b", 4, "circle"),
        (HEAD + "## a\nChoices:\n- [x] a\n- [ ] b", 4, "has no Q"),
        (HEAD + "## a\nQ: a\nChoices:\n- a\n- b", 7, "Begin the right option"),
        (HEAD + "## a\nQ: a\nChoices:\n- [x] a", 7, "from 2 to 9"),
        (HEAD + "## a\nQ: a\nChoices:\n- [x] a\n- [x] b", 7, "2 options are marked right"),
        (HEAD + "## a\nQ: a\nChoices:\n- [ ] a\n- [ ] b", 7, "0 options are marked right"),
        (HEAD + "## a\nQ: a\nChoices:\n- [x] a\n- [ ]", 8, "item is empty"),
        (HEAD + "## a\nQ: a\nChoices.fr:\n- [x] a\n- [ ] b\nChoices.en:\n- [ ] b\n- [x] a", 9, "same items"),
        (HEAD + "## a\nQ: a\nChain.fr:\n1. a\n2. b\nChain.en:\n1. a\n2. b\n3. c", 9, "same items"),
        (HEAD + "## a\nQ: a\nChain:\n" + "1. a\n" * 31, 7, "from 2 to 30"),
        (HEAD + "## a\nLesson: a", 4, "has no Title"),
        (HEAD + "## a\nTitle: a", 4, "has no Lesson"),
        (HEAD + "## a\nTitle: a\nLesson: b\nNeeds: c", 7, "Needs does not go with Lesson"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 35 else "",
)
def test_a_broken_file_is_refused_with_its_line_and_a_remedy(read, tmp_path, content, line, words):
    with pytest.raises(RefusalError) as refusal:
        read(content)
    [problem] = map(str, refusal.value.messages)
    assert problem.startswith(f"{tmp_path / 'deck.md'}:{line}: ")
    assert words in problem


@pytest.mark.parametrize(
    ("note", "line", "words"),
    [
        ("Q: a\nA: one\ntwo $\\nope$", 7, "\\nope is not a known TeX command"),
        ("Q: $ \\frac12 $\nA: b", 5, "outside any formula"),
        ("Q: a\nChoices:\n- [x] a\n- [ ] b\n  > $\\nope$", 9, "\\nope is not a known TeX command"),
        ("Q: a\n![plot](plot.png)\nA: b", 6, "The image plot.png is missing"),
        ("Q: ![](../plot.png)\nA: b", 5, "outside the deck’s folder"),
        ("Q: ![](deck.md)\nA: b", 5, "not an image’s name"),
        ("Q: ![](https://example.org/plot.png)\nA: b", 5, "cannot be an address"),
        ("Title: a\nLesson: ![](figure:cord)", 6, "Did you mean chord?"),
        ("Q.fr: a\nA: b\n## b\nQ.fr: a\nQ.en: a\nA: b", 5, "Add Q.en"),
        ("Q.fr: a\nQ.en: a\nA.fr: b", 7, "Add A.en"),
        ("Exercise: split-gian", 5, "Did you mean split-gain?"),
        ("Q: a\nA: b\nNeeds: ghost", 7, "No note has the id ghost"),
    ],
)
def test_a_flaw_is_reported_with_its_line(read, note, line, words):
    [flaw] = map(str, flaws(read(f"{HEAD}## a\n{note}"), Known(["split-gain"], ["chord"])))
    assert f"deck.md:{line}: " in flaw
    assert words in flaw


def test_a_deck_in_one_language_has_no_flaw(read):
    assert flaws(read(f"{HEAD}## a\nQ.fr: a\nA.fr: b"), Known()) == []


def test_two_files_cannot_share_an_id(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.md").write_text(f"{HEAD}## same\nQ: a\nA: b")
    with pytest.raises(RefusalError, match=r"b\.md:4: The id same is taken by .*a\.md:4"):
        read_course(tmp_path)


def test_a_note_waits_for_its_prerequisites_and_no_longer(read):
    order = [note.id for note in teaching_order(read(DECK)[0].notes)]
    assert order == ["gap", "été", "both-ways", "drill", "pick", "steps"]
