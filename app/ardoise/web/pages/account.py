"""A user's own account: password, sessions, API tokens and data."""

import math

from flask import Blueprint, render_template, request, send_file, session
from flask.typing import ResponseReturnValue

from ardoise.services.access import accounts, credentials, passwords, personal_data
from ardoise.services.access.credentials import Kind
from ardoise.web import downloads, identity
from ardoise.web.context import database, learner, now
from ardoise.web.error_pages import shows_refusal_on
from ardoise.web.pages import form_password_attempt, see_other

blueprint = Blueprint("account", __name__, url_prefix="/account")
blueprint.before_request(identity.require_accounts)


@blueprint.get("")
def show(new_token: str = "") -> str:
    return render_template(
        "account.html",
        tokens=credentials.listing(database(), learner(), Kind.TOKEN, now()),
        new_token=new_token,
        fewest=passwords.FEWEST_CHARACTERS,
    )


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if "everywhere" in request.form:
        credentials.close_all_sessions(database(), learner())
    # Unsent work is deleted only once the page has found none, or has asked.
    identity.end_session(keeps_work=request.form.get("work") != "discard")
    return see_other("sign_in.show", signed_out="")


@blueprint.post("/password")
@shows_refusal_on(show)
def change_password() -> ResponseReturnValue:
    secret = accounts.change_password(
        database(), learner(), form_password_attempt(), request.form["new_password"]
    )
    identity.start_session(secret, session.permanent)
    return see_other(".show", changed="")


@blueprint.post("/tokens")
@shows_refusal_on(show)
def make_token() -> ResponseReturnValue:
    return show(new_token=credentials.make_token(database(), learner(), request.form["label"], now()))


@blueprint.post("/tokens/<int:token_id>/revoke")
def revoke_token(token_id: int) -> ResponseReturnValue:
    credentials.revoke(database(), learner(), Kind.TOKEN, token_id)
    return see_other(".show", _anchor="tokens")


@blueprint.get("/data")
def download() -> ResponseReturnValue:
    content = downloads.written_by(personal_data.download, math.inf)  # It copies the whole course, at least.
    file_name = f"ardoise-{learner().policy.day(now())}.sqlite3"
    return send_file(content, "application/vnd.sqlite3", as_attachment=True, download_name=file_name)


@blueprint.post("/erase")
@shows_refusal_on(show)
def erase() -> ResponseReturnValue:
    personal_data.erase_own(database(), learner(), form_password_attempt())
    return see_other("sign_in.show", erased="")
