import pytest

from tests.sources.archive.records import read, write


@pytest.fixture
def load(tmp_path):
    """Reads files that hold the given bytes or lists of records."""
    return lambda *contents, **options: read(write(tmp_path, *contents), **options)
