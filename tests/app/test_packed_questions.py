import gzip
import hashlib
import json
import zlib
from base64 import b64encode

import pytest

from ardoise.errors import RefusalError
from ardoise.services.library.authored import Drawer
from ardoise.store.base import as_json
from ardoise.store.packed_questions import SAMPLES, packed, unpacked
from ardoise_engine.families import catalogue
from ardoise_engine.stored_question import to_stored
from tests.course.bundled import DEFINITIONS

DRAWS = {key: family.question for key, family in catalogue().items()} | {
    key: Drawer(key, text) for key, text in DEFINITIONS.items()
}


@pytest.mark.parametrize("key", DRAWS)
def test_a_question_of_the_course_is_stored_whole_in_2500_bytes(key):
    content = to_stored(DRAWS[key](100))
    assert unpacked(packed(content)) == json.loads(as_json(content))
    assert len(as_json(packed(content))) <= 2500, "Run: python app/tools/question_samples.py"


def test_the_released_samples_never_change():
    released = gzip.decompress(SAMPLES.read_bytes()).splitlines()[:69]
    assert hashlib.sha256(b"\n".join(released)).hexdigest()[:16] == "35eac0de62ad97ae"


def test_a_plain_question_and_a_packed_one_show_alike(ardoise):
    quiz = ardoise.quiz("gd-step")
    before = ardoise.get(f"/quizzes/{quiz['id']}")
    [(stored,)] = ardoise.sql("SELECT content FROM questions")
    assert len(stored) <= 2500
    ardoise.sql("UPDATE questions SET content = ?", as_json(unpacked(json.loads(stored))))
    assert ardoise.get(f"/quizzes/{quiz['id']}") == before


def test_a_question_packed_against_an_unknown_sample_asks_for_an_update():
    compressor = zlib.compressobj(zdict=b"a later sample")
    with pytest.raises(RefusalError, match="a later version"):
        unpacked({"zlib": b64encode(compressor.compress(b"{}") + compressor.flush()).decode()})
