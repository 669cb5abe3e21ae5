import itertools
import re
from html.parser import HTMLParser
from random import Random
from string import punctuation

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ardoise_cards.notes import cloze, markup
from ardoise_cards.notes.faces import faces
from ardoise_cards.notes.markup import problems, render
from ardoise_cards.notes.maths import to_mathml
from ardoise_cards.notes.note import Kind
from ardoise_cards.notes.wrapping import unwrapped
from ardoise_messages import RefusalError

COMMONMARK = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def formulas(text):
    return re.findall(r"<tex (\w+)>(.*?)</tex>", render(text, lambda f: f"<tex {f.kind}>{f.content}</tex>"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("so $f*g*h$, $a_1 + b_1$", [("inline", "f*g*h"), ("inline", "a_1 + b_1")]),
        (r"mid \(a\) line \[b\] and $$c$$ too", [("inline", "a"), ("display", "b"), ("display", "c")]),
        (r"$$a \\[2pt] b$$", [("display", r"a \\[2pt] b")]),
        ("| p |\n|---|\n| $P(A|B)$ |", [("inline", "P(A|B)")]),
        (r"$3 \$$", [("inline", r"3 \$")]),
        ("$5 or $6", []),
        ("5 $ ou 6 $", []),
        ("5$ ou 6$", []),
        (r"\$a\$", []),
        ("`$a$` and\n```\n$b$\n```", []),
        ("$a\n\nb$", []),
    ],
)
def test_maths_is_found_before_markdown_and_prices_are_not_maths(text, expected):
    assert formulas(text) == expected


def test_a_formula_that_fails_shows_its_source():
    assert (
        render(r"$\nope<b$ **ok**") == r'<p><code class="bad-maths">\nope&lt;b</code> <strong>ok</strong></p>'
    )


def test_common_shorthands_render():
    assert problems(r"$\argmin_{w \in \R^d} \bm w + \mathds{1} % why" + "\n+ 1$") == []


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


PIECES = [
    *"$`*[]()\"' \n|\\",
    *(
        "<script>",
        "<img src=x onerror=f()>",
        r'$\text{" onclick="f()}$',
        "](javascript:f())",
        '](x "',
        "![a](b)",
    ),
    *("{{1::", "}}", "::", "\u2e000\u2e01", "\u2e02", "a"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_an_authors_text_never_becomes_script(text):
    html = render(text)
    try:
        html += faces(Kind.CLOZE, {"text": {"*": text}}, "c1", "fr").back
    except RefusalError as error:
        assert text[error.message.offset :].startswith("{{")  # noqa: PT017
    for tag, attributes in Tags(html).found:
        assert tag not in ("script", "img")
        assert not any(name.startswith("on") for name in attributes)
        assert not attributes.get("href", "").startswith("javascript")


def test_a_formula_in_a_links_title_stays_text():
    assert Tags(render(r'[a](b "$\text{x}$")')).found[1] == ("a", {"href": "b", "title": r"$\text{x}$"})


def gaps(text):
    found = []
    cloze.rewrite(text, lambda gap: found.append((gap.number, gap.text, gap.hint, gap.in_maths)) or gap.text)
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$a = {{1::\frac{1}{\sqrt{n}}}}$", [(1, r"\frac{1}{\sqrt{n}}", "", True)]),
        (r"$\frac{{{1::a}}}{b}$", [(1, "a", "", True)]),
        (r"{{1::$\{x\}}$}}", [(1, r"$\{x\}}$", "", False)]),
        ("{{c2::Paris::city}}", [(2, "Paris", "city", False)]),
        ("{{1::X[::2]}}", [(1, "X[::2]", "", False)]),
        ("{{1::`a::b`}}", [(1, "`a::b`", "", False)]),
        ("{{1::]0, 1]::interval}}", [(1, "]0, 1]", "interval", False)]),
        ("{{1::a {{2::b}} c}}", [(2, "b", "", False), (1, "a b c", "", False)]),
    ],
)
def test_cloze_scanning_balances_braces(text, expected):
    assert gaps(text) == expected


def test_a_cloze_card_hides_its_own_gap_only():
    fields = {"text": {"*": "{{1::alpha}} $x = {{2::987}}$"}, "extra": {"*": "because"}}
    first, second = (faces(Kind.CLOZE, fields, slot, "en") for slot in ("c1", "c2"))
    assert ("alpha" in first.front, "987" in first.front, "because" in first.front) == (False, True, False)
    assert ("alpha" in second.front, "987" in second.front) == (True, False)
    assert "<mark>alpha</mark>" in first.back
    assert '<mrow class="gap"><mn>987</mn></mrow>' in second.back


def test_a_reverse_card_swaps_the_sides_and_falls_back_on_the_language_there_is():
    shown = faces(
        Kind.REVERSED, {"question": {"fr": "pente", "en": "slope"}, "answer": {"fr": "dy"}}, "reverse", "en"
    )
    assert (shown.front, shown.back) == ("<p>dy</p>", "<p>slope</p>")


