"""A data folder as the first release wrote it. Its keys were made for this test alone."""

import asyncio
import re
import shutil
from pathlib import Path

import pytest

from p2pcats.app import Client, requests
from p2pcats.app.options import Options
from p2pcats.app.storage.folder import DataFolder, Settings
from p2pcats.app.storage.journal import unfinished
from p2pcats.app.storage.records import Replay, Verified, latest_record
from p2pcats.fair import SigningKey
from p2pcats.table.terms import fingerprint
from tests.app.front_end import FrontEnd


@pytest.fixture
def home(tmp_path):
    return DataFolder(Path(shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "home")))


def test_the_settings_the_identity_the_record_and_its_hand_open(home):
    assert home.settings() == Settings(name="Ann", taught=["trophy"])
    verified = Verified(home, latest_record(home))
    assert (verified.outcome.verdict, verified.outcome.digest[:16]) == ("fair", "e3f60e0b6967ec90")
    assert verified.signers[0].fingerprint == fingerprint(SigningKey(home.identity("Ann")).public)
    hand = Replay(home, latest_record(home))[0].views[0].hand
    assert " ".join(map(str, hand)) == "y1 y2 y8 g5 p8 o2 o5 t3 t4"


def test_the_unfinished_game_resumes_with_the_same_hand_and_finishes(home):
    async def resume():
        async with Client(Options(home, stand_in="greedy", debug=True)) as client:
            await FrontEnd(client, 2).play(requests.Resume(unfinished(home, ["Ann"])[0]), 1)
        return client.reports[0].outcome

    assert asyncio.run(resume()).verdict == "fair"
    view = Replay(home, next(home.records.glob("*happy*")))[0].views[0]
    assert (view.colour, view.hand) == ("green", (1, 7, 14, 21, 23))


@pytest.mark.parametrize(
    "damage", [(rb'(": )\d+,\n(?=\s+"[0-9a-f]{64})', rb"\g<1>99,\n"), (rb"\{", b"")]
)
def test_a_damaged_hand_key_or_settings_file_costs_only_itself(home, damage):
    [hands] = home.hands.iterdir()
    hands.write_bytes(re.sub(*damage, hands.read_bytes()))
    (home.path / "keys" / "other.json").touch()
    (home.path / "settings.json").write_text("{")
    replay = Replay(home, latest_record(home))
    assert (replay.seat, f"{hands} is damaged" in replay.trouble) == (None, True)
    assert replay[-1].views[None].over
    assert Verified(home, latest_record(home)).signers[0].mine
