"""The prompt for a learner's assistant, and its replies. The replies in tests/data are model-written."""

import json
import re
from contextlib import suppress
from html import unescape
from pathlib import Path

import pytest

from ardoise.errors import RefusalError
from ardoise_cards.exchange.assistant.prompt import prompt
from ardoise_cards.exchange.assistant.reply import MAX_CHARACTERS, read_reply
from ardoise_engine.formulas.functions import FUNCTIONS
from tests.app.browsing import found, words
from tests.app.own_notes import edit

pytestmark = pytest.mark.sqlite

REPLIES = Path(__file__).parents[1] / "data/replies"
# For each reply: its deck, the end of each note that is kept, and the start of what is listed.
EXPECTED = {
    "chatter": ("Electricity", ["$U = RI$", "{{1::add up}}.", "as the resistance grows."], []),
    "nested_fences": ("Python", ["`bc`", "With a tuple:\n```python\na, b = b, a\n```"], []),
    "nested_bare_fences": ("Shell", ["This one:\n```\nls -a\n```", "`pwd`"], ["A: `pwd`"]),
    "cut_short": ("Cellule", ["L’ADN de la cellule."], ["cellule.mitochondrie"]),
    "no_header": ("pasted", ["753 BC", "{{c1::two}} consuls."], []),
    "damaged_header": ("Chimie générale", ["10^{23}$.", "7"], []),
    "typographic": ("Pourcentages", ["C’est le montant de la remise.", "Par 1,2."], []),
    "bracket_maths": ("Calculus", [r"\[ f'(g(x))\,g'(x) \]", r"= <<area>> \]"], []),
    "bold_fields": ("Economics", ["It usually falls.", "responds to the price."], ["Let me know", "**A**"]),
    "rendered": ("Révolution", ["Le 14 juillet 1789.", "de Robespierre."], ["Souhaitez-vous", "A: La chute"]),
    "several_blocks": ("Genetics", ["One version of a gene.", "* [X] One quarter"], ["* [X] One"]),
    "faulty": ("Mechanics", [r"m\vec{a}$", "{{1::$mg$}}."], ["energy.kinetic", "force.unit", "fall.time"]),
}
REPAIRS = {
    r"\frac{1}{2} m v^2": "m * v^2 / 2",
    "A) The joule\nB) The newton": "- [ ] The joule\n- [x] The newton",
    "random(5, 40)": "5 to 40",
}


def paste(ardoise, text, **options):
    (path := ardoise.folder / "pasted.txt").write_bytes(text.encode())
    return ardoise.bring(path, **{"skip_invalid": True, **options})


def reply(*notes, deck="d"):
    sections = "\n\n".join(f"## q{number}\n{note}" for number, note in enumerate(notes, 1))
    return f'+++\ndeck = "{deck}"\nsource = "assistant"\n+++\n\n{sections}\n\nEND\n'


def notes(ardoise):
    cards = ardoise.get("/cards", state="own")["cards"]
    return [ardoise.get(f"/notes/{key}") for key in sorted({card["note_id"] for card in cards})]


def answers(ardoise):
    return [(note["deck"], min(note["fields"].items())[1]["*"]) for note in notes(ardoise)]


def preview(ardoise, text):
    sent = ardoise.client.post(
        "/import?name=pasted.txt&dry_run", data=text, headers={"Accept-Language": "en"}
    )
    return json.loads(sent.text.splitlines()[-1])["html"]


def repaired(text):
    for fault, repair in REPAIRS.items():
        text = text.replace(fault, repair)
    return text


@pytest.mark.parametrize("language", ["fr", "en"])
def test_the_prompts_example_imports_whole_and_its_draws_and_functions_exist(ardoise, language):
    text = prompt(language).replace("{deck}", "Stats")
    report = paste(ardoise, re.search("````.*````", text, re.DOTALL)[0], skip_invalid=False)
    kinds = [note["kind"] for note in notes(ardoise)]
    assert (kinds, report.skipped) == (["basic", "cloze", "choice", "chain", "exercise", "exercise"], [])
    draws = re.findall(r'"([^"]+)"', re.search(r'\("2 to 9".*?\)', text)[0])
    exercises = [f"Given:\n  a = {draw}\nQ: <<a>>\nAnswer: b = a + 1" for draw in draws]
    assert paste(ardoise, reply(*exercises), skip_invalid=False).notes_added == 5
    listed = re.sub(r"\(.*?\)", "", re.search(r"pi, e, (.*)\.", text)[1])
    assert set(re.split(", | and | et ", listed)) <= set(FUNCTIONS)
    with pytest.raises(RefusalError, match="This is the prompt"):
        paste(ardoise, text)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_reply_is_read_as_its_writer_meant_and_only_once(ardoise, name):
    text = (REPLIES / f"{name}.txt").read_text("utf-8")
    deck, endings, listed = EXPECTED[name]
    report = paste(ardoise, text)
    assert (report.format, list(report.decks)) == ("reply", [deck])
    assert [last[-len(end) :] for (_, last), end in zip(answers(ardoise), endings, strict=True)] == endings
    whats = dict.fromkeys(each.what for each in report.skipped)
    assert [what[: len(start)] for what, start in zip(whats, listed, strict=True)] == listed
    again = paste(ardoise, "\ufeff" + text.replace("\n", "  \r\n"))
    assert (again.changes_anything, again.notes_unchanged) == (False, len(endings))


