import pytest

from foreword import Predictor


@pytest.fixture(scope="session")
def predictor():
    with Predictor(learn=False) as shared:
        yield shared
