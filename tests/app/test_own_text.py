"""One rule for every importer: the learner's text stays, corrections arrive, and conflicts are shown."""

import pytest

from tests.app.own_notes import add, basic
from tests.app.sources import ANSWER, FORMATS, QUESTION, Source, first_note, rewrite, texts
from tests.app.tables import counts, exported, own, send
from tests.real_anki import add_note, export_package

CORRECTED, MINE = ANSWER.replace("very", "too"), "It learns the noise."
AGAIN = ANSWER.replace("very few", "few")
MY_QUESTION = "Deep trees: what goes wrong?"

pytestmark = pytest.mark.usefixtures("on_ankis_clock")


@pytest.fixture(params=FORMATS)
def source(request, ardoise):
    anki = request.getfixturevalue("anki") if request.param.endswith(".apkg") else None
    source = Source(ardoise, anki, request.param).write()
    assert counts(source.send()) == (2, 0, 0, 0)
    return source


def undo(ardoise, report):
    assert ardoise.client.delete(f"/api/v1/imports/{report['id']}").status_code == 204


def forget_bases(ardoise):
    """Earlier releases stored none."""
    ardoise.sql("UPDATE notes SET bases = NULL")


def test_an_unchanged_file_leaves_the_learners_text_and_tags_alone(ardoise, source):
    rewrite(ardoise, MY_QUESTION, MINE, tags=["hard"])
    report = source.write().send()
    assert (counts(report), report["id"]) == ((0, 0, 2, 0), None)
    assert (texts(ardoise), first_note(ardoise)["tags"]) == ((MY_QUESTION, MINE), ["hard"])


@pytest.mark.parametrize("has_bases", [True, False])
@pytest.mark.sweep
def test_corrections_reach_a_text_that_the_learner_only_tagged(ardoise, source, has_bases):
    cards = own(ardoise, "cards.id")
    for answer in (CORRECTED, AGAIN, ANSWER):
        assert counts(source.write(answer=answer).send()) == (0, 1, 1, 0)
        assert texts(ardoise) == (QUESTION, answer)
        rewrite(ardoise, tags=["hard"])
        if not has_bases:
            forget_bases(ardoise)
        assert source.send()["id"] is None
    assert (own(ardoise, "cards.id"), first_note(ardoise)["tags"]) == (cards, ["hard"])


def test_a_correction_of_the_answer_joins_an_edit_of_the_question_and_can_be_undone(ardoise, source):
    rewrite(ardoise, question=MY_QUESTION)
    before = ardoise.sql("SELECT * FROM notes WHERE owner_id > 0 ORDER BY id")
    report = source.write(answer=CORRECTED).send()
    assert (counts(report), texts(ardoise)) == ((0, 1, 1, 0), (MY_QUESTION, CORRECTED))
    assert source.send()["id"] is None
    undo(ardoise, report)
    assert ardoise.sql("SELECT * FROM notes WHERE owner_id > 0 ORDER BY id") == before
    assert counts(source.send()) == (0, 1, 1, 0)


@pytest.mark.parametrize("has_bases", [True, False])
@pytest.mark.sweep
def test_a_conflict_shows_both_texts_and_keeps_the_learners_until_they_ask(ardoise, source, has_bases):
    note = rewrite(ardoise, answer=MINE)
    if not has_bases:
        forget_bases(ardoise)
        assert (source.send()["id"], texts(ardoise)) == (None, (QUESTION, MINE))
    source.write(answer=CORRECTED)
    for report in (source.send(dry_run=True), source.send(), source.send()):
        [conflict] = report["skipped"]
        assert (counts(report), report["id"], conflict["note_id"]) == ((0, 0, 1, 1), None, note["id"])
        assert (conflict["yours"], conflict["theirs"]) == (f"{QUESTION}\n{MINE}", f"{QUESTION}\n{CORRECTED}")
        assert "Your text stays" in conflict["reason"]
    assert texts(ardoise) == (QUESTION, MINE)

    report = source.send(replace_edits=True)
    assert (counts(report), texts(ardoise)) == ((0, 1, 1, 1), (QUESTION, CORRECTED))
    later = source.write(answer=AGAIN).send()
    assert counts(later) == (0, 1, 1, 0)
    undo(ardoise, later)
    undo(ardoise, report)
    assert (counts(source.send()), texts(ardoise)) == ((0, 0, 1, 1), (QUESTION, MINE))


