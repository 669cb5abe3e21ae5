import pytest
from anki.collection import Collection
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200, database=None)
settings.load_profile("seeded")


@pytest.fixture
def anki(tmp_path):
    """An empty collection in Anki's own backend."""
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()
