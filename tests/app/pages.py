"""Every page of a furnished account, and the forms that a browser would find in it."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from tests.app.furnished import routes


@dataclass
class Form:
    action: str
    method: str
    fields: list = field(default_factory=list)
    buttons: list = field(default_factory=list)


@dataclass(frozen=True)
class Submission:
    address: str
    fields: tuple


class _Forms(HTMLParser):
    def __init__(self, address):
        super().__init__()
        self.address, self.by_id, self.inside = address, {}, None

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self.inside = self._form(given.get("id", len(self.by_id)))
            self.inside.action, self.inside.method = given.get("action", ""), given.get("method", "get")
        elif form := self._form(given["form"]) if "form" in given else self.inside:
            if tag == "button" and given.get("type") != "button":
                form.buttons.append(given)
            elif tag == "input" and "name" in given:
                form.fields.append((given["name"], given.get("value") or ""))

    def handle_endtag(self, tag):
        if tag == "form":
            self.inside = None

    def _form(self, key):
        return self.by_id.setdefault(key, Form("", "get"))


def submissions(address, html):
    """What each button of the page posts. A form with no button is sent by a script."""
    parser = _Forms(address)
    parser.feed(html)
    return [
        Submission(
            urljoin(address, button.get("formaction", form.action)),
            (*form.fields, *([(button["name"], button.get("value") or "")] if "name" in button else [])),
        )
        for form in parser.by_id.values()
        for button in form.buttons or [{}]
        if button.get("formmethod", form.method).lower() == "post"
    ]


def every_page(owner, requests):
    """The HTML by address: each route that gives a page, then the states that show other forms."""
    addresses = []
    for method, rule in routes(owner.app):
        if method == "GET" and not rule.startswith("/api/"):
            addresses.append(f"{requests.to(method, rule)['path']}?deck={requests.values['deck']}")
    solved = requests.values_for("POST", "/questions/<int:question_id>/again")["question_id"]
    missed = requests.values_for("POST", "/quiz/<int:quiz_id>/redo")["quiz_id"]
    exam = owner.quiz("line-mse", "line-mse", kind="exam")
    addresses += [f"/questions/{solved}", f"/quiz/{missed}", f"/quiz/{exam['id']}"]
    found = {}
    for address in addresses:
        with owner.client.get(address, follow_redirects=True) as reply:
            if reply.mimetype == "text/html":
                found[reply.request.full_path] = reply.text
    return found


def rule_of(app, address):
    return app.url_map.bind("").match(urlsplit(address).path, "POST", return_rule=True)[0].rule
