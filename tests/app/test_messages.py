"""Refusals and the commands' output, in the reader's language."""

import json

import pytest

from ardoise.store.tables import QuestionRow
from ardoise_messages import Message, machine_language
from tests.running import invoke

pytestmark = pytest.mark.sqlite

FAULTY = '+++\ndeck = "a"\n+++\n## a\nQ: $\\fracc12$\nA: b\n## b\nExercise: split-gian\n'
IN_FRENCH = [
    ":5: \\fracc n’est pas une commande TeX connue. Vérifiez son orthographe.",
    ":8: Il n’y a pas d’exercice «\u00a0split-gian\u00a0». Vouliez-vous dire split-gain\u00a0?",
]


@pytest.fixture
def french_terminal(monkeypatch):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")


def test_a_place_is_shown_only_with_its_file():
    message = Message("There is no note %(id)s.", id="100%").at(3)
    assert message.text("fr") == "Il n’y a pas de note 100%."
    assert str(message.at(file="a.md")) == "a.md:3: There is no note 100%."


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        (("", "", "fr_CA.UTF-8"), "fr"),
        (("", "fr_FR", "en_GB"), "fr"),
        (("C", "fr_FR", "fr_FR"), "en"),
        (("", "", "de_DE"), "en"),
    ],
)
def test_the_first_locale_variable_that_is_set_gives_the_language(monkeypatch, variables, language):
    for name, value in zip(("LC_ALL", "LC_MESSAGES", "LANG"), variables, strict=True):
        monkeypatch.setenv(name, value)
    assert machine_language() == language


def test_an_uploaded_deck_files_faults_are_in_french_under_its_own_name(ardoise):
    query = {"name": "my-upload.md", "lang": "fr"}
    reply = ardoise.client.post("/api/v1/imports", query_string=query, data=FAULTY.encode())
    assert reply.status_code == 422
    assert reply.json["error"]["message"].split("\n") == [
        "Le fichier de paquet contient des erreurs\u00a0:",
        *(f"my-upload.md{fault}" for fault in IN_FRENCH),
    ]


@pytest.mark.usefixtures("french_terminal")
def test_a_command_refuses_in_french_with_the_same_status(tmp_path):
    deck = tmp_path / "a.md"
    missing = invoke(tmp_path, "check", deck)
    assert (missing.returncode, missing.stderr) == (2, f"Erreur\u00a0: {deck} n’existe pas.\n")
    deck.write_text(FAULTY)
    faulty = invoke(tmp_path, "check", deck)
    assert (faulty.returncode, faulty.stderr.splitlines()) == (1, [f"{deck}{each}" for each in IN_FRENCH])


@pytest.mark.usefixtures("french_terminal")
def test_a_report_is_in_french_but_its_json_is_not(tmp_path):
    table = tmp_path / "words.csv"
    table.write_text("question,answer\nun,one\ndeux,\n")
    command = (tmp_path / "data", "import", "--dry-run", table)
    assert "Éléments ignorés ou à vérifier (1)\u00a0: Cette ligne n’a ni réponse" in invoke(*command).stdout
    [skipped] = json.loads(invoke(*command, "--json").stdout)["skipped"]
    assert skipped["reason"].startswith("This row has no answer")


def test_a_question_stored_by_a_later_release_is_refused_clearly(ardoise):
    quiz = ardoise.quiz("split-gain")
    with ardoise.database.writing(ardoise.learner.id) as session:
        row = session.query(QuestionRow).one()
        row.content, question_id = {**row.content, "version": 999}, row.id
    for reply in (
        ardoise.client.get(f"/api/v1/quizzes/{quiz['id']}"),
        ardoise.client.get(f"/quiz/{quiz['id']}", follow_redirects=True),
        ardoise.client.post(f"/api/v1/questions/{question_id}/solution", json={"request_id": "a"}),
    ):
        assert (reply.status_code, "a later version of Ardoise" in reply.text) == (422, True), reply.request
    assert ardoise.client.get("/").status_code == 200
