"""SQLite's automatic backups, and what happens when its file is corrupt or lost."""

import gzip
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from ardoise.config import Config
from ardoise.errors import StorageError
from ardoise.services.maintenance import backups, restoring, startup
from ardoise.store import corruption
from ardoise.store.database import FILE_NAME
from tests.app.installation import START
from tests.app.populated import contents, gunzipped, held
from tests.running import wait_until

pytestmark = pytest.mark.sqlite


def names(ardoise):
    return sorted(each.name for each in ardoise.folder.glob("backups/*") if each.suffix != ".lock")


def back_up_on(ardoise, *days):
    for day in days:
        backups.daily(ardoise.database.path, START + timedelta(day))


def spoil(ardoise, table):
    """Writes over that table's first page."""
    [(page,)] = ardoise.sql("SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    ardoise.database.close()
    with ardoise.database.path.open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"\xff" * 4096)


def test_there_is_one_backup_a_day_and_seven_are_kept(ardoise):
    interrupted = ardoise.folder / "backups" / ".2027-02-01-090000-daily.sqlite3.x.part"
    interrupted.mkdir(parents=True)
    (interrupted / FILE_NAME).touch()
    (ardoise.folder / "backups" / "mine.sqlite3").touch()
    back_up_on(ardoise, *(half / 2 for half in range(18)))
    assert names(ardoise) == [
        *(f"2027-03-0{day}-090000-daily.sqlite3.gz" for day in range(3, 10)),
        "mine.sqlite3",
    ]


def test_the_uncompressed_backups_of_an_earlier_release_count_among_the_seven(ardoise):
    (ardoise.folder / "backups").mkdir()
    old = [f"2027-03-0{day}-080000-daily.sqlite3" for day in range(1, 8)]
    for name in old:
        (ardoise.folder / "backups" / name).touch()
    back_up_on(ardoise, 6, 7)
    assert names(ardoise) == [*old[1:], "2027-03-08-090000-daily.sqlite3.gz"]


def test_a_compressed_backup_that_is_damaged_or_holds_something_else_is_refused(ardoise, tmp_path):
    back_up_on(ardoise, 0)
    whole, file = corruption.backups(ardoise.folder)[0].read_bytes(), tmp_path / "renamed"
    for content, reason in (
        (whole[:-1], "damaged or cut short"),
        (whole[:5000] + bytes(100) + whole[5100:], "damaged or cut short"),
        (gzip.compress(b"Q: a question"), "not a backup"),
    ):
        file.write_bytes(content)
        with pytest.raises(StorageError, match=reason):
            restoring.restore(ardoise.config, file, START)


def test_a_clock_that_was_once_ahead_does_not_stop_the_backups(ardoise):
    back_up_on(ardoise, *range(400, 407), 0)
    assert names(ardoise)[0] == "2027-03-01-090000-daily.sqlite3.gz"


def test_workers_that_race_make_one_backup(ardoise, tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda second: back_up_on(ardoise, second / 86400), range(6)))
    [made] = names(ardoise)
    assert contents(gunzipped(ardoise.folder / "backups" / made, tmp_path)) == held(ardoise)


def test_the_backups_go_on_day_after_day_even_after_a_failure(ardoise, monkeypatch, caplog):
    monkeypatch.setattr(backups, "_SECONDS_BETWEEN_LOOKS", 0.02)
    (ardoise.folder / "backups").touch()
    stop = backups.start_daily(ardoise.database, lambda: ardoise.now)
    try:
        wait_until(lambda: "The daily backup failed" in caplog.text)
        (ardoise.folder / "backups").unlink()
        for day in (1, 2):
            wait_until((ardoise.folder / f"backups/2027-03-0{day}-090000-daily.sqlite3.gz").exists)
            ardoise.wait(days=day % 2)
    finally:
        stop.set()


@pytest.mark.parametrize("table", ["sqlite_master", "fits", "uq_notes_bundled", "half", "empty", "missing"])
def test_a_corrupt_or_lost_file_names_the_latest_backup_which_brings_it_back(ardoise, table):
    ardoise.answer(ardoise.next(), rating=3)
    back_up_on(ardoise, *range(7))
    live, before, kept = ardoise.database.path, held(ardoise), names(ardoise)
    ardoise.database.close()
    whole = live.read_bytes()
    cases = {"sqlite_master": b"x" * 200 + whole[200:], "half": whole[: len(whole) // 2], "empty": b""}
    if table in cases:
        live.write_bytes(cases[table])
    elif table == "missing":
        live.unlink()
    else:
        spoil(ardoise, table)
    spoilt = live.exists() and live.read_bytes()
    latest = ardoise.folder / "backups/2027-03-07-090000-daily.sqlite3.gz"
    for attempt in (lambda: startup.open_data(ardoise.config, START), lambda: back_up_on(ardoise, 7)):
        with pytest.raises(StorageError) as refusal:
            attempt()
        assert str(refusal.value).endswith(f'ardoise restore "{latest}"')
    assert (live.exists() and live.read_bytes(), names(ardoise)) == (spoilt, kept)
    aside = restoring.restore(ardoise.config, latest, START).kept_aside
    assert (bool(aside) and aside.read_bytes(), held(ardoise)) == (spoilt, before)


@pytest.mark.parametrize("kept_bytes", [0, 8192])
def test_the_log_of_a_corrupt_file_is_neither_folded_in_nor_lost(ardoise, tmp_path, kept_bytes):
    back_up_on(ardoise, 0)
    ardoise.answer(ardoise.next(), rating=3)
    crashed = shutil.copytree(ardoise.folder, tmp_path / "crashed")
    live, log = crashed / FILE_NAME, crashed / f"{FILE_NAME}-wal"
    live.write_bytes(live.read_bytes()[:kept_bytes])
    before, config = (live.read_bytes(), log.read_bytes()), Config(crashed)
    with pytest.raises(StorageError, match="is damaged"):
        startup.open_data(config, START)
    aside = restoring.restore(config, corruption.backups(crashed)[-1], START).kept_aside
    assert (aside.read_bytes(), aside.with_name(log.name).read_bytes()) == before
    assert contents(live)["events"] == []


def test_corruption_too_far_in_for_a_start_is_found_by_a_request_and_by_the_daily_backup(
    ardoise, monkeypatch
):
    monkeypatch.setattr(corruption, "_MAX_BYTES_CHECKED_AT_START", 0)
    back_up_on(ardoise, 0)
    card, [kept] = ardoise.next(), names(ardoise)
    spoil(ardoise, "events")
    assert kept in ardoise.answer(card, 503, rating=3)["error"]["message"]
    with pytest.raises(StorageError, match=kept):
        back_up_on(ardoise, 1)
    assert names(ardoise) == [kept]


@pytest.mark.skipif(sys.platform == "win32", reason="files have no size limit there")
def test_a_disk_that_fills_during_a_backup_spares_the_earlier_one(ardoise, tmp_path):
    out = tmp_path / "out" / "backup"
    out.parent.mkdir()
    out.write_bytes(b"earlier")
    script = (
        "import resource; from ardoise.cli import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)); main()"
    )
    environment = {**os.environ, "ARDOISE_DATA": str(ardoise.folder)}
    done = subprocess.run([sys.executable, "-c", script, "backup", out], env=environment, capture_output=True)
    assert (done.returncode, f"{out} cannot be written" in done.stderr.decode()) == (1, True)
    assert (list(out.parent.iterdir()), out.read_bytes()) == ([out], b"earlier")
