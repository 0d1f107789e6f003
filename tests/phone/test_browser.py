"""Whole games in Chromium, against real laptops on other hosts of a private LAN."""

import contextlib
import json
import sys

import pytest

from scripts.photograph import LIGHT
from tests.phone.camera import scan
from tests.phone.thumb import Thumb, play_to_the_end
from tests.whole.laptops import Laptop, one_result

SHORT = '[trophy]\nrounds = 1\nturn_limit = 6\n[happy.balls]\n"1-40" = 48\n'

# On a busy machine a browser gets little of the processor.
pytestmark = pytest.mark.timeout(600)


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


def test_two_phones_play_both_games_at_one_laptop(lan, browser, cleanup, tmp_path):
    from tests.ui.player import Player  # only where there are pseudo-terminals

    (rules := tmp_path / "short.toml").write_text(SHORT)
    host = lan.hosts[0]
    (home := tmp_path / "home").mkdir()
    remembered = {"format": 1, "rules": {"happy": {"balls": {"1-40": 48}}}}
    (home / "settings.json").write_text(json.dumps(remembered))
    command = [*host.enter, sys.executable, "-m", "p2pcats"]
    arguments = "host", "trophy", "--phones", 2, "--rules", rules
    laptop = cleanup.enter_context(
        Player(home, *arguments, command=command, interface=host.address)
    )
    ann, bo, borrowed = (Thumb(browser, cleanup) for _ in range(3))

    ann.page.goto(scan(laptop))
    assert not ann.page.evaluate("isSecureContext")
    ann.see("not encrypted")
    ann.sit_down("Ann")
    bo.page.goto("http://" + laptop.find(r"\d+\.\d+\.\d+\.\d+:\d+")[0])
    bo.page.get_by_label("The code").fill(laptop.find(r"code (\d+ \d+)")[1])
    bo.tap("Go on")
    bo.sit_down("<b>Bo</b>")
    ann.see("<b>Bo</b>")
    bo.say("<img src=x onerror=alert(1)>")
    ann.see("<img src=x onerror=alert(1)>")
    laptop.see("Enter start")
    laptop.press("enter")

    # Ann's phone goes flat, and she borrows another.
    hand = ann.hand()
    laptop.see("Pool")
    assert "Your hand" not in laptop.look()
    ann.page.goto("about:blank")
    bo.see("Away from their phone: Ann")
    laptop.press("i")
    laptop.see("invite again")
    laptop.press("r")
    borrowed.page.goto(scan(laptop, LIGHT))
    borrowed.tap("I am Ann")
    assert borrowed.hand() == hand
    ann.page.go_back()
    ann.see("Your seat has a new invitation")

    # Bo's seat goes to a bot for a while, and then he is invited back.
    laptop.see("Pool")
    laptop.press("i")
    laptop.see("invite again")
    laptop.click("<b>Bo</b>")
    laptop.press("b")
    if laptop.see("Take <b>Bo</b>'s seat?", "bot plays") != "bot plays":
        laptop.press("y")
    bo.see("A bot has your seat")
    assert borrowed.await_turn()
    borrowed.move()
    assert borrowed.await_turn()
    laptop.see("Pool")
    laptop.press("i")
    laptop.click("a bot plays")
    laptop.press("r")
    bo.page.goto(scan(laptop))
    bo.tap("I am <b>Bo</b>")
    play_to_the_end(borrowed, bo)
    assert borrowed.scores() == bo.scores()

    for thumb in (borrowed, bo):
        thumb.page.wait_for_timeout(400)  # any sooner is a double tap
        thumb.tap("Back to the table")
        thumb.see("Tonight")
    laptop.press("space")
    laptop.see("Final ranking")
    laptop.press("enter")
    laptop.see("Enter start")
    laptop.press("g")
    laptop.click("Happy Cats")
    bo.see("Happy Cats")
    laptop.see("Enter start")
    laptop.press("enter")
    play_to_the_end(borrowed, bo)
    assert borrowed.scores() == bo.scores()
    assert sum(bo.scores().values()) >= 48


def seat_against_another_laptop(game, lan, browser, cleanup, tmp_path):
    cy, di = (
        Laptop(tmp_path, name, cleanup, host)
        for name, host in zip(("Cy", "Di"), lan.hosts, strict=False)
    )
    cy.rules.write_text(SHORT)
    cy.go_on()
    address = cy.open(game, 2, bot="gated")  # which never knocks
    di.start("join", address, "--phones", 1, bot=None)
    ann = Thumb(browser, cleanup)
    ann.page.goto(di.says(r"(?m)^http://\S+$")[0])
    ann.sit_down("Ann")
    assert ann.await_turn()
    return cy, di, ann


def test_a_phone_comes_and_goes_in_a_game_against_another_laptop(lan, browser, cleanup, tmp_path):
    cy, di, ann = seat_against_another_laptop("trophy", lan, browser, cleanup, tmp_path)
    hand = ann.hand()
    ann.set_locked(True)
    cy.says("Away from their phone: Ann")
    ann.set_locked(False)
    cy.says("Back at the table: Ann")
    ann.page.reload()
    assert ann.hand() == hand

    # A move that is made with no Wi-Fi arrives when the Wi-Fi does.
    assert ann.await_turn()
    ann.choose()
    lan.hosts[-1].unplug()
    ann.confirm()
    ann.see("out of reach")
    lan.hosts[-1].plug_in()
    cy.says("Ann swaps")

    # So does one that is made while the laptop is down.
    assert ann.await_turn()
    hand = ann.hand()
    ann.choose()
    di.kill()
    ann.confirm()
    assert ann.hand() == hand
    di.start("resume", bot=None)
    assert ann.await_turn()
    assert sum(line.startswith("Ann swaps") for line in ann.story()) == 2

    play_to_the_end(ann)
    result = one_result(cy, di)
    assert ann.scores() == dict(zip(result["players"], result["scores"], strict=True))
    with ann.page.expect_download() as download:
        ann.page.get_by_role("link", name="Download the record").tap()
    record = di.home.records / download.value.suggested_filename
    assert download.value.path().read_bytes() == record.read_bytes()


def test_a_phone_finishes_happy_cats_against_another_laptop(lan, browser, cleanup, tmp_path):
    cy, di, ann = seat_against_another_laptop("happy", lan, browser, cleanup, tmp_path)
    play_to_the_end(ann)
    result = one_result(cy, di)
    assert ann.scores() == dict(zip(result["players"], result["scores"], strict=True))
