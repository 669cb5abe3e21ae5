"""The API against its own OpenAPI description, with schemathesis."""

import re

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from ardoise.services.access import credentials
from tests.app.furnished import afresh, furnish

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
# Drawn at random, these would name nothing, and the request would stop at a 404.
REFERENCES = ("card_id", "card_ids", "seq", "deck", "note_id", "version", "part", "event_id", "request_id")


@pytest.fixture
def api(admin):
    requests = furnish(admin)
    token = credentials.make_token(admin.database, admin.learner, "tests", admin.now)
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", admin.app)
    # What deletes comes last.
    operations = sorted(
        (result.ok() for result in schema.get_all_operations()),
        key=lambda operation: "delete" in operation.label.lower(),
    )
    # This client would ask for gzip, which it does not decode.
    return operations, requests, {"Authorization": f"Bearer {token}", "Accept-Encoding": "identity"}


def rule_of(operation):
    return re.sub(r"\{(\w+)\}", r"<int:\1>", operation.path)


@pytest.mark.long
def test_drawn_requests_get_no_server_error_and_no_reply_that_breaks_the_schema(api):
    operations, requests, headers = api
    statuses = {operation.label: set() for operation in operations}
    for operation in operations:
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

        @settings(max_examples=10, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(cases, st.booleans())
        def check(case, names_real_things):
            values = requests.values_for(case.method, rule_of(case.operation))
            for part in (case.path_parameters, case.query, case.body):
                if names_real_things and isinstance(part, dict):
                    names = part if part is case.path_parameters else part.keys() & REFERENCES
                    part.update({name: values[name] for name in names if name in values})
            reply = case.call_and_validate(headers=headers, checks=CHECKS)
            statuses[case.operation.label].add(reply.status_code)

        check()
    assert sum(min(seen) < 300 for seen in statuses.values()) > len(statuses) / 2


@pytest.mark.sqlite
def test_the_reply_to_a_sound_request_holds_every_promised_field(admin, api):
    operations, requests, headers = api
    for operation in afresh(admin, operations):
        request = requests.to(operation.method.upper(), rule_of(operation))
        reply = admin.visitor().client.open(**request, headers=headers)
        assert reply.status_code < 300, operation.label
        operation.validate_response(reply)
    operation = next(each for each in operations if each.label == "GET /api/v1/decks")
    with pytest.raises(FailureGroup):
        operation.validate_response(admin.client.get("/api/v1/settings"))


@pytest.mark.parametrize("name", ["cards", "quizzes", "imports"])
def test_pages_of_a_list_join_up_to_the_whole(ardoise, name):
    for deck in "abc":
        ardoise.own_deck(deck, 1)
        ardoise.quiz("line-mse")
    query = {"state": "own"} if name == "cards" else {}
    pages = [ardoise.get(f"/{name}", limit=2, offset=offset, **query) for offset in (0, 2, 4)]
    assert [(page["total"], len(page[name])) for page in pages] == [(3, 2), (3, 1), (3, 0)]
    assert [entry for page in pages for entry in page[name]] == ardoise.get(f"/{name}", **query)[name]