def test_a_correction_made_before_the_learners_edit_is_a_conflict_too(ardoise, source):
    source.write(answer=CORRECTED)
    rewrite(ardoise, answer=MINE)
    assert (counts(source.send()), texts(ardoise)) == ((0, 0, 1, 1), (QUESTION, MINE))


def test_the_same_change_on_both_sides_is_no_conflict(ardoise, source):
    rewrite(ardoise, answer=CORRECTED)
    report = source.write(answer=CORRECTED).send()
    assert (counts(report), report["id"]) == ((0, 0, 2, 0), None)


def test_a_row_never_overwrites_a_card_that_the_learner_wrote(ardoise):
    add(ardoise, basic("Gini?") | {"extra": {"*": "my hint"}})
    rewrite(ardoise, tags=["hard"])
    [conflict] = send(ardoise, "mine.csv", "Gini?;2p(1-p)")["skipped"]
    assert (conflict["yours"], conflict["theirs"]) == ("Gini?\nan answer\nmy hint", "Gini?\n2p(1-p)\nmy hint")
    assert counts(send(ardoise, "mine.csv", "question;answer;tags\nGini?;an answer;trees")) == (0, 1, 0, 0)
    assert counts(send(ardoise, "mine.csv", "Gini?;2p(1-p)")) == (0, 0, 0, 1)
    assert counts(send(ardoise, "mine.csv", "Gini?;2p(1-p)", replace_edits=True)) == (0, 1, 0, 1)
    assert counts(send(ardoise, "mine.csv", "Gini?;2pq")) == (0, 1, 0, 0)
    assert counts(send(ardoise, "mine.csv", "Gini?;2pq;their hint")) == (0, 0, 0, 1)


def test_a_table_changes_its_own_tags_and_language_beside_the_learners(ardoise):
    send(ardoise, "mine.csv", "question;answer;tags\nBiais ?;ecart;a b", lang="fr")
    fields = {"question": {"fr": "Biais ?", "en": "Bias?"}, "answer": {"fr": "ecart", "en": "gap"}}
    rewrite(ardoise, fields=fields, tags=["b", "hard"])
    report = send(ardoise, "mine.csv", "question;answer;tags\nBiais ?;écart;a c", lang="en")
    note = first_note(ardoise)
    assert (counts(report), note["tags"]) == ((0, 1, 0, 0), ["hard", "c"])
    assert note["fields"] == fields | {"answer": {"fr": "écart", "en": "gap"}}


@pytest.mark.parametrize("name", ["table.csv", "deck file.md", "course notes.md"])
def test_a_card_that_the_learner_made_a_cloze_stays_one(ardoise, name):
    source = Source(ardoise, None, name).write()
    source.send()
    rewrite(ardoise, kind="cloze", fields={"text": {"*": "Deep trees {{1::overfit}}."}})
    assert counts(source.send()) == (0, 0, 2, 0)
    assert counts(source.write(answer=CORRECTED).send()) == (0, 0, 1, 1)
    assert first_note(ardoise)["kind"] == "cloze"


def test_a_renamed_table_finds_a_question_that_the_learner_reworded(ardoise):
    send(ardoise, "a.csv", "chat;cat\nchien;dog")
    rewrite(ardoise, question="le chat")
    assert counts(send(ardoise, "a (1).csv", "chat;cat\nchien;dog")) == (0, 0, 2, 0)


