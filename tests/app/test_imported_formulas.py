"""Formulas that come in files: typeset as in Anki, or listed by the import."""

import re
from datetime import UTC, datetime
from html import unescape

import pytest

from ardoise.services.transfer import import_job
from ardoise.store import new_notes
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import Kind
from tests.app.tables import send
from tests.app.test_anki_import import edit
from tests.real_anki import add_note, export_package

pytestmark = pytest.mark.sqlite

UNREADABLE = "This formula cannot be typeset. Its card is imported, and shows the formula’s source."


def words(html):
    return unescape(re.sub(r"<[^>]*>|[\s\u2063]", "", html))


def cards(ardoise):
    return ardoise.get("/cards", state="own", limit=100)["cards"]


def test_maths_among_words_or_after_a_digit_is_typeset_and_prices_stay_text(ardoise):
    table = r"""question;answer
The step function?;$$H(x)=\begin{cases}1&\text{if $x>0$}\\0&\text{otherwise}\end{cases}$$
A thousandth?;10$^{-3}$
A full turn?;2$\pi$ radians
A price?;5 $ ou 6 $
"""
    assert send(ardoise, "maths.csv", table)["skipped"] == []
    backs = [card["back"] for card in cards(ardoise)]
    assert [back.count("<math") for back in backs] == [1, 1, 1, 0]
    assert [words(back) for back in backs] == [
        "H(x)={1ifx>00otherwise",
        "10−3",
        "2πradians",
        "5$ou6$",
    ]


def test_a_table_lists_the_row_of_a_formula_that_fails(ardoise):
    report = send(ardoise, "maths.csv", "question;answer\nOne?;$\\nosuch x$\nCode?;`$\\nope$`")
    [listed] = report["skipped"]
    assert (report["cards"], "One?" in listed["what"], "formula" in listed["reason"]) == (1, True, True)


def test_any_import_lists_each_formula_that_fails_once(ardoise):
    request = import_job.Request("any", datetime(2026, 1, 1, tzinfo=UTC), dry_run=True)
    texts = [r"One $\nosuch x$", r"Two $\nosuch x$ $x$ `$\nope$`", r"Three \(\bad\)"]
    with import_job.running(ardoise.database, ardoise.learner, request) as job:
        for number, text in enumerate(texts):
            draft = Draft(Kind.CLOZE, {"text": {"*": text + " $a^{{1::2}}$"}})
            note = new_notes.NewNote(job.learner.namespace, f"n{number}", draft, job.deck_id("deck"))
            new_notes.add(job.plan, [note], request.now)
    assert [(each.what.split()[0], str(each.reason)) for each in job.report.skipped] == [
        ("One", UNREADABLE),
        ("Three", UNREADABLE),
    ]


@pytest.mark.usefixtures("on_ankis_clock")
def test_a_note_that_an_import_changes_is_looked_at_too(ardoise, anki):
    note = add_note(anki, "One", r"\(x\)")
    assert ardoise.bring(export_package(anki)).skipped == []
    edit(anki, note, Back=r"\(\nosuch\)")
    assert [each.what for each in ardoise.bring(export_package(anki)).skipped] == [r"One — \nosuch"]


@pytest.mark.usefixtures("on_ankis_clock")
def test_a_package_lists_the_formulas_that_its_cards_show_as_source(ardoise, anki):
    add_note(anki, "Interval", r"\(\text{95% CI} = m\)")
    add_note(anki, "Macro", r"\(\def\mine{x}\) \(\mine\) <code>\(\nope\)</code>")
    add_note(anki, "Bad", r"\(\nosuch &lt; 1\)")
    add_note(anki, r"Gap \(a = {{c1::\unknown}}\)", note_type="Cloze")
    report = ardoise.bring(export_package(anki))
    assert {str(each.reason) for each in report.skipped} == {UNREADABLE}
    assert [each.what[:3] for each in report.skipped] == ["Bad", "Gap"]
    assert report.skipped[0].what == r"Bad — \nosuch < 1"
    assert words(cards(ardoise)[0]["back"]).endswith("95%CI=m")


def add_styled_note(anki, name, front, css, *fields):
    note_type = anki.models.copy(anki.models.by_name("Basic"), add=False)
    note_type.update(name=name, css=css)
    note_type["tmpls"][0]["qfmt"] = front
    anki.models.add_dict(note_type)
    add_note(anki, *fields, note_type=name)


@pytest.mark.usefixtures("on_ankis_clock")
def test_a_formula_may_be_in_the_template_and_hidden_answers_stay_hidden_or_are_listed(ardoise, anki):
    add_styled_note(anki, "Plain", "{{Front}}<b class=key>{{Back}}</b>", ".key{display:none}", "q", "secret")
    add_styled_note(anki, "Intricate", "{{Front}}<hr><b>{{Back}}</b>", "hr + b{display:none}", "r", "a")
    add_styled_note(anki, "Maths", r"\({{Front}}\)", "", r"\nosuch", "a")
    report = ardoise.bring(export_package(anki))
    assert [each.what for each in report.skipped] == ["Intricate", r"\nosuch"]
    assert re.search('<b hidden="">secret', cards(ardoise)[0]["front"])
