import pandas as pd
import pytest

import cgdb


@pytest.fixture(scope="session")
def _shared():
    with cgdb.connect() as db:
        yield db


@pytest.fixture
def db(_shared):
    """An empty database, as a transaction that is rolled back, which is quicker than a new process."""
    tx = _shared.transaction()
    yield tx
    tx.rollback()


@pytest.fixture
def fresh():
    with cgdb.connect() as db:
        yield db


@pytest.fixture
def triangles():
    """Two triangles and a bridge."""
    return pd.DataFrame({"source": list("abcdefc"), "target": list("bcaefdd")})
