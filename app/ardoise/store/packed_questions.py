"""The column that holds a drawn question, compressed against a sample question of the same exercise.

Two draws of an exercise differ in little but their numbers, so zlib, given the sample as its dictionary,
stores only the difference. The samples are part of the format: the file may gain lines, but a line must never
change or go. An exercise that changes still has its questions stored exactly, in a little more room.
"""

import gzip
import json
import zlib
from base64 import b64decode, b64encode
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, Dialect, TypeDecorator

from ardoise.errors import RefusalError
from ardoise.store.base import as_json
from ardoise_cards.notes.images import STORED_NAME

SAMPLES = Path(__file__).with_name("question_samples.jsonl.gz")
# Any other question still shares the field names with this one, and the markup of a figure.
_GENERAL_SAMPLE = "Gradient descent by hand"


def packed(content: dict[str, Any]) -> dict[str, Any]:
    """The images that the question shows stay readable, so that SQL can search the column for them."""
    text, samples = as_json(content), _samples_by_title()
    compressor = zlib.compressobj(zdict=samples.get(content["title"]["en"]) or samples[_GENERAL_SAMPLE])
    stored = {"zlib": b64encode(compressor.compress(text.encode()) + compressor.flush()).decode()}
    if "![" in text:
        stored["images"] = "".join(f"![]({name})" for name in sorted(set(STORED_NAME.findall(text))))
    return stored


def unpacked(stored: dict[str, Any]) -> dict[str, Any]:
    """A question from before compression was introduced is plain JSON, and stays so."""
    if "zlib" not in stored:
        return stored
    stream = b64decode(stored["zlib"])
    # A zlib stream names its dictionary by a checksum, which follows two bytes of header.
    sample = _samples_by_checksum().get(int.from_bytes(stream[2:6]))
    if sample is None:
        raise RefusalError(
            "This question was saved by a later version of Ardoise. Update Ardoise to open it."
        )
    content: dict[str, Any] = json.loads(zlib.decompressobj(zdict=sample).decompress(stream))
    return content


class PackedQuestion(TypeDecorator[dict[str, Any]]):
    """It is JSON to the database, like the questions of earlier releases, so the two share one column."""

    impl = JSON(none_as_null=True)
    cache_ok = True

    def process_bind_param(self, value: dict[str, Any] | None, dialect: Dialect) -> dict[str, Any] | None:
        return value and packed(value)

    def process_result_value(self, value: dict[str, Any] | None, dialect: Dialect) -> dict[str, Any] | None:
        return value and unpacked(value)


@cache
def _samples_by_checksum() -> dict[int, bytes]:
    return {zlib.adler32(line): line for line in gzip.decompress(SAMPLES.read_bytes()).splitlines()}


@cache
def _samples_by_title() -> dict[str, bytes]:
    """The key of a course's exercise differs between installations, unlike its title. The latest is used."""
    return {json.loads(line)["title"]["en"]: line for line in _samples_by_checksum().values()}
