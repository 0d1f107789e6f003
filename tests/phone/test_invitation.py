"""Inviting, as it looks at the laptop."""

import re
import subprocess
import sys

import pytest

from p2pcats.ui.phone.invitations import Invitation
from p2pcats.ui.phone.qr import cell_rows
from p2pcats.ui.plain import phones as plain
from p2pcats.ui.plain.console import Console
from scripts.photograph import DARK, LIGHT
from tests.lan import P2PCATS
from tests.phone.camera import scan
from tests.phone.guests import at_a_table, until


@pytest.mark.parametrize("env", [{}, {"NO_COLOR": "1"}], ids=["colour", "no colour"])
def test_one_key_shows_a_code_that_scans_from_a_small_terminal(lan, tmp_path, env):
    from tests.ui.player import Player

    host = lan.hosts[0]
    how = {"command": [*host.enter, *P2PCATS], "interface": host.address, "env": env}
    with Player(tmp_path, "host", "happy", "--name", "Ann", **how) as laptop:
        laptop.see("i phones")
        assert ":22903" not in host.run("ss", "--tcp", "--listening", "--numeric")
        laptop.press("i")
        laptop.see("not encrypted")
        (link,) = {scan(laptop, DARK), scan(laptop, LIGHT)}
        assert re.fullmatch(r"http://10\.77\.0\.1:22903/#[\w-]{22}", link)
        assert "10.77.0.1:22903" in host.run("ss", "--tcp", "--listening", "--numeric")


def test_the_longest_link_fits_too():
    rows = cell_rows(Invitation(None).link("192.168.100.100:22903"))
    assert (len(rows[0]), len(rows)) == (37, 19)


def test_the_web_libraries_wait_until_phones_are_invited():
    script = (
        "import sys, p2pcats.ui.plain.navigation, p2pcats.ui.tui.screens.waiting_room;"
        "print({'aiohttp', 'segno'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@at_a_table
async def test_the_likely_causes_are_given_until_something_gets_through(table, monkeypatch, capsys):
    monkeypatch.setattr(plain, "ADVICE_AFTER", 0)
    await table.open()
    commands = plain.PlainPhones(table.phones, table.session, Console(prompting=False))
    commands.show()
    assert table.invitation.link(table.phones.addresses()[0]) in capsys.readouterr().out.split("\n")
    await until(lambda: "--interface 127.0.0.1 keeps phones out" in capsys.readouterr().out)

    monkeypatch.setattr(table.phones, "addresses", lambda: ["192.168.1.20:22903"])
    assert re.search("(?s)Wi-Fi.*firewall.*hotspot", " ".join(table.phones.advice()))
    await table.post("/invitation", code="")
    assert table.phones.advice() == []


@at_a_table
async def test_the_plain_mode_gives_a_seat_to_a_bot_and_back(table, capsys):
    ann, bo = await table.start()
    commands = plain.PlainPhones(table.phones, table.session, Console(prompting=False))
    await commands.obey("BOT  ann")
    await until(lambda: ann.closed and bo.state["turn"])
    await commands.obey("")
    assert "Ann has a bot playing." in capsys.readouterr().out
    await commands.obey("invite Ann")
    link = re.search(r"#(\S+)", capsys.readouterr().out)[1]
    again = await table.guest("", Invitation(None, link))
    assert (again.state["me"], again.state["bot_plays"]) == ("Ann", False)
