"""Anki's templates and clozes against Anki, and what becomes of a stranger's HTML."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ardoise_cards.exchange.anki import display, schema_11, templates
from ardoise_cards.exchange.anki.model import Field, NoteType, Template
from tests.real_anki import add_note, words

texts = st.sampled_from(["a", "b c", "<b>d</b>", "子[し]", "x::y", "{e}", "&amp;", "<br>", ""])
clozed = st.recursive(
    texts,
    lambda inner: (
        st.builds("{{{{c{}::{}}}}} ".format, st.sampled_from(["1", "2", "1,2"]), inner)
        | st.builds(str.__add__, inner, inner)
    ),
    max_leaves=6,
)
filters = st.sampled_from(["", "text:", "hint:", "furigana:", "kana:", "kanji:", "text:furigana:", "addon:"])
tags = st.builds("{{{{{}{}}}}}".format, filters, st.sampled_from(["Text", "Back Extra"])) | st.sampled_from(
    ["{{Tags}}", "{{ Type }}", "{{Card}}", "{{cloze-only:Text}}", "<!-- {{Text}} -->", "t"]
)
sections = st.recursive(
    tags,
    lambda inner: (
        st.builds(
            "{{{{{0}{1}}}}}{2}{{{{/{1}}}}}".format,
            st.sampled_from("#^"),
            st.sampled_from(["Back Extra", "c2"]),
            inner,
        )
        | st.builds(str.__add__, inner, inner)
    ),
    max_leaves=5,
)


def shown(html, front="{{A}}", latex_header="", files=()):
    note_type = NoteType(1, "T", (Field("A"),), (Template("One", front, ""),), latex_header=latex_header)
    card = templates.Card(note_type, [html], "forward")
    return display.faces(card, lambda name: f"/media/{name}" if name in files else None).front


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(clozed, texts, sections, sections)
def test_a_card_reads_as_it_does_in_anki(anki, text, extra, front, back):
    stored = anki.models.by_name("Cloze")
    template = stored["tmpls"][0] | {
        "qfmt": "{{cloze:Text}}" + front,
        "afmt": "{{FrontSide}}{{cloze:Text}}" + back,
    }
    note = anki.new_note(stored)
    note.fields, note.tags = [text, extra], ["t1", "t2"]
    note_type = schema_11.to_note_type(stored | {"tmpls": [template]})
    slots = templates.slots(note_type, note.fields)
    assert slots == [f"c{number}" for number in sorted(note.cloze_numbers_in_fields())]
    for slot in slots:
        theirs = note.ephemeral_card(int(slot[1:]) - 1, custom_template=template)
        ours = display.faces(templates.Card(note_type, note.fields, slot, note.tags), lambda _: None)
        assert [words(ours.front), words(ours.back)] == [words(theirs.question()), words(theirs.answer())]


@pytest.mark.parametrize(
    ("html", "options", "same_as"),
    [
        ("x^2", {"front": r"\({{A}}\)"}, r"\(x^2\)"),
        (r"\(a&nbsp;&lt;<br> <b>b</b>\)", {}, r"\(a &lt; b\)"),
        ("[$]x^2[/$] [$$]y[/$$]", {}, r"\(x^2\) \[y\]"),
        (
            r"\(\newcommand{\R}[1]{\hat #1}\DeclareMathOperator{\tr}{tr}\)\(\tr\R x\)",
            {},
            r"\(\operatorname{tr}\hat x\)",
        ),
        (r"[$]\half[/$]", {"latex_header": r"\usepackage{a} \def\half{\frac12} % {"}, r"\(\frac12\)"),
        (r"\(\require{cancel}\cancel x\)", {}, r"\(\cancel x\)"),
        (r"\begin{align*}a&amp;=b\end{align*}", {}, r"\[\begin{align*}a&amp;=b\end{align*}\]"),
    ],
)
def test_maths_is_found_as_real_decks_write_it(html, options, same_as):
    found = re.findall("<math.*?</math>", shown(html, **options))
    assert found == re.findall("<math.*?</math>", shown(same_as)) != []


def test_code_prices_and_failed_formulas_show_as_written():
    assert "<math" not in shown(r"<code>\(a\)</code> $5 or $6")
    assert r'<code class="bad-maths">\nosuch &lt;</code>' in shown(r"\(\nosuch &lt;\)")
    assert r'<code class="bad-maths">\tikz</code>' in shown(r"[latex]\tikz[/latex]")


def test_clozes_make_the_cards_that_anki_makes_however_high_their_numbers(anki):
    note = add_note(anki, "{{c499::a}} {{c500::b}} {{c501::c}} {{c9999::d}}", note_type="Cloze")
    slots = templates.slots(schema_11.to_note_type(note.note_type()), note.fields)
    assert set(slots) == {f"c{card.ord + 1}" for card in note.cards()} == {"c499", "c500"}


def test_a_typed_answer_waits_for_the_back():
    note_type = NoteType(
        1, "T", (Field("A"), Field("B")), (Template("One", "{{A}}{{type:B}}", "{{FrontSide}}"),)
    )
    faces = display.faces(templates.Card(note_type, ["q", "a"], "forward"), lambda _: None)
    assert (words(faces.front), words(faces.back)) == ("q", "qa")


HOSTILE = [
    *(
        "<script>go()</script>",
        "<style>@import 'x'</style>",
        "<svg onload=go()>",
        "<iframe src=//x>",
        "<form>",
    ),
    *(
        "<img src=x onerror=go()>",
        "<img src=//x/a.png>",
        "<img src=a.png srcset=//x>",
        "<video poster=//x src=a.mp3>",
    ),
    *("<a href=javascript:go()>", "<a href=/import>", "<link rel=stylesheet href=//x>", "<base href=//x>"),
    *(
        '<p style="color:red;background:url(//x);position:fixed">',
        '<p style="color:url(//x)" id=grades class=actions>',
    ),
    *(
        '<img alt="',
        '<a href="https://x/',
        '<p lang="',
        '">',
        '"',
        " onclick=go() ",
        "</div>",
        "<table>",
        "<code>",
    ),
    *(
        r"\(",
        r"\)",
        r"\text{",
        "}",
        "[sound:",
        "a.mp3",
        "]",
        "[latex]",
        "[/latex]",
        "&lt;img src=x onerror=go()&gt;",
    ),
]


class Inspector(HTMLParser):
    depth = 0

    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "style", "svg", "iframe", "form", "link", "base")
        self.depth += tag == "div"
        for name, value in attributes:
            assert not name.startswith("on")
            assert name not in ("id", "srcset", "poster")
            assert name != "src" or value.startswith("/media/")
            assert name != "href" or value.startswith("https://")
            assert name != "style" or not re.search("url|position", value)
            assert name != "class" or "actions" not in value

    def handle_endtag(self, tag):
        self.depth -= tag == "div"
        assert self.depth >= 0


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(HOSTILE), max_size=8))
def test_no_html_runs_a_script_loads_from_elsewhere_or_leaves_its_box(pieces):
    inspector = Inspector()
    inspector.feed(shown("".join(pieces), files=["a.png", "a.mp3"]))
    assert inspector.depth == 0
