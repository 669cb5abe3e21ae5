"""Lists and tables as students and chatbots type them, and what a second import of them does."""

import json

import pytest

from tests.app.tables import counts, own, send

pytestmark = pytest.mark.sqlite

WORDS = [("dog", "chien"), ("well-known", "célèbre, connu"), ("pi", "3,14"), ("to eat", "manger")]


def cards(ardoise):
    notes = map(json.loads, dict.fromkeys(own(ardoise, "fields")))
    return [tuple(texts["*"] for texts in fields.values()) for fields in notes]


def doubts(report):
    return " ".join(report["table"]["sheets"][0]["doubts"])


@pytest.mark.parametrize("lead", ["", "{}. ", "- "])
@pytest.mark.parametrize(
    "signs", [(" = ", "=", "= "), (" : ", ": ", "\u00a0: "), (" → ", " -> ", "=>"), (" - ", " – ", " — ")]
)
def test_typed_vocabulary_is_read_whatever_its_spacing_and_markers(ardoise, signs, lead):
    lines = [lead.format(at + 1) + signs[at % 3].join(pair) for at, pair in enumerate(WORDS)]
    text = "\n".join(["Chapitre 3", "", *lines[:3], "## Verbes", lines[3]])
    report = send(ardoise, "a.txt", text)
    assert cards(ardoise) == WORDS
    assert [each["what"] for each in report["skipped"]] == ["1: Chapitre 3"]
    again = send(ardoise, "a.txt", text, separator=report["table"]["separator"])
    assert counts(again)[:3] == (0, 0, 4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pi = 3,14\ne = 2,72\nphi = 1,62", [("pi", "3,14"), ("e", "2,72"), ("phi", "1,62")]),
        ("$x=1$ = a\ny=2 = b\nz <= 3 = c", [("$x=1$", "a"), ("y=2", "b"), ("z <= 3", "c")]),
        ("a = 1;un\nb = 2;deux\nc = 3;trois", [("a = 1", "un"), ("b = 2", "deux"), ("c = 3", "trois")]),
        ("big::grand,gros\nsmall::petit,menu", [("big", "grand,gros"), ("small", "petit,menu")]),
        ("Front: a,b\nBack: c,d\nFront: e,f\nBack: g,h", [("a,b", "c,d"), ("e,f", "g,h")]),
        (
            "Mean,Sum,maths::a\nMode,Peak,maths::a",
            [("Mean", "Sum", "maths::a"), ("Mode", "Peak", "maths::a")],
        ),
        ("Question;Réponse\na;b ; c\nd;e", [("a", "b ; c"), ("d", "e")]),
        ('Question,Réponse\n"a, b",c\nd,e, f', [("a, b", "c"), ("d", "e, f")]),
        ("## Food\n||||\n|--|--|--|\n| egg | œuf | ɛɡ |", [("egg", "œuf", "ɛɡ")]),
        (
            "a\t<ruby>漢<rt>かん</rt></ruby>\nb\t<anki-mathjax>y^2</anki-mathjax>",
            [("a", "漢(かん)"), ("b", r"\(y^2\)")],
        ),
        ("Q1 - Où ?\nR1 - Là\nQ2 – Qui ?\nR2 – Lui\nA - B", [("Où ?", "Là"), ("Qui ?", "Lui\nA - B")]),
        (
            "<!-- Start -->\nFront: a\nBack: b\n<!-- End -->\nFront: c\nBack:\n<!-- d -->",
            [("a", "b"), ("c", "<!-- d -->")],
        ),
        ("Front: a\nBack: b\nMore of b\nLet me know if you want more!", [("a", "b\nMore of b")]),
        ("Recto : a\nVerso : b\nVeux-tu d’autres cartes ?", [("a", "b")]),
        (
            "#flashcards\nline \\[N=1\\]::see [motion](#motion) ^repeatN\nsquare::\\[x^2\\] #maths",
            [("line [N=1]", "see motion"), ("square", r"\[x^2\]")],
        ),
        (
            "Voici :\n\n- **z:** b\n- **c :** d\n- **e : f**\n\nBon courage !",
            [("**z**", "b"), ("**c**", "d"), ("**e**", "f")],
        ),
        ("1. z | b\n2. c | d\n3. e | f", [("z", "b"), ("c", "d"), ("e", "f")]),
        ("Q: a;R: b\nQ: c;R: d", [("a", "b"), ("c", "d")]),
        ("**Front:** a\t**Back:** b\nFront: c\tBack: d", [("a", "b"), ("c", "d")]),
        ("Q: charge\tR: ohm\nU: tension\tI: ampère", [("Q: charge", "R: ohm"), ("U: tension", "I: ampère")]),
        (
            "1. Citez un gaz.\nRéponse : Néon\n\n**2. Où ?**\nRéponse : Là\nQui ?\nRéponse : Lui",
            [("Citez un gaz.", "Néon"), ("Où ?", "Là"), ("Qui ?", "Lui")],
        ),
        ("- Capital? #card\n\t- [the city]([[Lima]])", [("Capital?", "the city")]),
    ],
)
def test_pasted_cards_arrive_as_they_were_meant(ardoise, text, expected):
    send(ardoise, "a.txt", text)
    assert cards(ardoise) == expected


