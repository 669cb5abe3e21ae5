"""Joining, signing in and out, passwords and tokens."""

import re
import unicodedata
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from ardoise import config
from ardoise.errors import RefusalError
from ardoise.services.access import credentials
from ardoise.web.app import create_app
from tests.app.installation import PASSWORD
from tests.running import invoke

OTHER_PASSWORD = "une autre phrase"


def is_in(user, **options):
    return user.client.get("/api/v1/decks", **options).status_code == 200


def sign_in(user, name="admin", password=PASSWORD, status=303, address="127.0.0.1", **options):
    browser = user.visitor()
    form = {"name": name, "password": password, "stay": ""}
    browser.reply = browser.client.post(
        "/sign-in", data=form, environ_base={"REMOTE_ADDR": address}, **options
    )
    assert browser.reply.status_code == status
    return browser


def shown_secret(reply):
    return re.search(r'id="secret" value="([^"]+)"', reply.text)[1]


def invitation(admin, people=1):
    return shown_secret(admin.submit_form("/admin/invitations", 200, label="class", people=people))


def bearer(user):
    return {
        "Authorization": f"Bearer {shown_secret(user.submit_form('/account/tokens', 200, label='script'))}"
    }


def test_the_solo_learner_becomes_the_first_administrator_with_all_their_progress(ardoise):
    ardoise.own_deck("mine", 2)
    ardoise.study_day(deck="mine")
    before = ardoise.get("/cards", deck="mine")
    admin = ardoise.with_accounts()
    assert admin.get("/cards", deck="mine") == before
    assert admin.client.get("/admin").status_code == 200
    assert admin.invited("student").client.get("/admin").status_code == 403


def test_solo_mode_has_no_account_pages_and_is_refused_once_others_have_joined(ardoise):
    assert {ardoise.client.get(path).status_code for path in ("/sign-in", "/account", "/admin")} == {404}
    admin = ardoise.with_accounts()
    assert create_app(ardoise.config, ardoise.database).test_client().get("/").status_code == 200
    admin.invited("student")
    with pytest.raises(RefusalError, match="ARDOISE_ACCOUNTS=on"):
        create_app(ardoise.config, ardoise.database)


def test_two_users_have_their_own_schedule_of_the_course(admin):
    student, card = admin.invited("student"), admin.next()
    admin.answer(card, rating=4, request_id="same")
    assert student.next()["id"] == card["id"]
    student.answer(card, rating=1, request_id="same")
    assert [user.state(card).phase for user in (admin, student)] == ["review", "learning"]


def test_an_invitation_admits_as_many_as_it_says_and_a_refusal_uses_no_place(admin):
    link = invitation(admin, people=2)
    for name, password, words in [
        ("ADMIN ", PASSWORD, "is taken"),
        ("?", PASSWORD, "a letter"),
        ("a", "short", "10 to"),
    ]:
        assert words in admin.visitor().submit_form(link, 422, name=name, password=password).text
    for name, status in [("first", 303), ("second", 303), ("third", 404)]:
        browser = admin.visitor()
        browser.submit_form(link, status, name=name, password=PASSWORD)
        assert is_in(browser) == (status == 303)


def test_an_invitation_ends_after_two_weeks_or_when_it_is_revoked(admin):
    first, second = invitation(admin), invitation(admin)
    admin.wait(days=13)
    admin.submit_form(re.search(r"/admin/invitations/\d+/revoke", admin.client.get("/admin").text)[0])
    assert [admin.visitor().client.get(link).status_code for link in (first, second)] == [404, 200]
    admin.wait(days=1)
    assert "ask for a new link" in admin.visitor().client.get(second).text


def test_a_name_and_a_password_are_read_as_phones_type_them(admin):
    admin.invited("Élève d'été")
    assert is_in(sign_in(admin, "eleve  d’ete ", unicodedata.normalize("NFD", PASSWORD)))


def test_an_unknown_name_and_a_wrong_password_get_the_same_reply(admin):
    wrong, unknown = sign_in(admin, "admin", "x", 422), sign_in(admin, "nobody", "x", 422)
    assert wrong.reply.text.replace('value="admin"', "") == unknown.reply.text.replace('value="nobody"', "")
    assert not is_in(wrong)


@pytest.mark.parametrize(("back", "target"), [("/cards?q=gini", "/cards?q=gini"), ("//example.org", "/")])
def test_signing_in_returns_to_the_page_of_ours_that_was_asked_for(admin, back, target):
    assert sign_in(admin, query_string={"back": back}).reply.location == target
    assert admin.visitor().client.get("/cards?q=gini").location == "/sign-in?back=/cards?q%3Dgini"