def test_the_copied_errors_hold_the_failing_notes_whose_repair_adds_the_rest(ardoise):
    text = (REPLIES / "faulty.txt").read_text("utf-8")
    with pytest.raises(RefusalError, match=r"Note energy\.kinetic: "):
        paste(ardoise, text, skip_invalid=False)
    html = preview(ardoise, text)
    assert ("3 notes have errors" in html, notes(ardoise)) == (True, [])
    message = unescape(re.search("<textarea.*?>(.*)</textarea>", html, re.DOTALL)[1])
    assert "- fall.time, `h = random(5, 40)` → " in message
    assert "newton.second" not in message
    paste(ardoise, text)
    only_repaired = paste(ardoise, repaired(re.search("````.*````", message, re.DOTALL)[0]))
    assert (only_repaired.decks, only_repaired.skipped) == ({"Mechanics": 3}, [])
    whole = paste(ardoise, repaired(text))
    assert (whole.changes_anything, whole.notes_unchanged) == (False, 5)


def test_the_preview_shows_a_question_from_each_exercise_with_its_answer(ardoise):
    sums = [f"Given:\n  a = {n} to {n}\nQ: Double <<a>>.\nAnswer: twice = 2 * a" for n in range(11, 16)]
    samples = preview(ardoise, reply(*sums)).split("A sample of each exercise")[1]
    assert re.findall(r"Double (\d+) ?\. twice (\d+)", words(samples)) == [
        (str(n), str(2 * n)) for n in range(11, 16)
    ]


@pytest.mark.parametrize("deck", ["d", "other"])
def test_unrelated_replies_with_the_same_ids_are_both_kept(ardoise, deck):
    capital = "Q: What is the capital city of {}?\nA: It is {}"
    paste(ardoise, reply(capital.format("Peru", "Lima"), capital.format("Chad", "Ndjamena")))
    report = paste(
        ardoise, reply(capital.format("Mali", "Bamako"), capital.format("Cuba", "Havana"), deck=deck)
    )
    assert report.skipped == []
    assert answers(ardoise) == [
        ("d", "It is Lima"),
        ("d", "It is Ndjamena"),
        (deck, "It is Bamako"),
        (deck, "It is Havana"),
    ]


def test_a_whole_corrected_reply_may_renumber_reword_and_lose_its_header(ardoise):
    one, two, three = "Q: One $x$?\nA: 1", "Q: Two?\nA: 2", "Q: What is the name of the third?\nA: three"
    paste(ardoise, reply(one, two, three, "Q: Four?"))
    text = reply(two, one.replace("$x$", r"\(x\)"), three.replace("is", "was"), "Q: Four?\nA: 4")
    report = paste(ardoise, text.rpartition("+++")[2])
    assert (report.decks, report.notes_updated, report.notes_unchanged) == ({"d": 1}, 1, 2)


def test_a_corrected_answer_updates_its_card_but_an_edit_or_a_deletion_stands(ardoise):
    first = ["Q: One?\nA: It is cut sh", "Q: Two?\nA: 2", "Q: Three?\nA: 3"]
    paste(ardoise, reply(*first))
    _, edited, deleted = notes(ardoise)
    edit(ardoise, edited, fields={"question": {"*": "Deux ?"}, "answer": {"*": "mine"}})
    ardoise.client.delete(f"/api/v1/notes/{deleted['id']}")
    report = paste(ardoise, reply("Q: One?\nA: 1", *first[1:]))
    assert (answers(ardoise), [each.what for each in report.skipped]) == ([("d", "1"), ("d", "mine")], ["q3"])
    ardoise.client.post("/api/v1/decks/delete", json={"deck": "d"})
    paste(ardoise, reply("Q: One?\nA: 1", *first[1:]))
    assert answers(ardoise) == [("d", "1"), ("d", "mine"), ("d", "3")]


