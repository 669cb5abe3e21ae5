"""The bundled decks."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.metrics import hinge_loss, r2_score, root_mean_squared_error

from ardoise_cards.notes.course import flaws, read_course
from ardoise_engine.families import catalogue
from tests.engine.oracles.test_trees import gain

DECKS = read_course(Path(__file__).parents[2] / "cards/decks")
NOTES = {note.id: note for deck in DECKS for note in deck.notes}
LEDGER = Path(__file__).parents[1] / "data/published_notes.tsv"


def test_the_course_has_no_flaw_and_schedules_each_of_its_families_once():
    assert flaws(DECKS, catalogue()) == []
    scheduled = [note.fields["family"]["*"] for note in NOTES.values() if note.kind == "exercise"]
    assert len(set(scheduled)) == len(scheduled) >= 34


def test_every_concept_note_is_tagged_and_in_both_languages():
    concepts = [note for note in NOTES.values() if note.kind != "exercise"]
    assert len(concepts) >= 30
    for note in concepts:
        assert note.tags
        assert all(texts.keys() == {"fr", "en"} for texts in note.fields.values()), note.id


def ledger_line(note):
    digest = hashlib.sha256(json.dumps([note.kind, note.fields, note.tags]).encode()).hexdigest()[:12]
    return [note.id, f"{note.revised:%Y-%m-%dT%H:%M}", digest]


def test_a_changed_note_states_a_later_revision_date():
    """Anki ignores a correction that is not newer, and overwrites users' edits with anything that is."""
    published = {line[0]: line for line in map(str.split, LEDGER.read_text("utf-8").splitlines())}
    assert published.keys() <= NOTES.keys(), "ids are permanent; drop a line only to retire its note"
    for note in NOTES.values():
        line = ledger_line(note)
        assert published.get(note.id) == line, (
            f"give {note.id} a later `Revised:` if and only if it changed, then put this in {LEDGER.name}:\n"
            + "\t".join(line)
        )


def minimiser(objective):
    return minimize_scalar(objective, bounds=(-2, 2), options={"xatol": 1e-9}).x


Y, HALFWAY = np.array([0, 2]), np.array([0.5, 1.5])


@pytest.mark.parametrize(
    ("note_id", "written", "stated", "computed"),
    [
        ("reg.residual.sign", "-1.7", -1.7, 3.8 - 5.5),
        ("eval.r2-reading.squared", "0.75", 0.75, r2_score(Y, HALFWAY)),
        ("eval.r2-reading.squared", "= 0.5", 0.5, root_mean_squared_error(Y, HALFWAY) / Y.std()),
        ("trees.error-blind.example", "Zero", 0, gain((4, 2), (3, 1), "error")),
        ("trees.error-blind.example", "1/300", 1 / 300, gain((4, 2), (3, 1), "gini")),
        ("trees.error-tie.pure-leaf", "1/8", 1 / 8, gain((3, 1), (1, 3), "gini")),
        ("trees.error-tie.pure-leaf", "1/6", 1 / 6, gain((2, 4), (2, 0), "gini")),
        ("trees.error-tie.pure-leaf", "1/4", 1 / 4, gain((3, 1), (1, 3), "error")),
        ("trees.error-tie.pure-leaf", "1/4", 1 / 4, gain((2, 4), (2, 0), "error")),
        ("pen.path.l1-threshold", r"\lambda = 2", 0, minimiser(lambda t: (t - 1) ** 2 + 2 * abs(t))),
        (
            "pen.path.l1-threshold",
            r"1 - \lambda/2",
            1 - 1.9 / 2,
            minimiser(lambda t: (t - 1) ** 2 + 1.9 * abs(t)),
        ),
        ("pen.path.l2-minimiser", "1/9", 1 / 9, minimiser(lambda t: (t - 1) ** 2 + 8 * t**2)),
        ("logit.log-loss.keeps-pulling", "-0.119", -0.119, round(-expit(-2), 3)),
        ("svm.hinge.inside-band", "0.6", 0.6, hinge_loss([1, -1], [0.4, -0.4])),
        ("svm.hinge.outliers", "costs 11", 11, hinge_loss([1, -1], [-10, 10])),
        ("svm.hinge.outliers", "about 10", 10, round(np.logaddexp(0, 10), 3)),
    ],
)
def test_a_number_on_a_card_agrees_with_an_oracle(note_id, written, stated, computed):
    assert any(written in texts["en"] for texts in NOTES[note_id].fields.values())
    assert computed == pytest.approx(stated, abs=1e-6)
