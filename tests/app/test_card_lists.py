"""Recognising a text by its content, and importing lists of cards."""

import json
import re
from pathlib import Path

import pytest

from tests.app.tables import counts, own, send

pytestmark = pytest.mark.sqlite

DATA = Path(__file__).parents[1] / "data/card_lists"
LIST = "What is a mean?::Sum over count\nWhat is a mode?::Most frequent\n"
DECK = '+++\ndeck = "d"\n+++\n## mean\nQ: What is a mean?\nA: Sum over count\n'
DECK += "## mode\nQ: What is a mode?\nA: Most frequent\n"
TABLE = "question;answer\nWhat is a mean?;Sum over count\nWhat is a mode?;Most frequent\n"
NOTES = "- What is a mean? Sum over count\n- What is a mode? Most frequent\n"
TWO = [("What is a mean?", "Sum over count"), ("What is a mode?", "Most frequent")]
FORMATS = {"list": LIST, "deck": DECK, "table": TABLE, "notes": NOTES}


def pairs(ardoise):
    return [(each["question"]["*"], each["answer"]["*"]) for each in map(json.loads, own(ardoise, "fields"))]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("callout", [("What is a variance?", "The mean squared deviation\n$$E[(X-m)^2]$$")]),
        ("labels", [("What is bias?", "The mean error"), ("MSE", "The mean squared error")]),
        ("logseq", [("What is a mode?", "The most frequent value")]),
        (
            "obsidian",
            [
                ("What is a mean?", "Sum over count"),
                ("What is a median?", "The middle value"),
                ("What is a range?", "Max minus min"),
            ],
        ),
    ],
)
def test_a_list_gives_clean_cards_and_adds_nothing_the_second_time(ardoise, name, expected):
    text = (DATA / f"{name}.md").read_text("utf-8")
    assert counts(send(ardoise, "a.md", text)) == (len(expected), 0, 0, 0)
    assert pairs(ardoise) == expected
    resaved = text.replace("\n", "\r\n").encode("utf-16")
    assert counts(send(ardoise, "a.txt", resaved)) == (0, 0, len(expected), 0)


def test_a_list_is_corrected_and_undone_like_a_table(ardoise):
    send(ardoise, "a.md", LIST)
    report = send(ardoise, "a.md", LIST.replace("Most", "The most") + "Unanswered?::\n")
    assert (counts(report), report["skipped"][0]["what"]) == ((0, 1, 1, 1), "3: Unanswered?")
    assert ardoise.client.delete(f"/api/v1/imports/{report['id']}").status_code == 204
    assert pairs(ardoise) == TWO


def test_decks_directions_gaps_and_tags_are_stored(ardoise):
    text = "---\ntags: [week]\n---\nplain::card\n#flashcards/a/b\nchat:::cat\n\n==One== and ==two=="
    send(ardoise, "file.md", text)
    assert own(ardoise, "decks.name") == ["file"] + ["a::b"] * 4
    assert own(ardoise, "notes.kind") == ["basic", "reversed", "reversed", "cloze", "cloze"]
    assert set(own(ardoise, "notes.tags")) == {'["week"]'}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("wrapping", ["%s", "Sure! Here you go:\n\n```text\n%s```\n\nAnything else?"])
def test_each_format_is_recognised_alone_or_in_a_chat_reply(ardoise, name, wrapping):
    report = send(ardoise, "a.txt", wrapping % FORMATS[name])
    read_as = "reply" if name == "deck" and wrapping != "%s" else name
    assert (report["format"], report["skipped"], pairs(ardoise)) == (read_as, [], TWO)


@pytest.mark.parametrize("file", ["a.csv", "a.md", "a.cards", "a"])
def test_the_suffix_does_not_decide_the_format(ardoise, file):
    for name in ("list", "deck", "table"):
        assert send(ardoise, file, FORMATS[name], dry_run=True)["format"] == name


