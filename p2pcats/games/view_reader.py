"""Reads a view that `View.to_json` wrote, or that someone has edited since."""

import json
from collections.abc import Sequence
from itertools import product
from typing import Any

from p2pcats.errors import Problem
from p2pcats.games import Game, game_named
from p2pcats.games.replay import ReplayDealer, Saved
from p2pcats.games.state import Concealed, IllegalMove
from p2pcats.games.view import View
from p2pcats.games.view_text import FORMAT, view_to_builtins
from p2pcats.text import clean

#: A game of 100 rounds of 1,000 turns needs under half of this, even when indented.
MAX_VIEW = 30_000_000
_MISFIT = (LookupError, ValueError, TypeError, AttributeError, IllegalMove, Concealed)


class BadView(Problem):
    """JSON that is not a view of any possible game."""


def read_view(text: str | bytes) -> View[Any]:
    if len(text) > MAX_VIEW:
        raise BadView(f"a saved view holds at most {MAX_VIEW:,} characters")
    try:
        saved = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise BadView(f"the view is not valid JSON: {error}") from None
    match saved:
        case {"format": int(version)} if version > FORMAT:
            raise BadView(f"the view has format {version}; it needs a newer p2pcats")
        case {"format": 1, "game": str(name), "seat": int() | None, "players": int()} if isinstance(
            saved.get("history"), list
        ):
            game = game_named(name)
        case _:
            raise BadView("a saved view is an object with format, game, seat, players and history")
    saved |= {key: _tidied(saved[key]) for key in game.view._secrets if key in saved}
    drops = sum(isinstance(e, dict) and e.get("event") == "dropped" for e in saved["history"])
    refusals = []
    for draws_finished in product((False, True), repeat=min(drops, game.players[-1] - 2)):
        try:
            return _rebuilt(game, saved, draws_finished)
        except BadView as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _rebuilt(game: Game, saved: Saved, draws_finished: Sequence[bool]) -> View[Any]:
    seat, players = saved["seat"], saved["players"]
    rules = game.rules.read(saved.get("rules", {}))
    game.check(players, rules)
    if seat is not None and seat not in range(players):
        raise BadView(f"{players} players have no seat {seat}")
    if game.replay is None:
        raise BadView(f"views of {game.title} cannot be read back")
    state = game.start(players, rules, None)
    dealer = ReplayDealer(state, game.moves_by_text, game.replay)
    try:
        dealer.play(saved["history"], draws_finished)
    except _MISFIT:
        raise BadView(f"history[{len(state.history)}] cannot follow the events before it") from None
    picked = None
    try:
        if seat in state.seats:
            game.replay.reveal_own(dealer, seat, saved)
            if state.face_down(seat):
                raise ValueError("too few cards")
        if saved.get("picked") is not None:
            picked = dealer.checked(seat, dealer.read_move(saved["picked"]))
    except _MISFIT:
        raise BadView(f"seat {seat} cannot hold those cards after that history") from None
    view = game.view(state, seat, picked)
    for key, value in view_to_builtins(view).items():
        expected = _tidied(value) if key in view._secrets else value
        if key != "rules" and saved.get(key, expected) != expected:
            raise BadView(_disagreement(key, saved[key], value))
    return view


def _tidied(secret: Any) -> Any:
    """People type a hand in any order and letter case."""
    if isinstance(secret, list):
        return sorted(map(_tidied_word, secret), key=str)
    return _tidied_word(secret)


def _tidied_word(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


def _disagreement(key: str, given: Any, value: Any) -> str:
    if key == "history":
        pairs = enumerate(zip(value, [*given, None], strict=False))
        place, value = next((place, ours) for place, (ours, theirs) in pairs if ours != theirs)
        key = f"history[{place}]"
    return f"the rest of the view makes {key} {clean(json.dumps(value))}"
