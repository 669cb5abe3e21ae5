"""Ardoise's six Anki note types.

Anki updates a note only if its type is unchanged, so the ids, fields and templates listed here are
permanent: never add, remove or reorder one. Each type keeps a spare field for later needs.
"""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from ardoise_cards.exchange.anki.model import Field, NoteType, Template

_STYLE = files(__package__).joinpath("card.css").read_text("utf-8")
_PICK_VARIANT = files(__package__).joinpath("pick_variant.js").read_text("utf-8")
VARIANT = '<div class="variant">'
_EXTRA = '{{#Extra}}<div class="extra">{{Extra}}</div>{{/Extra}}'
_RULE = '<hr id="answer">'


def _note_type(
    type_id: int, name: str, fields: tuple[str, ...], templates: tuple[Template, ...], is_cloze: bool = False
) -> NoteType:
    return NoteType(
        type_id,
        name,
        tuple(Field(field, type_id + 1 + place) for place, field in enumerate(fields)),
        tuple(replace(template, id=type_id + 51 + place) for place, template in enumerate(templates)),
        is_cloze,
        _STYLE,
        modified=1_790_000_001,  # Raise this to make Anki take new styling or template text.
    )


def _two_sided(name: str, front: str, back: str) -> Template:
    return Template(name, front, "{{FrontSide}}" + _RULE + back + _EXTRA)


def _exercise_side(side: str, body: str) -> str:
    return f'<div id="exercise" data-side="{side}">{body}</div><script>\n{_PICK_VARIANT}</script>'


_FORWARD = _two_sided("Forward", "{{Front}}", "{{Back}}")
_STATEMENT = '<h2>{{Title}}</h2><div class="pool">{{Questions}}</div>'

NOTE_TYPES = {
    "basic": _note_type(1_790_000_000_100, "Ardoise Basic", ("Front", "Back", "Extra", "Spare"), (_FORWARD,)),
    "reversed": _note_type(
        1_790_000_000_200,
        "Ardoise Reversed",
        ("Front", "Back", "Extra", "Spare"),
        (_FORWARD, _two_sided("Reverse", "{{Back}}", "{{Front}}")),
    ),
    "cloze": _note_type(
        1_790_000_000_300,
        "Ardoise Cloze",
        ("Text", "Extra", "Spare"),
        (Template("Cloze", "{{cloze:Text}}", "{{cloze:Text}}" + _EXTRA),),
        is_cloze=True,
    ),
    "choice": _note_type(
        1_790_000_000_400,
        "Ardoise Choice",
        ("Question", "Options", "Answer", "Extra", "Spare"),
        (_two_sided("Choice", "{{Question}}{{Options}}", "{{Answer}}"),),
    ),
    "chain": _note_type(
        1_790_000_000_500,
        "Ardoise Chain",
        ("Prompt", "Links", "Extra", "Spare"),
        (_two_sided("Chain", "{{Prompt}}", "{{Links}}"),),
    ),
    "exercise": _note_type(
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


def is_own(note_type: NoteType) -> bool:
    """Whether this is one of Ardoise's own types, with its styling unchanged."""
    return note_type.css == _STYLE and any(note_type.id == each.id for each in NOTE_TYPES.values())


def with_one_variant(note_type: NoteType, fields: Sequence[str]) -> Sequence[str]:
    """An exported exercise that is shown without its script keeps the first of its variants."""
    if note_type.id != NOTE_TYPES["exercise"].id:
        return fields
    return [VARIANT.join(text.split(VARIANT, 2)[:2]) for text in fields]


def in_order(kind: str, fields: dict[str, str]) -> list[str]:
    return [fields.get(field.name, "") for field in NOTE_TYPES[kind].fields]
