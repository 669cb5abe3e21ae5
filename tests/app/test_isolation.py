"""Every route of the URL map is sent a request about one user's things: by nobody, by another user, by them.

A new route is walked with no change here. If its request then fails for the owner too, it proves nothing,
and `furnished.py` must learn its values.
"""

import io
import zipfile

import pytest

from ardoise.store.base import Base
from tests.app.furnished import DECK, PRIVATE, afresh, furnish, routes
from tests.app.installation import PASSWORD

OPEN = {
    "/sign-in",
    "/join/<secret>",
    "/api/v1/openapi.json",
    "/health",
    "/manifest.webmanifest",
    "/service-worker.js",
}
# The note or the figure in their path is the course's.
HARMLESS = {
    ("GET", "/course/cards/<note_id>"),
    ("GET", "/map/figures/<name>.svg"),
    ("POST", "/api/v1/notes/<int:note_id>/revert"),
}


@pytest.fixture
def requests(admin):
    found = furnish(admin)
    found.values["user_id"] = admin.invited("classmate").learner.id
    return found


def rows(installation, user_id=None):
    """All that is stored; or what is one user's or shared, and what points to that user's cards."""
    queries = {}
    for name, table in Base.metadata.tables.items():
        owner = "id" if name == "users" else next((c for c in ("user_id", "owner_id") if c in table.c), None)
        conditions = [f"coalesce({owner}, {user_id}) = {user_id}"] if owner else ["true"]
        own_notes = f"SELECT id FROM notes WHERE owner_id = {user_id}"
        if name == "classes":
            conditions = [f"id IN (SELECT class_id FROM members WHERE user_id = {user_id})"]
        if "note_id" in table.c:
            conditions = [f"note_id IN ({own_notes})", *([f"user_id = {user_id}"] if owner else [])]
        if "class_id" in table.c:
            conditions = [f"class_id IN (SELECT class_id FROM members WHERE user_id = {user_id})"]
        if "card_id" in table.c:
            conditions.append(f"card_id IN (SELECT id FROM cards WHERE note_id IN ({own_notes}))")
        if user_id is None or name != "guesses":
            where = " OR ".join(conditions) if user_id else "true"
            columns = ", ".join(column.name for column in table.c if column.name != "stamp")
            queries[name] = f"SELECT {columns} FROM {name} WHERE {where}"
    with installation.database.reading() as session:
        run = session.connection().exec_driver_sql
        return {name: sorted(repr(tuple(row)) for row in run(query)) for name, query in queries.items()}


def send(sender, request):
    """The reply, and all its text, with that of any archive."""
    with sender.client.open(**request) as reply:
        content = reply.get_data()
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return reply, content + str(reply.headers).encode()


def test_a_visitor_is_turned_away_from_every_route_but_the_ways_in(admin, requests):
    before = rows(admin)
    for method, rule in routes(admin.app):
        if rule in OPEN and method == "POST":
            continue
        reply, text = send(admin.visitor(), requests.to(method, rule))
        assert PRIVATE.encode() not in text, rule
        if rule in OPEN:
            assert reply.status_code == 200, rule
        elif rule.startswith("/api/"):
            assert (reply.json["error"]["status"], reply.headers["WWW-Authenticate"]) == (401, "Bearer"), rule
        else:
            assert (reply.status_code, reply.location.partition("?")[0]) == (303, "/sign-in"), rule
    assert rows(admin) == before


@pytest.mark.parametrize("is_admin", [False, True])
@pytest.mark.every_case
@pytest.mark.long
def test_another_user_reads_and_changes_nothing_through_any_route(admin, requests, is_admin):
    """Nor does an administrator, outside the page of people and invitations."""
    stranger, owner_id = admin.invited("stranger"), admin.learner.id
    if is_admin:
        admin.submit_form(f"/admin/people/{stranger.learner.id}/role", is_admin="")
    before = rows(admin, owner_id)
    # Reading comes first, while the stranger has no deck of the same name; erasing the account, last.
    for method, rule in sorted(routes(admin.app), key=lambda r: (r[0] != "GET", r[1] == "/account/erase")):
        if rule in OPEN or (is_admin and rule.startswith("/admin")):
            continue
        request = requests.to(method, rule)
        reply, text = send(stranger, request)
        assert PRIVATE.encode() not in text, (method, rule)
        assert reply.status_code < 500, (method, rule)
        if rule.startswith("/admin"):
            assert reply.status_code == 403, (method, rule)
        elif "<" in rule and (method, rule) not in HARMLESS:
            assert reply.status_code in (404, 409, 422), (method, rule)
        if method != "GET":
            assert rows(admin, owner_id) == before, (method, rule)
        if rule == "/account/sign-out":
            stranger.submit_form("/sign-in", name="stranger", password=PASSWORD)


def test_another_user_finds_nothing_by_search_or_filter(admin, requests):
    stranger = admin.invited("stranger")
    for query in ({"q": PRIVATE}, {"tag": PRIVATE}, {"state": "own"}, {"state": "edited"}):
        assert admin.get("/cards", **query)["total"] > 0
        assert stranger.get("/cards", **query)["total"] == 0
    assert admin.client.post("/api/v1/decks/delete", json={"deck": DECK}).status_code == 204
    assert [user.get("/cards", state="deleted")["total"] for user in (admin, stranger)] == [3, 0]


@pytest.mark.sqlite
@pytest.mark.long
def test_each_of_those_requests_succeeds_for_the_owner(admin, requests):
    admin.submit_form(f"/admin/people/{admin.invited('successor').learner.id}/role", is_admin="")
    showing, failing = set(), {}
    for method, rule in afresh(admin, routes(admin.app)):
        reply, text = send(admin, requests.to(method, rule))
        if reply.status_code >= 400 or reply.location == "/sign-in":
            failing[method, rule] = reply.status_code
        showing |= {rule} if PRIVATE.encode() in text else set()
    # A fit names nothing of anyone's, and is refused until there are hundreds of reviews.
    assert failing == {("POST", "/settings/parameters/fit"): 422}
    assert showing >= {"/cards", "/media/<name>", "/api/v1/export", "/account", "/course/lesson", "/import"}
