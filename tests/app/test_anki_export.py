"""Exports, read back by Anki's own backend."""

import html
import io
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ardoise.config import bundled
from ardoise.services.library import course
from ardoise_cards.exchange.anki.model import AnkiCard, AnkiNote
from ardoise_cards.exchange.anki.note_types import NOTE_TYPES
from ardoise_cards.exchange.anki.writer import write_package
from ardoise_cards.notes import cloze, lists
from ardoise_cards.notes.course import read_course
from ardoise_cards.notes.note import field_text
from ardoise_engine.families import catalogue
from tests.authoring import writing
from tests.course.bundled import DEFINITIONS
from tests.real_anki import formulas, import_package


def export(ardoise, language="fr", deck=None):
    return ardoise.package(lang=language, deck=deck)


def squeezed(tex):
    return re.sub(r"[\s{}]", "", tex)


def written(markdown):
    return sorted(map(squeezed, re.findall(r"\$([^$]+)\$", markdown.replace("$$", "$"))))


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.sqlite
@pytest.mark.long
def test_anki_renders_every_card_with_its_maths_intact(ardoise, anki, language):
    notes = {note.id: note for deck in read_course(bundled("cards/decks")) for note in deck.notes}
    assert len(import_package(anki, export(ardoise, language)).new) == len(notes)
    assert anki.card_count() == ardoise.get("/cards")["total"]
    assert list(anki.get_empty_cards().notes) == []
    for card in map(anki.get_card, anki.find_cards("")):
        note = notes[card.note().guid.split(":")[2]]
        front, back = card.question(), card.answer()
        assert not re.search(r"\{\{|\$|[\u2e00-\u2e05]", front + back), note.id
        assert front != back
        if note.kind == "exercise":
            assert len(set(front.split('class="variant"')[1:])) == back.count('class="variant"') / 2 == 20
            family = field_text(note.fields, "family", language)
            first = catalogue()[family].question(0) if family else writing.draw(DEFINITIONS[note.id])
            for side, source in ((front, first.statement), (back, first.solution)):
                assert set(written(source[language])) <= set(map(squeezed, formulas(side))), note.id
            continue
        # A choice's back follows its front, which has shown each option once already.
        options = lists.options(note.fields["choices"][language]) if note.kind == "choice" else []
        texts = [field_text(note.fields, name, language) for name in note.fields]
        source = "\n".join([*texts, *(option.text for option in options)])
        assert sorted(map(squeezed, formulas(back))) == written(cloze.revealed(source)), note.id
    assert anki.fix_integrity()[1]
    media = anki.media.check()
    assert (list(media.missing), list(media.unused)) == ([], [])


def test_an_exercise_takes_its_options_and_figures_to_anki(ardoise, anki):
    import_package(anki, export(ardoise, "en", "ml::svm"))
    [card] = map(anki.get_card, anki.find_cards('"Title:Support vectors"'))
    assert card.question().count("<ul>") == 2 * 20
    assert (card.question().count("<figure>"), card.answer().count("<figure>")) == (0, 20)


def test_new_cards_keep_their_decks_tags_and_order(ardoise, anki):
    import_package(anki, export(ardoise, deck="ml::arbres"))
    assert {deck.name for deck in anki.decks.all_names_and_ids()} == {"Default", "ml", "ml::arbres"}
    first = anki.get_card(anki.find_cards("", order="c.due")[0]).note()
    assert first.guid == "ardoise:ardoise:trees.error-is-a-tent.formula:basic:fr"
    assert first.tags == ["trees.error-is-a-tent"]


@pytest.mark.sqlite
@pytest.mark.long
def test_a_second_import_adds_nothing_even_from_another_install(ardoise, anki, elsewhere):
    count = len(import_package(anki, export(ardoise)).new)
    elsewhere.wait(days=30)
    again = import_package(anki, export(elsewhere))
    assert (len(again.new), len(again.updated), len(again.duplicate)) == (0, 0, count)


def test_the_other_language_comes_in_beside_the_first(ardoise, anki):
    count = len(import_package(anki, export(ardoise, "fr", "ml::svm")).new)
    assert len(import_package(anki, export(ardoise, "en", "ml::svm")).new) == count


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.long
def test_a_corrected_typo_updates_that_note_in_place_and_spares_edits_to_others(
    ardoise, anki, tmp_path, dated
):
    import_package(anki, export(ardoise))
    [corrected], [edited] = (
        anki.find_notes(f"tag:{query}")
        for query in ("reg.residual Back:*surestime*", "reg.mse Back:*compensent*")
    )
    mine = anki.get_note(edited)
    mine["Back"] = "my own words"
    anki.update_note(mine)
    cards = anki.find_cards("")

    file = shutil.copytree(bundled("cards/decks"), tmp_path / "course") / "01-regression.md"
    text = file.read_text("utf-8").replace("le modèle **surestime**", "le modèle vise trop haut")
    if dated:
        text = re.sub(r"(## reg.residual.sign\n(?:.+\n)*?Revised:).*", r"\1 2027-02-01", text)
    file.write_text(text, "utf-8")
    course.load(ardoise.database, file.parent, ardoise.now)

    result = import_package(anki, export(ardoise))
    assert (list(result.new), [note.id.nid for note in result.updated]) == ([], [corrected])
    assert "vise trop haut" in anki.get_note(corrected)["Back"]
    assert anki.get_note(edited)["Back"] == "my own words"
    assert anki.find_cards("") == cards


