"""Tables that used to be misread, and the choices that overrule a guess, through the API and the command."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from ardoise.cli import main
from tests.app.tables import counts, exported, own, rows_of, send, workbook

pytestmark = pytest.mark.sqlite

TABLES = Path(__file__).parents[1] / "data" / "tables"
WORDS = [
    ("l’œuf", "the egg"),
    ("le cœur", "the heart"),
    ("l’élève", "the pupil"),
    ("Noël", "Christmas"),
    ("ça coûte 5 €", "it costs €5"),
    ("la forêt", "forest; wood"),
    ("où", "where"),
    ("le garçon", "boy, waiter"),
]
EXPECTED = {
    "languages-as-headings.csv": WORDS,
    "numbered-rows.csv": WORDS,
    "topic-column-first.csv": WORDS,
    "quizlet.txt": [
        ("mean", "sum divided by count"),
        ("range", "max minus min"),
        ("kinds of average", "mean\nmedian\nmode"),
        ("variance", "mean squared deviation"),
        ("sd", "root of variance"),
        ("bias", "mean error"),
    ],
    "card-table.md": [("What is bias?", "The mean error"), ("What is MSE?", "The mean squared error")],
    "card-table-with-ids.md": [
        ("What is a leaf?", "A node with no child"),
        ("What is a root?", "The first node"),
    ],
    "html-cells.csv": [
        ("Steps of k-means?", "Assign each point\nMove each centre"),
        ("What is **bias**?", "The mean error"),
    ],
}


def cards(ardoise):
    notes = map(json.loads, dict.fromkeys(own(ardoise, "fields")))
    return [tuple(texts["*"] for texts in fields.values()) for fields in notes]


@pytest.mark.parametrize("name", EXPECTED)
def test_an_ordinary_file_gives_its_cards_once(ardoise, name):
    content = (TABLES / name).read_bytes()
    send(ardoise, name, content)
    assert cards(ardoise) == EXPECTED[name]
    assert send(ardoise, name, content)["id"] is None
    assert send(ardoise, f"copy of {name}", content)["id"] is None
    assert send(ardoise, "all.csv", exported(ardoise, deck=Path(name).stem))["id"] is None


@pytest.mark.parametrize("name", ["numbered-rows.csv", "topic-column-first.csv"])
def test_notes_whose_question_was_a_number_or_a_topic_are_corrected_in_place(ardoise, name):
    content = (TABLES / name).read_bytes()
    send(ardoise, name, content, columns="question,answer,extra")
    before = own(ardoise, "cards.id")
    assert counts(send(ardoise, name, content))[:3] == (0, 8, 0)
    assert (cards(ardoise), own(ardoise, "cards.id")) == (WORDS, before)
    assert send(ardoise, name, content)["id"] is None


def test_notes_that_kept_their_html_as_text_are_corrected_in_place(ardoise):
    content = (TABLES / "html-cells.csv").read_bytes()
    send(ardoise, "a.csv", b"#html:false\n" + content)
    assert "<b>" in cards(ardoise)[1][0]
    assert counts(send(ardoise, "a (1).csv", content))[:3] == (0, 2, 0)
    assert cards(ardoise) == EXPECTED["html-cells.csv"]


def test_the_choices_overrule_the_guess_and_the_reply_repeats_them(ardoise):
    text = "a§b§c§d!1§one§un§x!2§two§{{c1::deux}}§y"
    choices = {"separator": "§", "row_separator": "!", "header": "yes", "both_directions": True}
    report = send(ardoise, "a.txt", text, columns="ignore,answer,question,tags", **choices)
    sheet = {"name": "", "header": True, "columns": ["ignore", "answer", "question", "tags"], "doubts": []}
    assert report["table"] == {"separator": "§", "row_separator": "!", "sheets": [sheet]}
    assert [(*row[:4], row[5]) for row in rows_of(exported(ardoise, deck="a", lang="en"))] == [
        ("un", "one", "", "reversed", "x"),
        ("{{c1::deux}}", "", "two", "cloze", "y"),
    ]


def test_asking_both_directions_later_keeps_the_first_card(ardoise):
    send(ardoise, "a.csv", "chat;cat")
    [card] = own(ardoise, "cards.id")
    assert send(ardoise, "a.csv", "chat;cat", both_directions=True)["cards"] == 1
    assert own(ardoise, "cards.id")[0] == card
    assert send(ardoise, "a.csv", "chat;cat")["id"] is None


def test_each_sheet_of_a_workbook_has_its_own_guess_and_choices(ardoise):
    content = workbook(
        Un=[["N°", "Français", "Anglais"], [1, "chat", "cat"]], Deux=[["x", "y"], ["dog", "chien"]]
    )
    report = send(ardoise, "a.xlsx", content, columns="/answer,question", header="/yes")
    assert cards(ardoise) == [("chat", "cat"), ("chien", "dog")]
    assert [sheet["name"] for sheet in report["table"]["sheets"]] == ["Un", "Deux"]


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"columns": "question,anser"}, "anser"),
        ({"columns": "question,question"}, "Only one column"),
        ({"columns": "answer,extra"}, "no column of questions"),
        ({"columns": "question,ignore"}, "no column of answers"),
        ({"header": "maybe"}, "yes or no"),
        ({"separator": ";", "row_separator": "semicolon"}, "must differ"),
        ({"separator": "x" * 21}, "at most 20"),
        ({"separator": "tab"}, "no column of answers"),
    ],
)
def test_a_choice_that_cannot_work_is_refused_with_its_cause(ardoise, choice, cause):
    assert cause in send(ardoise, "a.csv", "x;y", 422, lang="en", **choice)["error"]["message"]


def test_new_rows_follow_a_deck_that_was_renamed(ardoise):
    header = "question;answer;deck\n"
    send(ardoise, "a.csv", f"{header}un;1;\ndeux;2;livre::I")
    for old, new in (("a", "Nombres"), ("livre", "Manuel")):
        assert ardoise.client.post("/api/v1/decks/rename", json={"deck": old, "name": new}).status_code == 204
    longer = f"{header}un;1;\ndeux;2;livre::I\ntrois;3;\nquatre;4;livre::I\ncinq;5;livre::II"
    assert counts(send(ardoise, "a.csv", longer)) == (3, 0, 2, 0)
    assert own(ardoise, "decks.name") == ["Nombres", "Manuel::I", "Nombres", "Manuel::I", "Manuel::II"]
    assert send(ardoise, "a.csv", longer)["id"] is None


def test_the_command_says_how_it_read_a_table_and_takes_the_same_options(ardoise, tmp_path):
    def run(*options):
        settings = {"ARDOISE_DATA": str(ardoise.folder), "ARDOISE_DATABASE_URL": ardoise.config.database_url}
        return CliRunner().invoke(main, ["import", str(table), *options], env=settings).output

    (table := tmp_path / "a.csv").write_text("3,France;Paris\n8,Peru;Lima")
    assert "--separator" in run()
    table.write_text("3;France;Paris\n8;Peru;Lima")
    printed = run("--dry-run")
    assert "--header no --columns ignore,question,answer" in printed
    assert "Unsure: These columns" in printed
    [sheet] = json.loads(run("--json", "--columns", ",answer,question", "--both-directions"))["table"][
        "sheets"
    ]
    assert (sheet["columns"], sheet["doubts"]) == (["ignore", "answer", "question"], [])
    assert (cards(ardoise), len(own(ardoise, "cards.id"))) == ([("Paris", "France"), ("Lima", "Peru")], 4)


def test_ankis_text_export_takes_the_choices_too(ardoise):
    text = "#separator:tab\n#html:true\n1\t<b>chat</b>\tcat"
    assert send(ardoise, "a.txt", text, columns="ignore,answer,question", both_directions=True)["cards"] == 2
    assert rows_of(exported(ardoise, deck="a"))[0][:2] == ["cat", "chat"]
