"""Anki's own backend, as an oracle for what an export looks like there."""

import html
import re
from pathlib import Path

from anki.collection import ImportAnkiPackageRequest


def import_package(collection, content):
    path = Path(collection.path).with_name("package.apkg")
    path.write_bytes(content)
    return collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(path))).log


def formulas(side):
    """What MathJax would typeset. A tag inside a formula would cut it in two, so none is allowed."""
    side = re.sub(r"<(script|style)>.*?</\1>", "", side, flags=re.DOTALL)
    found = [inline or display for inline, display in re.findall(r"\\\((.*?)\\\)|\\\[(.*?)\\\]", side)]
    assert not any("<" in formula for formula in found)
    return list(map(html.unescape, found))
