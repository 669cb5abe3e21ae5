"""The style sheets share one set of tokens, and each deck has a colour."""

import re
from itertools import combinations
from pathlib import Path

import pytest

from ardoise import web
from ardoise.web.deck_colours import hue

pytestmark = pytest.mark.sqlite

WEB = Path(web.__file__).parent
SHEETS = {
    path.name: re.sub(r"/\*.*?\*/", "", path.read_text("utf-8"), flags=re.DOTALL)
    for path in WEB.glob("static/css/*.css")
}
# A colour made `from` another one, as an author's own colours are, is not a new colour.
RAW_COLOUR = re.compile(
    r"#[0-9a-f]{3,8}\b|\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch))\((?!from)"
    r"|(?<![\w-])(?:white|black|gr[ae]y|red|green|blue|yellow|orange)(?![\w-])",
    re.IGNORECASE,
)
RAW_SIZE = re.compile(r"font(?:-size)?:[^/]*?\d(?:px|rem)")


def faults(pattern):
    return [
        (name, declaration.strip())
        for name, text in SHEETS.items()
        if name != "tokens.css"
        for block in re.findall(r"\{([^{}]*)\}", text)
        for declaration in block.split(";")
        if pattern.search(declaration)
    ]


@pytest.mark.parametrize("pattern", [RAW_COLOUR, RAW_SIZE], ids=["colour", "size"])
def test_only_the_tokens_name_a_colour_or_a_size_of_type(pattern):
    assert faults(pattern) == []


def test_every_token_in_use_is_defined():
    styles = "".join(SHEETS.values())
    templates = "".join(path.read_text("utf-8") for path in WEB.glob("templates/*.html"))
    used = set(re.findall(r"var\((--[\w-]+)\)", styles))
    defined = set(re.findall(r"(--[\w-]+):", styles + templates))
    assert "--ink" in used
    assert {name for name in used - defined if not name.startswith("--own-")} == set()


def test_any_five_decks_made_in_a_row_are_far_apart_in_hue():
    for first in range(1, 500):
        for one, other in combinations(map(hue, range(first, first + 5)), 2):
            assert 50 <= abs(one - other) <= 310


def test_a_learners_deck_has_a_colour_that_survives_renaming(ardoise):
    def hues(deck):
        return set(re.findall(r"--hue: (\d+)", ardoise.client.get(f"/cards?deck={deck}").text))

    ardoise.own_deck("first", 1)
    ardoise.own_deck("second", 1)
    [first], [second] = hues("first"), hues("second")
    ardoise.client.post("/decks/rename", data={"deck": "first", "name": "renamed"})
    assert hues("renamed") == {first} != {second}


def test_no_sentence_runs_into_the_next():
    """Jinja drops the line break after a tag and the indent before one, so nothing would part these two."""
    glued = re.compile(r'[.!?]"[^\n"]*\}\}\{% endif %\}\n *\{% if [^%]*%\}\s*\{\{ (?:_|ngettext)\(')
    templates = sorted((WEB / "templates").glob("*.html"))
    assert [path.name for path in templates if glued.search(path.read_text(encoding="utf-8"))] == []
