"""Import and export."""

import re
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from flask import Response, send_file
from marshmallow import fields, validate

from ardoise.services.transfer import anki_export, durations, imports, table_export, text_formats
from ardoise.services.transfer.import_job import Request
from ardoise.web import downloads, long_work, uploads
from ardoise.web.api.common import DeckQuery, LanguageQuery, PageQuery, Reply, name
from ardoise.web.api.routes import FILE, Arguments, Routes
from ardoise.web.context import database, language, learner, now
from ardoise.web.languages import translated
from ardoise_cards.exchange.tables.choices import read_choices

routes = Routes("transfer", "Import and export")


class ExportQuery(DeckQuery):
    format = fields.String(load_default="apkg", validate=validate.OneOf(["apkg", "csv"]))
    with_progress = fields.Boolean(load_default=False, metadata={"description": "For `apkg` only."})


class ImportQuery(LanguageQuery):
    file_name = name(
        required=True, data_key="name", metadata={"description": "A text is recognised by its content."}
    )
    format = fields.String(
        load_default=None,
        validate=validate.OneOf([each.name for each in text_formats.FORMATS]),
        metadata={"description": "Read a text in this format, whatever it looks like."},
    )
    deck = name(load_default=None, metadata={"description": "The deck for cards that have none in the file."})
    with_history = fields.Boolean(load_default=True)
    merge_histories = fields.Boolean(
        load_default=False,
        metadata={"description": "Merge an Anki package's reviews even if they look like someone else's."},
    )
    dry_run = fields.Boolean(load_default=False)
    replace_edits = fields.Boolean(
        load_default=False, metadata={"description": "In a conflict, take the file's text in place of yours."}
    )
    fold = fields.Boolean(
        load_default=False,
        metadata={"description": "Make one exercise of a bank's copies that differ only in their numbers."},
    )
    skip_invalid = fields.Boolean(
        load_default=False, metadata={"description": "Keep a deck file's valid notes, and list the others."}
    )
    columns = fields.String(
        load_default="", metadata={"description": "A table's columns, as in `ignore,question,answer`."}
    )
    header = fields.String(load_default="", metadata={"description": "`yes` if a table has one, or `no`."})
    separator = fields.String(
        load_default="", metadata={"description": "Between cells: `tab`, `semicolon`, `comma` or any text."}
    )
    row_separator = fields.String(
        load_default="", metadata={"description": "Between rows: `newline`, `blank-line` or any text."}
    )
    both_directions = fields.Boolean(load_default=False, metadata={"description": "For a table's rows."})


class SheetReading(Reply):
    name = fields.String()
    header = fields.Boolean()
    columns = fields.List(fields.String(), metadata={"description": "The role of each column."})
    doubts = fields.List(fields.String(), metadata={"description": "What was guessed and may be wrong."})


class TableReading(Reply):
    separator = fields.String(metadata={"description": "Empty for a workbook or a Markdown table."})
    row_separator = fields.String()
    sheets = fields.List(fields.Nested(SheetReading))


class Skipped(Reply):
    optional_fields = ("note_id", "yours", "theirs")

    what = fields.String()
    reason = fields.Function(lambda skipped: translated(skipped.reason), metadata={"type": "string"})
    note_id = fields.Integer(metadata={"description": "Like `yours` and `theirs`, only for a conflict."})
    yours = fields.String()
    theirs = fields.String(metadata={"description": "The note as the file would make it."})


class Counts(Reply):
    notes = fields.Integer()
    cards = fields.Integer()
    reviews = fields.Integer()
    media = fields.Integer()
    updated = fields.Integer(metadata={"description": "It counts notes, as `unchanged` does."})
    unchanged = fields.Integer()


class Imported(Counts):
    optional_fields = ("table", "merged", "unrelated")

    id = fields.Integer(allow_none=True, metadata={"description": "Null if nothing was saved."})
    format = fields.String(allow_none=True, metadata={"description": "The format in which a text was read."})
    merged = fields.Integer(metadata={"description": "Cards already here that take the file's progress."})
    unrelated = fields.Integer(
        metadata={"description": "Cards with another history in the file. Merging needs `merge_histories`."}
    )
    skipped = fields.List(fields.Nested(Skipped))
    table = fields.Nested(TableReading, metadata={"description": "Only for a table: how it was read."})


class PastImport(Reply):
    id = fields.Integer()
    file_name = fields.String(data_key="name")
    created_at = fields.DateTime()
    counts = fields.Nested(Counts)


class PastImports(Reply):
    total = fields.Integer()
    imports = fields.List(fields.Nested(PastImport))


@routes.add("GET /export", FILE, query=ExportQuery)
def export(args: Arguments) -> Response:
    """Download an Anki package or a spreadsheet"""
    deck, is_table = args["deck"], args["format"] == "csv"
    seconds = durations.of_export(database(), learner(), deck, draws_exercises=not is_table)
    content: IO[bytes]
    if is_table:
        table = long_work.job(partial(table_export.export, deck=deck), seconds).run()
        content = TemporaryFile()  # noqa: SIM115 - the response closes it.
        content.write(table.content)
        content.seek(0)
    else:
        write = partial(anki_export.export, deck=deck, now=now(), with_progress=args["with_progress"])
        content = downloads.written_by(write, seconds)
    stem = "-".join(["ardoise", *re.findall(r"\w+", deck or ""), learner().language])
    file_name = f"{stem}.{args['format']}"
    return send_file(content, "application/octet-stream", as_attachment=True, download_name=file_name)


@routes.add("POST /imports", Imported, query=ImportQuery, body=FILE)
def import_(args: Arguments) -> object:
    """Import the request's body, all or nothing"""
    options = {
        name: args[name]
        for name in (
            "dry_run",
            "deck",
            "with_history",
            "merge_histories",
            "replace_edits",
            "skip_invalid",
            "fold",
        )
    }
    table = read_choices(
        args["columns"], args["header"], args["separator"], args["row_separator"], args["both_directions"]
    )
    request = Request(args["file_name"], now(), format=args["format"], table=table, **options)
    with uploads.received(request) as job:
        report = job.run()
    reply = report.counts | {"id": report.import_id, "format": report.format, "skipped": report.skipped}
    return reply | report.merge_counts | ({"table": report.table.as_json(language())} if report.table else {})


@routes.add("GET /imports", PastImports, query=PageQuery)
def history(args: Arguments) -> object:
    """List past imports, latest first"""
    return imports.history(database(), learner(), args["limit"], args["offset"])


@routes.add("DELETE /imports/<int:import_id>", None, status=204)
def undo(_args: Arguments, import_id: int) -> None:
    """Undo the latest import, unless its cards have been studied or edited"""
    seconds = durations.of_undo(database(), learner(), import_id)
    long_work.job(partial(imports.undo, import_id=import_id), seconds).run()