def test_ten_wrong_passwords_stop_that_address_for_a_quarter_of_an_hour(admin):
    admin.invited("classmate")
    for _ in range(10):
        sign_in(admin, password="wrong", status=422)
    admin.wait(minutes=5)
    assert "in 10 min" in sign_in(admin, status=429).reply.text
    assert is_in(sign_in(admin, address="127.0.0.2"))
    assert is_in(sign_in(admin, "classmate"))
    admin.wait(minutes=10)
    assert is_in(sign_in(admin))


@pytest.mark.parametrize(("kept", "tries"), [("name_key", 100), ("address_key", 300)])
def test_spreading_sign_in_attempts_over_addresses_or_names_has_a_limit_too(admin, kept, tries):
    sign_in(admin, password="wrong", status=422)
    keys = ", ".join(name if name == kept else "'other'" for name in ("name_key", "address_key"))
    copy = (
        f"INSERT INTO guesses (name_key, address_key, at) SELECT {keys}, at FROM guesses ORDER BY id LIMIT 1"
    )
    for _ in range(tries - 2):
        admin.sql(copy)
    sign_in(admin, password="wrong", status=422)
    sign_in(admin, status=429)


def test_a_forged_forwarded_address_does_not_escape_the_throttle(admin):
    for number in range(11):
        sign_in(
            admin,
            password="x",
            status=422 if number < 10 else 429,
            headers={"X-Forwarded-For": f"::{number}"},
        )


def test_signing_out_ends_the_session_even_for_a_copy_of_its_cookie(admin):
    phone, copied = sign_in(admin), admin.visitor()
    copied.client.set_cookie("ardoise", admin.client.get_cookie("ardoise").value)
    assert is_in(copied)
    admin.submit_form("/account/sign-out")
    assert list(map(is_in, (admin, copied, phone))) == [False, False, True]


def test_signing_out_everywhere_spares_other_users(admin):
    phone, student = sign_in(admin), admin.invited("student")
    admin.submit_form("/account/sign-out", everywhere="")
    assert list(map(is_in, (admin, phone, student))) == [False, False, True]


def test_a_session_lasts_while_it_is_used_and_ends_after_ninety_idle_days(admin):
    for days, expected in [(89, True), (89, True), (90, False)]:
        admin.wait(days=days)
        assert is_in(admin) == expected


def test_changing_the_password_needs_the_current_one_and_signs_out_other_browsers(admin):
    phone = sign_in(admin)
    admin.submit_form("/account/password", 422, password="wrong", new_password=OTHER_PASSWORD)
    assert is_in(phone)
    admin.submit_form("/account/password", password=PASSWORD, new_password=OTHER_PASSWORD)
    assert list(map(is_in, (admin, phone))) == [True, False]
    sign_in(admin, status=422)
    assert is_in(sign_in(admin, password=OTHER_PASSWORD))


def test_a_reset_link_works_once_keeps_the_name_and_shuts_out_everyone_else(admin):
    student = admin.invited("student")
    headers, card = bearer(student), student.next()
    student.answer(card, rating=4)
    stale, link = (
        shown_secret(admin.submit_form(f"/admin/people/{student.learner.id}/reset", 200)) for _ in "12"
    )
    browser = student.visitor()
    for address, status in [(stale, 404), (link, 303), (link, 404)]:
        browser.submit_form(address, status, name="renamed", password=OTHER_PASSWORD)
    assert (is_in(student), is_in(student, headers=headers)) == (False, False)
    assert sign_in(admin, "student", OTHER_PASSWORD).next()["id"] != card["id"]


def test_there_is_always_an_administrator_and_a_former_one_can_no_longer_invite(admin):
    own, link = f"/admin/people/{admin.learner.id}/role", invitation(admin)
    assert "another one first" in admin.submit_form(own, 422).text
    student = admin.invited("student")
    admin.submit_form(f"/admin/people/{student.learner.id}/role", is_admin="")
    admin.submit_form(own)
    assert [user.client.get("/admin").status_code for user in (admin, student)] == [403, 200]
    assert admin.client.get(link).status_code == 404


@pytest.mark.parametrize("leaving", ["role", "erase"])
def test_a_former_administrator_cannot_come_back_by_a_reset_link_made_earlier(admin, leaving):
    colleague = admin.invited("colleague")
    admin.submit_form(f"/admin/people/{colleague.learner.id}/role", is_admin="")
    link = shown_secret(colleague.submit_form(f"/admin/people/{admin.learner.id}/reset", 200))
    admin.submit_form(f"/admin/people/{admin.invited('student').learner.id}/erase", password=PASSWORD)
    assert colleague.client.get(link).status_code == 200
    admin.submit_form(f"/admin/people/{colleague.learner.id}/{leaving}", password=PASSWORD)
    colleague.submit_form(link, 404, name="", password=OTHER_PASSWORD)


