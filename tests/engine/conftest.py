from functools import cache

import pytest

from ardoise_engine.families import catalogue


@pytest.fixture(scope="session")
def drawn():
    """A family's questions for the first seeds, drawn once for all tests."""
    question = cache(lambda family, seed: catalogue()[family].question(seed))
    return lambda family, count=200: [question(family, seed) for seed in range(count)]
