"""Adds samples to compress new or rewritten families against: `python app/tools/question_samples.py ID…`."""

import gzip
import sys

from ardoise.store.base import as_json
from ardoise.store.packed_questions import SAMPLES
from ardoise_engine.families import catalogue
from ardoise_engine.stored_question import to_stored

_DRAWS = 20


def sample(family: str) -> str:
    """The longest of several draws, since it has the most of the family's wording."""
    return max((as_json(to_stored(catalogue()[family].question(seed))) for seed in range(_DRAWS)), key=len)


if __name__ == "__main__":
    lines = "".join(f"{sample(family)}\n" for family in sys.argv[1:])
    with SAMPLES.open("ab") as file:  # Stored questions need every earlier line.
        file.write(gzip.compress(lines.encode(), mtime=0))
