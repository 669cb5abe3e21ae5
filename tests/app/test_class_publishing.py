"""A deck that is published to chosen classes: who may do it, and who sees it."""

import io
import re
import sqlite3
import zipfile
from contextlib import closing

import pytest

from ardoise.services.access import personal_data
from ardoise.services.teaching import roster
from tests.app.classroom import new_class, new_teacher
from tests.app.furnished import furnish, routes
from tests.app.own_notes import PNG, SQUARE, add, basic, edit, find, upload
from tests.app.publishing import (
    cards,
    leave,
    note_of,
    publication_ids,
    publish,
    publish_to,
    rejoin,
    set_audience,
    shown,
    withdraw,
)

MARKER = "quagga"
DECK = f"""+++
deck = "{MARKER}"
title = "All about the {MARKER}"
+++
## idea
Tags: {MARKER}
Title: The {MARKER}
Lesson: A {MARKER}: ![a square](square.svg)
## why
Tags: {MARKER}
Q: Why a {MARKER}?
A: Because
## choice
Q: Which {MARKER}?
Choices:
- [x] This {MARKER}
- [ ] That one
## sum
Exercise: split-gain
"""


@pytest.fixture
def room(admin):
    room = new_class(new_teacher(admin), students=["student"])
    add(room.teacher, basic("variance"), deck="class")
    publish_to(room.teacher, room)
    return room


def has_deck(user, name="class"):
    return name in [deck["name"] for deck in user.get("/decks")["decks"]]


def is_announced(user):
    return 'id="new-decks"' in user.client.get("/").text


def download(user):
    personal_data.download(user.database, user.learner, target := io.BytesIO())
    return target.getvalue()


def test_the_class_and_later_joiners_get_the_deck_and_nobody_else(admin, room):
    other = new_class(room.teacher, "Algebra", ["other"])
    users = [room.students[0], room.enrol("late"), other.students[0], admin]
    assert [has_deck(user) for user in users] == [True, True, False, False]
    assert publication_ids(admin) == []
    listed = ["1 card" in each.students[0].client.get(f"/classes/{each.id}").text for each in (room, other)]
    assert listed == [True, False]


def test_a_teacher_publishes_only_to_classes_that_they_teach(admin, room):
    teacher, [student], foreign = room.teacher, room.students, new_class(admin, "Algebra")
    for user in (teacher, student):
        add(user, basic("q"), deck="more")
    publish(teacher, "more", 403)
    publish_to(teacher, deck="more", everyone="on", status=403)
    publish_to(teacher, room, foreign, deck="more", status=404)
    rejoin(teacher, foreign)
    publish_to(teacher, foreign, deck="more", status=403)
    publish_to(student, room, deck="more", status=403)
    assert "Choose who gets this deck" in publish_to(teacher, deck="more", status=422).text
    for class_id in ("x", "-1", str(2**70)):
        publish_to(teacher, deck="more", class_id=class_id, status=400)
    set_audience(teacher, everyone="on", status=403)
    [publication] = publication_ids(teacher)
    admin.submit_form(f"/admin/publications/{publication}/withdraw", 404)
    admin.submit_form(f"/admin/publications/{publication}/audience", 404, everyone="on")
    assert (has_deck(student), has_deck(admin), has_deck(admin, "more")) == (True, False, False)


def test_publishing_the_changes_keeps_the_audience_even_after_a_withdrawal(admin):
    room, outsider = new_class(admin, students=["student"]), admin.invited("outsider")
    add(admin, basic("q"), deck="class")
    publish_to(admin, room)
    publish(admin)
    withdraw(admin)
    publish(admin)
    assert [has_deck(user) for user in (*room.students, outsider)] == [True, False]


def test_a_new_audience_reaches_cached_queues_and_publishes_no_edit(admin, room):
    other = new_class(room.teacher, "Algebra", ["other"])
    users = [room.students[0], other.students[0], admin]
    for user in users:
        user.submit_form("/decks/switch", deck="::course")
        add(user, basic("mine"))
        user.next()

    def versions():
        return [user.client.post("/api/v1/study/day", json={}).json["version"] for user in users]

    before = versions()
    add(room.teacher, basic("private"), deck="class")
    set_audience(room.teacher, other)
    assert [old != new for old, new in zip(before, versions(), strict=True)] == [True, True, False]
    assert shown(users[1]) == [("variance", 0)]
    assert [len(user.study_day()) for user in users] == [1, 2, 1]


def test_someone_who_leaves_loses_the_deck_and_gets_their_history_back_on_rejoining(room):
    [student] = room.students
    student.answer(card := student.next(deck="class"), rating=1)
    edit(student, note_of(student), fields=basic("my words"))
    roster.remove(student.database, room.teacher.learner, room.id, student.learner.id)
    assert (has_deck(student), find(student, "my words")) == (False, [])
    student.answer(card | {"seq": 1}, 404, rating=3)
    for page in ("/", "/review", "/review/done", "/statistics", "/cards", "/map", "/quiz"):
        assert student.client.get(page).status_code == 200
    assert download(student)
    rejoin(student, room)
    assert shown(student) == [("mywords", 1)]


