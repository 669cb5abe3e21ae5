"""The manifest, and static files at addresses that name their version."""

import re
from io import BytesIO

import pytest
from PIL import Image

pytestmark = pytest.mark.sqlite


@pytest.mark.parametrize(("language", "shortcut"), [("en", "Review"), ("fr", "Révision")])
def test_the_manifest_speaks_the_language_of_its_link(admin, language, shortcut):
    manifest = admin.visitor().client.get(f"/manifest.webmanifest?lang={language}").json
    assert (manifest["lang"], manifest["shortcuts"][0]["name"]) == (language, shortcut)


def test_each_icon_has_the_size_that_the_manifest_gives(ardoise):
    for icon in ardoise.client.get("/manifest.webmanifest").json["icons"]:
        with ardoise.client.get(icon["src"]) as reply:
            assert "{}x{}".format(*Image.open(BytesIO(reply.data)).size) == icon["sizes"]


def test_a_file_is_kept_for_ever_but_never_served_under_another_version(ardoise):
    address = re.search(r"/static/v-\w+/js/one_tap.js", ardoise.client.get("/").text)[0]
    reply = ardoise.client.get(address)
    assert (reply.mimetype, reply.cache_control.immutable) == ("text/javascript", True)
    for wrong in (re.sub(r"v-\w+", "v-0", address), address.replace("js/one_tap.js", "../app.py")):
        reply = ardoise.client.get(wrong)
        assert (reply.status_code, reply.cache_control.no_store) == (404, True)


@pytest.mark.parametrize(("form", "keeps_work"), [({}, True), ({"work": "discard"}, False)])
def test_a_sign_out_deletes_unsent_work_only_when_told_to(admin, form, keeps_work):
    namespace = admin.learner.namespace
    reply = admin.client.get(admin.submit_form("/account/sign-out", **form).location)
    assert reply.headers["Clear-Site-Data"] == '"cache"'
    assert (f'data-erased="{namespace}"' in reply.text, "data-keeps-work" in reply.text) == (True, keeps_work)
    assert namespace not in admin.client.get("/sign-in?signed_out=").text
