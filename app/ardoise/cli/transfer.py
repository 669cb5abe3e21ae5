"""The work and the output of the `export`, `import` and `undo-import` commands."""

import json
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

import click

from ardoise.cli import terminal
from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.questions import hand_in
from ardoise.services.transfer import anki_export, deck_export, imports, table_export, text_formats
from ardoise.services.transfer.import_job import Advance, Report, Request
from ardoise.store.database import Database
from ardoise_cards.exchange.tables.reading import MisreadError, Reading
from ardoise_messages import Message

_MAX_LISTED = 10
_TABLE_OPTIONS = Message(
    "To read a table otherwise, use --columns, --header, --separator or --row-separator."
)


def export(
    database: Database, learner: Learner, out: Path, deck: str | None, with_progress: bool, yes: bool
) -> None:
    suffix = out.suffix.lower()
    if suffix not in (".apkg", ".csv", ".md"):
        raise RefusalError(
            "Cannot write %(path)s: the name must end in .apkg, Anki's format, in .csv or in .md.", path=out
        )
    if with_progress and suffix != ".apkg":
        raise RefusalError("Only an Anki package (.apkg) can hold your progress.")
    if suffix == ".md":
        _export_deck_file(database, learner, out, deck, yes)
        return
    if suffix == ".csv":
        _export_table(database, learner, out, deck, yes)
        return
    # The results of a quiz whose time has run out are part of the exported progress.
    hand_in.end_overdue(database, learner, datetime.now(UTC))
    with _atomic_write(out) as target, _progress_bar(Message("Exporting")) as advance:
        written = anki_export.export(
            database, learner, target, deck, datetime.now(UTC), with_progress, advance
        )
    terminal.say(
        "Wrote %(path)s (notes: %(notes)s, cards: %(cards)s). In Anki, choose File > Import.",
        path=out,
        **vars(written),
    )
    if with_progress:
        terminal.say("Tick the options that import learning progress and deck presets, then switch FSRS on.")


def import_(database: Database, learner: Learner, file: Path, request: Request, as_json: bool) -> None:
    with _progress_bar(Message("Reading") if request.dry_run else Message("Importing")) as advance:
        try:
            report = imports.import_file(database, learner, file, replace(request, advance=advance))
        except MisreadError as refusal:
            raise RefusalError(
                "%(cause)s\n%(remedy)s", cause=refusal.message, remedy=_TABLE_OPTIONS
            ) from None
    if as_json:
        skipped = [vars(each) | {"reason": str(each.reason)} for each in report.skipped]
        table = {"table": report.table.as_json("en")} if report.table else {}
        click.echo(json.dumps(report.counts | report.merge_counts | {"skipped": skipped} | table))
        return
    if report.format and not request.format:
        terminal.say(
            "Read as: %(format)s. --format overrules this.", format=text_formats.named(report.format).label
        )
    if report.table:
        _print_reading(report.table)
    _print_summary(report)
    if report.merged_cards:
        terminal.say(
            "Cards that you already have and that take the file's progress: %(count)s. "
            "If it is someone else's, use --no-history; ardoise undo-import takes an import back.",
            count=len(report.merged_cards),
        )
    elif report.unrelated_cards:
        terminal.say("If the file's reviews are yours, add --merge-histories.")
    if report.conflicts and not request.replace_edits:
        terminal.say("To take the file's text in every conflict, add --replace-edits.")
    if report.foldable and not request.fold and request.dry_run:
        terminal.say(
            "Questions that differ only in their numbers: %(count)s. --fold makes one exercise of each set.",
            count=sum(copies for _, copies in report.foldable),
        )
    if request.dry_run:
        terminal.say("Dry run: nothing was saved.")


def undo_import(database: Database, learner: Learner) -> None:
    latest = imports.history(database, learner, 1).imports
    if not latest:
        raise RefusalError("There is no import to undo.")
    with _progress_bar(Message("Undoing")) as advance:
        imports.undo(database, learner, latest[0].id, advance)
    terminal.say("Undid the import of %(name)s.", name=latest[0].file_name)


