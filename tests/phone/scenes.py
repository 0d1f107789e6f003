"""Every state of the page, staged from seeded games with no laptop behind it.

python -m tests.phone.scenes FOLDER [WIDTHxHEIGHT] [dark]      saves a picture of each
"""

import dataclasses
import json
import random
import sys
import tempfile
from importlib import resources
from pathlib import Path

from msgspec.structs import replace

from p2pcats import app
from p2pcats.games import GAMES, happy, trophy
from p2pcats.ui.phone import TRUST
from p2pcats.ui.phone.messages import CloseCode
from p2pcats.ui.phone.state import moment_json, state
from tests.lan import Lan
from tests.phone.chromium import chromium_on, new_phone

ORIGIN = "http://10.77.0.1:22903"
NAMES = ("Ann", "Bo", "Great-Aunt Philomena", "Mittens", "<b>Cy</b>")
ME = app.Person(b"0", "Ann", "", away=False, bot_plays=False)
CHAT = (app.LogLine(1, "Bo", "Who has all the 8s?"), app.LogLine(2, "Ann", "Not telling <i>you"))
TALLY = app.ProofCounts(decks=1, proofs=38)
STANDINGS = (app.Standing(1, "Ann", 2, 3, 0), app.Standing(2, "Bo", 1, 3, 0))


def room():
    game = GAMES["trophy"]
    members = [app.Member(b"%d" % n, NAMES[n], n == 3, True, n < 2) for n in range(4)]
    members[1] = replace(members[1], note="away")
    return app.RoomSnapshot(
        game=game, rules=game.rules.read({"rounds": 2}), house_rules=(), seats=5,
        members=tuple(members), starter=None, hints=False, opener="Bo", is_opener=False,
        awaits_start=False, networked=True, words="maple otter drum lake", code=None, addresses=(),
        standings=STANDINGS, watching=False, spectators=(), warnings=(), changes=(),
    )  # fmt: skip


def views(name, players):
    """Seat 0's view at each decision of one seeded game after another."""
    rng = random.Random(3)
    while True:
        match = GAMES[name].match(players, rng)
        while not match.over:
            yield match.view(0)
            match.play(rng.choice(match.legal_moves))
        yield match.view(0)


def playing(name, players, wanted, *, verdict=None, **changes):
    view = next(filter(wanted, views(name, players)))
    game, names = GAMES[name], NAMES[:players]
    report = verdict and app.GameReport(
        b"g", outcome(game, view, names, verdict), Path("a.p2pcats")
    )
    snapshot = app.GameSnapshot(
        id=b"g", game=game, names=names, rules=view.rules, words="", networked=True, hints=False,
        here=(0,), progress=app.Progress(b"t", "", view.seats, view.to_move, TALLY, picked=(1,)),
        away=(), left=(), bot_plays=(), late=(), alerts=(), ballot=(), vote_due=False, knocking=(),
        spectators=0, unfinished=True, report=report, people=(0,), holder=0,
        mover=0 if view.legal_moves else None,
    )  # fmt: skip
    snapshot = replace(snapshot, **changes)
    moment = moment_json(snapshot, app.Moment({0: view}, ()), retell=True)
    whole = app.Snapshot("playing", (), game=snapshot, room=verdict and room(), log=CHAT)
    return {"type": "update", "state": state(whole, ME), "moments": [moment]}


def outcome(game, view, names, verdict):
    winners = tuple(names[seat] for seat in view.winners)
    result = app.Outcome(
        verdict, game.name, game.title, names, view.scores, winners, (), "", TALLY, ()
    )
    if verdict == "fair":
        return result
    reason = "At step 12, Bo (seat 2, key ab12-cd34) showed a card that it was not dealt."
    return dataclasses.replace(result, winners=(), culprit="Bo", accused="Bo", reason=reason)


def offered(kind, after=0):
    return lambda view: len(view.events) > after and kind in map(type, view.legal_moves)


