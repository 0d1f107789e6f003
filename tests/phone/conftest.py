import pytest

from tests.lan import Lan
from tests.phone.chromium import chromium_on


@pytest.fixture(scope="module")
def lan():
    """Two hosts for laptops, and the last for the phones."""
    with Lan(3) as lan:
        yield lan


@pytest.fixture(scope="module")
def browser(lan, tmp_path_factory):
    with chromium_on(lan.hosts[-1], tmp_path_factory.mktemp("chromium")) as browser:
        yield browser
