"""Ardoise's six Anki note types.

Anki updates a note only if its type is unchanged, so the ids, fields and templates listed here are
permanent: never add, remove or reorder one. Each type keeps a spare field for later needs.
"""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

_STYLE = files(__package__).joinpath("card.css").read_text("utf-8")
_PICK_VARIANT = files(__package__).joinpath("pick_variant.js").read_text("utf-8")
_EXTRA = '{{#Extra}}<div class="extra">{{Extra}}</div>{{/Extra}}'
_RULE = '<hr id="answer">'


@dataclass(frozen=True)
class Template:
    name: str
    front: str
    back: str


@dataclass(frozen=True)
class NoteType:
    id: int
    name: str
    fields: tuple[str, ...]
    templates: tuple[Template, ...]
    is_cloze: bool = False


def _two_sided(name: str, front: str, back: str) -> Template:
    return Template(name, front, "{{FrontSide}}" + _RULE + back + _EXTRA)


def _exercise_side(side: str, body: str) -> str:
    return f'<div id="exercise" data-side="{side}">{body}</div><script>\n{_PICK_VARIANT}</script>'


_FORWARD = _two_sided("Forward", "{{Front}}", "{{Back}}")
_STATEMENT = '<h2>{{Title}}</h2><div class="pool">{{Questions}}</div>'

NOTE_TYPES = {
    "basic": NoteType(1_790_000_000_100, "Ardoise Basic", ("Front", "Back", "Extra", "Spare"), (_FORWARD,)),
    "reversed": NoteType(
        1_790_000_000_200,
        "Ardoise Reversed",
        ("Front", "Back", "Extra", "Spare"),
        (_FORWARD, _two_sided("Reverse", "{{Back}}", "{{Front}}")),
    ),
    "cloze": NoteType(
        1_790_000_000_300,
        "Ardoise Cloze",
        ("Text", "Extra", "Spare"),
        (Template("Cloze", "{{cloze:Text}}", "{{cloze:Text}}" + _EXTRA),),
        is_cloze=True,
    ),
    "choice": NoteType(
        1_790_000_000_400,
        "Ardoise Choice",
        ("Question", "Options", "Answer", "Extra", "Spare"),
        (_two_sided("Choice", "{{Question}}{{Options}}", "{{Answer}}"),),
    ),
    "chain": NoteType(
        1_790_000_000_500,
        "Ardoise Chain",
        ("Prompt", "Links", "Extra", "Spare"),
        (_two_sided("Chain", "{{Prompt}}", "{{Links}}"),),
    ),
    "exercise": NoteType(
        1_790_000_000_600,
        "Ardoise Exercise",
        ("Title", "Questions", "Solutions", "Spare"),
        (
            # No {{FrontSide}} on the back: it would run the front's script, and pick again.
            Template(
                "Exercise",
                _exercise_side("front", _STATEMENT),
                _exercise_side("back", _STATEMENT + _RULE + '<div class="pool">{{Solutions}}</div>'),
            ),
        ),
    ),
}


def as_schema_11(note_type: NoteType) -> dict[str, Any]:
    field_defaults = {"sticky": False, "rtl": False, "font": "Arial", "size": 20}
    return {
        "id": note_type.id,
        "name": note_type.name,
        "type": int(note_type.is_cloze),
        # Raise it to send new styling or template text to those who already have the type.
        "mod": 1_790_000_001,
        "usn": 0,
        "sortf": 0,
        "did": None,
        "css": _STYLE,
        "flds": [
            {"id": note_type.id + 1 + place, "name": name, "ord": place, **field_defaults}
            for place, name in enumerate(note_type.fields)
        ],
        "tmpls": [
            {
                "id": note_type.id + 51 + place,
                "name": template.name,
                "ord": place,
                "qfmt": template.front,
                "afmt": template.back,
            }
            for place, template in enumerate(note_type.templates)
        ],
    }
