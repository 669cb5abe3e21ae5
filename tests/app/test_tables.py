"""Tables in and out, through the API."""

import csv
import io
import json
from random import Random
from zipfile import ZipFile

import pytest

from tests.app.learners import review
from tests.app.tables import counts, exported, own, rows_of, send, workbook
from tests.real_anki import zipped

BILINGUAL = """+++
deck = "mine"
+++

## bias
Q.fr: Le biais ?
Q.en: Bias?
A.fr: # Un écart
A.en: # A gap
"""


def test_a_corrected_answer_updates_its_note_keeps_the_history_and_can_be_undone(ardoise):
    send(ardoise, "a.csv", "question;answer;tags\nGini ?;2p;arbres\nMSE ?;carrés;")
    cards = own(ardoise, "cards.id")
    review(ardoise, {cards[0]: 3})
    assert counts(send(ardoise, "a (1).csv", "Gini ?;2p\nMSE ?;carrés")) == (0, 0, 2, 0)
    report = send(ardoise, "a.csv", "Gini ?;2p(1-p)\nMSE ?;carrés")
    assert counts(report) == (0, 1, 1, 0)
    assert own(ardoise, "cards.id") == cards
    assert ardoise.sql("SELECT card_id FROM states") == [(cards[0],)]
    assert rows_of(exported(ardoise, deck="a", lang="en"))[0][:6] == [
        "Gini ?",
        "2p(1-p)",
        "",
        "basic",
        "a",
        "arbres",
    ]
    assert ardoise.client.delete(f"/api/v1/imports/{report['id']}").status_code == 204
    assert rows_of(exported(ardoise, deck="a"))[0][1] == "2p"


@pytest.mark.parametrize("header", ["", "question;answer\n"])
def test_a_cloze_with_a_remark_as_its_answer_imports_twice_and_takes_a_correction(ardoise, header):
    table = header + "Gini vaut {{c1::0}};si pur\nMSE ?;carrés"
    send(ardoise, "a.csv", table)
    assert counts(send(ardoise, "a.csv", table)) == (0, 0, 2, 0)
    assert counts(send(ardoise, "a.csv", table.replace("::0", "::zéro"))) == (0, 1, 1, 0)
    assert rows_of(exported(ardoise, deck="a"))[0][:3] == ["Gini vaut {{c1::zéro}}", "", "si pur"]


def test_an_id_follows_a_reworded_question_but_only_in_its_deck(ardoise):
    send(ardoise, "a.csv", "id;question;answer\n1;Gini;2p")
    assert counts(send(ardoise, "a.csv", "id;question;answer\n1;Gini ?;2p")) == (0, 1, 0, 0)
    assert counts(send(ardoise, "b.csv", "id;question;answer\n1;MSE ?;carrés")) == (1, 0, 0, 0)


def test_a_renamed_copy_corrects_its_deck_aloud_and_another_table_with_its_questions_does_not(ardoise):
    send(ardoise, "anglais.csv", "chat;cat\nchien;dog")
    assert counts(send(ardoise, "anglais 2.csv", "chat;a cat\nchien;dog")) == (0, 1, 1, 1)
    assert counts(send(ardoise, "espagnol.csv", "chat;gato\nchien;perro")) == (2, 0, 0, 0)
    assert counts(send(ardoise, "mots.csv", "chat;kitty\nchien;dog", deck="autre")) == (2, 0, 0, 0)


def test_the_deck_is_the_rows_else_the_one_asked_for_else_the_files_name(ardoise):
    send(ardoise, "x.csv", "question;answer;deck\nun;1;Own\ndeux;2;", deck="Asked")
    send(ardoise, "Mes cartes.txt", "trois\t3")
    assert own(ardoise, "decks.name") == ["Own", "Asked", "Mes cartes"]


def test_each_row_that_is_no_card_is_listed_with_its_number_and_reason(ardoise):
    rows = [
        "question;answer;kind",
        "ok;1;basic",
        "",
        "alone;;",
        ";2;",
        "ok;1;",
        "$\\frac{1}$;4;",
        "{{c1::a;;",
    ]
    report = send(ardoise, "a.csv", "\n".join([*rows, "k;5;poem", "![](a.png);6;"]), lang="en")
    reasons = {int(each["what"].partition(":")[0]): each["reason"] for each in report["skipped"]}
    expected = {
        4: "no answer",
        5: "no question",
        6: "same question",
        7: "formula",
        8: "gap",
        9: "kind",
        10: "image",
    }
    assert (report["notes"], reasons.keys()) == (1, expected.keys())
    assert all(expected[number] in reason for number, reason in reasons.items())


def test_a_workbook_gives_a_deck_a_sheet_and_lists_what_it_cannot_read(ardoise):
    first = [["Titre"], [], ["Recto", "Verso"], ["Moitié", 0.5], ["Somme", "=1+1"], ["Infini", "#DIV/0!"]]
    content = workbook(Un=first, Deux=[["a", "b"]], Hidden=[["c", "d"]], Lisez=[["Bonjour"]])
    report = send(ardoise, "f.xlsx", content, lang="fr")
    assert [(row[1], row[4]) for row in rows_of(exported(ardoise, deck="f"))] == [
        ("0,5", "f::Un"),
        ("b", "f::Deux"),
    ]
    assert [each["what"].partition(":")[0] for each in report["skipped"]] == [
        "Hidden",
        "Un, 5",
        "Un, 6",
        "Lisez, 1",
    ]


