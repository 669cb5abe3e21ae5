"""Packages with an odd value, each of which once broke an import or every later export."""

import pytest

from tests.fuzz import packages
from tests.real_anki import import_package, zipped

pytestmark = pytest.mark.every_case

FRONT = "old.col.0.models.0.tmpls.0.qfmt"


@pytest.mark.parametrize(
    "change",
    [
        "old.notes.0.tags b'a b'",
        "new.templates.0.name None",
        rf"{FRONT} '{{{{Front}}}}[$]\ud800[/$]'",
        rf"{FRONT} '<svg>\ud800'",
        "old.revlog.0.ivl 1e300",
    ],
)
def test_a_package_with_an_odd_value_is_shown_exported_and_undone(ardoise, change):
    assert packages.imported_package(change, ardoise)


@pytest.mark.parametrize("value", ["None", "1.5", "'a'"])
def test_no_column_of_a_review_needs_to_hold_an_integer(ardoise, value):
    for column in ("id", "ease", "ivl", "lastivl", "factor", "time", "type"):
        assert packages.imported_package(f"old.revlog.0.{column} {value}", ardoise), column


def test_the_quick_target_passes_on_a_third_of_its_seeds():
    for text in packages.starts()[::3]:
        packages.package(text)


def test_a_note_type_whose_id_no_export_could_hold_is_refused(ardoise):
    places = ("notetypes.0.id", "notes.0.mid", "fields.0.ntid", "templates.0.ntid")
    assert not packages.imported_package("\n".join(f"new.{place} 1e300" for place in places), ardoise)


@pytest.mark.parametrize(
    ("given", "kept"), [((1e300, -1e300, -1), [2**31 - 1, -(2**31), 0]), ((None, 7.5, None), [0, 7, 0])]
)
def test_anki_takes_back_reviews_whose_figures_were_out_of_range(ardoise, anki, given, kept):
    change = "old.revlog.0.ivl {}\nold.revlog.0.lastivl {}\nold.revlog.0.factor {}".format(*given)
    ardoise.bring(zipped(ardoise.folder / "odd.apkg", packages.changed_package(change)))
    import_package(anki, ardoise.package(deck="a", with_progress=True))
    assert kept in anki.db.all("SELECT ivl, lastIvl, factor FROM revlog")