def test_an_edit_in_a_field_that_anki_removes_is_a_conflict(ardoise, anki):
    add_note(anki, "q", "a", note_type="Basic (optional reversed card)")
    ardoise.bring(export_package(anki))
    rewrite(ardoise, fields=first_note(ardoise)["fields"] | {"Add Reverse": {"*": "my words"}})
    note_type = anki.models.by_name("Basic (optional reversed card)")
    anki.models.remove_field(note_type, note_type["flds"][2])
    anki.models.update_dict(note_type)
    anki.db.execute("UPDATE notetypes SET mtime_secs = mtime_secs + 60")
    anki.close()
    anki.reopen()
    [conflict] = ardoise.bring(export_package(anki)).conflicts
    assert (conflict.yours, conflict.theirs) == ("q\na\nmy words", "q\na")


def export(ardoise, name):
    if name.endswith(".csv"):
        return exported(ardoise, deck="mine").decode()
    return ardoise.client.get("/api/v1/decks/file", query_string={"deck": "mine"}).text


@pytest.mark.parametrize("name", ["export.csv", "export.md"])
@pytest.mark.parametrize("origin", ["table.csv", "deck file.md", "course notes.md", None])
def test_an_export_of_an_edited_card_can_be_corrected_twice_and_the_first_file_undoes_nothing(
    ardoise, origin, name
):
    source = origin and Source(ardoise, None, origin).write()
    source.send() if source else add(ardoise, basic(QUESTION))
    rewrite(ardoise, answer=MINE, tags=["hard"])
    content = export(ardoise, name)
    assert send(ardoise, name, content)["id"] is None
    for word in ("the dust", "the details"):
        report = send(ardoise, name, content.replace("the noise", word).replace("hard", "easy"))
        assert (report["updated"], report["skipped"]) == (1, [])
    if source:
        assert counts(source.send()) == (0, 0, 2, 0)
    assert (texts(ardoise)[1], first_note(ardoise)["tags"]) == ("It learns the details.", ["easy"])


@pytest.mark.parametrize("name", ["export.csv", "export.md"])
def test_an_export_older_than_an_edit_does_not_take_it_back(ardoise, name):
    add(ardoise, basic(QUESTION))
    content = export(ardoise, name)
    rewrite(ardoise, answer=MINE)
    assert counts(send(ardoise, name, content)) == (0, 0, 1, 0)
    assert counts(send(ardoise, name, content.replace("an answer", "a reply"))) == (0, 0, 0, 1)
    assert texts(ardoise) == (QUESTION, MINE)


@pytest.mark.parametrize("name", ["export.csv", "export.md"])
def test_a_teachers_later_export_corrects_a_students_card_until_the_student_edits_it(
    ardoise, elsewhere, name
):
    student = elsewhere
    add(ardoise, basic(QUESTION))
    send(student, name, export(ardoise, name))
    rewrite(ardoise, answer=CORRECTED)
    assert counts(send(student, name, export(ardoise, name))) == (0, 1, 0, 0)
    student.wait(hours=1)
    rewrite(student, answer=MINE)
    rewrite(ardoise, answer=AGAIN)
    assert counts(send(student, name, export(ardoise, name))) == (0, 0, 0, 1)


def test_a_deck_file_is_not_refused_for_a_note_that_the_learner_edited_and_moved(ardoise):
    source = Source(ardoise, None, "deck file.md").write()
    source.send()
    rewrite(ardoise, answer=MINE, deck="elsewhere")
    assert (source.send()["skipped"], texts(ardoise)) == ([], (QUESTION, MINE))


def test_an_edit_with_no_base_is_not_put_down_to_an_import_of_other_notes(ardoise):
    send(ardoise, "a.csv", "chat;cat")
    rewrite(ardoise, answer=MINE)
    send(ardoise, "b.csv", "loup;wolf")
    forget_bases(ardoise)
    assert (counts(send(ardoise, "a.csv", "chat;cat")), texts(ardoise)) == ((0, 0, 0, 1), ("chat", MINE))
