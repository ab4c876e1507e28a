import pytest

from foreword.store.personal import get_default_store_path
from personal_store import StoreFile


@pytest.fixture
def store():
    return StoreFile(get_default_store_path())
