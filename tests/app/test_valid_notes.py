"""Keeping the valid notes of a deck file that has faults."""

import pytest

from ardoise.errors import RefusalError
from tests.app.own_notes import PNG

pytestmark = pytest.mark.sqlite

HEADER = '+++\ndeck = "d"\n+++\n'
FIRST, LAST = "## first\nQ: 1\nA: a\n", "## last\nQ: 2\nA: b\n"
FAULTS = {
    "no answer": "## bad\nQ: q\n",
    "stray text": "## bad\nwords\nQ: q\nA: a\n",
    "open code block": "## bad\nQ: q\nA:\n```\ncode\n",
    "open quotation": '## bad\nQ: """\nq\nA: a\n',
    "misspelt field": "## bad\nQ: q\nAnsr.fr: a\n",
    "bad id": "## bad id\nQ: q\nA: a\n",
    "repeated id": "## first\nQ: q\nA: a\n",
    "bad TeX": "## bad\nQ: $\\nonsense{$\nA: a\n",
    "missing image": "## bad\nQ: ![](none.png) ![](here.png)\nA: a\n",
    "unknown prerequisite": "## bad\nNeeds: nothing\nQ: q\nA: a\n",
    "circle": "## bad\nNeeds: bad\nQ: q\nA: a\n",
    "unsound exercise": "## bad\nGiven:\n  a = 0 to 3\nQ: <<a>>\nAnswer: x = 1 / a\n",
}


def bring(ardoise, text, **options):
    (path := ardoise.folder / "d.md").write_text(text, "utf-8")
    return ardoise.bring(path, **options)


def ids(ardoise):
    return [name for (name,) in ardoise.sql("SELECT permanent_id FROM notes WHERE owner_id > 0 ORDER BY id")]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_note_refuses_the_file_unless_the_valid_notes_are_asked_for(ardoise, fault):
    (ardoise.folder / "here.png").write_bytes(PNG)
    text = HEADER + FIRST + FAULTS[fault] + LAST
    with pytest.raises(RefusalError) as refused:
        bring(ardoise, text)
    assert ids(ardoise) == []
    report = bring(ardoise, text, skip_invalid=True)
    assert (ids(ardoise), report.media_added) == (["first", "last"], 0)
    assert report.skipped[0].what.startswith(f"d.md:{refused.value.message.line}: ")
    assert str(refused.value.message).endswith(f": {report.skipped[0].reason}")


def test_every_unsound_exercise_is_left_out_however_many_there_are(ardoise):
    unsound = "".join(f"## e{n}\nQ: q\nAnswer: x = {n} + unknown\n" for n in range(12))
    report = bring(ardoise, HEADER + unsound + LAST, skip_invalid=True)
    assert (ids(ardoise), len(report.skipped)) == (["last"], 12)


def test_a_note_that_needs_an_invalid_one_is_kept_and_the_correction_adds_the_rest(ardoise):
    needy = "## needy\nNeeds: bad\nQ: 3\nA: c\n"
    bring(ardoise, HEADER + "## bad\nQ: q\n" + needy, skip_invalid=True)
    assert ardoise.next(deck="d")["front"] == "<p>3</p>"
    report = bring(ardoise, HEADER + "## bad\nQ: q\nA: a\n" + needy)
    assert (report.notes_added, report.notes_unchanged, ids(ardoise)) == (1, 1, ["needy", "bad"])


def test_an_invalid_passage_keeps_its_stored_text(ardoise):
    lesson = "## one\nTitle: One\nLesson: {}\n## two\nTitle: Two\nLesson: {}\n"
    bring(ardoise, HEADER + FIRST + lesson.format("old one", "old two"))
    bring(ardoise, HEADER + FIRST + lesson.format("$\\nonsense{$", "new two"), skip_invalid=True)
    page = ardoise.client.get("/course/lesson?deck=d").text
    assert page.index("old one") < page.index("new two")


def test_a_file_with_no_valid_note_makes_no_deck(ardoise):
    report = bring(ardoise, HEADER + "Q: stray\nA: a\n" + FAULTS["no answer"], skip_invalid=True)
    assert not report.changes_anything
    assert [each.what for each in report.skipped] == ["d.md:4", "d.md:6: bad"]


def test_the_api_keeps_valid_notes_only_when_asked(ardoise):
    def send(**options):
        query = {"name": "mine.md", **options}
        return ardoise.client.post(
            "/api/v1/imports", query_string=query, data=HEADER + FIRST + "## bad\nQ: q"
        )

    assert send().status_code == 422
    reply = send(skip_invalid="true").json
    assert (reply["notes"], [each["what"] for each in reply["skipped"]]) == (1, ["mine.md:7: bad"])
