"""An id is never given twice, so a stale page or request cannot act on a newer row."""

from contextlib import closing

import pytest

from ardoise.services.access import credentials
from ardoise.services.access.credentials import Kind
from ardoise.store.base import Base
from ardoise.store.database import Database
from ardoise.store.migrate import migrate
from tests.app import own_notes
from tests.app.installation import PASSWORD

pytestmark = pytest.mark.every_case

# Their ids never leave the server: what they hold is asked for by name, or through another row.
INTERNAL = {"attempts", "decks", "fits", "guesses", "media", "note_types", "tags"}


def imported(ardoise, question):
    file = ardoise.folder / "table.csv"
    file.write_text(f"question,answer\n{question},yes\n")
    import_id = ardoise.bring(file).import_id
    [card] = ardoise.get("/cards", q=question)["cards"]
    return import_id, card


@pytest.mark.parametrize(
    ("kind", "address"), [(Kind.INVITATION, "/admin/invitations"), (Kind.TOKEN, "/account/tokens")]
)
def test_revoking_on_a_stale_page_spares_a_newer_one(admin, kind, address):
    def listed():
        return credentials.listing(admin.database, admin.learner, kind, admin.now)

    admin.submit_form(address, 200, label="older", people=1)
    revocation = f"{address}/{listed()[0].id}/revoke"
    admin.submit_form(revocation)
    admin.submit_form(address, 200, label="newer", people=1)
    admin.submit_form(revocation, 404)
    assert [each.label for each in listed()] == ["newer"]


def test_what_was_meant_for_an_erased_account_spares_the_next_to_join(admin):
    person = f"/admin/people/{admin.invited('student').learner.id}"
    admin.submit_form(f"{person}/erase", password=PASSWORD)
    namesake = admin.invited("student")
    for action in ("role", "reset", "erase"):
        admin.submit_form(f"{person}/{action}", 404, account="student", is_admin="", password=PASSWORD)
    assert not namesake.learner.is_admin


def test_what_was_meant_for_an_undone_import_spares_the_next(ardoise):
    import_id, card = imported(ardoise, "zebra")
    ardoise.submit_form(f"/import/{import_id}/undo")
    _, newer = imported(ardoise, "yak")
    ardoise.answer({"id": card["id"], "seq": 0}, 404, rating=1)
    assert ardoise.client.delete(f"/api/v1/notes/{card['note_id']}").status_code == 404
    assert ardoise.client.delete(f"/api/v1/imports/{import_id}").status_code == 404
    assert ardoise.get("/cards", q="yak")["cards"] == [newer]


def test_the_ids_of_an_erased_account_s_work_go_to_nobody(admin):
    def work(user):
        [card_id] = own_notes.add(user, own_notes.basic("?"))["card_ids"]
        quiz, event = user.quiz("line-mse"), user.answer({"id": card_id, "seq": 0}, rating=3)["event"]
        return card_id, quiz["id"], quiz["questions"][0]["id"], event["event_id"]

    student = admin.invited("student")
    erased = work(student)
    student.submit_form("/account/erase", password=PASSWORD)
    assert all(new > old for new, old in zip(work(admin), erased, strict=True))


@pytest.mark.sqlite
def test_every_id_that_leaves_the_server_only_grows(ardoise):
    """A migration that rebuilds such a table must pass `table_kwargs={"sqlite_autoincrement": True}`."""
    tables = {name for name, table in Base.metadata.tables.items() if "id" in table.c}
    built = {
        name for (name,) in ardoise.sql("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
    }
    assert built == tables - INTERNAL


def test_rebuilding_the_tables_keeps_each_index_and_their_order(tmp_path):
    def indexes(revision):
        with closing(Database(tmp_path)) as database:
            migrate(database, revision)
            with database.engine.connect() as connection:
                listing = "SELECT sql FROM sqlite_master WHERE type = 'index' ORDER BY tbl_name, rowid"
                return connection.exec_driver_sql(listing).all()

    assert indexes("0013") == indexes("0014")
