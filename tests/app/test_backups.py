"""Backing up, restoring and copying, on either database."""

import gzip
import os
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest

from ardoise.config import Config
from ardoise.errors import RefusalError
from ardoise.services.maintenance import backups, restoring
from ardoise.services.teaching import class_links
from ardoise.store.database import FILE_NAME, Database
from ardoise.store.migrate import migrate
from tests.app.classroom import new_class
from tests.app.furnished_class import populate_class
from tests.app.installation import START, Installation
from tests.app.own_notes import PNG, add, basic, find
from tests.app.populated import contents, gunzipped, held, populate
from tests.running import Service, run

pytestmark = pytest.mark.every_case

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture
def empty(new_database, tmp_path):
    """Where nothing is installed yet."""
    return Config(tmp_path / "elsewhere", new_database())


@pytest.fixture
def backup(ardoise, tmp_path):
    backups.back_up(ardoise.config, tmp_path / "backup")
    ardoise.database.close()
    return tmp_path / "backup"


def command(config, *arguments):
    return run(config.folder, *arguments, ARDOISE_DATABASE_URL=config.database_url or "")


def opened(config):
    return Installation(config.folder, config.database_url)


def alter(path, *statements):
    with closing(sqlite3.connect(path)) as connection, connection:
        for statement in statements:
            connection.execute(statement)


def released(revision, path):
    """Written by the code of that release."""
    if revision == "0006":
        path.write_bytes(gzip.decompress((DATA / "database_0006.sqlite3.gz").read_bytes()))
    else:
        with closing(sqlite3.connect(path)) as old:
            old.executescript(gzip.decompress((DATA / "database_0001.sql.gz").read_bytes()).decode())
    return path


def test_the_commands_bring_every_row_back_elsewhere_and_study_goes_on(ardoise, empty, tmp_path):
    image, out = populate(ardoise, "zebra"), tmp_path / "ma sauvegarde #1?%"
    assert command(ardoise.config, "backup", out).returncode == 0
    assert [each.name for each in tmp_path.glob("*sauvegarde*")] == [out.name]
    assert sys.platform == "win32" or out.stat().st_mode & 0o777 == 0o600
    written = out.read_bytes()
    assert "Restored" in command(empty, "restore", out).stdout
    assert out.read_bytes() == written
    again = opened(empty)
    assert held(again) == held(ardoise)
    assert again.client.get(f"/media/{image}").data == PNG + b"zebra"
    assert find(again, "zebra") == find(ardoise, "zebra")
    add(again, basic("okapi"))
    again.answer(again.next(deck="mine"), rating=3)
    again.database.close()


def test_a_backup_brings_back_classes_and_marks_but_holds_no_link(admin, empty, tmp_path):
    room, out = new_class(admin), tmp_path / "backup"
    populate_class(room, admin.invited("student"))
    assert command(admin.config, "backup", out).returncode == 0
    for secret in (room.secret.encode(), (admin.folder / class_links.KEY_FILE).read_bytes()):
        assert secret not in out.read_bytes()
    assert "Restored" in command(empty, "restore", out).stdout
    again = Installation(empty.folder, empty.database_url, has_accounts=True)
    assert held(again) == held(admin)
    again.join(room.secret, "newcomer")
    again.database.close()


def test_a_backup_taken_while_someone_studies_is_of_one_moment(ardoise, tmp_path):
    def back_up():
        for number in range(3):
            backups.back_up(ardoise.config, tmp_path / f"{number}.backup")

    ardoise.own_deck("mine", 1)
    card = ardoise.next(deck="mine")
    ardoise.answer(card, rating=3)
    with ThreadPoolExecutor() as pool:
        work = pool.submit(back_up)
        while not work.done():
            card["seq"] += 1
            ardoise.answer(card, rating=1)
        work.result()
    taken = [contents(path) for path in tmp_path.glob("*.backup")]
    assert [len(each["events"]) for each in taken] == [each["states"][0]["seq"] for each in taken]
    assert len({len(each["events"]) for each in taken}) > 1


def test_what_a_restore_replaces_is_kept_and_can_be_restored_in_turn(ardoise, backup):
    ardoise.answer(ardoise.next(), rating=3)
    before = held(ardoise)
    ardoise.database.close()
    aside = restoring.restore(ardoise.config, backup, START).kept_aside
    assert held(ardoise) == contents(backup) != before
    assert restoring.restore(ardoise.config, aside, START).kept_aside != aside
    assert held(ardoise) == before


