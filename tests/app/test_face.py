"""A front end needs nothing but the face of `app`, over real sockets too."""

import ast
import asyncio
import subprocess
import sys
from pathlib import Path

from p2pcats import app
from p2pcats.app import Client, DataFolder, Options, requests
from p2pcats.games import GAMES
from tests.app import front_end
from tests.table.remembered import remembered_proofs


def test_a_small_front_end_joins_and_plays_twice(tmp_path):
    def client(name):
        return Client(Options(DataFolder(tmp_path / name), (name,), interface="127.0.0.1"))

    async def evening():
        rules = GAMES["trophy"].rules.read({"rounds": 1, "turn_limit": 4})
        async with client("Ann") as opener, client("Bo") as guest, asyncio.timeout(120):
            ann, bo = front_end.FrontEnd(opener, 2), front_end.FrontEnd(guest, 2)
            hosting = asyncio.create_task(ann.play(requests.OpenRoom("trophy", rules=rules), 2))
            while not (room := ann.session.snapshot.room):
                await asyncio.sleep(0.01)
            await asyncio.gather(hosting, bo.play(requests.JoinTable(room.addresses[0]), 2))
        return ann, bo

    with remembered_proofs():
        ann, bo = asyncio.run(evening())
    digests = [[report.outcome.digest for report in each.results] for each in (ann, bo)]
    assert (digests[0], len(set(digests[0]))) == (digests[1], 2)
    assert ann.told == bo.told != []


def test_it_imports_nothing_else():
    tree = ast.parse(Path(front_end.__file__).read_text())
    imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert imported == {"p2pcats.app", "p2pcats.errors"}


def test_every_name_on_the_face_can_be_imported():
    assert all(getattr(app, name) for name in app.__all__)


def test_the_face_loads_no_cryptography_until_it_is_used():
    code = "import sys, p2pcats.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"nacl", "zmq", "numpy", "p2pcats.table"} & set(loaded)
