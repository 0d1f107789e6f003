import pytest

from tests.table.remembered import remembered_proofs


@pytest.fixture(autouse=True)
def _each_proof_once():
    with remembered_proofs():
        yield