def scenes():
    """(name, what the laptop sends, what to tap)."""
    waiting = state(app.Snapshot("waiting", (), room=room(), log=CHAT), ME)
    swap = playing("trophy", 2, offered(trophy.Swap, 6), hints=True)
    ended = playing("trophy", 5, lambda view: view.over)
    hide_tip, first = "[aria-label='Hide the tips']", ".hand .piece:enabled >> nth=2"
    yield "room", {"type": "update", "state": waiting, "moments": []}, []
    dealing = playing("trophy", 3, offered(trophy.Swap))
    dealing["moments"][0]["board"] |= {"hand": [], "pool": [], "choosing": None}
    dealing["state"] |= {"turn": None, "message": "Shuffling and dealing…"}
    yield "dealing", dealing, []
    yield "trophy-tip", swap, []
    yield "trophy-swap", swap, [hide_tip, ".hand .piece >> nth=7", ".felt .piece >> nth=1"]
    away = {"away": (1,), "alerts": ("Bo is away.",)}
    others = playing("trophy", 5, lambda v: len(v.events) > 12 and v.to_move == (1,), **away)
    yield "trophy-wait", others, []
    yield "trophy-showdown", ended, []
    yield "scores", ended, ["nav >> text=Scores"]
    yield "chat", swap, ["nav >> text=Chat"]
    yield "help", swap, ["nav >> text=Help"]
    yield "fair", swap, ["nav >> text=Fair"]
    pick = playing("happy", 4, lambda v: offered(happy.Play, 30)(v) and len(v.table) == 5)
    yield "happy-pick", pick, [first]
    take = playing("happy", 3, lambda v: offered(happy.Take, 40)(v) and len(v.legal_moves) > 3)
    yield "happy-take", take, [hide_tip, ".offers .piece >> nth=1"]
    yield "happy-keep", playing("happy", 4, offered(happy.Discard)), [".drawn .piece >> nth=0"]
    yield "happy-tiles", playing("happy", 4, offered(happy.Tile, 20)), [".offers .piece >> nth=0"]
    basket = playing("happy", 2, lambda view: view.die == "basket" and view.picked)
    yield "happy-basket", basket, []
    yield "happy-showdown", playing("happy", 4, lambda view: view.over), []
    yield "won", playing("happy", 3, lambda view: view.winners == (0,), verdict="fair"), []
    yield "cheated", playing("happy", 2, lambda view: view.over, verdict="cheated"), []


def staged(context):
    """Yield each scene's name, and a page that shows it."""
    offer = {"link": "x", "title": "Happy Cats", "welcome": "You are invited to play."}
    static = resources.files("p2pcats.ui.phone") / "static"
    page, sockets = context.new_page(), []

    def serve(route):
        name = route.request.url.removeprefix(f"{ORIGIN}/") or "index.html"
        if name == "invitation":
            route.fulfill(json=offer | {"trust": TRUST})
        elif name == "seat":
            route.fulfill(json={"token": "x"})
        else:
            route.fulfill(path=static / name)

    def connected(socket):
        socket.on_message(lambda _: socket.send('{"type": "pong"}'))
        sockets.append(socket)

    page.route("**/*", serve)
    page.route_web_socket("**/socket", connected)
    page.goto(ORIGIN)
    page.get_by_label("The code").fill("123 456")
    yield "code", page
    page.get_by_role("button").click()
    page.get_by_label("Your name").fill("Ann")
    yield "name", page
    page.get_by_role("button").click()
    page.get_by_text("Finding your seat").wait_for()
    while not sockets:
        page.wait_for_timeout(20)
    for name, update, taps in scenes():
        page.keyboard.press("Escape")
        # The page has drawn the scene once it shows this name, and then mine again.
        sockets[-1].send(
            json.dumps(update | {"state": update["state"] | {"game_id": name, "me": name}})
        )
        page.locator("header", has_text=f"{name} ·").wait_for()
        sockets[-1].send(json.dumps({"type": "update", "state": {"me": "Ann"}, "moments": []}))
        if update["state"]["result"]:
            sockets[-1].send(b"a record")
        page.locator("header", has_text="Ann ·").wait_for()
        for tap in taps:
            page.locator(tap).click()
        yield name, page
    sockets[-1].send(json.dumps(next(scenes())[1]))
    page.get_by_text("You have a seat").wait_for()
    sockets[-1].close(code=CloseCode.TABLE_CLOSED, reason="The laptop has left.")
    page.get_by_text("The table has closed").wait_for()
    yield "closed", page


def main(folder, size="360x640", scheme="light"):
    width, height = map(int, size.split("x"))
    with (
        Lan(1) as lan,
        tempfile.TemporaryDirectory() as scratch,
        chromium_on(lan.hosts[0], Path(scratch)) as browser,
    ):
        viewport = {"width": width, "height": height}
        for name, page in staged(new_phone(browser, viewport=viewport, color_scheme=scheme)):
            page.screenshot(path=Path(folder, f"{name}.png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