def test_a_token_opens_its_owner_s_api_alone_until_it_is_revoked(admin):
    student, program = admin.invited("student"), admin.visitor()
    student.own_deck("mine", 1)
    headers = bearer(student)
    assert program.client.get("/api/v1/cards?state=own", headers=headers).json["total"] == 1
    assert program.client.get("/account", headers=headers).status_code == 303
    page = student.client.get("/account").text
    assert ("Last used" in page, headers["Authorization"].split()[1] in page) == (True, False)
    student.submit_form(re.search(r"/account/tokens/\d+/revoke", page)[0])
    assert (is_in(program, headers=headers), is_in(student, headers=headers)) == (False, False)


def test_one_kind_of_secret_does_not_pass_for_another(admin):
    secret, token = invitation(admin).rpartition("/")[2], bearer(admin)["Authorization"].split()[1]
    assert not is_in(admin.visitor(), headers={"Authorization": f"Bearer {secret}"})
    assert admin.visitor().client.get(f"/join/{token}").status_code == 404


def test_the_database_holds_no_password_and_no_secret_that_lets_anyone_in(admin):
    secrets = [PASSWORD, invitation(admin).rpartition("/")[2], bearer(admin)["Authorization"].split()[1]]
    with admin.client.session_transaction() as session:
        secrets.append(session["secret"])
    sign_in(admin, name=PASSWORD, status=422)
    stored = repr([admin.sql(f"SELECT * FROM {table}") for table in ("users", "credentials", "guesses")])
    assert "$argon2id$" in stored
    assert [secret for secret in secrets if secret in stored] == []


def test_the_secret_key_is_kept_and_is_each_installation_s_own(admin, elsewhere):
    restarted = create_app(admin.config, admin.database, lambda: admin.now).test_client()
    restarted.set_cookie("ardoise", admin.client.get_cookie("ardoise").value)
    assert restarted.get("/api/v1/decks").status_code == 200
    assert credentials.secret_key(elsewhere.database) != admin.app.secret_key


def test_behind_https_the_cookie_is_secure_and_only_the_public_origin_may_write(admin):
    plain = sign_in(admin).reply.headers["Set-Cookie"]
    assert ("HttpOnly" in plain, "SameSite=Lax" in plain, "Secure" in plain) == (True, True, False)
    public = "https://cards.example.org"
    admin.app = create_app(replace(admin.config, public_url=public), admin.database, lambda: admin.now)
    cookie = sign_in(admin, headers={"Origin": public}).reply.headers["Set-Cookie"]
    assert (cookie.startswith("__Host-"), "Secure" in cookie) == (True, True)
    for origin in ("http://cards.example.org", "http://localhost"):
        assert public in sign_in(admin, status=403, headers={"Origin": origin}).reply.text


def test_a_page_made_for_one_user_cannot_write_as_the_next_to_sign_in(admin):
    student, card = admin.invited("student"), admin.next()
    body = {"request_id": "r", "card_id": card["id"], "seq": 0, "rating": 3}
    reply = student.client.post(
        "/api/v1/study/answers", json=body, headers={"Ardoise-Learner": admin.learner.namespace}
    )
    assert (reply.status_code, admin.sql("SELECT * FROM events")) == (401, [])


def test_the_command_line_invites_lists_and_resets(admin):
    def printed(*arguments, status=0, accounts="on"):
        url = admin.config.database_url or ""
        result = invoke(admin.folder, *arguments, ARDOISE_ACCOUNTS=accounts, ARDOISE_DATABASE_URL=url)
        assert result.returncode == status, result.stderr
        return result.stdout + result.stderr

    admin.now = datetime.now(UTC)
    admin.visitor().join(printed("invite").strip().rpartition("/")[2], "student")
    assert printed("users") == "admin\tadministrator\nstudent\n"
    link = printed("reset-password", "Student").strip()
    admin.visitor().submit_form(link, name="", password=OTHER_PASSWORD)
    assert is_in(sign_in(admin, "student", OTHER_PASSWORD))
    assert "--user" in printed("undo-import", status=1)
    assert "no import" in printed("undo-import", "--user", "student", status=1)
    assert "Accounts are off" in printed("invite", status=1, accounts="off")


@pytest.mark.parametrize(
    ("accounts", "url", "outcome"),
    [
        (" On", "HTTPS://Cards.example.org:443/", "https://cards.example.org"),
        ("on", "http://[::1]:8080", "http://[::1]:8080"),
        ("oui", "", "on or off"),
        ("", "https://cards.example.org", "needs ARDOISE_ACCOUNTS=on"),
        ("on", "https://example.org/cards", "no path"),
        ("on", "cards.example.org", "such as https://"),
    ],
)
def test_settings_are_read_as_typed_or_refused_with_the_cause(monkeypatch, accounts, url, outcome):
    monkeypatch.setenv("ARDOISE_ACCOUNTS", accounts)
    monkeypatch.setenv("ARDOISE_URL", url)
    if outcome.startswith("http"):
        assert config.from_environment().public_url == outcome
    else:
        with pytest.raises(RefusalError, match=outcome):
            config.from_environment()
