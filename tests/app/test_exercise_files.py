"""Exercises in deck files: checking, importing, exporting, and drawing from the command line."""

import json
import zipfile
from io import BytesIO

import pytest

from ardoise.errors import RefusalError
from ardoise.services.library import course, exercise_files
from ardoise_authoring import checking
from tests.app.authored import DOUBLE, FIXED, bring, linked_card, miss, write
from tests.app.own_notes import PNG
from tests.app.publishing import files
from tests.running import invoke

pytestmark = pytest.mark.sqlite

CHOICE = "Given:\nQ: Which?\nAnswer: pick\nChoices:\n- [x] this\n- [ ] that\n"
WORDS = """Given:
  fruit.fr, fruit.en, price = one row of
  | poires | pears | 3 |
Q: <<fruit>>
Answer: cost = 2 * price
"""


def problems(folder, body):
    with pytest.raises(RefusalError) as raised:
        course.check(write(folder, body))
    return [(problem.line, str(problem)) for problem in raised.value.messages]


def exported(user, deck="mine"):
    content = user.client.get("/api/v1/decks/file", query_string={"deck": deck}).data
    path = user.folder / ("export.zip" if zipfile.is_zipfile(BytesIO(content)) else "export.md")
    path.write_bytes(content)
    return path


def test_check_reports_each_faulty_exercise_on_its_line_of_the_file(tmp_path):
    unknown = "## a\nTags: t\nQ: q\nNeeds: b\nAnswer: x = 2 * nowhere\n"
    undefined = "## b\nGiven:\n  n = 0 to 9\nQ: <<n>>\nAnswer: x = 1 / n\n"
    found = problems(tmp_path, f"{unknown}{undefined}## c\nQ: ![](no.png)\nAnswer: x = 1\n")
    assert [line for line, _ in found] == [8, 13, 15]
    assert "nowhere" in found[0][1]


def test_answer_written_for_a_is_told_how_to_write_a_card(tmp_path):
    [(line, said)] = problems(tmp_path, "## a\nQ: Capital of France?\nAnswer: It is Paris.\n")
    assert line == 6
    assert said.endswith("write “A:” in place of “Answer:”.")


def test_spaces_pasted_from_a_web_page_read_as_spaces(tmp_path):
    pasted = "Given :\n  n = 2 to 9\nQ: <<n, 1 decimal>>\nAnswer : x = n / 7\nRound: 2 decimals\n"
    [deck] = course.check(write(tmp_path, "## a\n" + pasted.replace(" ", "\u00a0")))
    assert deck.notes[0].kind == "exercise"


def test_only_new_or_changed_exercises_count_towards_the_limit(ardoise, monkeypatch):
    monkeypatch.setattr(exercise_files, "MAX_CHECKED", 2)
    sections = [f"## e{n}\nQ: q\nAnswer: x = {n}\n" for n in range(3)]
    with pytest.raises(RefusalError, match=r"mine.md:10: At most 2 new or changed exercises"):
        bring(ardoise, "".join(sections))
    bring(ardoise, "".join(sections[:2]))
    assert bring(ardoise, "".join(sections)).notes_added == 1


def test_an_import_holds_no_write_lock_while_it_tries_draws(ardoise, monkeypatch):
    check = checking.check

    def check_while_another_request_writes(definition):
        ardoise.settle(language="en")
        return check(definition)

    ardoise.settle(language="fr")
    monkeypatch.setattr(checking, "check", check_while_another_request_writes)
    exercise_files._PASSED.clear()
    bring(ardoise, f"## a\n{FIXED}")
    assert ardoise.learner.language == "en"


def test_an_export_imports_with_no_change_here_and_with_its_images_elsewhere(admin):
    (admin.folder / "dot.png").write_bytes(PNG)
    bring(admin, "## far\nQ: q\nA: a\n", deck="other")
    bring(admin, "## french\nQ.fr: Combien ?\nAnswer: n = 2\n")
    priced = "Answer: p = 3\nUnit: $\nQ.fr: ![](dot.png) $p$\nQ.en: ![](dot.png) $p$\n"
    bring(admin, f"## priced\n{priced}## choice\n{CHOICE}## linked\n{DOUBLE}See: far\n")
    assert not admin.bring(exported(admin)).changes_anything
    other = admin.invited("other")
    assert other.bring(exported(admin)).notes_added == 4
    assert not other.bring(exported(admin)).changes_anything
    seen = other.study_day(deck="mine")
    assert [card["kind"] for card in seen] == ["exercise"] * 4
    assert [image for card in seen for image in files(other, card["front"])] == [PNG]


def test_a_bundled_deck_can_hold_an_exercise_and_the_card_that_it_links_to(ardoise, tmp_path):
    (folder := tmp_path / "course").mkdir()
    write(folder, f"## double\n{DOUBLE}See: rule\n## rule\nQ: Doubling?\nA: Add it to itself.\n", deck="sums")
    course.load(ardoise.database, folder, ardoise.now)
    [question] = ardoise.quiz(deck="sums", length=1)["questions"]
    miss(ardoise, question)
    assert "Add it to itself." in linked_card(ardoise, f"/questions/{question['id']}")


def test_the_question_command_lists_and_draws_a_files_exercises(tmp_path):
    path = write(
        tmp_path, f"## double\n{DOUBLE}## card\nQ: q\nA: a\n## words\n{WORDS}## old\nExercise: line-mse"
    )

    def run(*options):
        return invoke(tmp_path / "data", "question", *options, "--file", path)

    assert run("--list").stdout.split() == ["double", "words", "old"]
    lines = run("double", "--json", "--seed", 4, "--count", 5, "--lang", "en").stdout.splitlines()
    drawn = list(map(json.loads, lines))
    assert [each["seed"] for each in drawn] == [4, 5, 6, 7, 8]
    for each in drawn:
        n, [part] = int(each["given"]["n"]), each["parts"]
        assert (part["id"], part["key"], part["mistakes"]) == ("twice", str(2 * n), {"square": str(n * n)})
    for language, word in (("fr", "poires"), ("en", "pears")):
        given = json.loads(run("words", "--json", "--lang", language).stdout)["given"]
        assert given == {"fruit": word, "price": "3"}
    assert run("old", "--seed", 1, "--lang", "en").stdout.startswith("## line-mse --seed 1")
    assert "has no exercise “card”" in run("card", "--lang", "en").stderr
