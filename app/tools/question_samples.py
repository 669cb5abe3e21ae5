"""Adds a sample for each exercise of the course that needs one: `python app/tools/question_samples.py`."""

import gzip
from collections.abc import Callable, Iterator

from ardoise.config import bundled
from ardoise.services.library.authored import Drawer
from ardoise.store.base import as_json
from ardoise.store.packed_questions import SAMPLES, packed
from ardoise_cards.notes.course import read_course
from ardoise_cards.notes.note import field_text
from ardoise_engine.families import catalogue
from ardoise_engine.question import Question
from ardoise_engine.stored_question import to_stored

_DRAWS = 20
_MOST_BYTES_WITHOUT_A_NEW_SAMPLE = 1500


def exercises() -> Iterator[Callable[[int], Question]]:
    yield from (family.question for family in catalogue().values())
    for deck in read_course(bundled("cards/decks")):
        for note in deck.notes:
            if "definition" in note.fields:
                yield Drawer(note.id, field_text(note.fields, "definition", ""))


def new_samples() -> Iterator[str]:
    """A sample is the longest of several draws, since that has the most of the exercise's wording."""
    for draw in exercises():
        longest = max((to_stored(draw(seed)) for seed in range(_DRAWS)), key=lambda each: len(as_json(each)))
        if len(as_json(packed(longest))) > _MOST_BYTES_WITHOUT_A_NEW_SAMPLE:
            yield as_json(longest)


if __name__ == "__main__":
    if lines := "".join(f"{sample}\n" for sample in new_samples()):
        with SAMPLES.open("ab") as file:  # Stored questions need every earlier line.
            file.write(gzip.compress(lines.encode(), mtime=0))