def test_an_older_deck_is_announced_to_someone_who_joins_its_class(admin, room):
    add(admin, basic("q"), deck="later")
    publish(admin, "later")
    newcomer = admin.invited("newcomer")
    newcomer.client.get("/decks")
    assert not is_announced(newcomer)
    rejoin(newcomer, room)
    assert is_announced(newcomer)
    newcomer.client.get("/decks")
    assert not is_announced(newcomer)


def test_someone_who_leaves_keeps_only_an_image_that_their_own_note_shows(room):
    [student], names = room.students, [upload(room.teacher, each)["name"] for each in (PNG, SQUARE)]
    add(room.teacher, basic(" ".join(f"![a]({name})" for name in names)), deck="class")
    publish(room.teacher)
    student.client.get("/")
    add(student, basic(f"![a]({names[0]})"))
    for step in (lambda: leave(student, room), lambda: withdraw(room.teacher)):
        step()
        assert [student.client.get(f"/media/{name}").status_code for name in names] == [200, 404]


def test_a_parent_deck_does_not_take_a_subdeck_from_its_class(room):
    other = new_class(room.teacher, "Algebra")
    add(room.teacher, basic("q"), deck="year::one")
    publish_to(room.teacher, room, deck="year::one")
    assert "would lose it" in publish_to(room.teacher, other, deck="year", status=422).text
    publish_to(room.teacher, room, other, deck="year")
    assert shown(room.students[0], "year") == [("q", 0)]


def test_a_note_that_moves_to_another_class_leaves_the_first(room):
    [student], other = room.students, new_class(room.teacher, "Algebra", ["other"])
    address = f"/api/v1/notes/{note_of(student)['id']}"
    edit(room.teacher, note_of(room.teacher), deck="more")
    publish_to(room.teacher, other, deck="more")
    assert [user.client.get(address).status_code for user in (student, *other.students)] == [404, 200]


def test_any_teacher_of_a_class_takes_a_deck_from_it(admin, room):
    [student], colleague = room.students, new_teacher(admin, "colleague")
    address = f"/classes/{room.id}/decks/{publication_ids(room.teacher)[0]}/remove"
    student.submit_form(address, 403)
    colleague.submit_form(address, 404)
    roster.add_teacher(admin.database, room.teacher.learner, room.id, "colleague", admin.now)
    colleague.submit_form(address)
    assert not has_deck(student)
    assert "No class has it now" in room.teacher.client.get("/decks").text


def test_deleting_a_class_takes_its_decks_from_its_students(room):
    room.teacher.submit_form(f"/classes/{room.id}/delete")
    assert not has_deck(room.students[0])


def test_a_students_download_holds_the_deck_and_is_consistent(room, tmp_path):
    room.students[0].client.get("/")
    (path := tmp_path / "download").write_bytes(download(room.students[0]))
    with closing(sqlite3.connect(path)) as copy:
        assert copy.execute("PRAGMA foreign_key_check").fetchall() == []
        assert copy.execute("SELECT count(*) FROM audiences JOIN members USING (class_id)").fetchone() == (1,)
    assert b"variance" in path.read_bytes()


@pytest.mark.long
def test_no_route_shows_an_outsider_a_word_of_the_deck(admin, room):
    """The outsider is an administrator, with things of their own for every route to work on."""
    teacher, [student] = room.teacher, room.students
    (teacher.folder / "square.svg").write_bytes(SQUARE)
    (path := teacher.folder / "deck.md").write_text(DECK)
    teacher.bring(path)
    publish_to(teacher, room, deck=MARKER, days=30)
    held = cards(student, MARKER)
    assert [card["kind"] for card in held] == ["basic", "choice", "exercise"]
    [image] = re.findall(r'src="(/media/[^"]*)"', student.client.get(f"/course/lesson?deck={MARKER}").text)
    requests = furnish(admin)
    requests.values["user_id"] = admin.learner.id
    admin.submit_form("/decks/switch", deck="::course")

    def shows_marker(user, **request):
        with user.client.open(**request) as reply:
            content = reply.get_data()
        assert reply.status_code < 500, request
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        return MARKER.encode() in content.lower()

    seen_by_student, own_values = set(), requests.values
    for method, rule in routes(admin.app):
        if method != "GET" and rule != "/api/v1/study/day":
            continue
        for card in held if "card_id" in rule or "note_id" in rule else held[:1]:
            requests.values = own_values | {"card_id": card["id"], "note_id": card["note_id"]}
            request = requests.to(method, rule) | {"query_string": {}}
            assert not shows_marker(admin, **request), rule
            if shows_marker(student, **request):
                seen_by_student.add(rule)
    assert seen_by_student >= {"/", "/decks", "/cards/<int:card_id>", "/quiz", "/course", "/api/v1/study/day"}
    for address in (image, f"/course/lesson?deck={MARKER}", f"/api/v1/cards?deck={MARKER}"):
        assert [user.client.get(address).status_code for user in (student, admin)] == [200, 404]
    for query in ({"q": MARKER}, {"tag": MARKER}):
        assert [bool(user.get("/cards", **query)["total"]) for user in (student, admin)] == [True, False]
    for user, status in ((student, 201), (admin, 404)):
        user.post("/quizzes", status, deck=MARKER, length=2)
    assert [MARKER.encode() in user.package(format="csv") for user in (student, admin)] == [True, False]
    assert [MARKER.encode() in download(user) for user in (student, admin)] == [True, False]
