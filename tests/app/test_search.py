from random import Random

import pytest
from sqlalchemy import select

from ardoise.store import notes
from ardoise.store.tables import CardRow, UserRow
from ardoise.store.tokenizer import tokenize
from tests.app.browsing import bring, found, page
from tests.app.work import statements

pytestmark = pytest.mark.every_case

NOTES = r"""
## rate
Q: L’**Équation** du pas $\eta_t = 0{,}566$ ?
A: Un cœur de zèbre.
Tags: zoo.stripes

## state
Q: Un état, ou bien 566 et 0 ?
A: "NEAR" AND NOT gnu
Tags: zoology

## letter
Q: Le pas η, et $\beta$ ?
A: okapi
"""


@pytest.fixture
def mine(ardoise):
    bring(ardoise, NOTES)
    names = dict(zip(found(ardoise, deck="mine"), ("rate", "state", "letter"), strict=True))
    return lambda **query: [names[card_id] for card_id in found(ardoise, deck="mine", **query)]


def test_a_search_finds_the_beginnings_of_words_however_they_are_spelt(mine):
    expected = {
        "l'equation": ["rate"],
        "LʼÉQUAT zeb": ["rate"],
        "coeur": ["rate"],
        "quation": [],
        "zebre gnu": [],
        "0,566": ["rate"],
        "0.56": ["rate"],
        "0{,}566": ["rate"],
        "566": ["rate", "state"],
        "η": ["rate", "letter"],
        r"$\eta$": ["rate", "letter"],
        "eta": ["rate", "state", "letter"],
        "β": ["letter"],
        "stripes": ["rate"],
        "  ": ["rate", "state", "letter"],
    }
    assert {query: mine(q=query) for query in expected} == expected


def test_operators_are_only_text(mine):
    assert mine(q='"near" AND NOT') == mine(q="-gnu") == mine(q='gnu"*') == ["state"]
    assert mine(q="gnu OR okapi") == mine(q="words:gnu") == mine(q="*") == []


def test_no_query_raises(ardoise):
    rng = Random(7)
    pieces = [
        *"\"'’*^:()+-{}[]\\$%_,.§·\0\n   ηΣς∑İßﬁ½²٣中😀\u0301\u200b",
        "AND",
        "OR",
        "NEAR(",
        r"\eta",
        "{{1::",
        "a",
    ]
    queries = ["".join(rng.choices(pieces, k=rng.randint(1, 30))) for _ in range(300)]
    many_words = " ".join(chr(0x4E00 + number) for number in range(250))
    totals = [
        ardoise.get("/cards", q=q, limit=0)["total"] for q in [*queries, many_words, "η," * 250, "(" * 500]
    ]
    assert any(totals)


def test_an_exercise_is_found_by_its_title_in_either_language(ardoise):
    for language in ("fr", "en"):
        cards = ardoise.get("/cards", deck="ml::svm", limit=100, lang=language)["cards"]
        exercise = next(card for card in cards if card["kind"] == "exercise")
        assert exercise["id"] in found(ardoise, q=exercise["front"][3:-4])


def test_a_learner_searches_their_own_overlay_and_nobody_else_s(ardoise):
    [card_id, *_] = found(ardoise, q="marge")
    with ardoise.database.writing() as session:
        session.add(UserRow(id=2, created_at=ardoise.now, namespace="other"))
        note = session.scalars(select(CardRow).filter_by(id=card_id)).one().note

        def reword(user_id, word):
            fields = {name: dict.fromkeys(texts, f"{{{{1::{word}}}}}") for name, texts in note.fields.items()}
            notes.index(session, [notes.reword(session, user_id, note, fields, [f"{word}s"], ardoise.now)])

        reword(1, "okapi")
        reword(2, "tapir")
    assert card_id in found(ardoise, q="okapi")
    assert found(ardoise, q="okapi") == found(ardoise, tag="okapis") == found(ardoise, state="edited")
    assert "okapi" in ardoise.get("/cards", q="okapi")["cards"][0]["back"]
    assert card_id not in found(ardoise, q="marge")
    assert found(ardoise, q="tapir") == found(ardoise, tag="tapirs") == []


def test_a_tag_takes_in_those_below_it_and_not_those_that_begin_like_it(mine):
    assert mine(tag="zoo") == mine(tag="zoo.stripes") == ["rate"]
    assert mine(tag="zoo", q="gnu") == []


@pytest.mark.sqlite
def test_a_search_goes_through_the_index_and_reads_no_table_whole(ardoise):
    with statements(ardoise) as seen:
        assert found(ardoise, q="gradient")
    searches = [each for each in seen if "MATCH" in each[0]]
    assert len(searches) == 1
    for statement, values in searches:
        steps = [row[-1] for row in ardoise.sql(f"EXPLAIN QUERY PLAN {statement}", *values)]
        [scan] = [step for step in steps if step.startswith("SCAN") and step != "SCAN found"]
        assert scan.startswith("SCAN note_words VIRTUAL TABLE INDEX")
        assert ":M" in scan
        assert any(step.startswith("SEARCH cards") and "note_id=?" in step for step in steps), steps


def test_a_page_makes_as_many_queries_for_one_row_as_for_many(ardoise):
    bring(ardoise, NOTES)
    page(ardoise, "/cards")
    page(ardoise, "/cards?q=tapir")
    counts = {}
    for query in ("okapi", "de"):
        with statements(ardoise) as seen:
            rows = page(ardoise, f"/cards?q={query}").count('name="card"')
        counts[rows] = len(seen)
    assert counts[1] == counts[25]


def test_a_heap_of_accents_leaves_its_letter():
    assert tokenize("Ça" + "\u0301\u0316" * 100_000 + " œuf") == ("ca oeuf", ())
