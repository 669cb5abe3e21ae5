"""Anki's text export, alone and beside the package of the same notes."""

import pytest
from anki.collection import ExportAnkiPackageOptions

from tests.app.tables import counts, exported, own, rows_of, send
from tests.others_files import others_file

pytestmark = pytest.mark.sqlite


@pytest.fixture
def from_anki(anki, tmp_path):
    """One collection as a package, and as text with or without HTML."""
    for note_type, fields in {
        "Basic": ['<b>Gini</b>; "pur"<script>alert(1)</script>', "\\(a&lt;b\\)<br>deux"],
        "Basic (and reversed card)": ["#biais", "bias"],
        "Basic (optional reversed card)": ["écart", "gap", ""],
        "Cloze": ["{{c1::un}} et {{c2::deux}}", "note"],
    }.items():
        note = anki.new_note(anki.models.by_name(note_type))
        note.fields, note.tags = fields, ["ml"]
        anki.add_note(note, anki.decks.id("ML::Arbres"))
    path, files = tmp_path / "out", {}
    for with_html in (True, False):
        columns = dict.fromkeys(("with_tags", "with_deck", "with_notetype", "with_guid"), True)
        anki.export_note_csv(out_path=str(path), limit=None, with_html=with_html, **columns)
        files["html.txt" if with_html else "plain.txt"] = path.read_bytes()
    anki.export_anki_package(out_path=str(path), options=ExportAnkiPackageOptions(), limit=None)
    return files | {"a.apkg": path.read_bytes()}


@pytest.mark.parametrize("text", ["html.txt", "plain.txt"])
@pytest.mark.parametrize("text_first", [True, False])
def test_ankis_text_and_its_package_are_the_same_notes(ardoise, anki, from_anki, text, text_first):
    first, second = (text, "a.apkg") if text_first else ("a.apkg", text)
    report = send(ardoise, first, from_anki[first])
    assert (report["notes"], report["cards"], report["skipped"]) == (4, anki.card_count(), [])
    assert set(own(ardoise, "decks.name")) == {"ML::Arbres"}
    assert counts(send(ardoise, first, from_anki[first])) == (0, 0, 4, 0)
    report = send(ardoise, second, from_anki[second])
    assert (report["notes"], report["cards"], report["updated"]) == (0, 0, 4 if text_first else 0)


@pytest.mark.parametrize("first", ["html.txt", "a.apkg"])
def test_a_note_from_anki_takes_a_correction_and_goes_out_as_plain_text(ardoise, from_anki, first):
    send(ardoise, first, from_anki[first])
    assert counts(send(ardoise, "b.txt", from_anki["html.txt"].replace(b"gap", b"a gap"))) == (0, 1, 3, 0)
    content = exported(ardoise, deck="ML", lang="en")
    assert [row[:4] for row in rows_of(content)] == [
        ['Gini; "pur"', "\\(a<b\\)\ndeux", "", "basic"],
        ["#biais", "bias", "", "reversed"],
        ["écart", "a gap", "", "basic"],
        ["{{c1::un}} et {{c2::deux}}", "", "note", "cloze"],
    ]
    assert counts(send(ardoise, "out.csv", content)) == (0, 0, 4, 0)


@pytest.mark.parametrize("guid", ["{X{~)0HhWq", "a{=b}cdefg", "a{#1bcdefg"])
def test_a_guid_that_looks_like_gift_does_not_make_the_export_a_question_bank(ardoise, guid):
    report = send(ardoise, "a.txt", f"#separator:tab\n#html:true\n#guid column:1\n{guid}\tun\tone\n")
    assert (report["format"], counts(report)) == ("table", (1, 0, 0, 0))


@pytest.mark.parametrize(("sign", "expected"), [("\t", "table"), (";", "table"), ("::", "list")])
def test_a_formula_that_looks_like_gift_does_not_make_rows_a_question_bank(ardoise, sign, expected):
    rows = [("Mean of 2 and 4", "$m{=}3$"), ("Median of 1, 5, 6", "5"), ("Mode of 2, 2, 7", "2")]
    report = send(ardoise, "a.txt", "\n".join(sign.join(row) for row in rows))
    assert (report["format"], counts(report)) == (expected, (3, 0, 0, 0))


def test_html_rows_without_guids_are_known_by_their_first_field(ardoise):
    send(ardoise, "a.txt", "#html:true\n#deck:Own\n#tags:x y\n<i>un</i>\t1")
    assert counts(send(ardoise, "b.txt", "#html:true\n#deck:Own\n<i>un</i>\tone")) == (0, 1, 0, 0)
    assert rows_of(exported(ardoise, deck="Own", lang="en"))[0][:6] == [
        "un",
        "one",
        "",
        "basic",
        "Own",
        "x y",
    ]


def test_a_shared_deck_as_text_has_the_cards_of_its_package(ardoise):
    text, package = (others_file(f"anki/aradzie__{name}").read_bytes() for name in ("notes.txt", "Math.apkg"))
    report = send(ardoise, "notes.txt", text)
    assert (report["notes"], report["cards"], report["skipped"]) == (330, 385, [])
    assert send(ardoise, "Math.apkg", package)["cards"] == 0
    assert counts(send(ardoise, "notes.txt", text)) == (0, 0, 330, 0)