def test_a_file_that_is_no_sound_backup_changes_nothing(ardoise, backup, tmp_path):
    whole, before, bad = backup.read_bytes(), held(ardoise), tmp_path / "bad"
    alter(tmp_path / "other", "CREATE TABLE alembic_version (version_num)")
    alter(backup, "UPDATE alembic_version SET version_num = '9999'")
    for content, cause in [
        (b"", "not a backup"),
        (b"Q: a\nA: b\n" * 100, "not a backup"),
        ((tmp_path / "other").read_bytes(), "not a backup"),
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-1], "cut short"),
        (whole[:40960] + bytes(40960) + whole[81920:], "damaged"),
        (backup.read_bytes(), "newer release"),
    ]:
        bad.write_bytes(content)
        with pytest.raises(RefusalError, match=cause) as refusal:
            restoring.restore(ardoise.config, bad, START)
        assert str(bad) in str(refusal.value)
        assert (bad.read_bytes(), held(ardoise)) == (content, before)
    assert not [each for each in ardoise.folder.iterdir() if each.is_dir()]


def test_a_backup_creates_no_installation(empty, tmp_path):
    with pytest.raises(RefusalError, match="no Ardoise data"):
        backups.back_up(empty, tmp_path / "out")
    assert list(tmp_path.iterdir()) == []
    assert not empty.database_url or contents(empty.database_url) == {}


def test_a_database_of_an_earlier_release_is_backed_up_as_it_is(empty, tmp_path):
    with closing(Database(empty.folder, empty.database_url)) as database:
        migrate(database, "0006")
        with database.writer().begin() as connection:
            connection.exec_driver_sql(
                "INSERT INTO users (created_at, namespace) VALUES ('2027-03-01 09:00:00.000000', 'n')"
            )
    backups.back_up(empty, tmp_path / "out")
    saved = contents(tmp_path / "out")
    assert saved == contents(empty.database_url or database.path)
    assert (saved["alembic_version"], len(saved["users"])) == ([{"version_num": "0006"}], 1)


@pytest.mark.sqlite
def test_neither_command_takes_the_database_itself_for_a_backup(ardoise, tmp_path):
    live, before = ardoise.database.path, held(ardoise)
    (tmp_path / "link").hardlink_to(live)
    for out in (live, ardoise.folder / ".." / "data" / f"{FILE_NAME}-wal", tmp_path / "link", tmp_path):
        with pytest.raises(RefusalError, match="Choose another name"):
            backups.back_up(ardoise.config, out)
    with pytest.raises(RefusalError, match="the database itself"):
        restoring.restore(ardoise.config, live, START)
    assert held(ardoise) == before


@pytest.mark.sqlite
@pytest.mark.crash
def test_a_service_on_sqlite_backs_itself_up_and_must_be_stopped_for_a_restore(ardoise, backup):
    with Service(ardoise.folder) as service:
        card = service.api("/study/next")["card"]
        assert "Ardoise is running" in command(ardoise.config, "restore", backup).stderr
        service.api("/study/answers", {"request_id": "r", "card_id": card["id"], "seq": 0, "rating": 3})
        service.process.kill()
    assert list(ardoise.folder.glob("backups/*-daily.sqlite3.gz"))
    aside = restoring.restore(ardoise.config, backup, START).kept_aside
    assert (len(held(ardoise)["events"]), len(contents(aside)["events"])) == (0, 1)


@pytest.mark.postgresql
def test_a_service_on_postgresql_goes_on_through_a_restore(ardoise, backup):
    card = ardoise.next()
    ardoise.answer(card, rating=4)
    assert command(ardoise.config, "restore", backup).returncode == 0
    assert ardoise.next()["id"] == card["id"]
    assert ardoise.answer(card, rating=3)["event"]["seq"] == 1


@pytest.mark.parametrize(
    ("revision", "word", "reviews"), [("0001", "zebre", [0, 1]), ("0006", "zebra", [0, 0, 1, 1, 2])]
)
def test_a_backup_of_each_released_schema_is_restored_whole(empty, tmp_path, revision, word, reviews):
    old = released(revision, tmp_path / "old")
    restoring.restore(empty, old, START)
    assert contents(old)["alembic_version"] == [{"version_num": revision}]
    again = opened(empty)
    assert_keeps(contents(old), held(again))
    assert sorted(count for _, _, count in find(again, word)) == reviews
    again.agrees_with_its_log()
    again.database.close()


