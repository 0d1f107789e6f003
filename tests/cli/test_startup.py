import gc
import subprocess
import sys

import pytest

from p2pcats.cli.startup import collector_paused

NOT_YET = "cryptography difflib json msgpack nacl numpy pluggy statistics tomllib zmq"


@pytest.mark.parametrize("screen", ["p2pcats.cli.play", "p2pcats.ui.tui.screens.history"])
def test_a_first_screen_loads_nothing_that_it_can_do_without(screen):
    code = f"import sys, {screen}, p2pcats.ui.tui; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(NOT_YET.split()) & set(loaded)


def test_the_collector_runs_again_even_after_a_failed_import():
    with pytest.raises(ImportError), collector_paused():
        assert not gc.isenabled()
        raise ImportError
    assert gc.isenabled()
