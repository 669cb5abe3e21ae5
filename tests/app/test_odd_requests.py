"""Values that strain a parser, sent to every route in place of each value that it reads."""

import json

import pytest

from tests.app.furnished import furnish, routes

pytestmark = pytest.mark.every_case

DIGITS = "9" * 9000


def api_routes(admin):
    return [(method, rule) for method, rule in routes(admin.app) if rule.startswith("/api/")]


@pytest.mark.parametrize(
    ("body", "cause"),
    [("[" * 100_000 + "]" * 100_000, "nested too deeply"), (f'{{"rating": {DIGITS}}}', "too many digits")],
    ids=["nested", "long"],
)
def test_json_that_cannot_be_read_is_refused_with_its_cause_on_every_route(admin, body, cause):
    requests = furnish(admin)
    taking_json = [sent for route in api_routes(admin) if "json" in (sent := requests.to(*route))]
    assert taking_json
    for sent in taking_json:
        del sent["json"]
        reply = admin.client.open(**sent, data=body, content_type="application/json")
        assert (reply.status_code, cause in reply.json["error"]["message"]) == (400, True), sent


@pytest.mark.parametrize("odd", ["9" * 4000, "-1e999", "NaN", "[" * 900 + "]" * 900], ids=lambda odd: odd[:6])
@pytest.mark.sweep
def test_no_field_of_the_api_fails_on_an_extreme_value(admin, odd):
    requests, described = furnish(admin), admin.get("/openapi.json")["components"]["schemas"]
    failing = []
    for route in api_routes(admin):
        if (body := (sent := requests.to(*route)).pop("json", None)) is not None:
            fitting = (each["properties"] for each in described.values() if "properties" in each)
            for name in sorted(
                {name for fields in fitting if body.keys() <= fields.keys() for name in fields}
            ):
                text = json.dumps(body | {name: "ODD"}).replace('"ODD"', odd)
                if admin.client.open(**sent, data=text, content_type="application/json").status_code >= 500:
                    failing.append((route, name))
    assert failing == []
