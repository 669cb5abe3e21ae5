"""Identifying the learner. With accounts, every route needs a signed-in user, except the public ones."""

from dataclasses import replace
from datetime import timedelta

from flask import Flask, Response, abort, after_this_request, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.middleware.proxy_fix import ProxyFix

from ardoise.config import Config
from ardoise.errors import RefusalError
from ardoise.services.access import accounts, administration, credentials
from ardoise.services.access.credentials import Kind
from ardoise.services.core import learners, settings
from ardoise.services.core.learners import Learner
from ardoise.store.database import Database
from ardoise.web import context, forms
from ardoise_cards.notes.note import LANGUAGES

# These views need no signed-in user, and have no learner.
_PUBLIC_ENDPOINTS = {
    "static",
    "api-docs.openapi_json",
    "health.show",
    "device.manifest",
    "device.worker",
    "sign_in.show",
    "sign_in.send",
    "sign_in.show_link",
    "sign_in.follow_link",
}
# Browsers keep a cookie no longer than this. The session itself ends sooner if it is not used.
_COOKIE_DAYS = 400


def install(app: Flask, config: Config, database: Database) -> None:
    app.before_request(_identify)
    app.jinja_env.globals.update(has_accounts=config.has_accounts)
    if not config.has_accounts:
        if administration.count_users(database) > 1:
            raise RefusalError(
                "Several people have an account here, so everyone must sign in. "
                "Start “ardoise serve --phone”, or set ARDOISE_ACCOUNTS=on."
            )
        return
    forms.install(app)
    is_secure = (config.public_url or "").startswith("https:")
    app.config.update(
        SECRET_KEY=credentials.secret_key(database),
        # The prefix keeps a neighbouring subdomain from planting the cookie.
        SESSION_COOKIE_NAME="__Host-ardoise" if is_secure else "ardoise",
        SESSION_COOKIE_SECURE=is_secure,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(_COOKIE_DAYS),
    )
    if config.public_url:  # Sign-in is throttled by the visitor's address, not the proxy's.
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=1, x_proto=0)  # type: ignore[method-assign]


def require_accounts() -> None:
    """A `before_request` hook for the pages that do not exist in solo mode."""
    if not context.config().has_accounts:
        abort(404)


def start_session(secret: str, is_permanent: bool) -> None:
    if former := session.get("secret"):
        credentials.close_session(context.database(), former)
    session.clear()
    session["secret"], session.permanent = secret, is_permanent


def end_session(keeps_work: bool) -> None:
    """The cookie then only tells the sign-in page whose data to clear from the device."""
    credentials.close_session(context.database(), session.pop("secret"))
    session.clear()
    session["left"] = (context.learner().namespace, keeps_work)


def session_learner() -> Learner | None:
    secret = session.get("secret")
    return credentials.owner(context.database(), Kind.SESSION, secret, context.now()) if secret else None


def detect_departure() -> None:
    """A `before_request` hook for the sign-in pages, where a browser lands after a sign-out or an erasure.

    The browser is told to clear its cache of private images, and `g.departed` makes the page delete that
    learner's data. If a session has merely ended, `g.departed` is empty, and only the kept pages go.
    """
    if request.method != "GET" or session_learner():
        return
    g.departed, g.keeps_work = session.pop("left", ("", False))
    namespace = session.get("learner")
    if namespace and accounts.is_erased(context.database(), namespace):
        session.clear()
        g.departed, g.erased = namespace, True
    if g.departed:
        after_this_request(_clear_cache)


def _clear_cache(response: Response) -> Response:
    # Clearing "storage" too would delete the unsent answers of other people who share the device.
    response.headers["Clear-Site-Data"] = '"cache"'
    return response


def _identify() -> ResponseReturnValue | None:
    if request.endpoint in _PUBLIC_ENDPOINTS:
        return None
    found = _signed_in_learner() if context.config().has_accounts else learners.solo(context.database())
    if found is None:
        return _ask_to_sign_in() if request.endpoint else None
    if found.has_unfinished_import:
        context.database().wait_for_import(found.id)
    if context.is_api_client():
        chosen = request.args.get("lang")
    elif chosen := None if found.has_language else context.browser_language():
        settings.change(context.database(), found, settings.Settings(language=chosen))
    g.learner = replace(found, language=chosen) if chosen in LANGUAGES else found
    return None


def _signed_in_learner() -> Learner | None:
    if context.is_api_client() and (token := context.token()) is not None:
        return credentials.owner(context.database(), Kind.TOKEN, token, context.now())
    found = session_learner()
    if found and "learner" not in session:
        # `detect_departure` needs this, because the secret of an erased account identifies nobody.
        session["learner"] = found.namespace
    made_for = request.headers.get(context.LEARNER_HEADER)
    return found if found and made_for in (None, found.namespace) else None


def _ask_to_sign_in() -> ResponseReturnValue:
    if context.is_api_client() or context.LEARNER_HEADER in request.headers:
        abort(401)
    back = request.full_path.rstrip("?") if request.method == "GET" and request.path != "/" else None
    return redirect(url_for("sign_in.show", back=back), 303)
