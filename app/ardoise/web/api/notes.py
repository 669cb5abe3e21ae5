"""Writing notes, and their images."""

from typing import Any

from flask import render_template, request
from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from ardoise.services.library import drafts, editing, exercise_drafts, notes, pictures
from ardoise.services.library.exercise_drafts import ExerciseDraft
from ardoise.services.questions import trials
from ardoise.services.questions.attempts import Answers
from ardoise.web.api import common
from ardoise.web.api.common import Reply
from ardoise.web.api.routes import FILE, Arguments, Routes
from ardoise.web.context import database, learner, now
from ardoise.web.languages import translated
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.images import MAX_IMAGE_BYTES
from ardoise_cards.notes.note import ANY_LANGUAGE, FIELDS_OF, LANGUAGES, Kind
from ardoise_engine.question import Question

routes = Routes("notes", "Writing notes, and their images")

# A long list of draws has more variants than a JSON number can hold.
_MOST_VARIANTS = 10**15


def _texts(**options: Any) -> fields.Dict:
    return fields.Dict(
        keys=fields.String(validate=common.valid_unicode),
        values=fields.Dict(
            keys=fields.String(validate=validate.OneOf([*LANGUAGES, ANY_LANGUAGE])),
            values=fields.String(validate=common.valid_unicode),
        ),
        metadata={
            "description": "Markdown by field, then by language: fr, en, or * for both. HTML for Anki's."
        },
        **options,
    )


class DraftBody(Schema):
    kind = fields.Enum(Kind, by_value=True, required=True)
    texts = _texts(required=True, data_key="fields")
    tags = fields.List(fields.String(validate=common.valid_unicode), load_default=list)

    @validates_schema
    def known_fields(self, body: Arguments, **_: object) -> None:
        names = sorted({name for names in FIELDS_OF.values() for name in names})
        if body["kind"] is not Kind.ANKI and not set(body["texts"]).issubset(names):
            raise ValidationError(f"Must be among: {', '.join(names)}.", "fields")


class NewNote(DraftBody, common.RequestBody):
    deck = fields.String(required=True, metadata={"description": "It is created if it does not exist."})


class Version(Schema):
    version = common.name(required=True, metadata={"description": "As last read. A stale one gets 409."})


class EditedNote(DraftBody, Version):
    deck = fields.String(required=True)


class PreviewBody(DraftBody):
    language = fields.String(validate=validate.OneOf(LANGUAGES), metadata={"description": "Of the cards."})
    note_id = common.identifier(load_default=None, metadata={"description": "The note being edited."})
    seed = common.identifier(load_default=1, metadata={"description": "Of an exercise's sample."})
    answers = fields.Dict(
        keys=common.name(),
        values=common.typed(),
        load_default=dict,
        metadata={"description": "Answers to mark in that sample, by part."},
    )
    quick = fields.Boolean(
        load_default=False, metadata={"description": "Draw only the sample, and do not count the variants."}
    )


class Note(Reply):
    id = fields.Integer()
    kind = fields.String()
    texts = _texts(attribute="fields", data_key="fields")
    tags = fields.List(fields.String())
    deck = fields.String()
    deck_title = fields.String()
    card_ids = fields.List(fields.Integer())
    version = fields.String()
    is_own = fields.Boolean()
    is_edited = fields.Boolean(metadata={"description": "It is a shared note that the learner has edited."})
    is_deleted = fields.Boolean()
    needs_rewriting = fields.Boolean()


class Faces(Reply):
    front = fields.String()
    back = fields.String()


class Fault(Reply):
    field = fields.String()
    language = fields.String()
    line = fields.Integer()
    code = fields.String()
    message = fields.Function(
        lambda fault: translated(fault.problem), metadata={"type": "string", "description": "Plain text."}
    )


class Twin(Reply):
    card_id = fields.Integer()
    deck_title = fields.String()


class Sample(Reply):
    question = fields.Nested(common.QuestionReply, metadata={"description": "With its keys and solution."})
    html = fields.String(metadata={"description": "As the editor shows it."})


class Variants(Reply):
    count = fields.Function(
        lambda report: min(report.variants, _MOST_VARIANTS),
        metadata={"type": "integer", "description": f"At most {_MOST_VARIANTS:,}."},
    )
    is_exact = fields.Boolean(metadata={"description": "Otherwise the count is an estimate."})


