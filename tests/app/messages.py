"""Every message of the interface, found in the source."""

from pathlib import Path

from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

import ardoise
from ardoise_cards import exchange

SOURCE = Path(ardoise.__file__).parent
REFUSALS = (
    "RefusalError",
    "NotFoundError",
    "ConflictError",
    "StorageError",
    "ForbiddenError",
    "ThrottledError",
    "FileError",
    "Reason",
)


def source_messages():
    methods = [("**.py", "python"), ("**.html", "jinja2")]
    keywords = DEFAULT_KEYWORDS | dict.fromkeys(REFUSALS)
    options = {"**.html": {"silent": "false"}}
    folders = (SOURCE, Path(exchange.__file__).parent)
    found = (each for folder in folders for each in extract_from_dir(folder, methods, options, keywords))
    return list(dict.fromkeys(each[2] for each in found))
