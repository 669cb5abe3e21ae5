"""Keeping other websites out. There is no login, so the browser's own word on origins is the defence."""

from urllib.parse import urlsplit

from flask import Flask, Response, request
from werkzeug.exceptions import Forbidden

from ardoise.web import context

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_POLICY = "; ".join(
    [
        "default-src 'self'",
        "style-src-attr 'unsafe-inline'",  # MathML carries its spacing in style attributes.
        "img-src 'self' data:",  # Some Anki notes hold their images inline.
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)
# For a file of the learner's: an SVG opened on its own can neither run a script nor fetch anything.
INERT = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def install(app: Flask) -> None:
    app.before_request(_refuse_strangers)
    app.after_request(_protect)


def _refuse_strangers() -> None:
    # A site can point its own name at 127.0.0.1, but it cannot change the Host that the browser sends.
    if urlsplit(f"//{request.host}").hostname not in _LOOPBACK_NAMES:
        raise Forbidden
    own_origin = f"{request.scheme}://{request.host}"
    site = request.headers.get("Sec-Fetch-Site", "none")
    is_foreign = request.headers.get("Origin", own_origin) != own_origin or site not in (
        "none",
        "same-origin",
    )
    follows_a_link = request.method == "GET" and request.headers.get("Sec-Fetch-Mode") == "navigate"
    if is_foreign and (not follows_a_link or context.is_api()):
        raise Forbidden


def _protect(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response
