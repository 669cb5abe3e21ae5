"""The manual's examples run, and it names every route."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from ardoise.cli import main
from ardoise.services.core.settings import Settings
from ardoise.services.library import course
from ardoise_cards.notes.spans import prose
from tests.app.installation import Installation
from tests.authoring.writing import check, draws, marks

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def test_the_python_example_runs():
    assert doctest.testfile(str(DOCS / "api.md"), module_relative=False, encoding="utf-8") == (0, 3)


def test_the_example_deck_is_valid(tmp_path):
    [example] = re.findall(r"```markdown\n(.*?)```", (DOCS / "deck-files.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "deck.md").write_text(example, "utf-8")
    [deck] = course.check(tmp_path)
    assert [note.kind for note in deck.notes] == ["basic", "cloze", "reversed", "choice", "chain", "exercise"]
    assert len(deck.lesson) == 1


@pytest.mark.long
def test_the_example_family_passes_the_shared_tests_and_works_in_a_quiz_with_no_other_change(tmp_path):
    shutil.copytree(ROOT / "engine", tmp_path / "engine")
    shutil.copytree(ROOT / "tests", tmp_path / "tests")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    files = re.findall(r"```python\n# (\S+)\n(.*?)```", (DOCS / "families.md").read_text("utf-8"), re.DOTALL)
    for path, source in files:
        (tmp_path / path).write_text(source, "utf-8")
    names = "precision or (can_be_solved and family-fr) or switched_off_is_asked"
    chosen = ["tests/engine", "tests/app/test_quizzes.py", "-k", names]
    report = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", *chosen],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "engine")},
        capture_output=True,
        text=True,
    )
    assert report.returncode == 0, report.stdout
    for proof in ("test_precision_agrees_with_scikit_learn", "renders_in_both_languages[precision]"):
        assert f"{proof} PASSED" in report.stdout


def test_the_routes_in_the_manual_are_those_of_the_api(tmp_path):
    rules = Installation(tmp_path).app.url_map.iter_rules()
    served = {
        (method, re.sub("<.*?>", "{id}", rule.rule.removeprefix("/api/v1")))
        for rule in rules
        if rule.endpoint.startswith("api_")
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert set(re.findall(r"`([A-Z]+) (/\S+)`", (DOCS / "api.md").read_text("utf-8"))) == served


def test_the_commands_and_options_in_the_manual_are_those_of_the_program():
    page = (DOCS / "commands.md").read_text("utf-8")
    assert set(re.findall(r"^\| (?:`ardoise`, )?`ardoise ([a-z-]+)", page, re.MULTILINE)) == set(
        main.commands
    )
    rows = re.findall(r"^\| `(--[a-z-]+).*?` \| (.*?) \|", page, re.MULTILINE)
    described = {(name, option) for option, names in rows for name in re.findall("`(.*?)`", names)}
    offered = {
        (name, option)
        for name, command in main.commands.items()
        for parameter in command.params
        for option in parameter.opts
        if option.startswith("--")
    }
    assert described == offered


def test_the_manual_names_every_setting():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "app").rglob("*.py"))
    table = re.findall(r"^\| `(ARDOISE_\w+)", (DOCS / "commands.md").read_text("utf-8"), re.MULTILINE)
    assert set(table) == set(re.findall(r"ARDOISE_[A-Z_]+", source))
    page = (DOCS / "api.md").read_text("utf-8")
    assert [field.name for field in fields(Settings) if f"`{field.name}`" not in page] == []


def test_the_readmes_exercise_has_ten_lines_and_is_marked_as_it_says():
    page = (ROOT / "README.md").read_text("utf-8")
    [text] = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
    assert len(text.splitlines()) == 10
    assert f"makes {check(text).variants} different questions" in page
    question = next(each for each in draws(text, 200) if "at 20 m/s brakes at 5 m/s²" in each.statement.en)
    examples = re.search(r"At 20 m/s and 5 m/s², (.*) are all right, and `(.*?)` gets", page)
    for answer in re.findall("`(.*?)`", examples[1]):
        assert marks(question, distance=answer) == {"distance": "correct"}
    assert marks(question, distance=examples[2]) == {"distance": "incorrect constant speed"}


def test_the_index_lists_every_page_once_and_the_readme_every_group():
    index = (DOCS / "README.md").read_text("utf-8")
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", index, re.MULTILINE)
    assert sorted([*listed, "README.md"]) == sorted(page.name for page in DOCS.glob("*.md"))
    groups = re.findall(r"^\| \[(.*?)\]\(docs/README", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert groups == re.findall("^## (.*)", index, re.MULTILINE)


def anchors(page):
    """As GitHub makes them from the headings."""
    text = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall("^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", prose(page.read_text("utf-8"))):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)
