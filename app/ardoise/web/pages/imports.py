"""Importing a file. It is sent for a preview and again to confirm, so the server keeps no state."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.errors import RefusalError, StorageError, ThrottledError
from ardoise.services.library import deck_tree
from ardoise.services.transfer import durations, imports, text_formats
from ardoise.services.transfer.import_job import Report, Request
from ardoise.web import long_work, progress_lines, table_choices, uploads
from ardoise.web.context import database, learner, now
from ardoise.web.error_pages import refusal_text, shows_refusal_on
from ardoise.web.languages import translated
from ardoise_cards.exchange.tables.reading import MisreadError

blueprint = Blueprint("imports", __name__, url_prefix="/import")

_MAX_LISTED = 10


@blueprint.get("")
def show() -> str:
    return render_template(
        "import.html",
        past=imports.history(database(), learner(), _MAX_LISTED).imports,
        decks=deck_tree.titles(database(), learner()),
        formats=text_formats.FORMATS,
        most_bytes=imports.MAX_FILE_BYTES,
    )


@blueprint.post("")
def run() -> Response:
    """Stream lines of JSON: the progress so far, and finally the report or the refusal.

    A named control in the preview comes back as an option once it has been changed.
    """
    options = request.args
    job = Request(options["name"][:200], now(), "dry_run" in options, options.get("deck") or None)
    job = replace(job, with_history="with_history" in options, replace_edits="replace_edits" in options)
    job = replace(job, fold="fold" in options, format=options.get("format") or None)
    job = replace(job, merge_histories="merge_histories" in options)
    job = replace(job, skip_invalid=True)  # The preview shows what is left out.
    upload = ExitStack()
    try:
        job = replace(job, table=table_choices.from_options(options))
        importing = upload.enter_context(uploads.received(job))
    except RefusalError as refusal:
        return progress_lines.reply([_refusal_line(refusal)])

    def lines() -> Iterator[object]:
        try:
            with upload:
                report = yield from progress_lines.following(importing, is_preview=job.dry_run)
            yield {"html": report_html(report, job.dry_run), "notes": report.course_notes}
        except RefusalError as refusal:
            yield _refusal_line(refusal)

    return progress_lines.reply(lines())


@blueprint.post("/<int:import_id>/undo")
@shows_refusal_on(show)
def undo(import_id: int) -> ResponseReturnValue:
    seconds = durations.of_undo(database(), learner(), import_id)
    job = long_work.job(partial(imports.undo, import_id=import_id), seconds)
    return progress_lines.then_see(job, url_for(".show", undone=""))


def _refusal_line(refusal: RefusalError) -> dict[str, object]:
    """If other choices could lift the refusal of a table, they are offered with it."""
    line: dict[str, object] = {"refusal": refusal_text(refusal)}
    if isinstance(refusal, StorageError | ThrottledError):
        line["can_retry"] = True
    if isinstance(refusal, MisreadError):
        line["html"] = render_template("import_table_refusal.html", table=refusal.reading, **line)
    return line


def report_html(report: Report, is_preview: bool) -> str:
    skipped = {translated(reason): names for reason, names in report.skipped_by_reason.items()}
    read_as = text_formats.named(report.format).label if report.format else None
    return render_template(
        "import_report.html", report=report, read_as=read_as, skipped=skipped, is_preview=is_preview
    )