class Preview(Reply):
    optional_fields = ("definition", "short_form", "sample", "variants")

    cards = fields.List(fields.Nested(Faces), metadata={"description": "The first few cards."})
    card_count = fields.Integer()
    faults = fields.List(fields.Nested(Fault), metadata={"description": "Any of them prevents saving."})
    makes_copy = fields.Boolean(metadata={"description": "Saving would copy a shared note."})
    twin = fields.Nested(Twin, allow_none=True, metadata={"description": "A card with the same question."})
    definition = fields.String(metadata={"description": "An exercise's text, as it would be saved."})
    short_form = _texts(allow_none=True)
    sample = fields.Nested(Sample, allow_none=True)
    variants = fields.Nested(Variants, allow_none=True)


class Image(Reply):
    name = fields.String(metadata={"description": "To write in a field as ![description](name)."})


@routes.add("POST /notes", Note, body=NewNote, status=201)
def add(args: Arguments) -> object:
    """Add a note"""
    return editing.add(database(), learner(), _draft(args), args["deck"], args["request_id"], now())


@routes.add("GET /notes/<int:note_id>", Note)
def show(_args: Arguments, note_id: int) -> object:
    """Get a note's source text"""
    return editing.get(database(), learner(), note_id)


@routes.add("PUT /notes/<int:note_id>", Note, body=EditedNote)
def edit(args: Arguments, note_id: int) -> object:
    """Edit a note. The reply has another id if a shared note was copied"""
    return editing.edit(database(), learner(), note_id, args["version"], _draft(args), args["deck"], now())


@routes.add("DELETE /notes/<int:note_id>", Note)
def delete(_args: Arguments, note_id: int) -> object:
    """Delete one of the learner's notes"""
    return editing.delete(database(), learner(), note_id, now())


@routes.add("POST /notes/<int:note_id>/restore", Note)
def restore(_args: Arguments, note_id: int) -> object:
    """Bring back a deleted note, with its history"""
    notes.restore(database(), learner(), [note_id])
    return editing.get(database(), learner(), note_id)


@routes.add("POST /notes/<int:note_id>/revert", Note, body=Version)
def revert(args: Arguments, note_id: int) -> object:
    """Drop the learner's edit of a shared note"""
    return editing.revert(database(), learner(), note_id, args["version"], now())


@routes.add("POST /notes/previews", Preview, body=PreviewBody)
def preview(args: Arguments) -> object:
    """Preview a draft's cards and faults. Nothing is stored"""
    draft, note_id, language = _draft(args), args["note_id"], args.get("language", learner().language)
    of_exercise: dict[str, object] = {}
    if isinstance(draft, ExerciseDraft):
        shown = drafts.preview_exercise(
            database(), learner(), note_id, draft, language, args["seed"], args["quick"]
        )
        of_exercise = {
            "definition": draft.text,
            "short_form": exercise_drafts.short_fields(draft.kind, draft.fields, learner().language),
            "sample": shown.question and _sample(shown.question, Answers(args["answers"], language)),
            "variants": shown.report,
        }
    else:
        shown = editing.preview(database(), learner(), note_id, draft, language)
    makes_copy = note_id and not shown.faults and editing.would_copy(database(), learner(), note_id, draft)
    twin = editing.find_duplicate(database(), learner(), note_id, draft)
    return vars(shown) | {"makes_copy": bool(makes_copy), "twin": twin} | of_exercise


@routes.add("POST /images", Image, body=FILE, status=201)
def add_image(_args: Arguments) -> object:
    """Store the request's body as an image"""
    request.max_content_length = 2 * MAX_IMAGE_BYTES  # The service explains the limit better than a 413.
    return {"name": pictures.add(database(), learner(), request.stream.read(MAX_IMAGE_BYTES + 1))}


def _draft(args: Arguments) -> Draft:
    return exercise_drafts.as_draft(args["kind"], args["texts"], args["tags"], learner().language)


def _sample(question: Question, answers: Answers) -> dict[str, object]:
    trial = trials.try_out(question, answers, now())
    html = render_template(
        "exercise_sample.html", question=trial.asked, solved=trial.solved, mistakes=trial.mistakes
    )
    return {"question": trial.solved, "html": html}
