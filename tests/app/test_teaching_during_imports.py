"""A teacher waits for an import only to change the rows of the student who is saving it."""

from contextlib import ExitStack

import pytest

from ardoise.store.database import ACCOUNTS
from ardoise.store.tables import UserRow
from tests.app.marked import RIGHT_KEY, Marked
from tests.app.own_notes import add, basic, edit
from tests.app.publishing import note_of, publish_to, shown


@pytest.fixture
def ana(classroom):
    return classroom.enrol("Ana")


@pytest.fixture
def start_import(ana, monkeypatch):
    """Ana's import lasts until someone waits for it. The list holds each user who was waited for."""
    database, waited_for, wait_for_import = ana.database, [], ana.database.wait_for_import

    def set_unfinished(import_id):
        with database.writing(ACCOUNTS) as session:
            session.get_one(UserRow, ana_id).unfinished_import_id = import_id

    def start():
        if database.path:
            set_unfinished(1)
            saving.callback(set_unfinished, None)
        else:
            saving.enter_context(database.writing_long(ana_id)).session.connection()
        return waited_for

    def end_import(user_id):
        waited_for.append(user_id)
        saving.close()
        wait_for_import(user_id)

    ana_id = ana.learner.id
    monkeypatch.setattr(database, "wait_for_import", end_import)
    with ExitStack() as saving:
        yield start


def test_nothing_waits_for_the_import_of_a_student_whose_rows_stay(classroom, start_import):
    teacher, ben, work = classroom.teacher, classroom.enrol("Ben"), Marked(classroom)
    add(teacher, basic("first"), deck="class")
    work.tries(ben, 2)
    waited_for = start_import()
    publish_to(teacher, classroom)
    teacher.submit_form(f"/assignments/{work.id}/items/0/remove")
    work.correct(definition=RIGHT_KEY)
    work.drop(revision=1)
    teacher.submit_form(f"/assignments/{work.id}/delete")
    assert shown(ben) == [("first", 0)]
    teacher.submit_form(f"/classes/{classroom.id}/delete")
    assert waited_for == []


def test_a_correction_is_made_once_the_import_of_a_student_who_answered_has_ended(
    classroom, ana, start_import
):
    work = Marked(classroom)
    work.tries(ana, 2, 2)
    waited_for = start_import()
    work.correct(definition=RIGHT_KEY)
    assert (waited_for, work.scores(ana)) == ([ana.learner.id], [1])


def test_a_note_is_published_once_the_import_of_a_student_who_edited_it_has_ended(
    classroom, ana, start_import
):
    teacher = classroom.teacher
    add(teacher, basic("first"), deck="class")
    publish_to(teacher, classroom)
    edit(ana, note_of(ana), tags=["mine"])
    edit(teacher, note_of(teacher), fields=basic("corrected"))
    waited_for = start_import()
    publish_to(teacher, classroom)
    assert (waited_for, shown(ana)) == ([ana.learner.id], [("corrected", 0)])
