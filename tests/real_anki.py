"""Anki's own backend, as an oracle for what an export looks like there, and as a maker of packages."""

import html
import re
import zipfile
from pathlib import Path

from anki.collection import ExportAnkiPackageOptions, ImportAnkiPackageOptions, ImportAnkiPackageRequest

CONTAINERS = ("anki2.apkg", "anki21.apkg", "anki21b.apkg", "anki21.colpkg", "anki21b.colpkg")


def import_package(collection, content):
    path = Path(collection.path).with_name("package.apkg")
    path.write_bytes(content)
    options = ImportAnkiPackageOptions(with_scheduling=True, with_deck_configs=True)
    return collection.import_anki_package(
        ImportAnkiPackageRequest(package_path=str(path), options=options)
    ).log


def export_package(collection, container="anki21b.apkg"):
    path, is_legacy = Path(collection.path).with_name(container), "21b" not in container
    if path.suffix == ".colpkg":
        collection.export_collection_package(str(path), include_media=True, legacy=is_legacy)
        collection.reopen()
        return path
    options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True, legacy=is_legacy)
    collection.export_anki_package(out_path=str(path), options=options, limit=None)
    if container == "anki2.apkg":  # Anki no longer writes it, but it differs only by its member's name.
        found = members(path)
        found["collection.anki2"] = found.pop("collection.anki21")
        del found["meta"]
        zipped(path, found)
    return path


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def add_note(collection, *fields, note_type="Basic", deck="mine", tags=()):
    note = collection.new_note(collection.models.by_name(note_type))
    note.fields[: len(fields)], note.tags = fields, list(tags)
    collection.add_note(note, collection.decks.id(deck))
    return note


def add_note_type(collection, name, fields, front, back, is_cloze=False):
    models = collection.models
    note_type = models.new(name) | {"type": int(is_cloze)}
    for field in fields:
        models.add_field(note_type, models.new_field(field))
    models.add_template(note_type, models.new_template("One") | {"qfmt": front, "afmt": back})
    models.add(note_type)


def answer(collection, card_id, rating):
    card = collection.get_card(card_id)
    card.start_timer()
    collection.sched.answerCard(card, rating)
    return collection.get_card(card_id)


def formulas(side):
    """What MathJax would typeset. A tag inside a formula would cut it in two, so none is allowed."""
    side = re.sub(r"<(script|style)>.*?</\1>", "", side, flags=re.DOTALL)
    found = [inline or display for inline, display in re.findall(r"\\\((.*?)\\\)|\\\[(.*?)\\\]", side)]
    assert not any("<" in formula for formula in found)
    return list(map(html.unescape, found))


def words(side):
    """The visible text, without its spaces, sounds and formulas."""
    hidden = r"<(script|style|math)\b.*?</\1>|<!--.*?-->|<span class=\"missing\">.*?</span>|</?[a-zA-Z][^>]*>"
    unread = r"\[anki:play.*?\]|\\\(.*?\\\)|\\\[.*?\\\]|\s"
    return re.sub(unread, "", html.unescape(re.sub(hidden, "", side, flags=re.DOTALL)), flags=re.DOTALL)