def test_several_fences_are_joined_and_what_they_leave_out_is_listed(ardoise):
    first, second = LIST.splitlines()
    text = f"1. Part one:\n   ```\n   {first}\n   ```\n```csv\na;b\nc;d\n```\n```bash\nls\n```\n~~~\n{second}"
    report = send(ardoise, "a.txt", text)
    assert pairs(ardoise) == TWO
    assert [each["what"] for each in report["skipped"]] == ["a;b", second]


def test_code_inside_a_fenced_reply_stays_in_its_card(ardoise):
    send(ardoise, "a.txt", "Here:\n```markdown\nFront: Print?\nBack:\n```python\nprint(1)\n```\n```\nBye!")
    assert pairs(ardoise) == [("Print?", "```python\nprint(1)\n```")]


@pytest.mark.parametrize("code", ["```csv\nx;y\n1;2\n3;4\n```", "```\nFoo::bar\n```", "```python\nf(1)\n```"])
def test_a_lecture_that_contains_code_stays_course_notes(ardoise, code):
    report = send(ardoise, "a.md", f"# Averages\n\n{NOTES}\nAn example:\n\n{code}\n")
    assert (report["format"], report["notes"]) == ("notes", 2)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Front: Mean | Back: Sum\nFront: Mode | Back: Peak", "list"),
        ("Front: Range - what?\nBack: Max - min\nFront: IQR - what?\nBack: Q3 - Q1", "list"),
        ("Range::Max - min\nIQR::Q3 - Q1\nBias::Mean - truth", "list"),
        ("Mean;Sum;maths::averages\nMode;Peak;maths::averages", "table"),
        ("Foo::bar\tA method\nFoo::baz\tAnother", "table"),
        ("| Front | Back |\n|---|---|\n| a::b | c |\n| d::e | f |\n| g::h | i |", "table"),
    ],
)
def test_a_list_and_a_table_that_share_signs_are_told_apart(ardoise, text, name):
    assert send(ardoise, "a.txt", text, dry_run=True)["format"] == name


def test_the_user_overrules_the_guess(ardoise):
    text = "# Averages\n\nSome prose.\n\nWhat is a mean?::Sum over count\n\n- What is a mode? Most frequent\n"
    text += "\nMore prose.\n"
    assert send(ardoise, "a.md", text, dry_run=True)["format"] == "notes"
    assert send(ardoise, "a.md", text, format="list")["format"] == "list"
    assert pairs(ardoise) == TWO[:1]
    assert send(ardoise, "a.md", "one, un\ntwo, deux", format="table")["notes"] == 2
    assert "No card was found" in send(ardoise, "a.md", TABLE, 422, format="list")["error"]["message"]


def test_a_table_that_is_too_wide_does_not_prevent_choosing_another_format(ardoise):
    text = f"{NOTES}\n| a | b |\n|---|---|\n{'| 1 ' * 201}|\n"
    assert "200 columns" in send(ardoise, "a.md", text, 422)["error"]["message"]
    assert send(ardoise, "a.md", text, format="notes")["notes"] == 2


def test_a_list_that_was_imported_as_course_notes_is_not_duplicated(ardoise):
    text = "# Flashcards\n\nQ: What is a mean?\nA: Sum over count\n\nQ: What is a mode?\nA: Most frequent\n"
    assert send(ardoise, "a.md", text, dry_run=True)["format"] == "list"
    send(ardoise, "a.md", text, format="notes")
    report = send(ardoise, "a.md", text.replace("Most", "The most"))
    assert (report["format"], counts(report)[:3]) == ("notes", (0, 1, 1))


def test_a_list_pasted_as_course_notes_is_sent_on_to_its_own_reader(ardoise):
    page = ardoise.client.post("/import/notes", data={"text": LIST}).text
    assert 'name="draft"' not in page
    assert re.search(r'id="pasted"[^>]*>\nWhat is a mean\?::Sum over count', page)


def test_course_notes_in_a_fence_or_chosen_as_such_reach_their_drafts(ardoise):
    for form in (
        {"text": f"Here:\n```\n{NOTES}```"},
        {"text": "Q: a?\nA: b\nQ: c?\nA: d", "format": "notes"},
    ):
        assert ardoise.client.post("/import/notes", data=form).text.count('name="draft"') == 2
