"""Every message of the interface, found in the source."""

from pathlib import Path

from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

import ardoise

SOURCE = Path(ardoise.__file__).parent
REFUSALS = ("RefusalError", "NotFoundError", "ConflictError", "StorageError")


def source_messages():
    methods = [("**.py", "python"), ("**.html", "jinja2")]
    keywords = DEFAULT_KEYWORDS | dict.fromkeys(REFUSALS)
    options = {"**.html": {"silent": "false"}}
    return list(dict.fromkeys(found[2] for found in extract_from_dir(SOURCE, methods, options, keywords)))