def test_a_csv_file_with_double_colons_in_its_cells_stays_a_table(ardoise):
    send(ardoise, "a.csv", "Foo::bar,A method\nQux::baz,Another")
    assert cards(ardoise) == [("Foo::bar", "A method"), ("Qux::baz", "Another")]


def test_labels_that_an_earlier_import_kept_are_corrected_without_twins(ardoise):
    send(ardoise, "a.csv", "Q: a;R: b\nc;d")
    assert counts(send(ardoise, "a.csv", "Q: a;R: b")) == (0, 1, 0, 0)
    assert cards(ardoise) == [("a", "b"), ("c", "d")]


def test_a_tag_that_ends_an_obsidian_card_is_its_tag(ardoise):
    send(ardoise, "a.md", "#flashcards\nRed?::#f00 #colours")
    assert (cards(ardoise), own(ardoise, "notes.tags")) == ([("Red?", "#f00")], ['["colours"]'])


def test_quizlets_comma_export_with_long_definitions_raises_a_doubt_that_a_choice_settles(ardoise):
    text = "mitose,division\nen deux cellules\nméiose,division\ngamètes, haploïdes\nADN,acide, double\n"
    assert ": 2, 4." in doubts(send(ardoise, "a.txt", text, dry_run=True, lang="en"))
    send(ardoise, "a.txt", text, row_separator="next-term")
    assert cards(ardoise) == [
        ("mitose", "division\nen deux cellules"),
        ("méiose", "division\ngamètes, haploïdes"),
        ("ADN", "acide, double"),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a;b\n#NOM?;suffixe\nc;#VALUE!", "their text: 2, 3."),
        ("a;b [sound:b.mp3]\nc;d", "as text: 1."),
        ("Liste;Allemand;Français\n1;und;et\n1;auch;aussi", "not read: Liste."),
    ],
)
def test_a_doubt_says_where_to_look(ardoise, text, words):
    assert words in doubts(send(ardoise, "a.csv", text, lang="en"))


@pytest.mark.parametrize("deck", [{}, {"deck": "English"}])
@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ("answer,question", "column 2 as the question and column 1"),
        ("question,extra,answer", "column 1 as the question and column 3"),
        ("question,answer", ""),
    ],
)
def test_a_new_version_recalls_the_columns_that_were_chosen(ardoise, columns, words, deck):
    text = "chien;dog;Hund\nchat;cat;Katze\nvache;cow;Kuh\n"
    send(ardoise, "a.csv", text, columns=columns, deck="English")
    corrected = text.replace("chat", "chatte")
    found = doubts(send(ardoise, "a.csv", corrected, dry_run=True, lang="en", **deck))
    assert words in found if words else not found
    assert not doubts(send(ardoise, "a.csv", corrected, dry_run=True, columns=columns, **deck))


def test_a_deck_named_in_another_case_is_the_same_deck(ardoise):
    send(ardoise, "Anglais.csv", "chien;dog\nchat;cat")
    assert counts(send(ardoise, "ANGLAIS.csv", "chien;hound\nrouge;red\nbleu;blue")) == (2, 1, 0, 0)
    text = "question;answer;deck\na;b;anglais::Verbes\nc;d;ANGLAIS::verbes\ne;f;Bio\ng;h;bio"
    send(ardoise, "a.csv", text)
    assert own(ardoise, "decks.name") == ["Anglais"] * 4 + ["Anglais::Verbes"] * 2 + ["Bio"] * 2
    ardoise.client.post("/api/v1/decks/rename", json={"deck": "Anglais", "name": "English"})
    assert counts(send(ardoise, "a.csv", text)) == (0, 0, 4, 0)
