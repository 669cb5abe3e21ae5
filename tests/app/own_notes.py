"""Writing notes through the API."""

from base64 import b64decode

PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SQUARE = b'<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"/></svg>'


def basic(question):
    return {"question": {"*": question}, "answer": {"*": "an answer"}}


def add(ardoise, fields, kind="basic", deck="mine", **body):
    return ardoise.post("/notes", 201, kind=kind, fields=fields, deck=deck, **body)


def edit(ardoise, note, status=200, **changes):
    body = {name: note[name] for name in ("kind", "fields", "tags", "deck", "version")} | changes
    reply = ardoise.client.put(f"/api/v1/notes/{note['id']}", json=body)
    assert reply.status_code == status, reply.text
    return reply.json


def upload(ardoise, content, status=201):
    reply = ardoise.client.post("/api/v1/images", data=content)
    assert reply.status_code == status, reply.text
    return reply.json


def find(ardoise, words):
    return [(card["id"], card["deck"], card["reviews"]) for card in ardoise.get("/cards", q=words)["cards"]]