@pytest.mark.sqlite
def test_a_database_of_schema_0006_is_backed_up_then_opens_whole(tmp_path):
    before = contents(released("0006", tmp_path / FILE_NAME))
    again = Installation(tmp_path)
    [saved] = tmp_path.glob("backups/*")
    assert saved.name == "2027-03-01-090000-before-upgrade.sqlite3.gz"
    assert contents(gunzipped(saved, tmp_path)) == before
    assert_keeps(before, held(again))
    [card] = again.get("/cards", q="zebra imported")["cards"]
    image = card["front"].split('src="')[1].split('"')[0]
    assert again.client.get(image).data == PNG + b"anki zebra"
    again.wait(days=30)
    assert again.study_day(deck="zebra anki")
    again.database.close()
    Installation(tmp_path).database.close()
    assert list(tmp_path.glob("backups/*")) == [saved]


def assert_keeps(before, after):
    """Every value of a learner's. The course and the indexes follow the release."""
    for table in before.keys() - {"alembic_version", "passages", "cards", "tags", "note_words"}:
        for row in before[table]:
            row.pop("search_text", None)
            if table == "notes" and "format" in row:  # The kind says the same.
                assert (row.pop("format") == "anki") == (row["kind"] == "anki")
            if row.get("owner_id", "mine") is not None:
                assert any(row.items() <= kept.items() for kept in after[table]), (table, row)


@pytest.fixture
def on_sqlite(fresh_folder, tmp_path):
    installation = Installation(shutil.copytree(fresh_folder, tmp_path / "laptop"))
    yield installation
    installation.database.close()


@pytest.mark.postgresql
def test_one_command_copies_an_installation_to_postgresql_once(on_sqlite, empty):
    admin = on_sqlite.with_accounts()
    student = admin.invited("student")
    populate(student, "zebra")
    populate_class(new_class(admin), student)
    with pytest.raises(RefusalError, match="Ardoise is running"):
        restoring.copy_to(on_sqlite.folder, empty.database_url)
    before = held(on_sqlite)
    on_sqlite.database.close()
    password = os.environ.get("PGPASSWORD", "hush")
    url = empty.database_url.replace("///", f"//:{quote(password, safe='')}@/")
    first, second = (run(on_sqlite.folder, "copy-to", url) for _ in range(2))
    assert f"Copied {sum(map(len, before.values())) - 1} rows" in first.stdout
    assert "has been used" in second.stderr
    assert password not in first.stdout + first.stderr + second.stderr
    assert contents(empty.database_url) == before == held(on_sqlite)
    moved = Installation(empty.folder, empty.database_url, has_accounts=True)
    moved.client.set_cookie("ardoise", student.client.get_cookie("ardoise").value)
    add(moved, basic("zebra again"))
    assert len(find(moved, "zebra")) == 6
    moved.database.close()


@pytest.mark.parametrize("url", ["", "sqlite:///hush", "postgresql://user:a@hush@127.0.0.1/cards"])
def test_an_unreadable_url_is_refused_without_being_repeated(on_sqlite, url):
    with pytest.raises(RefusalError, match="must read postgresql://") as refusal:
        restoring.copy_to(on_sqlite.folder, url)
    assert "hush" not in str(refusal.value)


@pytest.mark.postgresql
def test_a_target_that_was_only_started_takes_a_copy_but_one_review_protects_it(ardoise, on_sqlite):
    on_sqlite.database.close()
    restoring.copy_to(on_sqlite.folder, ardoise.config.database_url)
    assert held(ardoise) == held(on_sqlite)
    ardoise.answer(ardoise.next(), rating=3)
    with pytest.raises(RefusalError, match="has been used"):
        restoring.copy_to(on_sqlite.folder, ardoise.config.database_url)


@pytest.mark.postgresql
def test_text_that_postgresql_refuses_is_located_and_the_target_untouched(ardoise, on_sqlite, empty):
    on_sqlite.sql("UPDATE tags SET tag = ? WHERE id = 5", "a\0b")
    on_sqlite.database.close()
    before = held(ardoise)
    with pytest.raises(RefusalError, match=r"“tags”.*NUL"):
        restoring.copy_to(on_sqlite.folder, empty.database_url)
    with pytest.raises(RefusalError, match=r"“tags”.*NUL"):
        restoring.restore(ardoise.config, on_sqlite.database.path, START)
    assert (contents(empty.database_url), held(ardoise)) == ({}, before)
