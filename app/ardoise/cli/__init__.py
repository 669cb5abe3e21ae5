"""The `ardoise` command. Commands import lazily, because sympy and Flask are slow to load."""

import gc
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from ardoise import config
from ardoise.cli import accounts, backups, serve, terminal
from ardoise.cli.opening import open_for, user_option
from ardoise.errors import RefusalError
from ardoise_cards.notes.note import LANGUAGES, slots
from ardoise_messages import Message

_MAX_PROBLEMS_SHOWN = 50

_language_option = click.option(
    "--lang", type=click.Choice(LANGUAGES), help="The language; by default, the one you study in."
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(config.OBJECTS_BETWEEN_COLLECTIONS)  # Before the command's imports, which gain too.
        terminal.escape_unencodable()
        try:
            return super().invoke(ctx)
        except RefusalError as error:
            if not error.message.file:
                terminal.fail(error.message)
            # Each line begins with its file, so that an editor can jump to it.
            shown = error.messages[:_MAX_PROBLEMS_SHOWN]
            if hidden := len(error.messages) - len(shown):
                shown.append(Message("... and %(count)s more.", count=hidden))
            click.echo("\n".join(map(terminal.translated, shown)), err=True)
            ctx.exit(1)


@click.group(cls=_Commands, invoke_without_command=True, params=list(serve.serve.params))
@click.version_option(package_name="ardoise")
@click.pass_context
def main(context: click.Context, /, **options: Any) -> None:
    """Flashcards and exactly marked exercises, for any course in which you have to calculate.

    With no command, start the service and open the browser. Your data is kept in the folder that
    ARDOISE_DATA names, else in your user data folder.
    """
    if context.invoked_subcommand is None:
        context.invoke(serve.serve, **options)


@main.command()
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--deck", help="One deck and those below it; by default, all.")
@_language_option
@click.option("--with-progress", is_flag=True, help="Add history, due dates and settings to an Anki package.")
@user_option
@terminal.yes_option
def export(
    out: Path, deck: str | None, lang: str | None, with_progress: bool, user: str | None, yes: bool
) -> None:
    """Write decks to OUT: an Anki package (.apkg), a spreadsheet (.csv), or your own as a deck file (.md)."""
    from ardoise.cli import transfer

    transfer.export(*open_for(user, lang), out, deck, with_progress, yes)


@main.command("import")
@click.argument("file", type=terminal.ExistingPath(path_type=Path))
@click.option("--deck", help="The deck for cards that have none in the file; by default, the file's name.")
@click.option("--format", "format_name", help="Read a text in this format, such as table, list or notes.")
@click.option("--columns", default="", help="A table's columns from the left, as in ignore,question,answer.")
@click.option("--header", default="", metavar="yes|no", help="Whether a table's first row is a header.")
@click.option("--separator", default="", help="Between a table's cells: tab, semicolon, comma, or any text.")
@click.option("--row-separator", default="", help="Between a table's rows: newline, blank-line, or any text.")
@click.option("--both-directions", is_flag=True, help="Ask a table's rows in both directions.")
@click.option("--no-history", is_flag=True, help="Take an Anki package's cards as new.")
@click.option("--merge-histories", is_flag=True, help="An Anki package's reviews are yours: merge them all.")
@click.option("--replace-edits", is_flag=True, help="In a conflict, take the file's text in place of yours.")
@click.option("--skip-invalid", is_flag=True, help="Keep a deck file's valid notes, and list the others.")
@click.option(
    "--fold", is_flag=True, help="Make one exercise of a bank's copies that differ only in their numbers."
)
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@user_option
def import_(
    file: Path,
    deck: str | None,
    format_name: str | None,
    columns: str,
    header: str,
    separator: str,
    row_separator: str,
    both_directions: bool,
    no_history: bool,
    merge_histories: bool,
    replace_edits: bool,
    skip_invalid: bool,
    fold: bool,
    dry_run: bool,
    as_json: bool,
    user: str | None,
) -> None:
    """Add or update notes from an Anki package, a table, a question bank, course notes, or deck files.

    If the import fails, nothing is saved.
    """
    from ardoise.cli import transfer
    from ardoise.services.transfer.import_job import Request
    from ardoise_cards.exchange.tables.choices import read_choices

    request = Request(
        file.name,
        datetime.now(UTC),
        dry_run,
        deck,
        not no_history,
        replace_edits,
        skip_invalid,
        fold=fold,
        merge_histories=merge_histories,
        format=format_name,
        table=read_choices(columns, header, separator, row_separator, both_directions),
    )
    transfer.import_(*open_for(user), file, request, as_json)


@main.command("undo-import")
@user_option
def undo_import(user: str | None) -> None:
    """Undo the latest import, unless you have studied or edited its cards."""
    from ardoise.cli import transfer

    transfer.undo_import(*open_for(user))


@main.command()
@click.argument("path", required=False, type=terminal.ExistingPath(path_type=Path))
def check(path: Path | None) -> None:
    """Validate a deck file or a folder of them; by default, the bundled course."""
    from ardoise.services.library import course

    for deck in course.check(path):
        cards = sum(len(slots(note)) for note in deck.notes)
        terminal.say(
            "%(deck)s: no problems (notes: %(notes)s, cards: %(cards)s)",
            deck=deck.name,
            notes=len(deck.notes),
            cards=cards,
        )


@main.command()
@click.argument("family", required=False)
@click.option(
    "--file",
    "deck_file",
    type=terminal.ExistingPath(path_type=Path),
    help="A deck file that holds the exercise.",
)
@click.option(
    "--list", "list_families", is_flag=True, help="Print the ids of the families, or of the file's exercises."
)
@click.option("--seed", type=click.IntRange(min=0), help="The first seed; by default, a random one.")
@click.option("--count", type=click.IntRange(1, 100_000), default=1, help="How many, from successive seeds.")
@_language_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def question(
    family: str | None,
    deck_file: Path | None,
    list_families: bool,
    seed: int | None,
    count: int,
    lang: str | None,
    as_json: bool,
) -> None:
    """Draw questions of a FAMILY, with their keys and solutions.

    With --file, give the id of one of that file's exercises in place of a family.
    """
    import secrets

    from ardoise.services.library import exercise_files, exercise_resolver
    from ardoise.services.maintenance import startup
    from ardoise.services.questions import samples

    terminal.redirect_in_utf_8()
    if list_families:
        for name in exercise_files.ids(deck_file) if deck_file else exercise_resolver.installed():
            click.echo(name)
        return
    if family is None and deck_file:
        terminal.fail(Message("Name an exercise of the file; --list prints them."), status=2)
    if family is None:
        terminal.fail(Message("Name a family; `ardoise question --list` prints them."), status=2)
    first = secrets.randbelow(10**6) if seed is None else seed
    language = lang or startup.solo_language(config.from_environment(), datetime.now(UTC))
    draw = exercise_files.drawer(deck_file, family) if deck_file else exercise_resolver.by_key(family).draw
    for drawn in map(draw, range(first, first + count)):
        click.echo(
            json.dumps(samples.as_json(drawn, language)) if as_json else samples.as_markdown(drawn, language)
        )


main.add_command(serve.serve)
for _command in (accounts.users, accounts.invite, accounts.reset_password):
    main.add_command(_command)
for _command in (backups.backup, backups.restore, backups.copy_to):
    main.add_command(_command)
