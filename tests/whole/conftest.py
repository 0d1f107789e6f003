import contextlib

import pytest

from tests.lan import Lan
from tests.tables import NAMES
from tests.whole.laptops import Laptop


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def on_loopback(tmp_path, cleanup):
    return lambda count, home=None: [Laptop(tmp_path, n, cleanup, home=home) for n in NAMES[:count]]


@pytest.fixture
def on_lan(tmp_path, cleanup):
    def laptops(count):
        hosts = cleanup.enter_context(Lan(count)).hosts
        return [Laptop(tmp_path, NAMES[n], cleanup, host) for n, host in enumerate(hosts)]

    return laptops
