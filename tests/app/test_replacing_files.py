"""Commands ask before they destroy, clear up after one that was killed, and blame the right disk."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from ardoise.services.maintenance import backups, startup
from ardoise.store import snapshots
from tests.app.own_notes import add, basic
from tests.app.populated import contents, held
from tests.running import COMMAND, environment_of, invoke, run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal and signals")


def at_a_terminal(installation, typed, *arguments, **environment):
    """The command's status, and all that the terminal showed."""
    person, terminal = os.openpty()
    os.write(person, typed.encode())
    with subprocess.Popen(
        [COMMAND, *map(str, arguments)],
        env=os.environ | environment_of(installation) | environment,
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while piece := os.read(person, 4096):
                shown += piece
    os.close(person)
    return process.returncode, shown.decode()


def in_a_script(installation, *arguments):
    return invoke(installation.folder, *arguments, **environment_of(installation))


@pytest.fixture
def backup(ardoise, tmp_path):
    """From before the learner's only review."""
    backups.back_up(ardoise.config, tmp_path / "backup")
    ardoise.answer(ardoise.next(), rating=3)
    return tmp_path / "backup"


@pytest.mark.parametrize(
    ("typed", "status", "reviews"), [("\n", 1, 1), ("\x04", 1, 1), ("y\n", 0, 0)], ids=["enter", "end", "yes"]
)
def test_restoring_at_a_terminal_replaces_an_installation_only_on_a_yes(
    ardoise, backup, typed, status, reviews
):
    returned, shown = at_a_terminal(ardoise, typed, "restore", backup)
    assert (returned, len(held(ardoise)["events"])) == (status, reviews)
    assert f"Replace everything in {ardoise.database.name}" in shown
    assert [each.name for each in ardoise.folder.iterdir() if each.is_dir()] == ["replaced"] * (not status)


def test_restoring_asks_nothing_of_a_script_or_after_the_yes_option(ardoise, backup):
    assert in_a_script(ardoise, "restore", backup).returncode == 0
    assert held(ardoise)["events"] == []
    ardoise.answer(ardoise.next(), rating=3)
    assert at_a_terminal(ardoise, "n\n", "restore", "--yes", backup)[0] == 0
    assert held(ardoise)["events"] == []


def test_restoring_asks_nothing_where_there_is_no_installation(ardoise, backup, new_database, tmp_path):
    elsewhere = {"ARDOISE_DATA": str(tmp_path / "new"), "ARDOISE_DATABASE_URL": new_database() or ""}
    status, shown = at_a_terminal(ardoise, "n\n", "restore", backup, **elsewhere)
    assert (status, "[y/N]" in shown) == (0, False)


@pytest.mark.parametrize(
    "command", [("backup", "thesis.txt"), ("export", "thesis.md"), ("export", "marks.csv")]
)
@pytest.mark.sweep
def test_an_unrelated_file_is_replaced_only_on_a_yes_and_the_commands_own_without_a_question(
    ardoise, tmp_path, command
):
    add(ardoise, basic("zebra"))
    name, out = command[0], tmp_path / command[1]
    out.write_text("My work")
    status, shown = at_a_terminal(ardoise, "n\n", name, out)
    assert (status, f"{out} exists" in shown, out.read_text()) == (1, True, "My work")
    assert at_a_terminal(ardoise, "y\n", name, out)[0] == 0
    assert b"zebra" in out.read_bytes()
    status, shown = at_a_terminal(ardoise, "n\n", name, out)
    assert (status, "[y/N]" in shown) == (0, False)
    out.write_text("My work")
    assert in_a_script(ardoise, name, out).returncode == 0
    assert b"zebra" in out.read_bytes()


@pytest.mark.sqlite
def test_another_installations_database_is_not_taken_for_an_earlier_backup(ardoise, tmp_path):
    assert invoke(tmp_path / "other", "users").returncode == 0
    other = tmp_path / "other" / "ardoise.sqlite3"
    before = other.read_bytes()
    assert at_a_terminal(ardoise, "n\n", "backup", other)[0] == 1
    assert other.read_bytes() == before


@contextmanager
def killed_afterwards(installation, *arguments):
    """The command waits with its copy written but not yet in place, and is killed there."""
    script = (
        "from ardoise.cli import main; from ardoise.store import snapshots; "
        "snapshots.finalize = lambda file: input('waiting\\n'); main()"
    )
    with subprocess.Popen(
        [sys.executable, "-uc", script, *arguments],
        env=os.environ | environment_of(installation),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        try:
            assert process.stdout.readline() == b"waiting\n"
            yield
        finally:
            process.kill()


@pytest.mark.crash
def test_a_backup_clears_up_after_a_killed_one_but_not_after_one_under_way(ardoise, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    with killed_afterwards(ardoise, "backup", drive / "monday"):
        backups.back_up(ardoise.config, drive / "tuesday")
        [under_way] = drive.glob("*.part/ardoise.sqlite3")
        assert contents(under_way) == held(ardoise)
    backups.back_up(ardoise.config, drive / "wednesday")
    assert sorted(each.name for each in drive.iterdir()) == ["tuesday", "wednesday"]


@pytest.mark.crash
def test_a_start_clears_up_after_a_killed_restore(ardoise, backup):
    with killed_afterwards(ardoise, "restore", backup):
        assert list(ardoise.folder.glob("*.part"))
    startup.open_data(ardoise.config, ardoise.now).close()
    assert (list(ardoise.folder.glob("*.part")), len(held(ardoise)["events"])) == ([], 1)


def test_clearing_up_spares_what_only_looks_like_a_scratch_folder(tmp_path):
    theirs = [
        ".film.abcd1234.part/reel",
        ".mixed.abcd1234.part/notes",
        ".mixed.abcd1234.part/ardoise.sqlite3",
    ]
    theirs += [".download.abcd1234.part", "mine.part/ardoise.sqlite3"]
    for name in [*theirs, ".monday.abcd1234.part/ardoise.sqlite3"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / ".link.abcd1234.part").symlink_to(tmp_path / "mine.part")
    with snapshots.scratch(tmp_path / "out"):
        pass
    left = {str(each.relative_to(tmp_path)) for each in tmp_path.rglob("*") if each.is_file()}
    assert left == set(theirs)


@pytest.mark.sqlite
def test_a_data_disk_too_full_to_read_from_is_named_rather_than_the_destination(ardoise, tmp_path):
    """To read a database that nobody has open, SQLite first makes an index of 32 kB beside it."""
    script = (
        "import resource; from ardoise.cli import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); main()"
    )
    command, environment = [sys.executable, "-c", script, "backup", tmp_path / "out"], environment_of(ardoise)
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert f"{ardoise.database.path} cannot be read" in done.stderr
    assert (done.returncode, str(tmp_path / "out") in done.stderr) == (1, False)
    assert run(ardoise.folder, "backup", tmp_path / "out").returncode == 0