@pytest.mark.parametrize(
    ("defined", "plain"),
    [
        (r"\newcommand{\n}[1]{\lVert#1\rVert}\n x + \n{ab}", r"\lVert x\rVert + \lVert ab\rVert"),
        (r"\newcommand\p[2][2]{#2^{#1}}\p x \p[3]{y}", "x^{2} y^{3}"),
        (r"\def\f#1#2{\frac{#1}{#2}}\f a\alpha", r"\frac{a}{\alpha}"),
        (r"\let\old\vec\renewcommand{\vec}[1]{\old{\mathbf #1}}\vec v", r"\vec{\mathbf v}"),
        (r"\def\so{\implies}a \so b", r"a \implies b"),
        (r"\def\a{x}\def\b{\alpha}\sin\a\b y", r"\sin x\alpha y"),
    ],
)
def test_a_macro_gives_what_its_body_would(defined, plain):
    assert to_mathml(defined, False) == to_mathml(plain, False)


@pytest.mark.parametrize(
    "tex",
    [
        "{" * 9000 + "}" * 9000,
        r"\def\x{" + "{" * 100 + r"\x" + "}" * 100 + r"}\x",
        r"\def\x#1{\x{#1#1}}\x a",
        r"\let\d\def\d\x{" + "{" * 100 + r"\x" + "}" * 100 + r"}\x",
        r"\gdef\x{" + "{" * 100 + r"\x" + "}" * 100 + r"}\x",
    ],
    ids=["groups", "recursion", "doubling", "alias", "global"],
)
def test_a_formula_that_would_overflow_the_converters_stack_is_refused(tex):
    with pytest.raises(RefusalError):
        to_mathml(tex, False)


@pytest.mark.parametrize(
    ("text", "breaks"),
    [
        ("un\ndeux", 1),
        ("$a$\n**b**\n$c$", 2),
        ("- un\n  deux\n- trois", 1),
        ("un\n\ndeux", 0),
        ("un\n$$a\n+ b$$\ndeux", 0),
    ],
)
def test_a_line_break_is_kept_unless_a_block_already_makes_it(text, breaks):
    assert render(text).count("<br") == breaks


def test_a_gap_around_a_displayed_formula_adds_no_blank_line():
    card = faces(Kind.CLOZE, {"text": {"*": "un\n{{1::$$a$$}}\ndeux"}}, "c1", "fr")
    assert (card.front.count("<br"), card.back.count("<br")) == (2, 0)


def test_unwrapping_joins_the_lines_of_paragraphs_and_nothing_else():
    blocks = "\n$$a\n+ b$$\nso\n\n| a |\n|---|\n| 1 |\n\n- x\n- y"
    assert unwrapped(f"one\n$2$\nthree{blocks}") == f"one $2$ three{blocks}"


@pytest.mark.parametrize(
    ("text", "is_flagged"),
    [
        (r"$p = 95% \pm 2%$", True),
        ("$$a % why\n+ 5%$$", True),
        (r"$$a \\% b$$", True),
        (r"$p = 95\% \pm 2\%$, or 95%", False),
        ("$$a % why\n$$", False),
    ],
)
def test_a_percent_sign_that_hides_the_end_of_a_formula_is_flagged(text, is_flagged):
    assert [r"Write \% for" in str(message) for message in problems(text)] == [True] * is_flagged


def test_the_spacing_between_two_rows_is_not_printed():
    rows = r"\begin{aligned}a&=b\\%s c&=d\end{aligned}"
    assert to_mathml(rows % "[4pt]", True) == to_mathml(rows % "", True)


def plainly(html):
    return html.strip().replace("&quot;", '"').replace("\xa0", " ")


def as_commonmark(text):
    return plainly(COMMONMARK.render(text))


def test_a_line_without_formulas_or_images_renders_as_commonmark():
    rng = Random(0)
    signs = [*punctuation, *"\n\r\0\t\x0b\x0c\x1c\x85\xa0\u2028\u2e00\u2e02«»²1", "  ", "**", "~~", "\n\n"]
    marked = [
        "$x$",
        "$$y$$",
        "*a*",
        "_a_",
        "~~a~~",
        "`a`",
        "[a](b)",
        "![a](b)",
        "&amp;",
        "<a:b>",
        "<ab:c>",
        "\n===",
    ]
    pieces = [*signs, *marked, *["été", "a", " "] * 20]
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(5000)]
    lines = [text for text in texts if not re.search(r"[$\n\r]|!\[|\\[(\[]", text)]
    assert len(lines) > 3000
    assert [plainly(render(line)) for line in lines] == list(map(as_commonmark, lines))


def test_emphasis_renders_as_commonmark():
    rng = Random(0)
    pieces = ["*", "**", "*a*", "**été**", "**a, 1**", "a", "²", " ", " :", "« ", "(", ".", "_", "$x$"]
    texts = ["a" + "".join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(3000)]
    texts = [text for text in texts if "$$" not in text]
    rendered = [plainly(render(text, lambda _formula: "$x$")) for text in texts]
    assert sum("<em>" in html or "<strong>" in html for html in rendered) > 300
    assert rendered == list(map(as_commonmark, texts))


def test_a_line_does_not_break_before_a_sign_that_french_sets_after_a_space():
    assert "270\xa0€, ou 5\xa0%\xa0?" in render("Est-ce 270 €, ou 5 % ?", str)


def test_a_plain_line_reads_the_same_without_the_markdown_parser(monkeypatch):
    pieces = ["mot", "1.", " ", "**", "**gras**", "($x$),", "« ", " ?", "\u00a0", ">", "-", "]", '"', "_"]
    lines = ["".join(each) for each in itertools.product(["a", "**", "$y$", "#"], pieces, pieces)]
    skipping = [markup.render(line) for line in lines]
    monkeypatch.setattr(markup, "_PLAIN_LINE", re.compile("(?!)"))
    assert skipping == [markup.render(line) for line in lines]