@pytest.fixture
def rendered(ardoise, anki, tmp_path):
    """The sides of each card that Anki makes of one note."""

    def rendered(note):
        (tmp_path / "mine.md").write_text(f'+++\ndeck = "mine"\n+++\n## a\n{note}', "utf-8")
        ardoise.bring(tmp_path / "mine.md")
        import_package(anki, export(ardoise, deck="mine"))
        outputs = (anki.get_card(card).render_output() for card in anki.find_cards("", order="c.ord"))
        return [(output.question_text, output.answer_text) for output in outputs]

    return rendered


def visible(side):
    return html.unescape(re.sub(r"<[^>]*>", "", side)).strip()


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("$a<b$ et $c>d$ & e", r"\(a<b\) et \(c>d\) & e"),
        (r"l'erreur $3 \$ + f*g*h$", r"l'erreur \(3 \$ + f*g*h\)"),
        ("$$a % why\n+ b$$", r"\[a + b\]"),
        (r"$\bm w \in \R$", r"\(\boldsymbol w \in {\mathbb{R}}\)"),
        (r"$\argmin \mathds 1$", r"\(\operatorname*{arg\,min} \mathbb 1\)"),
        ("<b>[sound:a.mp3]</b>", "<b>[sound:a.mp3]</b>"),
    ],
)
def test_a_field_shows_in_anki_as_it_was_written(rendered, written, shown):
    [(front, _)] = rendered(f"Q: {written}\nA: b")
    assert visible(front) == shown


@pytest.mark.parametrize(
    ("written", "fronts", "back"),
    [
        (r"$s = {{1::\frac{1}{\sqrt{n}}}}$", [r"\(s = { [...] }\)"], r"\(s = { \frac{1}{\sqrt{n}} }\)"),
        ("a {{1::`X[::2]`}}", ["a [...]"], "a X[::2]"),
        ("{{3::Paris::city}}", ["[city]"], "Paris"),
        ("{{1::a {{2::b}}}}", ["[...]", "a [...]"], "a b"),
    ],
)
def test_a_cloze_hides_exactly_its_content_in_anki(rendered, written, fronts, back):
    cards = rendered(f"Cloze: {written}")
    assert [visible(front) for front, _ in cards] == fronts
    assert {visible(answer) for _, answer in cards} == {back}


def test_a_choice_keeps_its_verdicts_for_the_back_in_anki(rendered):
    [(front, back)] = rendered("Q: Which?\nChoices:\n- [ ] up\n  > Too high.\n- [x] down\n  > Just so.")
    assert re.findall(r">([^<]+)<", front) == ["Which?", "up", "down"]
    answer = back.partition('id="answer"')[2]
    assert re.findall(r">([^<]+)<", answer) == ["✗", "up", "Too high.", "✓", "down", "Just so."]


def test_a_chain_shows_its_links_in_order_on_the_back_in_anki(rendered):
    [(front, back)] = rendered("Q: How?\nChain:\n1. split\n2. fit")
    assert visible(front) == "How?"
    assert [visible(link) for link in re.findall(r"<li>.*?</li>", back, re.DOTALL)] == ["split", "fit"]


def test_a_moving_figure_is_a_still_image_with_its_values_in_anki(rendered, anki):
    [(_, back)] = rendered("Q: a\nA: ![](figure:penalty)")
    [name] = re.findall(r'<img src="(.*?)"', back)
    assert "avec pénalité" in "".join(ElementTree.parse(Path(anki.media.dir(), name)).getroot().itertext())
    assert re.fullmatch(r"[0-9a-f]{32}\.svg", name)
    assert "Force λ = 2" in back
    assert "<td>0,333</td><td>0</td>" in back
    assert "<input" not in back


def test_the_six_note_types_never_change(ardoise, anki):
    notes = [
        AnkiNote(kind, t, ["{{c1::a}}"] * len(t.fields), [], ardoise.now, [AnkiCard("forward", "d", 0)])
        for kind, t in NOTE_TYPES.items()
    ]
    package = io.BytesIO()
    write_package(package, notes, len(notes), [], ardoise.learner.policy, ardoise.now)
    import_package(anki, package.getvalue())
    types = {note.guid: note.note_type() for note in map(anki.get_note, anki.find_notes(""))}
    assert {
        kind: (t["id"], " ".join(f["name"] for f in t["flds"]), len(t["tmpls"])) for kind, t in types.items()
    } == {
        "basic": (1790000000100, "Front Back Extra Spare", 1),
        "reversed": (1790000000200, "Front Back Extra Spare", 2),
        "cloze": (1790000000300, "Text Extra Spare", 1),
        "choice": (1790000000400, "Question Options Answer Extra Spare", 1),
        "chain": (1790000000500, "Prompt Links Extra Spare", 1),
        "exercise": (1790000000600, "Title Questions Solutions Spare", 1),
    }
    assert [field["id"] for field in types["cloze"]["flds"]] == [1790000000301, 1790000000302, 1790000000303]


@pytest.mark.sqlite
def test_someone_elses_ardoise_shows_one_variant_of_an_exported_exercise(ardoise, elsewhere):
    exercise = (
        "Title: Twice\nGiven:\n  n = 11 to 19\nQ: Double <<n>>.\nAnswer: x = 2 * n\nSolution: Add it again."
    )
    ardoise.own_deck("mine", 1, exercise)
    report = elsewhere.bring(ardoise.saved_package(deck="mine"))
    [card] = elsewhere.get("/cards", deck="mine")["cards"]
    assert (card["front"].count("Double"), card["back"].count("Add it again")) == (1, 1)
    assert not any("hides text" in str(each.reason) for each in report.skipped)
