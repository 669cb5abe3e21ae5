"""What a learner keeps when a shared note gains a gap, or a published deck takes another name."""

import shutil
from datetime import date

import pytest

from ardoise.config import bundled
from ardoise.services.library import course
from ardoise.services.studying import queue
from tests.app.own_notes import add, basic, edit, find
from tests.app.publishing import cards, note_of, publish, withdraw
from tests.real_anki import words

MAY, JUNE = date(2027, 5, 1), date(2027, 6, 1)


def cloze(text):
    return {"text": {"*": text}}


@pytest.fixture
def student(admin):
    return admin.invited("student")


@pytest.fixture
def original(admin, student):
    """A published cloze, which the student has reviewed and reworded."""
    note = add(admin, cloze("{{1::bias}} and variance"), "cloze", "class")
    publish(admin)
    student.answer(student.next(deck="class"), rating=4)
    edit(student, note_of(student), fields=cloze("my {{1::bias}} and variance"))
    return note


def with_a_second_gap(admin, original):
    note = edit(admin, original, fields=cloze("{{1::bias}} and {{2::variance}}"))
    publish(admin)
    return note


def in_review(user, deck="class"):
    """The front and number of reviews of each card that is not suspended."""
    suspended = {card["id"] for card in cards(user, deck, state="suspended")}
    return sorted((words(c["front"]), c["reviews"]) for c in cards(user, deck) if c["id"] not in suspended)


def exams(user):
    """The name and day of each deck that has both cards and an exam ahead."""
    with user.database.reading() as session:
        ahead = queue.StudyDay(session, user.learner, user.now).exams()
    return [(exam.deck.removeprefix("::published::"), exam.day) for exam in ahead if cards(user, exam.deck)]


def set_options(user, deck, **options):
    user.submit_form(f"/deck?deck={deck}", **options)


def rename(admin, old, new, published=None):
    admin.submit_form("/decks/rename", deck=old, name=new)
    publish(admin, published or new)


def test_a_student_who_reworded_a_cloze_is_asked_each_gap_once_after_it_gains_one(admin, student, original):
    other = admin.invited("other")
    with_a_second_gap(admin, original)
    assert in_review(student) == [("biasand[…]", 0), ("my[…]andvariance", 1)]
    assert in_review(other) == [("[…]andvariance", 0), ("biasand[…]", 0)]
    assert [words(card["front"]) for card in student.study_day(deck="class")] == ["biasand[…]"]
    student.agrees_with_its_log()


def test_undo_takes_back_the_students_answer_and_not_what_the_new_gap_suspended(admin, student, original):
    with_a_second_gap(admin, original)
    student.post("/study/undo")
    assert in_review(student) == [("biasand[…]", 0), ("my[…]andvariance", 0)]


def test_a_gap_that_the_author_removes_and_puts_back_is_still_asked_once(admin, student):
    both = cloze("{{1::bias}} and {{2::variance}}")
    note = add(admin, both, "cloze", "class")
    publish(admin)
    edit(student, note_of(student), fields=cloze("my {{1::bias}} and {{2::variance}}"))
    for fields in (cloze("{{1::bias}} and variance"), both):
        note = edit(admin, note, fields=fields)
        publish(admin)
        assert in_review(student) == [("my[…]andvariance", 0), ("mybiasand[…]", 0)]


def test_a_reworded_question_is_asked_once_after_it_becomes_a_cloze(admin, student):
    note = add(admin, basic("bias"), deck="class")
    publish(admin)
    edit(student, note_of(student), fields=basic("my words"))
    edit(admin, note, kind="cloze", fields=cloze("a {{1::bias}}"))
    publish(admin)
    assert in_review(student) == [("mywords", 0)]


@pytest.mark.parametrize(
    ("old", "new", "new_cards"),
    [(r"\mathrm{MSE} = {{1::", r"{{2::\mathrm{MSE} }} = {{1::", 1), ("reg.mse.formula", "reg.mse.other", 0)],
    ids=["gains a gap", "leaves and returns"],
)
def test_a_reworded_cloze_of_the_course_is_asked_once_after_an_upgrade(
    ardoise, tmp_path, old, new, new_cards
):
    [(note_id,)] = ardoise.sql("SELECT id FROM notes WHERE permanent_id = 'reg.mse.formula'")
    note = edit(ardoise, ardoise.get(f"/notes/{note_id}"), fields=cloze("zebra {{1::mean}}"))
    ardoise.answer({"id": note["card_ids"][0], "seq": 0}, rating=4)
    file = shutil.copytree(bundled("cards/decks"), tmp_path / "course") / "01-regression.md"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    course.load(ardoise.database, file.parent, ardoise.now)
    if not new_cards:
        course.load(ardoise.database, bundled("cards/decks"), ardoise.now)
    shared = ardoise.get(f"/notes/{note_id}")["card_ids"]
    assert [ardoise.state({"id": card}).suspended for card in shared] == [True] + [False] * new_cards
    assert [reviews for *_, reviews in find(ardoise, "zebra")] == [1]