def test_a_formula_gives_the_value_saved_with_it(ardoise):
    with ZipFile(io.BytesIO(workbook(Un=[["Somme", "=1+1"]]))) as book:
        members = {name: book.read(name).replace(b"<v />", b"<v>2</v>") for name in book.namelist()}
    send(ardoise, "f.xlsx", zipped(io.BytesIO(), members).getvalue())
    assert rows_of(exported(ardoise, deck="f"))[0][:2] == ["Somme", "2"]


REFUSED = {
    "old Excel": ("a.csv", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    "PDF": ("a.csv", lambda: b"%PDF-1.7\na;b"),
    "end its name in .xlsx": ("a.csv", lambda: workbook(Un=[["a", "b"]])),
    "end its name in .csv": ("a.xlsx", lambda: b"a;b"),
    "not a whole": ("a.xlsx", lambda: workbook(Un=[["a", "b"]])[:-200]),
    "unpacks to over": (
        "a.xlsx",
        lambda: zipped(io.BytesIO(), {str(count): "" for count in range(5001)}).getvalue(),
    ),
    "row 2 is never closed": ("a.csv", lambda: b'a;b\nc;"d\ne;f\ng;"h"'),
    "could separate": ("a.csv", lambda: b"a,b;c\nd,e;f"),
    "no column of answers": ("a.csv", lambda: b"one\ntwo"),
    "no column of questions": ("a.csv", lambda: b"answer;tags\nb;c"),
    "is empty": ("a.csv", lambda: b"question;answer\n"),
    "as text": ("a.tsv", lambda: "a\tb".encode("utf-16-le")),
    "100000 rows": ("a.csv", lambda: b"a;b\n" * 100_001),
    "200 columns": ("a.csv", lambda: b"a;" * 201),
    "50 MB": ("a.csv", lambda: b"a" * (50 * 10**6 + 1)),
    "column’s number": ("a.txt", lambda: b"#deck column:x\na\tb"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(ardoise, cause):
    name, content = REFUSED[cause]
    assert cause in json.dumps(send(ardoise, name, content(), 422, lang="en"), ensure_ascii=False)
    assert ardoise.sql("SELECT id FROM imports") == own(ardoise, "cards.id") == []


@pytest.mark.parametrize("language", ["fr", "en"])
def test_an_export_holds_every_note_but_exercises_and_imports_with_no_change(ardoise, language):
    send(ardoise, "mine.md", BILINGUAL)
    [(total,)] = ardoise.sql("SELECT count(*) FROM notes WHERE kind != 'exercise'")
    content = exported(ardoise, lang=language)
    assert content.startswith(b"\xef\xbb\xbfquestion;")
    report = send(ardoise, "all.csv", content)
    assert (counts(report), report["id"]) == ((0, 0, total, 0), None)


def test_a_corrected_export_changes_one_language_and_never_the_course(ardoise):
    send(ardoise, "mine.md", BILINGUAL)
    content = (
        exported(ardoise, lang="fr").decode().replace("Le biais ?", "Biais ?").replace("Qu’est-ce", "Quoi", 1)
    )
    report = send(ardoise, "all.csv", content, lang="en")
    assert (report["notes"], report["updated"], len(report["skipped"])) == (0, 1, 1)
    assert json.loads(own(ardoise, "fields")[0]) == {
        "question": {"fr": "Biais ?", "en": "Bias?"},
        "answer": {"fr": "# Un écart", "en": "# A gap"},
    }


def test_random_cells_stay_text_in_a_spreadsheet_and_reach_another_installation_unchanged(ardoise, elsewhere):
    rng, text = Random(0), io.StringIO()
    pieces = [
        "=",
        "+",
        "-",
        "@",
        "'",
        '"',
        ";",
        "é",
        "2*3*4",
        "a\nb",
        "# x",
        "1. y",
        " $x^2$ ",
        " \\(y\\) ",
        "<b>",
        "0,5",
    ]
    rows = [[f"{rng.choice('=+-@q')}{n}", "".join(rng.choices(pieces, k=3)).strip()] for n in range(300)]
    csv.writer(text).writerows([["question", "answer"], *rows])
    assert counts(send(ardoise, "r.csv", text.getvalue())) == (300, 0, 0, 0)
    content = exported(ardoise, deck="r", lang="fr")
    assert not any(cell.startswith(tuple("=+-@")) for row in rows_of(content) for cell in row)
    for row, typed in zip(rows_of(content), rows, strict=True):
        assert all(cell in (each, "'" + each) for cell, each in zip(row, typed, strict=False))
    send(elsewhere, "copy.csv", content)
    assert own(elsewhere, "fields") == own(ardoise, "fields")