def test_a_reply_adds_to_a_deck_and_takes_nothing_from_it(ardoise):
    (path := ardoise.folder / "d.md").write_text(
        '+++\ndeck = "d"\ntitle = "Mon cours"\n+++\n## q1\nQ: Mine?\nA: yes\n'
        "## p\nTitle: Old\nLesson: old text\n",
        "utf-8",
    )
    ardoise.bring(path)
    exercise = 'Needs: q1\nQ: 2 + 3?\nAnswer: x = 5\nMistake: "product" gives 6\nWhy: Add.\nSee: q1'
    text = reply(
        "Q: New?\nA: no", "Q: Mine?\nA: yes", "Title: New\nLesson: new text", exercise, deck="mon cours"
    )
    assert (paste(ardoise, text).decks, paste(ardoise, text).changes_anything) == ({"d": 2}, False)
    lesson = words(ardoise.client.get("/course/lesson?deck=d").text)
    assert re.findall("Mon cours|old text|new text", lesson)[-3:] == ["Mon cours", "old text", "new text"]
    path.write_bytes(ardoise.client.get("/api/v1/decks/file").data)
    assert len(re.findall(r"(?:See|Needs): q1\.\w+", path.read_text("utf-8"))) == 2
    assert (ardoise.bring(path).notes_unchanged, len(found(ardoise, deck="d"))) == (3, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Sorry, I cannot.", "has no note"),
        ("a" * (MAX_CHARACTERS + 1), "is over"),
        ("## a\nQ: q\n" * 1001, "has over"),
    ],
    ids=["empty", "long", "many"],
)
def test_a_reply_that_cannot_be_read_says_why(ardoise, text, cause):
    with pytest.raises(RefusalError, match=cause):
        paste(ardoise, text, format="reply")


CODE = "```{}\nls\n\nls -a\n```"


@pytest.mark.parametrize("outer", ["```", "```markdown", "````markdown", "~~~", ""])
@pytest.mark.parametrize("is_ended", [True, False])
def test_a_notes_own_code_block_survives_any_fence_around_the_reply(ardoise, outer, is_ended):
    blocks = [start + CODE.format(label) for start in ("Type:\n", "") for label in ("", "sh")]
    for number, block in enumerate(blocks):
        text = reply(f"Q: {number}?\nA: {block}", f"Q: {number} again?\nA: {block}")
        text = text if is_ended else text.removesuffix("\nEND\n")
        wrapped = f"Here it is:\n\n{outer}\n{text}{outer.removesuffix('markdown')}\n\nGood luck!\n"
        paste(ardoise, wrapped)
        assert answers(ardoise)[2 * number :] == [("d", block)] * 2


@pytest.mark.parametrize("name", ["chatter", "nested_fences", "bracket_maths", "several_blocks"])
def test_wherever_a_fenced_reply_is_cut_no_part_of_a_note_is_kept_silently(name):
    text = (REPLIES / f"{name}.txt").read_text("utf-8")
    whole, counts = read_reply(text, "d").decks[0].notes, set()
    for end in range(len(text)):
        kept = ()
        with suppress(RefusalError):
            read = read_reply(text[:end], "d")
            kept = read.decks[0].notes
            if read.remarks and kept != whole[: len(kept)]:  # The start of a note's code closes the fence.
                assert text[:end].rstrip().endswith("```")
                kept = kept[:-1]
        assert kept == whole[: len(kept)], text[:end]
        counts.add(len(kept))
    assert counts == set(range(len(whole) + 1))


def test_a_prime_makes_another_note_and_a_heading_with_no_field_joins_no_answer(ardoise):
    text = reply("Q: $f(0)$?\nA: 1", "Q: $f'(0)$?\nA: 1", "Prompt: x").replace("##", "###")
    report = paste(ardoise, text)
    assert (answers(ardoise), [each.what for each in report.skipped]) == ([("d", "1")] * 2, ["q3"])


def test_the_page_previews_the_valid_notes_of_a_deck_file_with_nothing_to_copy(ardoise):
    html = preview(ardoise, '+++\ndeck = "d"\n+++\n## a\nQ: kept\nA: a\n## b\nQ: q\n')
    assert ("1 note has errors" in html, "kept" in html, "copy-errors" in html) == (True, True, False)
