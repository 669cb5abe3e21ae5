"""Publishing through the pages."""

import re

from tests.real_anki import words


def publish(lecturer, deck="class", status=303):
    lecturer.wait(minutes=1)
    return lecturer.submit_form("/admin/publications", status, deck=deck)


def publication_ids(admin):
    return re.findall(r"/publications/(\d+)/withdraw", admin.client.get("/decks").text)


def withdraw(admin):
    admin.wait(minutes=1)
    [publication] = publication_ids(admin)
    admin.submit_form(f"/admin/publications/{publication}/withdraw")


def has_changes(lecturer):
    return "Changed since it was published." in lecturer.client.get("/decks").text


def cards(user, deck="class", **query):
    return user.get("/cards", deck=deck, limit=1000, **query)["cards"]


def shown(user, deck="class"):
    """Each card's front and number of reviews."""
    return [(words(card["front"]), card["reviews"]) for card in cards(user, deck)]


def note_of(user, deck="class", place=0):
    return user.get(f"/notes/{cards(user, deck)[place]['note_id']}")


def files(user, html):
    return [user.client.get(address).data for address in re.findall(r' src="([^"]*)"', html)]