def _print_reading(table: Reading) -> None:
    """Print the options that would read the table in the same way, with a cell of each column."""
    if table.separator:
        options = ["--separator", table.separator, "--row-separator", table.row_separator]
        terminal.say("Cut with: %(options)s", options=_printable(shlex.join(options)))
    for sheet in table.sheets:
        options = ["--header", "yes" if sheet.header else "no", "--columns", ",".join(sheet.roles)]
        if table.sheets[1:]:
            terminal.say("Columns of “%(name)s”", name=_printable(sheet.name))
        terminal.say("Read with: %(options)s", options=" ".join(options))
        for column in (each for each in sheet.columns if each.cells):
            cells = " ".join(" · ".join(filter(None, (column.heading, *column.cells[:2]))).split())
            click.echo(f"  {column.role:9}{_printable(cells)}")
        for doubt in sheet.doubts:
            terminal.say("Unsure: %(doubt)s", doubt=doubt)
    if any(sheet.doubts for sheet in table.sheets):
        click.echo(terminal.translated(_TABLE_OPTIONS))


def _print_summary(report: Report) -> None:
    terminal.say(
        "Notes added: %(notes)s. Cards added: %(cards)s. Notes updated: %(updated)s. "
        "Notes unchanged: %(unchanged)s. Reviews: %(reviews)s. Images and sounds: %(media)s.",
        **report.counts,
    )
    for reason, names in report.skipped_by_reason.items():
        why = _printable(terminal.translated(reason))
        terminal.say("Skipped, or to check (%(count)s): %(reason)s", count=len(names), reason=why)
        for name in names[:_MAX_LISTED]:
            click.echo(f"  {_printable(name)}")
        if names[_MAX_LISTED:]:
            terminal.say("  ... --json lists them all.")
    for reason in dict.fromkeys(each.reason for each in report.conflicts):
        conflicts = [each for each in report.conflicts if each.reason == reason]
        terminal.say("Conflicts (%(count)s): %(reason)s", count=len(conflicts), reason=reason)
        for each in conflicts[:_MAX_LISTED]:
            click.echo(f"  {_printable(each.what)}")
            for label, text in ((Message("    yours: "), each.yours), (Message("    file:  "), each.theirs)):
                start = terminal.translated(label)
                click.echo(start + f"\n{' ' * len(start)}".join(map(_printable, text.splitlines())))
        if conflicts[_MAX_LISTED:]:
            terminal.say("  ... --json lists them all.")


def _printable(text: str) -> str:
    """Drop control characters, which could drive the terminal. French needs its no-break space."""
    return "".join(sign for sign in text if sign.isprintable() or sign == "\u00a0")


def _export_deck_file(database: Database, learner: Learner, out: Path, deck: str | None, yes: bool) -> None:
    written = deck_export.export(database, learner, deck)
    _confirm_if_unrelated(out, written.text.encode(), yes)
    for name, content in {**written.images, out.name: written.text.encode()}.items():
        with _atomic_write(out.with_name(name)) as target:
            target.write(content)
    terminal.say(
        "Wrote %(path)s (notes: %(notes)s, images beside it: %(images)s).",
        path=out,
        notes=written.notes,
        images=len(written.images),
    )
    if written.left_out:
        terminal.say(
            "Notes in Anki's HTML format, left out: %(count)s. Export them as .apkg.", count=written.left_out
        )


def _export_table(database: Database, learner: Learner, out: Path, deck: str | None, yes: bool) -> None:
    written = table_export.export(database, learner, deck)
    _confirm_if_unrelated(out, written.content, yes)
    with _atomic_write(out) as target:
        target.write(written.content)
    terminal.say(
        "Wrote %(path)s (notes: %(notes)s). It holds no images, sounds or progress.",
        path=out,
        notes=written.notes,
    )
    if written.left_out:
        terminal.say(
            "Exercises and notes with no words, left out: %(count)s. Export them as .apkg.",
            count=written.left_out,
        )


def _confirm_if_unrelated(out: Path, content: bytes, yes: bool) -> None:
    """Ask before overwriting a file, unless its first line shows that it is an earlier export."""
    first_line = content.splitlines()[0]
    with suppress(OSError):  # If the file is unusable, writing to it reports why.
        if out.is_file():
            with out.open("rb") as earlier:
                if earlier.read(len(first_line)) not in (b"", first_line):
                    terminal.confirm_overwriting(out, yes)


@contextmanager
def _atomic_write(out: Path) -> Iterator[IO[bytes]]:
    """Write to a temporary file and then rename it, so that a full disk cannot ruin an earlier export."""
    partial = out.with_name(out.name + ".part")
    try:
        with partial.open("wb") as target:
            yield target
        partial.replace(out)
    except OSError as error:
        raise RefusalError("Cannot write %(path)s: %(cause)s.", path=out, cause=error.strerror) from None
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def _progress_bar(work: Message) -> Iterator[Advance]:
    label = terminal.translated(work)
    with click.progressbar(length=100, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda done, total: bar.update(100 * done // max(total, 1) - bar.pos)
