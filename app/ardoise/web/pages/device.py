"""What makes Ardoise an app on a device: the manifest, the service worker, and the pages that it keeps."""

from flask import Blueprint, Response, g, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.web import context, static_files
from ardoise.web.languages import gettext

blueprint = Blueprint("device", __name__)

_WORKER_MAX_AGE_SECONDS = 3600
_ICONS = (("icon-192", 192, "any"), ("icon-512", 512, "any"), ("maskable-512", 512, "maskable"))


@blueprint.app_template_global()
def edition() -> str:
    """The learner, the version and the language. A device keeps together only pages that share all three."""
    namespace = g.learner.namespace if "learner" in g else ""
    return f"{namespace}/{static_files.release().version}/{context.language()}"


@blueprint.app_template_global()
def is_copy() -> bool:
    """Whether a script asks for this page in order to keep it on the device."""
    return "Ardoise-Copy" in request.headers


@blueprint.after_app_request
def name_edition(response: Response) -> Response:
    """The header also tells Ardoise's own errors from those of a proxy."""
    if request.endpoint != "static" and not context.is_api():
        response.headers["Ardoise-Edition"] = edition()
    return response


@blueprint.get("/manifest.webmanifest")
def manifest() -> ResponseReturnValue:
    """A browser asks for it without cookies, so the page's link names the language."""
    light, _ = static_files.page_colours()
    response = jsonify(
        id="/",
        name="Ardoise",
        short_name="Ardoise",
        description=gettext("Your daily review, with or without a connection."),
        lang=context.language(),
        start_url=url_for("today.show"),
        scope="/",
        display="standalone",
        theme_color=light,
        background_color=light,
        # These addresses name no version: a browser takes a new address for a new icon, and asks about it.
        icons=[
            {"src": f"/static/icons/{name}.png", "sizes": f"{px}x{px}", "type": "image/png", "purpose": use}
            for name, px, use in _ICONS
        ],
        shortcuts=[{"name": gettext("Review"), "url": url_for("review.show")}],
    )
    response.mimetype = "application/manifest+json"
    return response


@blueprint.get("/service-worker.js")
def worker() -> ResponseReturnValue:
    """A worker serves only the addresses below its own, so this one is not under /static/."""
    script = static_files.release().files["js/service_worker.js"]
    response = Response(script, mimetype="text/javascript")
    # A browser would ask again after every page. The worker serves any version, so a new one can wait.
    response.cache_control.max_age = _WORKER_MAX_AGE_SECONDS
    response.add_etag()
    return response.make_conditional(request)


@blueprint.get("/offline/files")
def files() -> ResponseReturnValue:
    names = [name for name in static_files.release().files if not name.endswith((".png", ".txt"))]
    return [url_for("static", filename=name) for name in names]


@blueprint.get("/offline/today")
def today() -> ResponseReturnValue:
    return render_template("offline_today.html")


@blueprint.get("/offline/page")
def missing_page() -> ResponseReturnValue:
    return render_template("offline.html", is_form=False)


@blueprint.get("/offline/form")
def unsent_form() -> ResponseReturnValue:
    return render_template("offline.html", is_form=True)
