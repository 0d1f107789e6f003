import contextlib
import sys

import pytest

from tests.lan import Lan


@pytest.fixture
def launch(tmp_path):
    """Start `p2pcats` at a terminal. Those with the same `home` share a data folder."""
    pytest.importorskip("termios", reason="these tests need a pseudo-terminal")
    from tests.ui.player import Player

    with contextlib.ExitStack() as stack:

        def launch(*arguments, home="home", **options):
            return stack.enter_context(Player(tmp_path / home, *arguments, **options))

        yield launch


@pytest.fixture
def laptop(launch):
    """The same, on a loopback of its own, where no other test's tables can be seen."""
    with Lan(1) as lan:

        def laptop(name, *arguments, run=("-m", "p2pcats"), **options):
            command = [*lan.hosts[0].enter, sys.executable, *run]
            home = name.encode().hex()
            return launch(*arguments, "--name", name, home=home, command=command, **options)

        yield laptop


@pytest.fixture
def rules(tmp_path):
    """House rules for short games."""
    path = tmp_path / "short.toml"
    path.write_text('[trophy]\nrounds = 2\nturn_limit = 4\n[happy.balls]\n"1-40" = 12\n')
    return path