@pytest.mark.parametrize("copied_by", ["the author's new gap", "the student's new gap"])
@pytest.mark.every_case
def test_a_students_version_of_a_note_follows_its_deck_to_the_new_name(admin, student, original, copied_by):
    if copied_by == "the author's new gap":
        with_a_second_gap(admin, original)
    else:
        edit(student, note_of(student), fields=cloze("my {{1::bias}} and {{2::variance}}"))
    set_options(student, "class", exam_day=MAY)
    before = in_review(student)
    rename(admin, "class", "lectures")
    assert (exams(student), in_review(student, "lectures")) == ([("lectures", MAY)], before)
    assert 'value="class"' not in student.client.get("/decks").text


def test_a_students_own_cards_stay_under_the_old_name_with_their_exam(admin, student, original):
    add(student, basic("mine"), deck="class")
    with_a_second_gap(admin, original)
    set_options(student, "class", exam_day=MAY)
    set_options(student, "::own::class", exam_day=JUNE)
    rename(admin, "class", "lectures")
    assert (exams(student), in_review(student)) == (
        [("lectures", MAY), ("::own::class", JUNE)],
        [("mine", 0)],
    )


def publish_a_namesake(admin, name):
    """The original is then renamed, so that another deck can take its name."""
    add(admin, basic("namesake"), deck=name)
    publish(admin, name)
    admin.submit_form("/decks/rename", deck=name, name="aside")


def test_a_rename_onto_a_students_deck_leaves_its_options_alone(admin, student, original):
    add(student, basic("mine"), deck="lectures")
    set_options(student, "class", exam_day=MAY, new_per_day=1, is_off="on")
    set_options(student, "lectures", new_per_day=7)
    rename(admin, "class", "lectures")
    assert exams(student) == [("lectures", MAY)]
    assert student.sql("SELECT origin, deck, new_per_day, is_off FROM deck_settings ORDER BY origin") == [
        ("own", "lectures", 7, False),
        ("published", "lectures", 1, True),
    ]


@pytest.mark.parametrize(
    ("published", "own", "kept"), [(MAY, "", MAY), (MAY, JUNE, MAY), (JUNE, MAY, MAY), ("", JUNE, JUNE)]
)
def test_a_rename_onto_another_publication_keeps_the_nearer_exam(
    admin, student, original, published, own, kept
):
    publish_a_namesake(admin, "lectures")
    set_options(student, "class", exam_day=published, new_per_day=1, is_off="on")
    set_options(student, "lectures", exam_day=own, new_per_day=7)
    rename(admin, "class", "lectures")
    assert exams(student) == [("lectures", kept)]
    assert student.sql("SELECT deck, new_per_day, is_off FROM deck_settings") == [("lectures", 7, False)]


def test_an_exam_that_has_passed_gives_way_to_one_that_is_ahead(admin, student, original):
    publish_a_namesake(admin, "lectures")
    set_options(student, "class", exam_day=JUNE)
    set_options(student, "lectures", exam_day=date(2027, 3, 2))
    admin.wait(days=3)
    rename(admin, "class", "lectures")
    assert exams(student) == [("lectures", JUNE)]


@pytest.mark.parametrize(
    ("new", "published", "examined"),
    [
        ("ml::arbres", "ml::arbres", "ml"),
        ("ml::week", "ml::week", "ml"),
        ("week", "week", "week"),
        ("spring::week", "spring", "spring"),
    ],
)
def test_an_exam_on_a_level_follows_its_cards_and_no_others(admin, student, new, published, examined):
    add(admin, basic("bias"), deck="term::week")
    publish(admin, "term::week")
    set_options(student, "term", exam_day=MAY)
    rename(admin, "term::week", new, published)
    assert exams(student) == [(examined, MAY)]
    assert len(cards(student, f"::published::{examined}")) == 1


def test_decks_that_take_each_others_names_keep_their_own_exams(admin, student):
    for name, day in (("class::a", MAY), ("class::b", JUNE)):
        add(admin, basic(name), deck=name)
        publish(admin)
        set_options(student, name, exam_day=day)
    admin.submit_form("/decks/rename", deck="class::b", name="class::c")
    rename(admin, "class::a", "class::b", "class")
    assert exams(student) == [("class::b", MAY), ("class::c", JUNE)]


def test_a_rename_while_withdrawn_keeps_the_options_of_every_level(admin, student, original):
    edit(admin, original, deck="class::a")
    publish(admin)
    edit(student, note_of(student), fields=cloze("my {{1::bias}} and {{2::variance}}"))
    set_options(student, "class", exam_day=JUNE)
    set_options(student, "class::a", exam_day=MAY)
    withdraw(admin)
    rename(admin, "class::a", "class::b", "class")
    assert exams(student) == [("class::b", MAY), ("class", JUNE)]


def test_moving_one_note_to_another_deck_moves_no_exam(admin, student, original):
    add(admin, basic("median"), deck="class")
    publish(admin)
    set_options(student, "class", exam_day=MAY)
    edit(admin, original, deck="more")
    for name in ("more", "class"):
        publish(admin, name)
    assert exams(student) == [("class", MAY)]
