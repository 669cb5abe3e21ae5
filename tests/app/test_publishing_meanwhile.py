"""What others can do while a deck is being published. Each test holds the publication at a known point."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from ardoise.services.publishing import changes, published_media
from ardoise.store import search
from tests.app.own_notes import PNG, add, basic, edit, upload
from tests.app.publishing import note_of, publication_ids, publish, shown, withdraw

pytestmark = pytest.mark.every_case


@pytest.fixture
def student(admin):
    add(admin, basic("first"), deck="class")
    return admin.invited("student")


def after(monkeypatch, module, name, meanwhile):
    """When that function first returns, `meanwhile` runs to its end in another thread."""
    original = getattr(module, name)

    def held(*arguments):
        monkeypatch.setattr(module, name, original)
        result = original(*arguments)
        with ThreadPoolExecutor() as pool:
            pool.submit(meanwhile).result()
        return result

    monkeypatch.setattr(module, name, held)


def correct(admin, question="corrected"):
    edit(admin, note_of(admin), fields=basic(question))
    add(admin, basic("second"), deck="class::new")


@pytest.mark.parametrize(("module", "name"), [(changes, "find"), (search, "text_of")])
def test_an_answer_is_saved_while_the_changes_are_worked_out(admin, student, monkeypatch, module, name):
    publish(admin)
    correct(admin)
    after(monkeypatch, module, name, lambda: student.answer(student.next(deck="class"), rating=4))
    publish(admin)
    assert shown(student) == [("corrected", 1), ("second", 0)]


@pytest.mark.postgresql
def test_on_postgresql_others_write_while_the_rows_are_written(admin, student, monkeypatch):
    publish(admin)
    correct(admin)

    def meanwhile():
        student.answer(student.next(deck="class"), rating=4)
        add(student, basic("mine"))
        assert shown(student) == [("first", 1)]
        # An edit of the very note could not be fitted to its new text, so it is sent back.
        edit(student, note_of(student), 409, fields=basic("my words"))

    after(monkeypatch, search, "index", meanwhile)
    publish(admin)
    assert shown(student) == [("corrected", 1), ("second", 0)]


@pytest.mark.postgresql
def test_on_postgresql_publishing_does_not_wait_for_another_users_write(admin, student):
    with admin.database.writing(student.learner.id) as session:
        session.connection()
        publish(admin)
    assert shown(student) == [("first", 0)]


def test_the_number_of_statements_under_the_lock_does_not_grow_with_each_card(admin, student):
    written = []

    @event.listens_for(admin.database.engine, "before_cursor_execute")
    def count(connection, _cursor, _statement, parameters, _context, is_many):
        if connection.get_execution_options().get("writes"):
            written.append(len(parameters) if is_many else 1)

    for text in ("old", "new"):
        admin.own_deck("large", 300, f"Tags: {text}\nQ: {text} {{n}}\nA: a")
        written.clear()
        publish(admin, "large")
        assert 0 < sum(written) < 60
    assert len(student.get("/cards", q="new", tag="new", deck="large", limit=1000)["cards"]) == 300


@pytest.mark.parametrize("is_first", [True, False])
def test_a_publication_that_stops_at_its_last_step_shows_nothing(admin, student, monkeypatch, is_first):
    def seen():
        return student.get("/decks"), student.get("/cards", q="first"), publication_ids(admin)

    def stop(*_):
        raise KeyboardInterrupt

    if not is_first:
        publish(admin)
    correct(admin, f"![a]({upload(admin, PNG)['name']})")
    before = seen()
    with monkeypatch.context() as patch:
        after(patch, changes, "find", lambda: patch.setattr(published_media, "share", stop))
        with pytest.raises(KeyboardInterrupt):
            publish(admin)
    assert seen() == before
    publish(admin)
    assert len(shown(student)) == 2


@pytest.mark.parametrize("other", [publish, withdraw])
def test_changes_are_worked_out_again_if_the_copy_has_changed_since(admin, student, monkeypatch, other):
    publish(admin)
    correct(admin)
    after(monkeypatch, changes, "find", lambda: other(admin))
    publish(admin)
    assert shown(student) == [("corrected", 0), ("second", 0)]
